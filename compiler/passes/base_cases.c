#include "passes/base_cases.h"
#include "ir/builder.h"
#include "ir/clone.h"
#include "passes/chains.h"
#include "passes/passes.h"

typedef struct {
    IrProgram *program;
    IrFunc *func;
    const bool *is_kept; // By block: it is copied whatever it does, and so are all after it.
    IrFunc *into;
    IrBlock *give_up;
} Attempt;

static bool writes(const IrBlock *block) {
    FOR_EACH (instr, block->instrs)
        if (ir_op_effect(instr->op) == IR_WRITES) return true;
    return false;
}

// Such a block can run twice with no harm, once in the caller and again in the callee.
static bool is_harmless(const IrBlock *block) {
    const IrExit *exit = &block->exit;
    if (writes(block)) return false;
    if (exit->kind == EXIT_JUMP) return exit->target->id > block->id;
    return exit->kind == EXIT_SWITCH || exit->kind == EXIT_RETURN;
}

bool is_pure_fold(const IrFunc *func) {
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs)
            if (instr->op == OP_ALLOC) return false;
        const IrCall *call = ir_calls_func(block, func) ? &block->exit.call : NULL;
        bool recurs = call && call->next && !call->handler && !writes(block);
        if (!block->is_cold && !is_harmless(block) && !recurs) return false;
    }
    return true;
}

static bool any_successor(IrBlock *block, const bool *marks) {
    for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++)
        if (marks[(*ir_successor(&block->exit, i))->id]) return true;
    return false;
}

// A tree that was built or copied in one go lies in about the order of a walk over it, but the walk
// jumps to and fro too much for the processor to see that. So its nodes ask for memory further on.
static void prefetch_past_node(const Attempt *a, const Map *copies, IrBlock *block) {
    enum { DISTANCE = 2048 };
    const IrInstrs *entry = &a->func->blocks.items[0]->instrs;
    const IrInstr *look = entry->count ? entry->items[0] : NULL;
    if (!look || (look->op != OP_IS_INT && look->op != OP_TAG_OF)) return;
    IrValue *node = map_get(copies, look->args.items[0]);
    if (!node) return;
    ir_insert(a->program, block, 0, OP_PREFETCH,
              IR_LIST(node, ir_bits(a->program, IR_I64, DISTANCE)));
}

// Copies the paths that can finish. Gives their entry, or NULL if there are none. With `on_return`
// NULL, they return as they did. Only first children prefetch, as a cache line holds two nodes.
static IrBlock *attempt(const Attempt *a, uint32_t height, IrBlock *on_return, bool prefetches) {
    IrBlocks blocks = a->func->blocks;
    Map copies = ir_clone_blocks(a->program, a->into, blocks);
    bool *finishes = NEW_ARRAY(a->program->arena, bool, blocks.count);
    for (uint32_t i = blocks.count; i-- > 0;) {
        IrBlock *old = blocks.items[i], *block = map_get(&copies, old), *target = NULL;
        if (a->is_kept && a->is_kept[i]) {
            finishes[i] = !old->is_cold;
            continue;
        }
        finishes[i] = old->exit.kind == EXIT_RETURN || any_successor(old, finishes);
        if (finishes[i] && height && ir_calls_func(old, a->func)) {
            bool is_first = !follows_own_call(old, a->func);
            if (is_first && prefetches) prefetch_past_node(a, &copies, block);
            target = attempt(a, height - 1, block->exit.call.next, is_first);
        }
        finishes[i] &= target || is_harmless(old);
        if (!finishes[i]) {
            block->instrs.count = block->exit.args.count = 0;
            target = a->give_up;
        } else if (old->exit.kind == EXIT_RETURN) {
            target = on_return;
        }
        if (target) block->exit = (IrExit){EXIT_JUMP, old->exit.span, block->exit.args, {target}};
    }
    return finishes[0] ? map_get(&copies, blocks.items[0]) : NULL;
}

static IrFunc *attempt_then_call(Attempt a, uint32_t height) {
    IrFunc *copy = a.into = ir_func_like(a.program, a.func);
    IrBuilder b = ir_builder_new(a.program, copy);
    FOR_EACH (param, *ir_func_params(a.func)) ir_param_add(a.program, copy, b.block, param->type);
    a.give_up = ir_block_new(a.program, copy);
    IrBlock *entry = attempt(&a, height, NULL, true);
    if (!entry) return NULL;
    ir_jump(&b, entry, *ir_func_params(copy));
    b.block = a.give_up;
    ir_tail_call(&b, a.func, *ir_func_params(copy));
    tidy_func(a.program, copy);
    copy->is_simplified = a.func->is_simplified;
    copy->inlining = INLINE_ALWAYS;
    return copy;
}

IrFunc *base_cases_of(IrProgram *program, IrFunc *func, uint32_t height) {
    return attempt_then_call((Attempt){.program = program, .func = func}, height);
}

static void drop_with_all_before(bool *is_kept, const IrBlock *block) {
    if (!is_kept[block->id]) return;
    is_kept[block->id] = false;
    FOR_EACH (from, block->predecessors) drop_with_all_before(is_kept, from);
}

IrFunc *leaf_cases_of(IrProgram *program, IrFunc *func) {
    bool *is_kept = NEW_ARRAY(program->arena, bool, func->blocks.count);
    memset(is_kept, true, func->blocks.count);
    FOR_EACH (block, func->blocks)
        if (block->exit.kind == EXIT_CALL && !block->is_cold && !ir_calls(block, CALL_EXTERNAL))
            drop_with_all_before(is_kept, block);
    return attempt_then_call((Attempt){.program = program, .func = func, .is_kept = is_kept}, 0);
}
