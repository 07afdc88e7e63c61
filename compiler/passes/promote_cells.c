// Cell promotion: a mutable block that is only read and written, never passed on, becomes plain
// variables. This is what `let mutable` and local references compile to. An array
// qualifies if all its indices are constant.
//     r = alloc 0; loop: set r (get r + 1)   ==>   loop(x): jump loop (x + 1)
// Parameters are placed on demand, after Braun et al., "Simple and Efficient Construction of
// Static Single Assignment Form" (2013). Tidying removes the redundant ones.

#include "ir/cfg.h"
#include "ir/value.h"
#include "passes/passes.h"

// One field of a cell.
typedef struct {
    IrLayout layout;
    Map at_end, at_start; // Its value, by block.
} Slot;

typedef struct {
    IrValue *result;
    Slot *slot;
    IrBlock *block;
} Read;

typedef struct {
    IrProgram *program;
    IrFunc *func;
    Arena scratch;
    uint32_t var_count;
    Slot **cells; // By variable: its fields, while it is a candidate.
    IrValue **replacements;
    VEC(Read) open_reads; // Those that come before any write in their block.
} Promoter;

static Slot *cell_of(const Promoter *p, const IrValue *value) {
    return value->kind == IR_VAR ? p->cells[value->id] : NULL;
}

// The slot that the instruction reads or writes, if it belongs to a candidate.
static Slot *slot_of(const Promoter *p, const IrInstr *instr) {
    bool is_element = (instr->op == OP_ELEMENT || instr->op == OP_SET_ELEMENT) &&
                      instr->args.items[1]->kind == IR_BITS && !instr->through_obj;
    if (!is_element && (instr->op < OP_FIELD || instr->op > OP_SET_FIELD)) return NULL;
    const IrValue *block = instr->args.items[0];
    uint64_t index = is_element ? (uint64_t)instr->args.items[1]->bits >> 1 : instr->index;
    Slot *cell = cell_of(p, block);
    if (!cell || index >= ir_known_fields(block)->count) return NULL;
    const IrValue *content = instr->result ? instr->result : VEC_LAST(instr->args);
    return cell[index].layout == content->type.layout ? &cell[index] : NULL;
}

static void disqualify(const Promoter *p, IrValues uses, uint32_t first) {
    for (uint32_t i = first; i < uses.count; i++)
        if (uses.items[i]->kind == IR_VAR) p->cells[uses.items[i]->id] = NULL;
}

static void find_cells(Promoter *p) {
    FOR_EACH (block, p->func->blocks) {
        FOR_EACH (instr, block->instrs) {
            disqualify(p, instr->args, slot_of(p, instr) ? 1 : 0);
            if (instr->op != OP_ALLOC || !instr->form->is_mutable) continue;
            Slot *cell = p->cells[instr->result->id] =
                NEW_ARRAY(&p->scratch, Slot, instr->args.count);
            FOR_INDEX (i, instr->args) cell[i].layout = instr->form->fields.items[i];
        }
        disqualify(p, block->exit.args, 0);
    }
}

// Returns whether the instruction belonged to a cell, and so is gone.
static bool absorb(Promoter *p, IrBlock *block, const IrInstr *instr) {
    Slot *cell = instr->op == OP_ALLOC ? cell_of(p, instr->result) : NULL;
    for (uint32_t i = 0; cell && i < instr->args.count; i++)
        map_put(&p->scratch, &cell[i].at_end, block, instr->args.items[i]);
    Slot *slot = slot_of(p, instr);
    if (!slot) return cell != NULL;
    if (!instr->result) {
        map_put(&p->scratch, &slot->at_end, block, VEC_LAST(instr->args));
        return true;
    }
    IrValue *current = p->replacements[instr->result->id] = map_get(&slot->at_end, block);
    if (!current) VEC_PUSH(&p->scratch, &p->open_reads, {instr->result, slot, block});
    return true;
}

static IrValue *value_at_start(Promoter *p, Slot *slot, IrBlock *block);

static IrValue *value_at_end(Promoter *p, Slot *slot, IrBlock *block) {
    IrValue *written = map_get(&slot->at_end, block);
    return written ? written : value_at_start(p, slot, block);
}

static IrValue *value_at_start(Promoter *p, Slot *slot, IrBlock *block) {
    IrValue *value = map_get(&slot->at_start, block);
    if (value) return value;
    if (block->predecessors.count == 1) {
        value = value_at_end(p, slot, block->predecessors.items[0]);
        map_put(&p->scratch, &slot->at_start, block, value);
        return value;
    }
    value = ir_param_add(p->program, p->func, block, IR_RAW(slot->layout));
    map_put(&p->scratch, &slot->at_start, block, value);
    FOR_EACH (from, block->predecessors)
        VEC_PUSH(p->program->arena, &from->exit.args, value_at_end(p, slot, from));
    return value;
}

static void promote_in(IrProgram *program, IrFunc *func) {
    Promoter p = {.program = program, .func = func, .var_count = func->var_count};
    p.cells = NEW_ARRAY(&p.scratch, Slot *, p.var_count);
    p.replacements = NEW_ARRAY(&p.scratch, IrValue *, p.var_count);
    find_cells(&p);
    bool changed = false;
    FOR_EACH (block, func->blocks) {
        uint32_t kept = 0;
        FOR_EACH (instr, block->instrs)
            if (!absorb(&p, block, instr)) block->instrs.items[kept++] = instr;
        changed |= kept < block->instrs.count;
        block->instrs.count = kept;
    }
    FOR_EACH (read, p.open_reads)
        p.replacements[read.result->id] = value_at_start(&p, read.slot, read.block);
    if (changed) {
        cfg_substitute(func, p.replacements, p.var_count);
        tidy_func(program, func);
    }
    arena_free(&p.scratch);
}

void promote_cells_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    FOR_EACH (func, program->funcs) promote_in(program, func);
}
