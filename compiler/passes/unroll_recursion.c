// Unrolling recursion: a function that calls itself tests for its base cases before each call, and
// a small one also runs inline in itself. Most nodes of a call tree are leaves, so this
// removes most of its calls. One that counts down a depth runs its last levels in line instead.
// The pass only redirects calls to copies, which the simplifier inlines.
//     f n = if n < 2 then n else f (n - 1) + ...
//       ==>   ... else (if n - 1 < 2 then n - 1 else f (n - 1)) + ...

#include "ir/builder.h"
#include "ir/clone.h"
#include "passes/base_cases.h"
#include "passes/passes.h"

enum {
    DEEPEST = 3,
    LARGEST_BASE_CASES = 16,
    MOST_ADDED_BY_BASE_CASES = 150,
    LARGEST_LEAF_CASES = 64,
    MOST_ADDED_BY_LEAF_CASES = 1200,
    MOST_ADDED_BY_BODIES = 120,
    MOST_ADDED_BY_LEVELS = 250,      // If they run inline more than one level deep.
    MOST_ADDED_BY_LAST_LEVELS = 500, // Before their tests fold away.
};

static void redirect_calls(const IrFunc *caller, const IrFunc *from, IrFunc *to) {
    FOR_EACH (block, caller->blocks)
        if (ir_calls_func(block, from) && !block->is_cold) block->exit.call.func = to;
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
        if (!ir_calls_func(block, func)) continue;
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

static bool fits(const IrFunc *cases, uint32_t calls, uint32_t largest, uint32_t most_added) {
    return cases && ir_func_size(cases) <= MIN(largest, most_added / calls);
}

// At each call of its own, a leaf's case is also better predicted than at the function's entry.
static IrFunc *affordable_cases(IrProgram *program, IrFunc *func, uint32_t calls) {
    IrFunc *cases = func->in_library ? NULL : leaf_cases_of(program, func);
    if (fits(cases, calls, LARGEST_LEAF_CASES, MOST_ADDED_BY_LEAF_CASES)) return cases;
    cases = base_cases_of(program, func, 0);
    return fits(cases, calls, LARGEST_BASE_CASES, MOST_ADDED_BY_BASE_CASES) ? cases : NULL;
}

static void unroll(IrProgram *program, IrFunc *func) {
    uint32_t calls = 0;
    bool has_loop = false;
    FOR_EACH (block, func->blocks) {
        calls += ir_calls_func(block, func) && !block->is_cold;
        has_loop |= block->loop != NULL;
    }
    if (!calls || func->inlining == INLINE_NEVER || func->zero_alloc >= ZERO_ALLOC_ASSUME) return;

    if (calls > 1 && !has_loop &&
        finish_in_line(program, func, levels_within(func, calls, MOST_ADDED_BY_LAST_LEVELS)))
        return;

    // A single call outside any loop makes a chain, which has only one leaf.
    IrFunc *base_cases = calls > 1 || has_loop ? affordable_cases(program, func, calls) : NULL;
    uint32_t levels = func->in_library || !levels_within(func, calls, MOST_ADDED_BY_BODIES)
                          ? 0
                          : levels_within(func, calls, MOST_ADDED_BY_LEVELS);
    // However deep the levels go, a tree may end just below them, with a call for each leaf. So a
    // fold first tries each subtree whole, and calls itself only for one that is too high.
    if (base_cases && levels && calls > 1 && is_pure_fold(func))
        base_cases = base_cases_of(program, func, levels--);
    IrFunc *target = nest_in_itself(program, func, levels, base_cases);
    if (target) redirect_calls(func, func, target);
}

void unroll_recursion_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    for (uint32_t i = program->funcs.count; i-- > 0;) unroll(program, program->funcs.items[i]);
    prune_program(program, NULL, NULL);
}
