// Check hoisting: tests before a counted loop whether its checks will all pass. If so, a copy runs
// that has none, which LLVM can vectorise. If not, the original raises at the same turn as before.
//     for i = 0 to n do a.(i + k) done   ==>   if k and n + k are in bounds then (unchecked loop)

#include "ir/builder.h"
#include "ir/cfg.h"
#include "passes/copy_loop.h"
#include "passes/passes.h"

enum { LARGEST_LOOP = 120, LARGEST_TREE = 64 };

typedef struct {
    IrBuilder b;
    IrBlock *header, *entry, *latch;
    IrBlocks blocks;
    // By variable: the size of its expression written out as a tree, or zero outside the loop.
    uint8_t *tree_sizes;
    uint32_t var_count;
    bool stores_values; // So what it reads from mutable memory may change.

    IrValue *counter, *bound;
    int64_t step;
    IrBlock *continues;    // Reached when the counter has not met its bound.
    bool bound_is_reached; // The test is `<=`, so the counter has that value in the body too.
} Loop;

static bool is_inside(const Loop *loop, const IrValue *value) {
    return value->kind == IR_VAR && value->id < loop->var_count && loop->tree_sizes[value->id];
}

static bool is_invariant(const Loop *loop, const IrValue *value, bool may_load);

// The loop may still store immediates, so mutable memory counts as unchanged only where what it
// holds is looked into. With threads it never does: another could put a shorter array there.
static bool is_same_block(const Loop *loop, const IrValue *block, bool may_load) {
    const IrInstr *load = is_inside(loop, block) ? block->var.definition : NULL;
    if (!load || (load->op != OP_ELEMENT && load->op != OP_MUTABLE_FIELD))
        return is_invariant(loop, block, may_load);
    return may_load && !loop->stores_values && !loop->b.program->has_threads &&
           is_same_block(loop, load->args.items[0], true) &&
           (load->op != OP_ELEMENT || is_invariant(loop, load->args.items[1], true));
}

// With `may_load`, the block runs on every turn unless a check fails, and those are hoisted first.
static bool is_invariant(const Loop *loop, const IrValue *value, bool may_load) {
    if (!is_inside(loop, value)) return true;
    const IrInstr *instr = value->var.definition;
    if (!instr || loop->tree_sizes[value->id] > LARGEST_TREE) return false;
    IrOp op = instr->op;
    if (op == OP_SIZE || op == OP_STRING_LENGTH || op == OP_FIELD || op == OP_TAG_OF) {
        const IrValue *block = instr->args.items[0];
        bool has_length =
            block->type.shape >= SHAPE_STRING && block->type.shape <= SHAPE_VALUE_ARRAY;
        bool is_safe = may_load || (has_length && (op == OP_SIZE || op == OP_STRING_LENGTH));
        return is_safe && is_same_block(loop, block, may_load);
    }
    FOR_EACH (arg, instr->args)
        if (!is_invariant(loop, arg, may_load)) return false;
    if (op == OP_DIV || op == OP_MOD) return may_load || instr->args.items[1]->kind == IR_BITS;
    return op <= OP_IS_INT;
}

// Whether the value moves by exactly one, up or down, with the counter.
static bool follows_counter(const Loop *loop, const IrValue *value, bool may_load) {
    if (value == loop->counter) return true;
    const IrInstr *sum = is_inside(loop, value) ? value->var.definition : NULL;
    if (!sum || (sum->op != OP_ADD && sum->op != OP_SUB)) return false;
    uint32_t moving = is_invariant(loop, sum->args.items[0], may_load);
    return is_invariant(loop, sum->args.items[1 - moving], may_load) &&
           follows_counter(loop, sum->args.items[moving], may_load);
}

// The invariant by which the value moves with each turn, up or down, as in `i * width + j`.
static IrValue *factor_of(const Loop *loop, const IrValue *value, bool may_load) {
    const IrInstr *instr = is_inside(loop, value) ? value->var.definition : NULL;
    if (!instr || instr->op > OP_MUL) return NULL;
    uint32_t moving = is_invariant(loop, instr->args.items[0], may_load);
    IrValue *fixed = instr->args.items[1 - moving], *rest = instr->args.items[moving];
    if (!is_invariant(loop, fixed, may_load)) return NULL;
    if (instr->op != OP_MUL) return factor_of(loop, rest, may_load);
    return follows_counter(loop, rest, may_load) ? fixed : NULL;
}

static IrValue *evaluate_at(Loop *loop, IrValue *value, IrValue *counter) {
    if (!is_inside(loop, value)) return value;
    if (value == loop->counter) return counter;
    IrInstr instr = *value->var.definition;
    instr.args = ir_values_copy(loop->b.program, instr.args);
    FOR_INDEX (i, instr.args) instr.args.items[i] = evaluate_at(loop, instr.args.items[i], counter);
    return ir_emit(&loop->b, instr, &value->type);
}

static bool is_branch(const IrBlock *block) {
    const IrExit *exit = &block->exit;
    return exit->kind == EXIT_SWITCH && exit->choice.cases.count == 1 &&
           exit->choice.cases.items[0].bits == 1 && exit->args.items[0]->kind == IR_VAR &&
           exit->args.items[0]->var.definition;
}

static bool find_counter_in(Loop *loop, const IrBlock *block) {
    const IrInstr *test = block->exit.args.items[0]->var.definition;
    if (test->op < OP_EQUAL || test->op > OP_LESS_EQUAL) return false;
    IrBlock *yes = block->exit.choice.otherwise, *no = block->exit.choice.cases.items[0].target;
    bool goes_on_if_true = yes->loop == loop->header;
    if (goes_on_if_true == (no->loop == loop->header)) return false;
    uint32_t side = cfg_step_of(loop->header, test->args.items[0]) ? 0 : 1;
    loop->counter = test->args.items[side];
    loop->bound = test->args.items[1 - side];
    loop->step = cfg_step_of(loop->header, loop->counter);
    loop->continues = goes_on_if_true ? yes : no;
    if (!loop->step || !is_invariant(loop, loop->bound, false)) return false;
    if (test->op <= OP_NOT_EQUAL) return goes_on_if_true == (test->op == OP_NOT_EQUAL);
    loop->bound_is_reached = goes_on_if_true == (test->op == OP_LESS_EQUAL);
    bool stays_below = goes_on_if_true == (side == 0);
    return stays_below == (loop->step > 0);
}

static bool find_counter(Loop *loop) {
    FOR_EACH (block, loop->blocks) {
        loop->bound_is_reached = false;
        if (is_branch(block) && cfg_dominates(block, loop->latch) && find_counter_in(loop, block))
            return true;
    }
    return false;
}

static bool is_check(const IrBlock *block) {
    return is_branch(block) && block->exit.choice.cases.items[0].target->is_rare &&
           !block->exit.choice.otherwise->is_rare;
}

static void require(Loop *loop, IrValue *condition, IrBlock *otherwise) {
    IrBranch holds = ir_branch(&loop->b, condition);
    loop->b.block = holds.no;
    ir_jump(&loop->b, otherwise, (IrValues){0});
    loop->b.block = holds.yes;
}

static IrValue *first_count(const Loop *loop) {
    return loop->entry->exit.args.items[loop->counter->id - loop->header->params.items[0]->id];
}

static IrValue *last_count(Loop *loop, bool after_test) {
    IrValue *bound = evaluate_at(loop, loop->bound, NULL);
    int64_t past = loop->bound_is_reached + !after_test - 1;
    return ir_binary(&loop->b, OP_ADD, bound, ir_int(loop->b.program, past * loop->step));
}

typedef struct {
    IrBlock *block;
    bool moves;
    IrValue *factor; // If it moves by something other than one.
} Check;

typedef VEC(Check) Checks;

static Checks find_checks(const Loop *loop) {
    Checks checks = {0};
    bool may_load = true;
    FOR_EACH (block, loop->blocks) {
        bool always_runs = cfg_dominates(block, loop->latch);
        IrValue *condition = is_check(block) ? block->exit.args.items[0] : NULL;
        const IrInstr *below = condition ? ir_defined_by(condition, OP_BELOW) : NULL;
        bool loads = may_load && always_runs;
        IrValue *factor = below ? factor_of(loop, below->args.items[0], loads) : NULL;
        if (condition && is_invariant(loop, condition, loads))
            VEC_PUSH(loop->b.program->arena, &checks, {block, false, NULL});
        else if (below && (factor || follows_counter(loop, below->args.items[0], loads)) &&
                 is_invariant(loop, below->args.items[1], loads))
            VEC_PUSH(loop->b.program->arena, &checks, {block, true, factor});
        else if (!below && block->exit.kind == EXIT_SWITCH && loop->continues->dominator != block)
            may_load = false;
    }
    return checks;
}

static void require_below_power(Loop *loop, IrValue *number, int power, IrBlock *otherwise) {
    IrValue *limit = ir_int(loop->b.program, (int64_t)1 << power);
    require(loop, ir_binary(&loop->b, OP_BELOW, number, limit), otherwise);
}

// An index is in bounds between its two ends if it does not wrap around on the way.
static void require_all(Loop *loop, Checks checks, IrValue *first, IrBlock *otherwise) {
    IrBuilder *b = &loop->b;
    IrValue *last = last_count(loop, cfg_dominates(loop->continues, checks.items[0].block));
    IrValue *turns =
        loop->step > 0 ? ir_binary(b, OP_SUB, last, first) : ir_binary(b, OP_SUB, first, last);
    require_below_power(loop, turns, 60, otherwise);
    FOR_EACH (check, checks) {
        IrValue *condition = check.block->exit.args.items[0];
        require(loop, evaluate_at(loop, condition, first), otherwise);
        if (!check.moves) continue;
        if (check.factor) {
            require_below_power(loop, turns, 30, otherwise);
            require_below_power(loop, evaluate_at(loop, check.factor, NULL), 30, otherwise);
        }
        last = last_count(loop, cfg_dominates(loop->continues, check.block));
        require(loop, evaluate_at(loop, condition, last), otherwise);
    }
}

static void hoist(Loop *loop, Checks checks) {
    IrBuilder *b = &loop->b;
    IrExit enter = loop->entry->exit;
    IrValue *first = first_count(loop);
    b->block = loop->entry;
    b->span = enter.span;
    Map copies = copy_loop(b, loop->blocks);
    IrBlock *checked = ir_block_new(b->program, b->func),
            *unchecked = map_get(&copies, loop->header);
    checked->exit = enter;
    unchecked->is_bounded = loop->header->is_bounded;
    require_all(loop, checks, first, checked);
    ir_jump(b, unchecked, enter.args);
    FOR_EACH (check, checks) {
        IrExit *exit = &((IrBlock *)map_get(&copies, check.block))->exit;
        *exit = (IrExit){.kind = EXIT_JUMP, .span = exit->span, .target = exit->choice.otherwise};
    }
}

// A tagged counter moves by two, so LLVM cannot tell that it meets its bound, nor how many turns
// there are. A raw count of the remaining turns tells it.
static void count_turns(Loop *loop) {
    IrBuilder *b = &loop->b;
    IrValue **condition = &loop->continues->dominator->exit.args.items[0];
    IrOp test = (*condition)->var.definition->op;
    if (test > OP_NOT_EQUAL) return;
    b->block = loop->entry;
    IrValue *first = first_count(loop), *bound = evaluate_at(loop, loop->bound, NULL);
    IrValue *turns =
        loop->step > 0 ? ir_binary(b, OP_SUB, bound, first) : ir_binary(b, OP_SUB, first, bound);
    turns =
        ir_binary(b, OP_AND, ir_unary(b, OP_UNTAG, turns), ir_bits(b->program, IR_I64, INT64_MAX));
    VEC_PUSH(b->program->arena, &loop->entry->exit.args, turns);
    IrValue *remaining = ir_param_add(b->program, b->func, loop->header, IR_RAW(IR_I64));
    b->block = loop->continues->dominator;
    *condition = ir_binary(b, test, remaining, ir_bits(b->program, IR_I64, 0));
    b->block = loop->latch;
    VEC_PUSH(b->program->arena, &loop->latch->exit.args,
             ir_binary(b, OP_SUB, remaining, ir_bits(b->program, IR_I64, 1)));
}

// By how much the value moves when the counter goes up by one, or 0 if that is not a constant.
static int64_t stride_of(const Loop *loop, const IrValue *value) {
    enum { LARGEST_FACTOR = 64 };
    const IrInstr *product = is_inside(loop, value) ? ir_defined_by(value, OP_MUL) : NULL;
    const IrValue *factor = product ? product->args.items[1] : NULL;
    bool is_scaled =
        factor && factor->kind == IR_BITS && (uint64_t)factor->bits >> 1 <= LARGEST_FACTOR;
    int64_t stride = is_scaled ? factor->bits >> 1 : 1;
    if (is_scaled) value = product->args.items[0];
    if (!follows_counter(loop, value, true)) return 0;
    while (value != loop->counter) {
        const IrInstr *sum = value->var.definition;
        uint32_t moving = is_invariant(loop, sum->args.items[0], true);
        if (moving && sum->op == OP_SUB) stride = -stride;
        value = sum->args.items[moving];
    }
    return stride;
}

// The value as it would be now if the counter were still at its start.
static IrValue *without_progress(Loop *loop, IrValue *value) {
    if (value == loop->counter) return first_count(loop);
    if (!stride_of(loop, value)) return value;
    IrInstr *instr = value->var.definition;
    IrValue *left = without_progress(loop, instr->args.items[0]);
    return ir_binary(&loop->b, instr->op, left, without_progress(loop, instr->args.items[1]));
}

// LLVM cannot see that half of a tagged offset moves steadily, so it would not vectorise a loop
// over bytes or a bigarray. Such an offset becomes raw: its start, plus a multiple of the turn.
static void untag_offsets(Loop *loop) {
    IrBuilder *b = &loop->b;
    IrValue *turn = NULL;
    FOR_EACH (block, loop->blocks) {
        IrInstrs instrs = block->instrs;
        (b->block = block)->instrs = (IrInstrs){0};
        FOR_EACH (instr, instrs) {
            bool is_access = instr->op == OP_LOAD || instr->op == OP_STORE;
            int64_t stride = is_access ? loop->step * stride_of(loop, instr->args.items[1]) : 0;
            if (stride) {
                if (!turn) turn = ir_param_add(b->program, b->func, loop->header, IR_RAW(IR_I64));
                b->span = instr->span;
                IrValue *start =
                    ir_unary(b, OP_UNTAG, without_progress(loop, instr->args.items[1]));
                IrValue *moved = ir_binary(b, OP_MUL, turn, ir_bits(b->program, IR_I64, stride));
                instr->args.items[1] = ir_binary(b, OP_ADD, start, moved);
            }
            VEC_PUSH(b->program->arena, &block->instrs, instr);
        }
    }
    if (!turn) return;
    VEC_PUSH(b->program->arena, &loop->entry->exit.args, ir_bits(b->program, IR_I64, 0));
    b->block = loop->latch;
    VEC_PUSH(b->program->arena, &loop->latch->exit.args,
             ir_binary(b, OP_ADD, turn, ir_bits(b->program, IR_I64, 1)));
}

// Each turn then takes the next place in an array or a string, which can only be so long.
static bool walks_memory(const Loop *loop) {
    FOR_EACH (block, loop->blocks)
        FOR_EACH (instr, block->instrs)
            if (instr->op >= OP_ELEMENT && instr->op <= OP_STORE &&
                stride_of(loop, instr->args.items[1]) && cfg_dominates(block, loop->latch))
                return true;
    return false;
}

static uint8_t tree_size(const Loop *loop, const IrInstr *instr) {
    uint32_t size = 1;
    FOR_EACH (arg, instr->args) size += is_inside(loop, arg) ? loop->tree_sizes[arg->id] : 0;
    return MIN(size, LARGEST_TREE + 1);
}

static bool survey(Loop *loop, const IrFunc *func) {
    uint32_t size = 0;
    for (uint32_t i = loop->header->id; i < func->blocks.count && size <= LARGEST_LOOP; i++) {
        IrBlock *block = func->blocks.items[i];
        if (!cfg_in_loop(block, loop->header)) continue;
        if (block->loop != loop->header ||
            (block->exit.kind == EXIT_CALL && ir_may_raise(&block->exit.call)))
            return false;
        VEC_PUSH(loop->b.program->arena, &loop->blocks, block);
        size += block->instrs.count + 1;
        loop->stores_values |= block->exit.kind == EXIT_CALL;
        FOR_EACH (param, block->params) loop->tree_sizes[param->id] = 1;
        FOR_EACH (instr, block->instrs) {
            // Only a loop around one that was already handled has new variables.
            if (instr->result && instr->result->id >= loop->var_count) return false;
            if (instr->result) loop->tree_sizes[instr->result->id] = tree_size(loop, instr);
            // An allocation may run a finaliser, which can store anything.
            bool writes = instr->op == OP_ALLOC ||
                          (ir_op_effect(instr->op) == IR_WRITES && !instr->stores_immediate &&
                           instr->args.count && VEC_LAST(instr->args)->type.layout == IR_VALUE);
            loop->stores_values |= writes;
        }
        if (block == loop->latch) break;
    }
    return size <= LARGEST_LOOP;
}

static void hoist_in(IrProgram *program, IrFunc *func) {
    Arena scratch = {0};
    uint32_t var_count = func->var_count;
    uint8_t *tree_sizes = NEW_ARRAY(&scratch, uint8_t, var_count);
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        IrBlock *header = func->blocks.items[i];
        if (!cfg_is_loop_header(header) || header->predecessors.count != 2) continue;
        memset(tree_sizes, 0, var_count);
        Loop loop = {ir_builder_new(program, func), header,
                     header->predecessors.items[0], header->predecessors.items[1],
                     .tree_sizes = tree_sizes,      .var_count = var_count};
        if (!survey(&loop, func) || !find_counter(&loop)) continue;
        Checks checks = find_checks(&loop);
        header->is_bounded = walks_memory(&loop);
        count_turns(&loop);
        untag_offsets(&loop);
        if (checks.count) hoist(&loop, checks);
    }
    arena_free(&scratch);
    cfg_normalise(program, func);
}

void hoist_checks_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    FOR_EACH (func, program->funcs) hoist_in(program, func);
}
