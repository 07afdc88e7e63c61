// Unrolling recursion: a function that calls itself tests for its base cases before each call, and
// a small one also runs inline in itself. Most nodes of a call tree are leaves, so this
// removes most of its calls. One that counts down a depth runs its last levels in line instead.
// The pass only redirects calls to copies, which the simplifier inlines.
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
    MOST_ADDED_BY_LEVELS = 250,      // If they run inline more than one level deep.
    MOST_ADDED_BY_LAST_LEVELS = 500, // Before their tests fold away.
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

// The function inline in itself, `levels` deep, with the deepest calls going to `target`.
static IrFunc *nest_in_itself(IrProgram *program, const IrFunc *func, uint32_t levels,
                              IrFunc *target) {
    for (; levels; levels--) {
        IrFunc *body = ir_clone(program, func);
        body->inlining = INLINE_ALWAYS;
        if (target) redirect_calls(body, func, target);
        target = body;
    }
    return target;
}

// How many levels deep the function can run in itself, within that size.
static uint32_t levels_within(const IrFunc *func, uint32_t calls, uint32_t most_added) {
    uint32_t size = ir_func_size(func), levels = 0;
    for (uint32_t added = calls * size; added <= most_added && levels < DEEPEST; levels++)
        added = calls * (size + added);
    return levels;
}

// The parameter that the function first tests against a constant, if each call lowers it by one.
static IrValue *depth_of(const IrFunc *func, int64_t *last) {
    const IrExit *choice = &func->blocks.items[0]->exit;
    const IrValue *word = choice->kind == EXIT_SWITCH ? choice->args.items[0] : NULL;
    const IrInstr *test = word && word->kind == IR_VAR ? word->var.definition : NULL;
    if (!word ||
        (test ? test->op < OP_EQUAL || test->op > OP_LESS_EQUAL : choice->choice.cases.count != 1))
        return NULL;
    uint32_t side = test && test->args.items[0]->kind == IR_BITS;
    IrValue *depth = (test ? test->args : choice->args).items[side];
    if (test && test->args.items[1 - side]->kind != IR_BITS) return NULL;
    if (depth->kind != IR_VAR || depth->var.definition || depth->type.layout != IR_VALUE)
        return NULL;
    *last = (test ? test->args.items[1 - side]->bits : choice->choice.cases.items[0].bits) >> 1;
    FOR_EACH (block, func->blocks) {
        if (!calls_directly(block, func)) continue;
        const IrInstr *lower = ir_defined_by(block->exit.args.items[depth->id], OP_SUB);
        if (!lower || lower->args.items[0] != depth || lower->args.items[1]->kind != IR_BITS ||
            lower->args.items[1]->bits >> 1 != 1)
            return NULL;
    }
    return depth;
}

// With the depth known, the last levels need no tests, and allocate all their blocks at once.
static bool finish_in_line(IrProgram *program, IrFunc *func, uint32_t levels) {
    int64_t last = 0;
    IrValue *depth = levels ? depth_of(func, &last) : NULL;
    // With no other argument, those levels would be one constant that all results share, and the
    // lab would report far fewer bytes than the source allocates.
    if (!depth || ir_func_params(func)->count == 1) return false;
    IrFunc *bottom = nest_in_itself(program, func, levels + 1, NULL);
    IrBuilder b = ir_builder_new(program, func);
    IrBlock entry = *b.block;
    b.block->instrs = (IrInstrs){0};
    IrValues args = ir_values_copy(program, entry.params);
    args.items[depth->id] = ir_int(program, last + levels);
    IrBranch is_near = ir_branch(&b, ir_binary(&b, OP_EQUAL, depth, args.items[depth->id]));
    is_near.no->instrs = entry.instrs;
    is_near.no->exit = entry.exit;
    b.block = is_near.yes;
    ir_tail_call(&b, bottom, args);
    tidy_func(program, func);
    return true;
}

static void unroll(IrProgram *program, IrFunc *func) {
    uint32_t calls = 0;
    bool has_loop = false;
    FOR_EACH (block, func->blocks) {
        calls += calls_directly(block, func) && !block->is_cold;
        has_loop |= block->loop != NULL;
    }
    if (!calls || func->inlining == INLINE_NEVER || func->zero_alloc >= ZERO_ALLOC_ASSUME) return;

    if (calls > 1 && !has_loop &&
        finish_in_line(program, func, levels_within(func, calls, MOST_ADDED_BY_LAST_LEVELS)))
        return;

    // A single call outside any loop makes a chain, which has only one leaf.
    IrFunc *base_cases = calls > 1 || has_loop ? base_cases_of(program, func) : NULL;
    uint32_t tests = base_cases ? ir_func_size(base_cases) : 0;
    if (tests > LARGEST_BASE_CASES || calls * tests > MOST_ADDED_BY_BASE_CASES) base_cases = NULL;
    uint32_t levels = func->in_library || !levels_within(func, calls, MOST_ADDED_BY_BODIES)
                          ? 0
                          : levels_within(func, calls, MOST_ADDED_BY_LEVELS);
    IrFunc *target = nest_in_itself(program, func, levels, base_cases);
    if (target) redirect_calls(func, func, target);
}

void unroll_recursion_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    for (uint32_t i = program->funcs.count; i-- > 0;) unroll(program, program->funcs.items[i]);
    prune_program(program, NULL, NULL);
}
