// The remembered set: slots outside the young space that may hold young blocks.
//
// An old slot is a bit in `oxrt_heap.remembered`, so storing into it again costs nothing more. A
// card is one word of that bitmap, and whoever makes it non-zero lists it.
#pragma once

#include "gc/heap.h"

// Each thread and each tracer has one. entry.S knows where `cards` is.
typedef struct {
    Words cards;
    Words outside_slots; // Not in the heap. Those that lie in a region matter.
} RememberedSet;

// `shared` says that other threads may be remembering slots too.
void oxrt_remember_slot(RememberedSet *set, value *slot, bool shared);

// Moves all of `source` into `target`.
void oxrt_remembered_merge(RememberedSet *target, RememberedSet *source);

// After a sweep, forgets the slots of freed blocks.
void oxrt_remembered_forget_freed(const RememberedSet *set);

// The part of oxrt_remember that is not in assembly.
void oxrt_remember_slow(value *slot);

// The release publishes the stored block's fields to a thread that loads it from the slot.
static inline void store_value(volatile value *slot, value stored) {
    __atomic_store_n(slot, stored, __ATOMIC_RELEASE);
    if (!space_contains(oxrt_heap.young, (uintptr_t)slot) && is_young(stored))
        oxrt_remember_slow((value *)slot);
}

static inline value *card_slots(size_t card) {
    return (value *)oxrt_heap.old.start + card * WORD_BITS;
}
