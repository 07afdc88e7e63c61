// Decides which parameters and results travel as their parts rather than as a block.
#pragma once

#include "passes/flow.h"
#include "passes/passes.h"

typedef enum {
    FATE_KEPT,
    FATE_DROPPED, // Nothing needs it.
    FATE_SPLIT,
} Fate;

// The fate of each node, by index.
Fate *unbox_plan(Flow *flow, const PassOptions *options);

// A split value is a selector, unless it has only one form, and then a word for each slot. Forms
// share the slot for a field where they agree on its index and layout. Bit 3 * index + layout of
// the mask says that the slot exists.
enum { MOST_SPLIT_FIELDS = 16, LAYOUT_COUNT = 3 };
uint64_t unbox_slots(const Cases *cases);
