// What a thread notes down when it goes from one fiber to another. entry.S changes the stack.
#pragma once

#include "sched/thread.h"

#include <string.h>

// Four words are in the same order in a thread and in a fiber, so that two stores copy them.
enum { SWITCHED_BYTES = 4 * WORD_BYTES };
_Static_assert(offsetof(OxrtThread, handler) - offsetof(OxrtThread, region_next) ==
                   offsetof(Fiber, handler) - offsetof(Fiber, region_next),
               "the switched words");

// The caller sees to it that the target is dirty.
ALWAYS_INLINE void switch_state(Thread *self, Fiber *source, Fiber *target) {
    fiber_save(source, &oxrt_thread);
    memcpy(&oxrt_thread.region_next, &target->region_next, SWITCHED_BYTES);

    // A request for a poll stays, unless it comes just now. A collection's leader repeats it.
    uintptr_t *limit = &oxrt_thread.stack_limit;
    if (LIKELY(__atomic_load_n(limit, __ATOMIC_RELAXED) != UINTPTR_MAX))
        __atomic_store_n(limit, target->stack_limit, __ATOMIC_RELAXED);
    self->fiber = target;
}

// For the running fiber, which is about to be left for good.
static inline void switch_end_fiber(Thread *self) {
    self->ended_region_bytes += oxrt_thread.region_next - self->fiber->region_start;
    self->fiber->in_use = false;
}
