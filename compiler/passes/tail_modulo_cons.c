// Tail recursion modulo cons: a recursive call whose result only fills the last field of the block
// that is returned becomes a loop, which makes the block first and fills the field on its next
// turn.
//     map l = ... x :: map rest   ==>   map l = ... cell = x :: (); fill rest cell; cell
// The original stays as the first turn, so no placeholder block is allocated.

#include "ir/builder.h"
#include "ir/clone.h"
#include "passes/passes.h"

static uint32_t count_uses(IrValues uses, const IrValue *value) {
    uint32_t count = 0;
    FOR_EACH (use, uses) count += use == value;
    return count;
}

// The allocation that takes the result of the block's recursive call, if that is all it is for.
static IrInstr *cons_after(const IrBlock *block, const IrFunc *self) {
    if (!ir_calls(block, CALL_DIRECT) || block->exit.call.func != self) return NULL;
    const IrBlock *next = block->exit.call.next;
    if (!next || block->exit.call.handler || next->instrs.count != 1 ||
        next->exit.kind != EXIT_RETURN)
        return NULL;
    IrInstr *alloc = next->instrs.items[0];
    if (alloc->op != OP_ALLOC || alloc->form->func || next->exit.args.items[0] != alloc->result)
        return NULL;
    const IrValue *result = next->params.items[0];
    return VEC_LAST(alloc->args) == result && count_uses(alloc->args, result) == 1 ? alloc : NULL;
}

// Other recursion may never end, and must overflow the stack rather than fill the heap.
static bool walks_data(const IrBlock *block, const IrFunc *self) {
    FOR_EACH (arg, block->exit.args)
        if (ir_defined_by(arg, OP_FIELD) && !ir_is_leaf(arg->type)) return true;
    return self->in_library;
}

static IrValue *alloc_unfilled(IrBuilder *b, const IrInstr *cons) {
    IrValues fields = ir_values_copy(b->program, cons->args);
    VEC_LAST(fields) = ir_int(b->program, 0);
    b->span = cons->span;
    return ir_alloc(b, ir_block_form(b->program, cons->form->tag, true, fields), cons->place,
                    fields);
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
        const IrInstr *cons = cons_after(b.block, func);
        b.span = exit.span;
        if (cons) {
            IrValue *next = alloc_unfilled(&b, cons);
            fill(&b, form, cell, next);
            ir_tail_call(&b, filler, ir_values_join(program, exit.args, IR_LIST(next)));
        } else if (exit.kind == EXIT_RETURN || (exit.kind == EXIT_CALL && !exit.call.next)) {
            IrValues results = exit.kind == EXIT_RETURN
                                   ? exit.args
                                   : ir_emit_call(&b, exit.call, exit.args, &func->results);
            fill(&b, form, cell, results.items[0]);
            ir_return(&b, (IrValues){0});
        }
    }
    tidy_func(program, filler);
    return filler;
}

static void transform(IrProgram *program, IrFunc *func) {
    if (func->results.count != 1 || func->inlining == INLINE_NEVER) return;
    const IrForm *form = NULL;
    FOR_EACH (block, func->blocks) {
        if (!ir_calls(block, CALL_DIRECT) || block->exit.call.func != func) continue;
        const IrInstr *cons = cons_after(block, func);
        // A function that branches into several calls builds a tree, which is not deep.
        if (!cons || !walks_data(block, func) || (form && form != cons->form)) return;
        form = cons->form;
    }
    if (!form) return;
    IrFunc *filler = make_filler(program, func, form);
    IrBuilder b = ir_builder_new(program, func);
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        const IrInstr *cons = cons_after(b.block = func->blocks.items[i], func);
        if (!cons) continue;
        IrValue *cell = alloc_unfilled(&b, cons);
        ir_call(&b, filler, ir_values_join(program, b.block->exit.args, IR_LIST(cell)));
        ir_return(&b, IR_LIST(cell));
    }
    tidy_func(program, func);
}

void tail_modulo_cons_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    for (uint32_t i = program->funcs.count; i-- > 0;) transform(program, program->funcs.items[i]);
    prune_program(program, NULL, NULL);
}
