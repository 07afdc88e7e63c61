// The normal form of a function's graph, which every pass may assume and must restore.
#pragma once

#include "ir/ir.h"

// Drops unreachable blocks, sorts the rest in reverse postorder, numbers blocks and variables
// densely, and fills in each block's predecessors, dominator, loop and coldness. Afterwards a
// definition comes before its uses, and an edge closes a loop exactly when it leads backwards.
void cfg_normalise(IrProgram *program, IrFunc *func);

IrBlock *cfg_common_dominator(IrBlock *a, IrBlock *b);
bool cfg_dominates(const IrBlock *above, const IrBlock *block);
bool cfg_in_loop(const IrBlock *block, const IrBlock *header);

static inline bool cfg_is_loop_header(const IrBlock *block) {
    return block->loop == block;
}

// 1 or -1 if the value is an integer that the loop changes by that on each turn, and otherwise 0.
// The loop must have one way in and one way back.
int64_t cfg_step_of(const IrBlock *header, const IrValue *value);

// Whether its parameters come from jumps, rather than from a caller or a call.
static inline bool cfg_is_join(const IrBlock *block) {
    return block->predecessors.count && block->predecessors.items[0]->exit.kind == EXIT_JUMP;
}

// Replaces each use of a variable whose entry, by id, is not NULL. Replacements may chain.
// Variables from `count` on have no entry.
void cfg_substitute(IrFunc *func, IrValue **replacements, uint32_t count);
void cfg_substitute_in(IrBlock *block, IrValue **replacements, uint32_t count);
IrValue *cfg_resolve(IrValue **replacements, uint32_t count, IrValue *value);
