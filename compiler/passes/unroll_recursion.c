// Unrolling recursion: a function that calls itself tests for its base cases before each call, and
// a small one also runs inline in itself. Most nodes of a call tree are leaves, so this
// removes most of its calls. The pass only redirects calls to copies, which the simplifier inlines.
//     f n = if n < 2 then n else f (n - 1) + ...
//       ==>   ... else (if n - 1 < 2 then n - 1 else f (n - 1)) + ...

#include "ir/builder.h"
#include "ir/clone.h"
#include "passes/passes.h"

enum {
    DEEPEST = 3,
    LARGEST_BASE_CASES = 16,
    MOST_ADDED_BY_BASE_CASES = 150,
    MOST_ADDED_BY_BODIES = 120,
    MOST_ADDED_BY_LEVELS = 250, // If they run inline more than one level deep.
};

static bool calls_directly(const IrBlock *block, const IrFunc *callee) {
    return ir_calls(block, CALL_DIRECT) && block->exit.call.func == callee;
}

static void redirect_calls(const IrFunc *caller, const IrFunc *from, IrFunc *to) {
    FOR_EACH (block, caller->blocks)
        if (calls_directly(block, from) && !block->is_cold) block->exit.call.func = to;
}

// Such a block can run twice with no harm, once in the caller and again in the callee.
static bool is_harmless(const IrBlock *block) {
    FOR_EACH (instr, block->instrs)
        if (ir_op_effect(instr->op) == IR_WRITES) return false;
    const IrExit *exit = &block->exit;
    if (exit->kind == EXIT_JUMP) return exit->target->id > block->id;
    return exit->kind == EXIT_SWITCH || exit->kind == EXIT_RETURN;
}

// A copy that returns what it can without a call or an effect, and calls the function otherwise.
static IrFunc *base_cases_of(IrProgram *program, IrFunc *func) {
    IrFunc *copy = ir_clone(program, func);
    IrBlock *give_up = ir_block_new(program, copy);
    bool *returns = NEW_ARRAY(program->arena, bool, copy->blocks.count);
    for (uint32_t i = give_up->id; i-- > 0;) {
        IrBlock *block = copy->blocks.items[i];
        returns[i] = block->exit.kind == EXIT_RETURN;
        for (uint32_t next = 0; next < ir_successor_count(&block->exit); next++)
            returns[i] |= returns[(*ir_successor(&block->exit, next))->id];
        if ((returns[i] &= is_harmless(block))) continue;
        block->instrs.count = 0;
        block->exit = (IrExit){.kind = EXIT_JUMP, .target = give_up};
    }
    IrBuilder b = ir_builder_new(program, copy);
    b.block = give_up;
    ir_tail_call(&b, func, *ir_func_params(copy));
    tidy_func(program, copy);
    copy->inlining = INLINE_ALWAYS;
    return returns[0] ? copy : NULL;
}

static void unroll(IrProgram *program, IrFunc *func) {
    uint32_t calls = 0;
    bool has_loop = false;
    FOR_EACH (block, func->blocks) {
        calls += calls_directly(block, func) && !block->is_cold;
        has_loop |= block->loop != NULL;
    }
    if (!calls || func->inlining == INLINE_NEVER || func->zero_alloc >= ZERO_ALLOC_ASSUME) return;

    // A single call outside any loop makes a chain, which has only one leaf.
    IrFunc *base_cases = calls > 1 || has_loop ? base_cases_of(program, func) : NULL;
    uint32_t tests = base_cases ? ir_func_size(base_cases) : 0;
    if (tests > LARGEST_BASE_CASES || calls * tests > MOST_ADDED_BY_BASE_CASES) base_cases = NULL;
    IrFunc *target = base_cases;
    uint32_t size = ir_func_size(func), added = 0;
    for (uint32_t level = 0; level < DEEPEST && !func->in_library; level++) {
        added = calls * (size + added);
        if (added > (level ? MOST_ADDED_BY_LEVELS : MOST_ADDED_BY_BODIES)) break;
        IrFunc *body = ir_clone(program, func);
        body->inlining = INLINE_ALWAYS;
        if (target) redirect_calls(body, func, target);
        target = body;
    }
    if (target) redirect_calls(func, func, target);
}

void unroll_recursion_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    for (uint32_t i = program->funcs.count; i-- > 0;) unroll(program, program->funcs.items[i]);
    prune_program(program, NULL, NULL);
}
