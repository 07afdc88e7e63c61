// The old space: blocks that never move, on pages that each hold one size.
//
// A bitmap says which blocks the last major collection found alive. An allocator bumps a pointer
// through the gaps between them, so no sweep ever reads or writes a dead block.
#pragma once

#include "gc/pages.h"

// Sizes up to 16 words, header included, have a class each. Then there are eight to a doubling.
enum { EXACT_CLASS_COUNT = 16, SIZE_CLASS_COUNT = 96, MAX_SLOT_BYTES = 4 * PAGE_BYTES };

// From 4 KB up, slots are a few cache lines longer than a round size. Otherwise the rows of a
// matrix would share cache sets, and a load waits for a store whose address ends in the same twelve
// bits.
enum { FIRST_SKEWED_CLASS = 56, SKEW_BYTES = 3 * CACHE_LINE_BYTES };

// Adjacent free slots.
typedef struct {
    uintptr_t next, limit;
} SlotRun;

// One thread at a time uses an allocator.
typedef struct OldAllocator {
    SlotRun runs[SIZE_CLASS_COUNT];
    Page *pages[SIZE_CLASS_COUNT];
} OldAllocator;

typedef struct {
    size_t live_bytes;    // As of the last sweep.
    size_t claimed_bytes; // Handed to allocators since.
    size_t page_bytes;    // The most that pages have ever covered.
} OldUsage;

// A bit for each old word, set at the header of each block that this major collection has reached.
extern uint64_t *oxrt_old_marks;

void oxrt_old_init(void);
OldAllocator *oxrt_old_new_allocator(void);
OldUsage oxrt_old_usage(void);

// Finds the allocator's next run of a class, and says whether there was memory for one.
bool oxrt_old_refill(OldAllocator *allocator, size_t size_class);

// An uninitialised block, or 0 if memory has run out.
value oxrt_old_allocate(OldAllocator *allocator, header_t header);

// The rest are for a stopped world.

// Brings the pages up to date with the allocators, as the next two functions need.
void oxrt_old_settle(void);

// The block that holds the old address, or 0 if there is none.
value oxrt_old_find(uintptr_t address);
void oxrt_old_for_each(void (*visit)(value block));

// Frees what is not marked, and clears the marks.
void oxrt_old_sweep(void);

static inline unsigned size_class_shift(size_t words) {
    return words < EXACT_CLASS_COUNT ? 0 : floor_log2(words) - 3;
}

// `words` leaves out the header.
static inline size_t size_class_of(size_t words) {
    unsigned shift = size_class_shift(words);
    return (size_t)shift * 8 + (words >> shift);
}

static inline size_t size_class_bytes(size_t size_class) {
    if (LIKELY(size_class < EXACT_CLASS_COUNT)) return (size_class + 1) * WORD_BYTES;
    size_t bytes = ((size_class % 8 + 9) << (size_class / 8 - 1)) * WORD_BYTES;
    return size_class < FIRST_SKEWED_CLASS ? bytes : bytes + SKEW_BYTES;
}

static inline bool old_is_marked(value block) {
    return bitmap_test(oxrt_old_marks, space_word_index(oxrt_heap.old, block_address(block)));
}
