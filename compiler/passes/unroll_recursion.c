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

// A fold only reads and calls itself, so work that is done twice leaves no trace.
static bool is_fold(const IrFunc *func) {
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs)
            if (instr->op == OP_ALLOC || ir_op_effect(instr->op) == IR_WRITES) return false;
        bool recurs = calls_directly(block, func) && block->exit.call.next;
        if (!block->is_cold && !is_harmless(block) && (!recurs || block->exit.call.handler))
            return false;
    }
    return true;
}

typedef struct {
    IrProgram *program;
    const IrFunc *func;
    IrFunc *into;
    IrBlock *give_up;
} Attempt;

// Copies the paths that return with no effect, and with calls to itself at most `height` deep.
// Gives their entry, or NULL if there are none. With `on_return` NULL, they return as they did.
static IrBlock *attempt(const Attempt *a, uint32_t height, IrBlock *on_return) {
    IrBlocks blocks = a->func->blocks;
    Map copies = ir_clone_blocks(a->program, a->into, blocks);
    bool *returns = NEW_ARRAY(a->program->arena, bool, blocks.count);
    for (uint32_t i = blocks.count; i-- > 0;) {
        IrBlock *old = blocks.items[i], *block = map_get(&copies, old), *target = NULL;
        returns[i] = old->exit.kind == EXIT_RETURN;
        for (uint32_t next = 0; next < ir_successor_count(&old->exit); next++)
            returns[i] |= returns[(*ir_successor(&old->exit, next))->id];
        if (returns[i] && height && calls_directly(old, a->func))
            target = attempt(a, height - 1, block->exit.call.next);
        returns[i] &= target || is_harmless(old);
        if (!returns[i]) {
            block->instrs.count = block->exit.args.count = 0;
            target = a->give_up;
        } else if (old->exit.kind == EXIT_RETURN) {
            target = on_return;
        }
        if (target) block->exit = (IrExit){EXIT_JUMP, old->exit.span, block->exit.args, {target}};
    }
    return returns[0] ? map_get(&copies, blocks.items[0]) : NULL;
}

// A function that returns what it can by such paths, and calls the original otherwise.
static IrFunc *base_cases_of(IrProgram *program, IrFunc *func, uint32_t height) {
    IrFunc *copy = ir_func_like(program, func);
    IrBuilder b = ir_builder_new(program, copy);
    FOR_EACH (param, *ir_func_params(func)) ir_param_add(program, copy, b.block, param->type);
    Attempt a = {program, func, copy, ir_block_new(program, copy)};
    IrBlock *entry = attempt(&a, height, NULL);
    if (!entry) return NULL;
    ir_jump(&b, entry, *ir_func_params(copy));
    b.block = a.give_up;
    ir_tail_call(&b, func, *ir_func_params(copy));
    tidy_func(program, copy);
    copy->is_simplified = func->is_simplified;
    copy->inlining = INLINE_ALWAYS;
    return copy;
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

static bool is_integer_param(const IrValue *value) {
    return value->kind == IR_VAR && !value->var.definition && value->type.layout == IR_VALUE;
}

// The parameter that the function first tests against a constant, and that constant.
static IrValue *first_tested(const IrFunc *func, int64_t *constant) {
    const IrExit *exit = &func->blocks.items[0]->exit;
    if (exit->kind != EXIT_SWITCH || exit->choice.cases.count != 1) return NULL;
    IrValue *word = exit->args.items[0];
    *constant = exit->choice.cases.items[0].bits >> 1;
    if (is_integer_param(word)) return word;
    const IrInstr *test = word->kind == IR_VAR ? word->var.definition : NULL;
    if (!test || test->op < OP_EQUAL || test->op > OP_LESS_EQUAL) return NULL;
    FOR_INDEX (side, test->args) {
        const IrValue *other = test->args.items[1 - side];
        if (!is_integer_param(test->args.items[side]) || other->kind != IR_BITS) continue;
        *constant = other->bits >> 1;
        return test->args.items[side];
    }
    return NULL;
}

static bool each_call_counts_down(IrProgram *program, const IrFunc *func, const IrValue *depth) {
    FOR_EACH (block, func->blocks) {
        if (!calls_directly(block, func)) continue;
        const IrInstr *lower = ir_defined_by(block->exit.args.items[depth->id], OP_SUB);
        if (!lower || lower->args.items[0] != depth || lower->args.items[1] != ir_int(program, 1))
            return false;
    }
    return true;
}

// The last levels might otherwise fold into one constant that all results share, and the lab would
// report far fewer bytes than the source allocates.
static void keep_allocations(const IrFunc *func) {
    FOR_EACH (block, func->blocks)
        FOR_EACH (instr, block->instrs) instr->stays_fresh = instr->op == OP_ALLOC;
}

// With the depth known, the last levels need no tests, and allocate all their blocks at once.
static bool finish_in_line(IrProgram *program, IrFunc *func, uint32_t levels) {
    int64_t last = 0;
    IrValue *depth = levels ? first_tested(func, &last) : NULL;
    if (!depth || !each_call_counts_down(program, func, depth)) return false;
    keep_allocations(func);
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
    IrFunc *base_cases = calls > 1 || has_loop ? base_cases_of(program, func, 0) : NULL;
    uint32_t tests = base_cases ? ir_func_size(base_cases) : 0;
    if (tests > LARGEST_BASE_CASES || calls * tests > MOST_ADDED_BY_BASE_CASES) base_cases = NULL;
    uint32_t levels = func->in_library || !levels_within(func, calls, MOST_ADDED_BY_BODIES)
                          ? 0
                          : levels_within(func, calls, MOST_ADDED_BY_LEVELS);
    // However deep the levels go, a tree may end just below them, with a call for each leaf. So a
    // fold first tries each subtree whole, and calls itself only for one that is too high.
    if (base_cases && levels && calls > 1 && is_fold(func))
        base_cases = base_cases_of(program, func, levels--);
    IrFunc *target = nest_in_itself(program, func, levels, base_cases);
    if (target) redirect_calls(func, func, target);
}

void unroll_recursion_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    for (uint32_t i = program->funcs.count; i-- > 0;) unroll(program, program->funcs.items[i]);
    prune_program(program, NULL, NULL);
}
