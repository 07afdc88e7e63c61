// Returning exceptions: a function that is called under a handler, and raises something that a
// program would catch, returns the exception as one more result, which is Null if there is none.
// Cutting the stack leaves the processor's return predictor out of step, so it costs a missed
// prediction for the raise and one for each return after it.

#include "ir/builder.h"
#include "passes/passes.h"
#include "passes/tail_groups.h"

typedef struct {
    bool is_fixed, raises, is_chosen;
} Group;

typedef struct {
    IrProgram *program;
    const uint32_t *leaders;
    Group *groups;
    bool changed;
} Chooser;

static Group *group_of(const Chooser *c, const IrFunc *func) {
    return &c->groups[c->leaders[func->id]];
}

// A predefined exception with arguments reports a mistake: a failed check, match or assertion.
static bool raises_expected(const IrBlock *block) {
    if (block->exit.kind != EXIT_RAISE) return false;
    const IrValue *exception = block->exit.args.items[0];
    const IrValues *fields = ir_known_fields(exception);
    if (exception->kind == IR_SYMBOL) return !strstr(exception->symbol->text, "Division_by_zero");
    return fields && fields->count && fields->items[0]->kind != IR_SYMBOL;
}

static void set(Chooser *c, bool *flag, bool condition) {
    c->changed |= condition && !*flag;
    *flag |= condition;
}

static void consider(Chooser *c, const IrFunc *func, const IrBlock *block) {
    Group *own = group_of(c, func);
    set(c, &own->raises, raises_expected(block));
    if (!ir_calls(block, CALL_DIRECT)) return;
    const IrCall *call = &block->exit.call;
    Group *callee = group_of(c, call->func);
    if (callee->is_fixed || !callee->raises) return;
    set(c, &own->raises, !call->handler);
    set(c, &callee->is_chosen, call->handler ? !call->handler->is_cold : own->is_chosen);
}

static void choose(Chooser *c) {
    const bool *touches_regions = regions_touched(c->program);
    FOR_EACH (func, c->program->funcs) {
        bool *is_fixed = &group_of(c, func)->is_fixed;
        // A real raise releases the regions that it leaves.
        *is_fixed |=
            func->is_closure_entry || func == c->program->main || touches_regions[func->id];
        FOR_EACH (block, func->blocks)
            *is_fixed |= ir_calls(block, CALL_CLOSURE) && !block->exit.call.next;
    }
    while (c->changed) {
        c->changed = false;
        FOR_EACH (func, c->program->funcs)
            FOR_EACH (block, func->blocks) consider(c, func, block);
    }
}

static void return_exception(IrBuilder *b, IrValue *exception) {
    IrValues results = {0};
    for (uint32_t i = 0; i + 1 < b->func->results.count; i++)
        VEC_PUSH(b->program->arena, &results, ir_undefined(b->program, b->func->results.items[i]));
    VEC_PUSH(b->program->arena, &results, exception);
    ir_return(b, results);
}

static void test_result(const Chooser *c, IrBuilder *b, IrExit call) {
    b->handler = call.call.handler;
    IrValues results = ir_call(b, call.call.func, call.args);
    IrValue *exception = results.items[--results.count];
    IrBranch raised =
        ir_branch(b, ir_binary(b, OP_NOT_EQUAL, exception, ir_bits(b->program, IR_VALUE, 0)));
    b->block = raised.no;
    ir_jump(b, call.call.next, results);
    b->block = raised.yes;
    if (!b->handler && group_of(c, b->func)->is_chosen)
        return_exception(b, exception);
    else
        ir_raise(b, exception);
}

static void rewrite(const Chooser *c, IrFunc *func) {
    IrBuilder b = ir_builder_new(c->program, func);
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        IrExit *exit = &(b.block = func->blocks.items[i])->exit;
        b.span = exit->span;
        if (ir_calls(b.block, CALL_DIRECT) && exit->call.next &&
            group_of(c, exit->call.func)->is_chosen)
            test_result(c, &b, *exit);
        else if (group_of(c, func)->is_chosen && exit->kind == EXIT_RETURN)
            VEC_PUSH(c->program->arena, &exit->args, ir_bits(c->program, IR_VALUE, 0));
        else if (group_of(c, func)->is_chosen && raises_expected(b.block))
            return_exception(&b, exit->args.items[0]);
    }
    tidy_func(c->program, func);
}

void return_exceptions_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    tail_groups_free_entries(program);
    Chooser c = {program, tail_groups_find(program, program->arena),
                 NEW_ARRAY(program->arena, Group, program->func_count), true};
    choose(&c);
    FOR_EACH (func, program->funcs) {
        if (!group_of(&c, func)->is_chosen) continue;
        VEC_PUSH(program->arena, &func->results, IR_ANY);
        func->never_returns = false;
    }
    FOR_EACH (func, program->funcs) rewrite(&c, func);
}
