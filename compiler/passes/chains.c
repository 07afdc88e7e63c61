#include "passes/chains.h"

bool follows_own_call(const IrBlock *block, const IrFunc *self) {
    while (block->id)
        if (ir_calls_func(block = block->dominator, self)) return true;
    return false;
}

bool chain_may_loop(const IrFunc *func) {
    FOR_EACH (block, func->blocks)
        if (ir_calls_func(block, func) && follows_own_call(block, func)) return false;
    return func->results.count == 1 && func->inlining != INLINE_NEVER;
}

// Other recursion may never end, and must then overflow the stack.
static bool walks_data(const IrExit *call, const IrFunc *self) {
    FOR_EACH (arg, call->args)
        if (ir_defined_by(arg, OP_FIELD) && !ir_is_leaf(arg->type)) return true;
    return self->in_library;
}

bool chain_goes_on(const IrBlock *block, const IrFunc *self) {
    if (!ir_calls_func(block, self) || block->exit.call.handler) return false;
    const IrBlock *next = block->exit.call.next;
    return next && next->exit.kind == EXIT_RETURN && walks_data(&block->exit, self);
}

IrValue *chain_take_result(IrBuilder *b, IrTypes results) {
    IrExit exit = b->block->exit;
    if (exit.kind == EXIT_RETURN) return exit.args.items[0];
    if (exit.kind != EXIT_CALL || exit.call.next) return NULL;
    return ir_emit_call(b, exit.call, exit.args, &results).items[0];
}
