#include "gc/barrier.h"

#include "gc/old_space.h"
#include "sched/thread.h"

#include <caml/memory.h>
#include <string.h>

// Relaxed order is enough: the collector reads the bitmap only after it has stopped the world. Two
// threads may both list a card, which does no harm.
static void remember_in_card(RememberedSet *set, size_t card, uint64_t slots, bool shared) {
    uint64_t *word = &oxrt_heap.remembered[card];
    uint64_t known = __atomic_load_n(word, __ATOMIC_RELAXED);
    if ((known & slots) == slots) return;
    if (!known) words_push(&set->cards, card);
    if (shared)
        __atomic_fetch_or(word, slots, __ATOMIC_RELAXED);
    else
        *word = known | slots;
}

// Repeats are dropped before the list may grow, so it stays in proportion to the distinct slots.
static void remember_outside(Words *slots, value *slot) {
    if (slots->count && slots->items[slots->count - 1] == (uintptr_t)slot) return;
    if (slots->count == slots->capacity) {
        oxrt_words_sort(slots);
        words_reserve(slots, slots->count);
    }
    words_push(slots, (uintptr_t)slot);
}

void oxrt_remember_slot(RememberedSet *set, value *slot, bool shared) {
    if (space_contains(oxrt_heap.old, (uintptr_t)slot)) {
        size_t index = space_word_index(oxrt_heap.old, (uintptr_t)slot);
        remember_in_card(set, index / WORD_BITS, bitmap_mask(index), shared);
    } else if (!space_contains(oxrt_heap.young, (uintptr_t)slot)) {
        remember_outside(&set->outside_slots, slot);
    }
}

void oxrt_remembered_merge(RememberedSet *target, RememberedSet *source) {
    oxrt_words_transfer(&target->cards, &source->cards, source->cards.count);
    oxrt_words_transfer(&target->outside_slots, &source->outside_slots,
                        source->outside_slots.count);
}

void oxrt_remembered_forget_freed(const RememberedSet *set) {
    FOR_EACH (card, set->cards) {
        for (uint64_t slots = oxrt_heap.remembered[*card]; slots;) {
            unsigned slot = take_lowest_bit(&slots);
            if (!oxrt_old_find((uintptr_t)&card_slots(*card)[slot]))
                oxrt_heap.remembered[*card] &= ~bitmap_mask(slot);
        }
    }
}

void oxrt_remember_slow(value *slot) {
    oxrt_remember_slot(&oxrt_self->remembered, slot, is_multithreaded());
}

void caml_modify(volatile value *slot, value stored) {
    store_value(slot, stored);
}

void caml_initialize(volatile value *slot, value stored) {
    caml_modify(slot, stored);
}

// The loop is vectorised. An integer can make it say yes.
static bool card_may_hold_young(const value *slots, Space young) {
    uintptr_t signs = 0;
    for (size_t i = 0; i < WORD_BITS; i++) {
        uintptr_t offset = slots[i] - young.start;
        signs |= (offset - young.size) & ~offset;
    }
    return (intptr_t)signs < 0;
}

static void remember_old_values(const value *slots, size_t count) {
    Space young = oxrt_heap.young;
    size_t index = space_word_index(oxrt_heap.old, (uintptr_t)slots), end = index + count;
    while (index < end) {
        size_t card = index / WORD_BITS, card_end = smaller(end, (card + 1) * WORD_BITS);
        if (card_end - index == WORD_BITS && !card_may_hold_young(slots, young)) {
            index += WORD_BITS, slots += WORD_BITS;
            continue;
        }
        uint64_t young_slots = 0;
        for (; index < card_end; index++, slots++)
            young_slots |= (uint64_t)space_holds(young, *slots) << index % WORD_BITS;
        remember_in_card(&oxrt_self->remembered, card, young_slots, is_multithreaded());
    }
}

void oxrt_remember_values(value *slots, mlsize_t count) {
    if (space_contains(oxrt_heap.old, (uintptr_t)slots))
        remember_old_values(slots, count);
    else if (!space_contains(oxrt_heap.young, (uintptr_t)slots))
        for (value *slot = slots; slot != slots + count; slot++)
            if (is_young(*slot)) oxrt_remember_slow(slot);
}

// memmove may copy part of a word at a time, which a racing reader could see.
static void move_whole_words(volatile value *target, const volatile value *source, size_t count) {
    atomic_signal_fence(memory_order_release);
    if (target < source)
        for (size_t i = 0; i < count; i++) target[i] = source[i];
    else
        for (size_t i = count; i-- > 0;) target[i] = source[i];
}

void oxrt_blit_values(value *target, const value *source, mlsize_t count) {
    if (is_multithreaded())
        move_whole_words(target, source, count);
    else
        memmove(target, source, count * WORD_BYTES);
    oxrt_remember_values(target, count);
}

static void remember_old_range(const value *slots, size_t count) {
    size_t index = space_word_index(oxrt_heap.old, (uintptr_t)slots), end = index + count;
    for (; index < end; index = round_up(index + 1, WORD_BITS)) {
        uint64_t beyond = end / WORD_BITS == index / WORD_BITS ? -bitmap_mask(end) : 0;
        remember_in_card(&oxrt_self->remembered, index / WORD_BITS, -bitmap_mask(index) & ~beyond,
                         is_multithreaded());
    }
}

void oxrt_fill_values(value *target, value stored, mlsize_t count) {
    atomic_signal_fence(memory_order_release);
    fill_words(target, stored, count);
    if (!is_young(stored)) return;
    if (space_contains(oxrt_heap.old, (uintptr_t)target))
        remember_old_range(target, count);
    else
        oxrt_remember_values(target, count);
}
