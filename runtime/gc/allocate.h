// Allocation's slow paths, for compiled code and for C.
#pragma once

#include "gc/old_space.h"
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

// As oxrt_allocate_old_in_bulk, for a block of at most Max_young_wosize words.
static inline value allocate_old_in_bulk(header_t header) {
    Thread *self = oxrt_self;
    size_t size_class = size_class_of(Wosize_hd(header));
    SlotRun *run = self->old_allocator ? &self->old_allocator->runs[size_class] : NULL;
    if (UNLIKELY(!run || run->next == run->limit)) return oxrt_allocate_old_in_bulk(header);
    value block = block_at(run->next);
    run->next += size_class_bytes(size_class);
    self->old_bytes += block_bytes(header);
    Hd_val(block) = header;
    return block;
}

// Fills in the last word of a new string.
static inline void string_pad(value string, size_t length) {
    uint64_t spare_bytes = WORD_BYTES - 1 - length % WORD_BYTES;
    Field(string, length / WORD_BYTES) = (value)(spare_bytes << (WORD_BITS - 8));
}

// These address `heap_next` as compiled code does: see assembly.inc.
#ifdef __PIC__
#define HEAP_NEXT_OPERAND "%%gs:0"
#else
#define HEAP_NEXT_OPERAND "%%gs:oxrt_origin(%%rip)"
#endif

static inline uintptr_t heap_next(void) {
    uintptr_t address;
    __asm__("mov " HEAP_NEXT_OPERAND ", %0" : "=r"(address) : "m"(oxrt_thread.heap_next));
    return address;
}

static inline void set_heap_next(uintptr_t address) {
    __asm__("mov %1, " HEAP_NEXT_OPERAND : "=m"(oxrt_thread.heap_next) : "r"(address));
}

// An uninitialised block of 1 to Max_young_wosize words.
static inline value allocate_young(header_t header) {
    uintptr_t address = heap_next(), end = address + block_bytes(header);
    if (LIKELY(end <= oxrt_thread.heap_limit))
        set_heap_next(end);
    else
        address = oxrt_allocate_young_slow(block_bytes(header));
    *(header_t *)address = header;
    return block_at(address);
}
