// When to collect, and how large the nursery and the old space may grow.
#pragma once

#include "base/base.h"

typedef enum {
    COLLECT_AS_NEEDED, // A minor collection, and a major one if that is due.
    COLLECT_MAJOR,
    COLLECT_AND_SHRINK, // A major one that also gives all free memory back.
} CollectionKind;

// Written only while the world is stopped.
typedef struct {
    uint64_t minor_collections, major_collections;
    uint64_t promoted_bytes;
    uint64_t pause_nanoseconds, longest_pause_nanoseconds;
    size_t nursery_bytes; // The current budget for one thread.
} CollectorTotals;

extern CollectorTotals oxrt_collector_totals;

void oxrt_collector_init(void);

// If another thread is starting a collection, the first joins that one instead and returns false.
bool oxrt_try_collect(CollectionKind kind);
void oxrt_collect(CollectionKind kind);

// Says that the caller is about to take old memory, or memory outside the heap that only a major
// collection can free. Runs one if it is due.
void oxrt_collect_before_taking(size_t old_bytes, size_t outside_bytes);

// How much may become old between two major collections.
size_t oxrt_major_allowance(void);
