#include "gc/nursery.h"

#include "base/os.h"
#include "base/settings.h"

#include <caml/fail.h>
#include <pthread.h>
#include <string.h>

enum {
    // A longer span takes fewer slow paths to fill, but a longer walk to find a pinned block in.
    SPAN_BYTES = 16 << 10,
    MIN_SPAN_BYTES = 128,
    MAX_CLAIM_BYTES = 256 << 10,
    MIN_CLAIMS_PER_BUDGET = 8,

    // Stress mode moves through this much, so that a stale pointer finds poison, not a new block.
    STRESS_CIRCUIT_BYTES = 1 << 20,
};

static struct {
    pthread_mutex_t lock; // For claiming.
    Span *spans;          // In address order.
    size_t span_count;
    uintptr_t frontier; // Where the next span may start.
    size_t next_pinned; // The first pinned block that the frontier has not passed.
    size_t claimed_bytes, budget;

    Words pinned, earlier_pinned;

    // A bit for each young word that a stack points at, and the bitmap's non-zero words. Reading
    // them back in order sorts a deep stack's pointers in linear time.
    uint64_t *ambiguous, *ambiguous_summary;
    size_t summary_length;
} nursery = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};

void oxrt_nursery_init(void) {
    Space young = oxrt_heap.young;
    nursery.spans = oxrt_os_reserve(young.size / MIN_SPAN_BYTES * sizeof(Span));
    nursery.ambiguous = oxrt_heap_new_bitmap(young);
    nursery.ambiguous_summary = oxrt_os_reserve(young.size / WORD_BITS / WORD_BITS);
    nursery.frontier = young.start;
}

const Words *oxrt_nursery_pinned(void) {
    return &nursery.pinned;
}

size_t oxrt_nursery_claimed_bytes(void) {
    return nursery.claimed_bytes;
}

size_t oxrt_nursery_unclaimed_bytes(void) {
    pthread_mutex_lock(&nursery.lock);
    size_t bytes = nursery.budget - smaller(nursery.claimed_bytes, nursery.budget);
    pthread_mutex_unlock(&nursery.lock);
    return bytes;
}

// Moves the frontier over one stretch of free space, and the pinned block that ends it, if any.
static void cut_span(size_t most_bytes) {
    uintptr_t start = nursery.frontier, end = start + most_bytes;
    if (!space_contains(oxrt_heap.young, end)) caml_fatal_error("out of memory in the nursery");
    nursery.frontier = end;
    if (nursery.next_pinned < nursery.pinned.count) {
        value block = (value)nursery.pinned.items[nursery.next_pinned];
        if (block_address(block) < end) {
            end = block_address(block);
            nursery.frontier = larger(start, block_end(block));
            nursery.next_pinned++;
        }
    }
    if (end < start + MIN_SPAN_BYTES) return;
    nursery.spans[nursery.span_count++] = (Span){start, start, end};
    nursery.claimed_bytes += end - start;
}

static bool claim_spans(NurseryShare *share, bool overdraw) {
    pthread_mutex_lock(&nursery.lock);
    bool allowed = overdraw || nursery.claimed_bytes < nursery.budget;
    if (allowed) {
        size_t wanted = smaller(nursery.budget / MIN_CLAIMS_PER_BUDGET, MAX_CLAIM_BYTES);
        wanted = round_up(larger(wanted, OXRT_MAX_INLINE_BYTES), WORD_BYTES);
        size_t goal = nursery.claimed_bytes + wanted;
        share->next = &nursery.spans[nursery.span_count];
        while (nursery.claimed_bytes < goal) cut_span(smaller(wanted, SPAN_BYTES));
        share->end = &nursery.spans[nursery.span_count];
    }
    pthread_mutex_unlock(&nursery.lock);
    return allowed;
}

static void leave_span(NurseryShare *share, OxrtThread *abi) {
    if (!share->current) return;
    share->current->filled = abi->heap_next;
    share->retired_bytes += abi->heap_next - share->current->start;
    share->current = NULL;
    abi->heap_next = abi->heap_limit = 0;
}

bool oxrt_nursery_refill(NurseryShare *share, OxrtThread *abi, size_t bytes, bool overdraw) {
    leave_span(share, abi);
    while (share->next != share->end || claim_spans(share, overdraw)) {
        Span *span = share->next++;
        if (span->end - span->start < bytes) continue;
        share->current = span;
        abi->heap_next = span->start;
        abi->heap_limit = span->end;
        return true;
    }
    return false;
}

bool oxrt_nursery_retire(NurseryShare *share, OxrtThread *abi) {
    bool had_spans = share->end != NULL;
    leave_span(share, abi);
    share->next = share->end = NULL;
    return had_spans;
}

void oxrt_nursery_note_ambiguous(uintptr_t address) {
    size_t index = space_word_index(oxrt_heap.young, address), word = index / WORD_BITS;
    nursery.ambiguous[word] |= bitmap_mask(index);
    nursery.ambiguous_summary[word / WORD_BITS] |= bitmap_mask(word);
    nursery.summary_length = larger(nursery.summary_length, word / WORD_BITS + 1);
}

// Finds the blocks at a rising series of addresses.
typedef struct {
    size_t span, earlier;
    uintptr_t walked; // The address of a block, or of a span's end, at or before the last address.
} Finder;

static value find_in_spans(Finder *finder, uintptr_t address) {
    while (finder->span < nursery.span_count && nursery.spans[finder->span].filled <= address)
        finder->span++;
    if (finder->span == nursery.span_count || address < nursery.spans[finder->span].start) return 0;
    value block = block_at(larger(finder->walked, nursery.spans[finder->span].start));
    while (block_end(block) <= address) block = block_at(block_end(block));
    finder->walked = block_address(block);
    return block;
}

static value find_in_earlier_pinned(Finder *finder, uintptr_t address) {
    for (; finder->earlier < nursery.earlier_pinned.count; finder->earlier++) {
        value block = (value)nursery.earlier_pinned.items[finder->earlier];
        if (address < block_end(block)) return address >= block_address(block) ? block : 0;
    }
    return 0;
}

static void pin_block_at(Finder *finder, uintptr_t address) {
    value block = find_in_spans(finder, address);
    if (!block) block = find_in_earlier_pinned(finder, address);
    if (!block || Hd_val(block) & HEADER_PINNED) return;
    Hd_val(block) |= HEADER_PINNED;
    words_push(&nursery.pinned, block);
}

void oxrt_nursery_pin(void) {
    words_swap(&nursery.pinned, &nursery.earlier_pinned);
    nursery.pinned.count = 0;
    Finder finder = {0};
    for (size_t i = 0; i < nursery.summary_length; i++) {
        while (nursery.ambiguous_summary[i]) {
            size_t word = i * WORD_BITS + take_lowest_bit(&nursery.ambiguous_summary[i]);
            while (nursery.ambiguous[word]) {
                size_t index = word * WORD_BITS + take_lowest_bit(&nursery.ambiguous[word]);
                pin_block_at(&finder, oxrt_heap.young.start + index * WORD_BYTES);
            }
        }
    }
    nursery.summary_length = 0;
}

static void poison_spans(void) {
    const uintptr_t *pinned = nursery.pinned.items, *end = pinned + nursery.pinned.count;
    for (const Span *span = nursery.spans; span != nursery.spans + nursery.span_count; span++) {
        uintptr_t start = span->start;
        for (; pinned != end && *pinned < span->filled; pinned++) {
            if (*pinned < start) continue;
            memset((void *)start, POISON_BYTE, block_address((value)*pinned) - start);
            start = block_end((value)*pinned);
        }
        memset((void *)start, POISON_BYTE, span->filled - start);
    }
}

void oxrt_nursery_reset(size_t budget) {
    FOR_EACH (block, nursery.pinned) Hd_val(*block) &= ~(header_t)HEADER_PINNED;
    if (oxrt_settings.stress) poison_spans();
    if (!oxrt_settings.stress || nursery.frontier > oxrt_heap.young.start + STRESS_CIRCUIT_BYTES)
        nursery.frontier = oxrt_heap.young.start;
    nursery.span_count = nursery.next_pinned = nursery.claimed_bytes = 0;
    nursery.budget = smaller(budget, oxrt_heap.young.size / 4);
}
