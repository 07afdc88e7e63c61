// Allocation's slow paths, for compiled code and for C.
#pragma once

#include "sched/thread.h"

// Moves to another span, collecting first if need be, and takes `bytes` from it.
uintptr_t oxrt_allocate_young_slow(size_t bytes);

// An uninitialised block that never moves. Raises Out_of_memory if there is no room.
value oxrt_allocate_old(header_t header);

// The same, for one of many whose total the caller has given to oxrt_collect_before_taking.
value oxrt_allocate_old_in_bulk(header_t header);

// The same, but it never collects, and gives 0 if there is no room.
value oxrt_try_allocate_old(header_t header);

// What oxrt_heap_slow and oxrt_region_slow call once they have saved the registers.
uintptr_t oxrt_heap_exhausted(size_t bytes);
uintptr_t oxrt_region_exhausted(size_t bytes);

// Fills in the last word of a new string.
static inline void string_pad(value string, size_t length) {
    uint64_t spare_bytes = WORD_BYTES - 1 - length % WORD_BYTES;
    Field(string, length / WORD_BYTES) = (value)(spare_bytes << (WORD_BITS - 8));
}

// An uninitialised block of 1 to Max_young_wosize words.
static inline value allocate_young(header_t header) {
    uintptr_t address = oxrt_thread.heap_next, end = address + block_bytes(header);
    if (LIKELY(end <= oxrt_thread.heap_limit))
        oxrt_thread.heap_next = end;
    else
        address = oxrt_allocate_young_slow(block_bytes(header));
    *(header_t *)address = header;
    return block_at(address);
}
