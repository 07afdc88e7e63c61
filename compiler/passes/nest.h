// Two loops, one inside the other, of which jam_loops.c can run the inner for several outer turns.
#pragma once

#include "passes/lanes.h"

typedef struct {
    Lanes lanes;
    Arena *scratch;
    IrBlock *outer, *inner; // Their headers.
    IrBlocks body;          // The whole outer loop.
    IrBlocks approach;      // The straight path from one header to the other.
    IrBlocks turn;          // The inner loop, which is also a straight path.
    IrBlock *test, *after;  // The inner loop's usual exit, and where that leads.
    IrValue *counter;       // The outer loop's.
    IrValues written;       // The arrays that it stores in.
    IrValues results;       // The inner loop's variables that later code uses.
    // If the sum is kept in an element of its own: the inner loop's store, and its load before
    // that.
    const IrInstr *update, *previous;
    bool *is_inner;   // By variable.
    bool *is_carried; // By variable: it depends on the inner loop's parameters.
} Nest;

// Given the two headers, fills in the rest, and says whether jamming is safe and worthwhile.
bool nest_survey(Nest *nest, const IrFunc *func);

static inline IrBlock *entry_of(const IrBlock *header) {
    return header->predecessors.items[0];
}

static inline IrBlock *latch_of(const IrBlock *header) {
    return header->predecessors.items[1];
}

static inline bool is_carried(const Nest *nest, const IrValue *value) {
    return value->kind == IR_VAR && nest->is_carried[value->id];
}

// Whether what follows this block of the inner loop cannot be done before the loop. Lanes check
// bounds for themselves, but any other test may be what makes the code after it safe.
static inline bool ends_early_work(const Nest *nest, const IrBlock *block) {
    if (block->exit.kind != EXIT_SWITCH) return false;
    const IrValue *word = block->exit.args.items[0];
    return block == nest->test || (is_carried(nest, word) && !ir_defined_by(word, OP_BELOW));
}

static inline LaneKind kind_of_choice(const Nest *nest, const IrBlock *block) {
    return block->exit.kind == EXIT_SWITCH ? lanes_kind(&nest->lanes, block->exit.args.items[0])
                                           : LANES_OUTSIDE;
}
