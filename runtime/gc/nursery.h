// The young space. Threads claim spans of it in address order, around the pinned blocks, until
// they have used up the budget that the last collection set.
#pragma once

#include "gc/heap.h"

// Blocks lie end to end from `start` to `filled`, so a walk from `start` finds any of them.
typedef struct {
    uintptr_t start, filled, end;
} Span;

// A thread's share of the nursery. Its owner uses it, or the collector while the owner is stopped.
typedef struct {
    Span *current;          // Where `heap_next` points, or NULL.
    Span *next, *end;       // Claimed, and not yet used.
    uint64_t retired_bytes; // Allocated in all the spans that it has left.
} NurseryShare;

void oxrt_nursery_init(void);

// Points the thread at a span with room for `bytes`. It fails if the budget is spent, unless
// `overdraw` is set.
bool oxrt_nursery_refill(NurseryShare *share, OxrtThread *abi, size_t bytes, bool overdraw);

// Ends the thread's allocation in its spans, and says whether it had any.
bool oxrt_nursery_retire(NurseryShare *share, OxrtThread *abi);

// What is left of the budget.
size_t oxrt_nursery_unclaimed_bytes(void);

// The rest are a minor collection's steps, in order, once all shares are retired.

// Notes a word from a stack that lies in the young space.
void oxrt_nursery_note_ambiguous(uintptr_t address);

// Pins the blocks that those words point at or into.
void oxrt_nursery_pin(void);

// Frees all but the pinned blocks, and lets threads claim `budget` bytes.
void oxrt_nursery_reset(size_t budget);

// The blocks that the last minor collection pinned, in address order.
const Words *oxrt_nursery_pinned(void);

// How much threads have claimed since the last reset.
size_t oxrt_nursery_claimed_bytes(void);
