// Returning exceptions: a function that is called under a handler, and raises something that a
// program would catch, returns the exception as one more result, which is Null if there is none.
// Cutting the stack leaves the processor's return predictor out of step, so it costs a missed
// prediction for the raise and one for each return after it.

#include "ir/builder.h"
#include "ir/faults.h"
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
    IrValue *mark; // Of the function in hand, if it has regions to release as a raise would.
} Chooser;

static Group *group_of(const Chooser *c, const IrFunc *func) {
    return &c->groups[c->leaders[func->id]];
}

static bool raises_expected(const IrBlock *block) {
    return block->exit.kind == EXIT_RAISE && !is_fault(block->exit.args.items[0]);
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

// Such a function may be as deep as its input is long, and a cut costs the same at any depth.
static bool is_chain(const IrFunc *func) {
    uint32_t calls = 0, own = 0;
    FOR_EACH (block, func->blocks) {
        calls += ir_calls(block, CALL_DIRECT) && !block->is_cold;
        own += ir_calls_func(block, func) && block->exit.call.next && !block->exit.call.handler &&
               !block->loop;
    }
    return calls == 1 && own == 1;
}

static void choose(Chooser *c) {
    FOR_EACH (func, c->program->funcs) {
        bool *is_fixed = &group_of(c, func)->is_fixed;
        *is_fixed |= func->is_closure_entry || func == c->program->main || is_chain(func);
        FOR_EACH (block, func->blocks)
            *is_fixed |= ir_calls(block, CALL_CLOSURE) && !block->exit.call.next;
    }
    while (c->changed) {
        c->changed = false;
        FOR_EACH (func, c->program->funcs)
            FOR_EACH (block, func->blocks) consider(c, func, block);
    }
}

static void return_exception(const Chooser *c, IrBuilder *b, IrValue *exception) {
    if (c->mark) ir_region_release(b, c->mark);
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
    if (!b->handler && b->func->returns_exception)
        return_exception(c, b, exception);
    else
        ir_raise(b, exception);
}

static void rewrite(Chooser *c, IrFunc *func, bool touches_regions) {
    IrBuilder b = ir_builder_new(c->program, func);
    c->mark = touches_regions && func->returns_exception ? ir_region_mark_first(&b) : NULL;
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        IrExit *exit = &(b.block = func->blocks.items[i])->exit;
        b.span = exit->span;
        if (ir_calls(b.block, CALL_DIRECT) && exit->call.next && exit->call.func->returns_exception)
            test_result(c, &b, *exit);
        else if (func->returns_exception && exit->kind == EXIT_RETURN)
            VEC_PUSH(c->program->arena, &exit->args, ir_bits(c->program, IR_VALUE, 0));
        else if (func->returns_exception && raises_expected(b.block))
            return_exception(c, &b, exit->args.items[0]);
    }
    tidy_func(c->program, func);
}

void return_exceptions_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    if (program->traces_raises) return;
    tail_groups_free_entries(program);
    Chooser c = {program, tail_groups_find(program, program->arena),
                 NEW_ARRAY(program->arena, Group, program->func_count), true, NULL};
    const bool *touches_regions = regions_touched(program);
    choose(&c);
    FOR_EACH (func, program->funcs) {
        if (!group_of(&c, func)->is_chosen) continue;
        VEC_PUSH(program->arena, &func->results, IR_ANY);
        func->never_returns = false;
        func->returns_exception = true;
    }
    FOR_EACH (func, program->funcs) rewrite(&c, func, touches_regions[func->id]);
}
