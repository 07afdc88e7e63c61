// How much the program has allocated.
#pragma once

#include "base/base.h"

// Bytes as requested, with headers.
typedef struct {
    uint64_t young_bytes, old_bytes, region_bytes;
} Allocated;

// A running caller stops the world to count, so the sums are exact.
Allocated oxrt_stats_allocated(void);

// What the calling thread has allocated on the heap so far.
uint64_t oxrt_stats_own_heap_bytes(void);

// Writes the file that OXRT_STATS names.
void oxrt_stats_write(void);
