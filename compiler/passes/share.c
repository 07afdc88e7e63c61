// Sharing: a pure operation that every path has already done is not done again, and a branch that
// an earlier one has settled becomes a jump.
//     n = size a; if i < n then ... m = size a; if i < m then X   ==>   ... if i < n then ... X
// A result is not kept across a call, where it would cost a spill, but what it told still holds.

#include "ir/cfg.h"
#include "ir/value.h"
#include "passes/passes.h"

// Something that holds in the blocks that `block` dominates. Lists have the latest first.
typedef struct Known Known;
struct Known {
    const IrBlock *block;
    Known *earlier;
    IrValue *value;  // For an operation, its result. For a word, the constant that it is, or NULL.
    IrCases is_none; // For a word: what it is not.
};

typedef struct {
    IrProgram *program;
    IrFunc *func;
    Arena scratch;
    Map operations;         // Lists, by operation and the numbers of its operands.
    Known **words;          // Lists, by number.
    IrValue **numbers;      // By variable: the first that is sure to be equal to it.
    IrValue **replacements; // By variable.
    uint32_t *stretches;    // By block: blocks with no call between them have the same.
    bool *is_open;          // By block: it dominates the one being visited.
    IrBlocks *dominated;    // By block: its children in the dominator tree.
    bool changed;
} Sharer;

static IrValue *number_of(const Sharer *s, IrValue *value) {
    return value->kind == IR_VAR && s->numbers[value->id] ? s->numbers[value->id] : value;
}

// The walk never comes back to a block that it has left, so what held only there can go.
static Known *latest(const Sharer *s, Known **list) {
    while (*list && !s->is_open[(*list)->block->id]) *list = (*list)->earlier;
    return *list;
}

static void learn(Sharer *s, Known **list, Known known) {
    known.earlier = latest(s, list);
    *list = arena_copy(&s->scratch, &known, sizeof known);
}

static Known **results_of(Sharer *s, const IrInstr *instr) {
    uintptr_t key[5] = {(uintptr_t)instr->index << 16 | instr->result->type.layout << 8 | instr->op,
                        (uintptr_t)instr->form};
    FOR_INDEX (i, instr->args) key[i + 2] = (uintptr_t)number_of(s, instr->args.items[i]);
    Slice bytes = {(const char *)key, (instr->args.count + 2) * sizeof *key};
    Known **list = map_get_bytes(&s->operations, bytes);
    if (list) return list;
    bytes.data = arena_copy(&s->scratch, key, bytes.length);
    map_put_bytes(&s->scratch, &s->operations, bytes, list = NEW(&s->scratch, Known *));
    return list;
}

static void share_instr(Sharer *s, const IrBlock *block, const IrInstr *instr) {
    if (ir_op_effect(instr->op) != IR_PURE || instr->op == OP_MODULE_VALUE) return;
    Known **list = results_of(s, instr);
    const Known *known = latest(s, list);
    IrValue *result = instr->result;
    if (known) s->numbers[result->id] = number_of(s, known->value);
    // A shape or a form may hold only on this branch.
    if (known && s->stretches[known->block->id] == s->stretches[block->id] &&
        ir_shape_both(known->value->type.shape, result->type.shape) == known->value->type.shape &&
        (!result->var.known_form || result->var.known_form == known->value->var.known_form)) {
        s->replacements[result->id] = known->value;
        s->changed = true;
    } else {
        learn(s, list, (Known){.block = block, .value = result});
    }
}

static bool is_test(const IrValue *value) {
    const IrInstr *instr = value->var.definition;
    return instr && ((instr->op >= OP_EQUAL && instr->op <= OP_BELOW) || instr->op == OP_IS_INT);
}

static void learn_from_switch(Sharer *s, const IrExit *exit, const IrBlock *target) {
    IrValue *word = number_of(s, exit->args.items[0]);
    if (word->kind != IR_VAR) return;
    IrCases cases = exit->choice.cases;
    Known known = {.block = target, .is_none = cases};
    if (is_test(word) && cases.count == 1 && (cases.items[0].bits | 2) == 3)
        known.value = ir_int(s->program, cases.items[0].bits == 1);
    FOR_EACH (arm, cases)
        if (arm.target == target) known.value = ir_bits(s->program, word->type.layout, arm.bits);
    learn(s, &s->words[word->id], known);
}

static bool is_ruled_out(const Known *known, int64_t bits) {
    if (known->value) return known->value->bits != bits;
    FOR_EACH (arm, known->is_none)
        if (arm.bits == bits) return true;
    return false;
}

static void settle_switch(Sharer *s, IrExit *exit) {
    enum { MOST_COMPARED_CASES = 32 };
    const IrValue *word = number_of(s, exit->args.items[0]);
    const Known *known = word->kind == IR_VAR ? latest(s, &s->words[word->id]) : NULL;
    if (!known || known->is_none.count > MOST_COMPARED_CASES) return;
    IrCases possible = {0};
    FOR_EACH (arm, exit->choice.cases)
        if (!is_ruled_out(known, arm.bits)) VEC_PUSH(s->program->arena, &possible, arm);
    s->changed |= known->value || possible.count < exit->choice.cases.count;
    exit->choice.cases = possible;
    if (possible.count && !known->value) return;
    IrBlock *only = possible.count ? possible.items[0].target : exit->choice.otherwise;
    *exit = (IrExit){.kind = EXIT_JUMP, .span = exit->span, .target = only};
}

static void visit(Sharer *s, IrBlock *block) {
    s->is_open[block->id] = true;
    const IrExit *entry = block->id ? &block->predecessors.items[0]->exit : NULL;
    if (entry && entry->kind == EXIT_SWITCH) learn_from_switch(s, entry, block);
    FOR_EACH (instr, block->instrs) share_instr(s, block, instr);
    if (block->exit.kind == EXIT_SWITCH) settle_switch(s, &block->exit);
    FOR_EACH (child, s->dominated[block->id]) visit(s, child);
    s->is_open[block->id] = false;
}

static uint32_t stretch_of(const Sharer *s, const IrBlock *block) {
    uint32_t above = s->stretches[block->dominator->id];
    FOR_EACH (from, block->predecessors)
        if (from->id >= block->id || from->exit.kind == EXIT_CALL ||
            s->stretches[from->id] != above)
            return block->id;
    return above;
}

void share_func(IrProgram *program, IrFunc *func) {
    Sharer s = {.program = program, .func = func};
    s.words = NEW_ARRAY(&s.scratch, Known *, func->var_count);
    s.numbers = NEW_ARRAY(&s.scratch, IrValue *, func->var_count);
    s.replacements = NEW_ARRAY(&s.scratch, IrValue *, func->var_count);
    s.stretches = NEW_ARRAY(&s.scratch, uint32_t, func->blocks.count);
    s.is_open = NEW_ARRAY(&s.scratch, bool, func->blocks.count);
    s.dominated = NEW_ARRAY(&s.scratch, IrBlocks, func->blocks.count);
    FOR_EACH (block, func->blocks) {
        if (!block->id) continue;
        s.stretches[block->id] = stretch_of(&s, block);
        VEC_PUSH(&s.scratch, &s.dominated[block->dominator->id], block);
    }
    visit(&s, func->blocks.items[0]);
    if (s.changed) {
        cfg_substitute(func, s.replacements, func->var_count);
        tidy_func(program, func);
    }
    arena_free(&s.scratch);
}

void share_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    FOR_EACH (func, program->funcs) {
        thread_jumps(program, func);
        share_func(program, func);
    }
}
