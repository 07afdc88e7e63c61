// Which parameters are worth specialising on: those that flow to a call through a closure, or to
// an operation that is generic for want of a shape.

#include "passes/simplifier.h"

typedef struct {
    Simplifier *s;
    uint8_t *wants; // By variable.
    uint32_t param_count;
    bool changed;
} Search;

static void want(Search *search, const IrValue *value, unsigned wants) {
    if (value->kind != IR_VAR || !(wants & ~search->wants[value->id])) return;
    search->wants[value->id] |= wants;
    search->changed = true;
}

static void pass_to(Search *search, IrFunc *func, IrValues args) {
    if (func->inlining == INLINE_NEVER) return;
    // An unfinished callee is in a cycle with this function, and is likely to share its closures.
    Job *callee = simplifier_finish(search->s, func);
    const uint8_t *wants = callee->stage == STAGE_DONE ? wants_of(search->s, callee) : NULL;
    FOR_INDEX (i, args) want(search, args.items[i], wants ? wants[i] : WANTS_CODE);
}

static void visit_instr(Search *search, const IrInstr *instr) {
    IrValue **args = instr->args.items;
    if (instr->op == OP_FIELD) want(search, args[0], search->wants[instr->result->id] & WANTS_CODE);
    if (instr->op == OP_ANY_ELEMENT || instr->op == OP_SET_ANY_ELEMENT)
        want(search, args[0], WANTS_SHAPE);
    if (instr->op == OP_SET_ANY_ELEMENT) want(search, args[2], WANTS_SHAPE);
    if (instr->op == OP_ALLOC && instr->form->func && !instr->form->func->is_closure_entry)
        pass_to(search, instr->form->func, instr->args);
}

static void visit_exit(Search *search, const IrBlock *block) {
    const IrExit *exit = &block->exit;
    if (exit->kind == EXIT_JUMP)
        FOR_INDEX (i, exit->args)
            want(search, exit->args.items[i], search->wants[exit->target->params.items[i]->id]);
    if (exit->kind == EXIT_SWITCH && block->id && exit->args.items[0]->id < search->param_count)
        want(search, exit->args.items[0], WANTS_FLAG);
    if (ir_calls(block, CALL_CLOSURE)) want(search, exit->args.items[0], WANTS_CODE);
    if (ir_calls(block, CALL_DIRECT)) pass_to(search, exit->call.func, exit->args);
    if (ir_calls(block, CALL_EXTERNAL) && ir_comparison_of(exit->call.external))
        FOR_EACH (arg, exit->args) want(search, arg, WANTS_SHAPE);
}

// Parameters are a function's first variables, so the table of variables serves for them too.
const uint8_t *wants_of(Simplifier *s, Job *job) {
    if (job->wants) return job->wants;
    const IrFunc *func = job->func;
    job->wants = NEW_ARRAY(&s->scratch, uint8_t, func->var_count);
    for (Search search = {s, job->wants, ir_func_params(func)->count, true}; search.changed;) {
        search.changed = false;
        for (uint32_t i = func->blocks.count; i-- > 0;) {
            const IrBlock *block = func->blocks.items[i];
            if (block->is_cold) continue;
            visit_exit(&search, block);
            for (uint32_t j = block->instrs.count; j-- > 0;)
                visit_instr(&search, block->instrs.items[j]);
        }
    }
    return job->wants;
}
