// Tail recursion modulo cons: a recursive call whose result only fills the last field of the block
// that is returned becomes a loop, which makes the block first and fills the field on its next
// turn.
//     map l = ... x :: map rest   ==>   map l = ... cell = x :: (); fill rest cell; cell
// The original stays as the first turn, so no placeholder block is allocated.

#include "ir/builder.h"
#include "ir/clone.h"
#include "passes/chains.h"
#include "passes/passes.h"

// What follows a recursive call: allocations, each of which ends with what came before it.
typedef struct {
    IrInstrs allocs;        // Empty if the call has some other use.
    const IrInstr *release; // The end of the function's region, which may come first.
} Conses;

static bool is_made_in(const IrBlock *block, const IrValue *value) {
    FOR_EACH (instr, block->instrs)
        if (instr->result == value) return true;
    return value == block->params.items[0];
}

static bool wraps(const IrBlock *block, const IrInstr *alloc, const IrValue *inner) {
    if (alloc->op != OP_ALLOC || alloc->form->func || !alloc->args.count) return false;
    for (uint32_t i = 0; i + 1 < alloc->args.count; i++)
        if (is_made_in(block, alloc->args.items[i])) return false;
    return VEC_LAST(alloc->args) == inner;
}

static Conses conses_after(const IrBlock *block, const IrFunc *self) {
    if (!chain_goes_on(block, self)) return (Conses){0};
    const IrBlock *next = block->exit.call.next;
    if (!next->instrs.count) return (Conses){0};
    bool releases = next->instrs.items[0]->op == OP_REGION_RELEASE;
    IrInstrs allocs = {next->instrs.items + releases, next->instrs.count - releases, 0};
    const IrValue *inner = next->params.items[0];
    FOR_EACH (alloc, allocs) {
        // The release will come after the allocations, so it must not free them.
        if (!wraps(next, alloc, inner) || (releases && alloc->place != PLACE_HEAP))
            return (Conses){0};
        inner = alloc->result;
    }
    if (next->exit.args.items[0] != inner) return (Conses){0};
    return (Conses){allocs, releases ? next->instrs.items[0] : NULL};
}

typedef struct {
    IrValue *outermost, *unfilled;
} Cells;

static Cells alloc_cells(IrBuilder *b, IrInstrs allocs) {
    Cells cells = {ir_int(b->program, 0), NULL};
    FOR_EACH (alloc, allocs) {
        IrValues fields = ir_values_copy(b->program, alloc->args);
        VEC_LAST(fields) = cells.outermost;
        b->span = alloc->span;
        const IrForm *form = ir_block_form(b->program, alloc->form->tag, true, fields);
        cells.outermost = ir_alloc(b, form, alloc->place, fields);
        if (!cells.unfilled) cells.unfilled = cells.outermost;
    }
    return cells;
}

static void fill(IrBuilder *b, const IrForm *form, IrValue *cell, IrValue *content) {
    ir_set_field(b, cell, form, form->fields.count - 1, content);
}

// A copy that stores its result in the last field of one more argument.
static IrFunc *make_filler(IrProgram *program, IrFunc *func, const IrForm *form) {
    IrFunc *filler = ir_clone(program, func);
    IrBuilder b = ir_builder_new(program, filler);
    IrValue *cell = ir_param_add(program, filler, b.block, (IrType){IR_VALUE, SHAPE_OTHER});
    filler->results.count = 0;
    for (uint32_t i = 0, count = filler->blocks.count; i < count; i++) {
        IrExit exit = (b.block = filler->blocks.items[i])->exit;
        IrInstrs allocs = conses_after(b.block, func).allocs;
        b.span = exit.span;
        if (allocs.count) {
            Cells cells = alloc_cells(&b, allocs);
            fill(&b, form, cell, cells.outermost);
            ir_tail_call(&b, filler, ir_values_join(program, exit.args, IR_LIST(cells.unfilled)));
            continue;
        }
        IrValue *result = chain_take_result(&b, func->results);
        if (!result) continue;
        fill(&b, form, cell, result);
        ir_return(&b, (IrValues){0});
    }
    tidy_func(program, filler);
    return filler;
}

// Arguments are evaluated from the right, so in `x + 1 :: f rest` the sum comes after the call.
static void compute_before_call(IrProgram *program, IrBlock *block) {
    IrBlock *next = block->exit.call.next;
    while (next->instrs.count && next->instrs.items[0]->op <= OP_IS_INT) {
        IrInstr *instr = next->instrs.items[0];
        FOR_EACH (arg, instr->args)
            if (is_made_in(next, arg)) return;
        VEC_PUSH(program->arena, &block->instrs, instr);
        next->instrs.count--;
        memmove(next->instrs.items, next->instrs.items + 1, next->instrs.count * sizeof instr);
    }
}

static void transform(IrProgram *program, IrFunc *func) {
    if (!chain_may_loop(func)) return;
    const IrForm *form = NULL;
    FOR_EACH (block, func->blocks) {
        if (chain_goes_on(block, func)) compute_before_call(program, block);
        IrInstrs allocs = conses_after(block, func).allocs;
        if (!allocs.count) continue;
        if (form && form != allocs.items[0]->form) return;
        form = allocs.items[0]->form;
    }
    if (!form) return;
    IrFunc *filler = make_filler(program, func, form);
    IrBuilder b = ir_builder_new(program, func);
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        Conses conses = conses_after(b.block = func->blocks.items[i], func);
        if (!conses.allocs.count) continue;
        Cells cells = alloc_cells(&b, conses.allocs);
        ir_call(&b, filler, ir_values_join(program, b.block->exit.args, IR_LIST(cells.unfilled)));
        // This also frees what the later turns put in their regions.
        if (conses.release) ir_region_release(&b, conses.release->args.items[0]);
        ir_return(&b, IR_LIST(cells.outermost));
    }
    tidy_func(program, func);
}

void tail_modulo_cons_run(IrProgram *program, const PassOptions *options) {
    for (uint32_t i = program->funcs.count; i-- > 0;) {
        IrFunc *func = program->funcs.items[i];
        // The library relies on this to take lists of any length.
        if (func->in_library || options->level >= 2) transform(program, func);
    }
    prune_program(program, NULL, NULL);
}
