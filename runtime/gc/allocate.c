#include "gc/allocate.h"

#include "gc/collect.h"
#include "gc/old_space.h"
#include "sched/world.h"

#include <caml/fail.h>

static uintptr_t take_from_span(size_t bytes) {
    uintptr_t address = oxrt_thread.heap_next;
    oxrt_thread.heap_next += bytes;
    return address;
}

// A thread that has just led a collection may overdraw, so that it always makes progress.
uintptr_t oxrt_allocate_young_slow(size_t bytes) {
    oxrt_world_yield();
    bool collected = false;
    while (!oxrt_nursery_refill(&oxrt_self->nursery, &oxrt_thread, bytes, collected))
        collected = oxrt_try_collect(COLLECT_AS_NEEDED);
    return take_from_span(bytes);
}

value oxrt_try_allocate_old(header_t header) {
    Thread *self = oxrt_self;
    if (UNLIKELY(!self->old_allocator)) self->old_allocator = oxrt_old_new_allocator();
    value block = oxrt_old_allocate(self->old_allocator, header);
    if (LIKELY(block)) self->old_bytes += block_bytes(header);
    return block;
}

value oxrt_allocate_old_in_bulk(header_t header) {
    value block = oxrt_try_allocate_old(header);
    if (UNLIKELY(!block)) {
        oxrt_collect(COLLECT_MAJOR);
        block = oxrt_try_allocate_old(header);
    }
    if (!block) caml_raise_out_of_memory();
    return block;
}

value oxrt_allocate_old(header_t header) {
    if (block_bytes(header) > oxrt_heap.old.size) caml_raise_out_of_memory();
    oxrt_collect_before_taking(block_bytes(header), 0);
    return oxrt_allocate_old_in_bulk(header);
}

uintptr_t oxrt_heap_exhausted(size_t bytes) {
    if (oxrt_self->owes_finalisers || oxrt_signal_hook) oxrt_handle_poll();
    return oxrt_allocate_young_slow(bytes);
}

// What does not fit in the region goes on the heap, which is always safe.
uintptr_t oxrt_region_exhausted(size_t bytes) {
    if (bytes > OXRT_MAX_INLINE_BYTES) caml_fatal_error("out of memory in a region");
    if (oxrt_thread.heap_next + bytes > oxrt_thread.heap_limit &&
        !oxrt_nursery_refill(&oxrt_self->nursery, &oxrt_thread, bytes, false)) {
        oxrt_nursery_refill(&oxrt_self->nursery, &oxrt_thread, bytes, true);
        oxrt_self->owes_collection = true;
        thread_request_poll(oxrt_self);
    }
    return take_from_span(bytes);
}
