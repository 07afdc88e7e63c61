// When a call is replaced by its callee's body. Sizes are those of ir_func_size.

#include "passes/simplifier.h"

enum {
    TINY = 8, // No larger than the call that it replaces.
    SMALL_POLYMORPHIC = 16,
    SMALL = 32,
    BONUS_IN_LOOP = 32,
    BONUS_FOR_CONSTANT = 8,
    BONUS_FOR_FRESH_BLOCK = 48,
    LARGEST_WITH_BONUS = 160,
    LARGEST_SOLE_CALLEE = 600,
    LARGEST_DUPLICATED_SOLE_CALLEE = 160,
    MOST_GROWTH = 3000,        // LLVM's time grows faster than a function's size.
    LARGEST_ON_REQUEST = 3000, // Functions that each call the last twice would double for ever.
    DEEPEST = 24,
};

static bool is_being_inlined(const Frame *frame, const IrFunc *func) {
    int depth = 0;
    for (; frame; frame = frame->parent, depth++)
        if (frame->source->id == func->id) return true;
    return depth > DEEPEST;
}

// Inlining may then remove the block, or turn a reference into a register.
static bool is_fresh_block(const IrValue *arg) {
    return ir_defined_by(arg, OP_ALLOC) != NULL;
}

static bool takes_fresh_closure(IrValues args) {
    FOR_EACH (arg, args)
        if (is_fresh_block(arg) && (ir_known_form(arg)->func || ir_known_form(arg)->is_mutable))
            return true;
    return false;
}

static bool is_sole_call(const Job *callee) {
    const IrFunc *func = callee->func;
    uint32_t limit = func->has_closure ? LARGEST_DUPLICATED_SOLE_CALLEE : LARGEST_SOLE_CALLEE;
    return func->call_count == 1 && !callee->was_inlined && callee->size <= limit;
}

static uint32_t size_allowed(const Frame *frame, IrValues args) {
    // Until unfolding is over, it is not known how many callers a copy has.
    if (frame->s->unfolder) return SMALL / 2;
    uint32_t allowed = SMALL + (frame->in_loop ? BONUS_IN_LOOP : 0);
    FOR_EACH (arg, args) {
        if (arg->kind == IR_BITS || arg->kind == IR_STATIC) allowed += BONUS_FOR_CONSTANT;
        if (is_fresh_block(arg)) allowed += BONUS_FOR_FRESH_BLOCK;
    }
    return MIN(allowed, LARGEST_WITH_BONUS);
}

bool inline_is_worthwhile(const Frame *frame, const Job *callee, IrValues args) {
    const IrFunc *func = callee->func;
    if (!frame->s->options->level || callee->stage != STAGE_DONE) return false;
    // An assumption about allocation would be lost with the call.
    if (func->inlining == INLINE_NEVER || func->zero_alloc >= ZERO_ALLOC_ASSUME) return false;
    if (callee->calls_itself || is_being_inlined(frame, func)) return false;
    if (func->inlining == INLINE_ALWAYS) return callee->size <= LARGEST_ON_REQUEST;
    if (callee->size <= TINY && !callee->has_loop) return true;
    if (frame->s->active->size > MOST_GROWTH) return false;
    // One shared copy of `List.rev` would put every list that it sees into the same family.
    if (func->in_library && func->origin == func && callee->size <= SMALL_POLYMORPHIC &&
        !func->never_returns)
        return true;
    // Code that runs once gains nothing by itself, and reads better as a function of its own.
    if ((frame->runs_once || frame->is_cold) && !takes_fresh_closure(args)) return false;
    if (is_sole_call(callee)) return true;
    if (callee->in_cycle && !frame->s->active->in_cycle) return false;
    return callee->size <= size_allowed(frame, args);
}
