// Allocation sinking: moves a heap allocation down to the branch that uses it, so that other
// paths do not pay for it. It never moves into a loop, which would repeat it. In a tree walk, reads
// of fields move down too.

#include "ir/cfg.h"
#include "passes/passes.h"

// The fields of all that moves to a block stay live until there, and a list literal can be long.
enum { MOST_IN_ONE_BLOCK = 256 };

static void note_uses(IrBlock **needed_by, IrValues uses, IrBlock *block) {
    FOR_EACH (use, uses) {
        if (use->kind != IR_VAR) continue;
        IrBlock **place = &needed_by[use->id];
        *place = *place ? cfg_common_dominator(*place, block) : block;
    }
}

static IrBlock *best_block(IrBlock *home, IrBlock *needed_by) {
    IrBlock *block = needed_by ? needed_by : home;
    while (block != home && block->loop && !cfg_in_loop(home, block->loop))
        block = block->loop->dominator;
    return block;
}

// Such a function is better off keeping a node across its calls than each of the node's fields.
// Elsewhere that could keep data alive, or read a region after its release.
static bool is_tree_walk(const IrFunc *func) {
    uint32_t calls = 0;
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs)
            if (instr->op == OP_REGION_RELEASE) return false;
        if (block->exit.kind != EXIT_CALL || block->is_cold) continue;
        if (!ir_calls_func(block, func)) return false;
        calls++;
    }
    return calls > 1;
}

// Blocks go backwards, so all of a value's uses are in place when its definition is reached.
static void sink_in(IrProgram *program, IrFunc *func) {
    Arena scratch = {0};
    IrBlock **needed_by = NEW_ARRAY(&scratch, IrBlock *, func->var_count);
    bool moves_fields = is_tree_walk(func);
    IrInstrs *reversed = NEW_ARRAY(&scratch, IrInstrs, func->blocks.count);
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        IrBlock *home = func->blocks.items[i];
        note_uses(needed_by, home->exit.args, home);
        for (uint32_t j = home->instrs.count; j-- > 0;) {
            IrInstr *instr = home->instrs.items[j];
            bool movable = (instr->op == OP_ALLOC && instr->place == PLACE_HEAP) ||
                           (instr->op == OP_FIELD && moves_fields);
            IrBlock *block = movable ? best_block(home, needed_by[instr->result->id]) : home;
            if (reversed[block->id].count >= MOST_IN_ONE_BLOCK) block = home;
            note_uses(needed_by, instr->args, block);
            VEC_PUSH(&scratch, &reversed[block->id], instr);
        }
    }
    FOR_EACH (block, func->blocks) {
        block->instrs.count = 0;
        for (IrInstrs *list = &reversed[block->id]; list->count > 0;)
            VEC_PUSH(program->arena, &block->instrs, list->items[--list->count]);
    }
    arena_free(&scratch);
    cfg_normalise(program, func);
}

void sink_allocations_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    FOR_EACH (func, program->funcs) sink_in(program, func);
}
