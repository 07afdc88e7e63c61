// The heap's address space, and the collector's invariants.
//
// The young space is where threads allocate (nursery.h). A minor collection copies what survives
// there to the old space (old_space.h), where blocks never move and a major collection marks and
// frees them. Both kinds stop the world, and a major one always follows a minor one.
//
// 1. A block that a stack points at or into is pinned: it stays young, where it is. After a minor
//    collection the young space holds nothing else.
// 2. Each old slot that holds a young block is in the remembered set (barrier.h). So is each such
//    slot below a region's watermark.
// 3. Whenever a thread can be stopped, all that it has allocated is initialised.
// 4. A stale word on a stack may revive a dead block. So every block that oxrt_old_find or the
//    nursery can find, dead or not, holds only sound pointers.
// 5. A heap block has at least one word. The collector's header bits are zero between collections.
#pragma once

#include "base/base.h"

// A forwarded header holds the copy's address where the size was.
enum { HEADER_PINNED = 1 << 8, HEADER_FORWARDED = 1 << 9 };

// What stress mode writes over freed memory. As a pointer it faults.
enum { POISON_BYTE = 0xDE };

typedef struct {
    uintptr_t start;
    size_t size;
} Space;

// Fixed at start-up. entry.S knows the order of the first three words.
typedef struct {
    Space old;
    uint64_t *remembered; // A bit for each old word.
    Space young;
} Heap;

extern Heap oxrt_heap;

void oxrt_heap_reserve(void);

// A bitmap with a bit for each word of the space.
uint64_t *oxrt_heap_new_bitmap(Space space);

static inline bool space_contains(Space space, uintptr_t address) {
    return address - space.start < space.size;
}

// Whether `v` is a block in the space. The rotation makes an integer too large to pass.
static inline bool space_holds(Space space, value v) {
    uintptr_t offset = (uintptr_t)v - space.start;
    return (offset >> 1 | offset << (WORD_BITS - 1)) < space.size / 2;
}

static inline size_t space_word_index(Space space, uintptr_t address) {
    return (address - space.start) / WORD_BYTES;
}

static inline bool is_young(value v) {
    return space_holds(oxrt_heap.young, v);
}

static inline bool is_old(value v) {
    return space_holds(oxrt_heap.old, v);
}

static inline uint64_t bitmap_mask(size_t index) {
    return (uint64_t)1 << (index % WORD_BITS);
}

static inline bool bitmap_test(const uint64_t *bitmap, size_t index) {
    return bitmap[index / WORD_BITS] & bitmap_mask(index);
}

// Removes the lowest set bit, and returns its position.
static inline unsigned take_lowest_bit(uint64_t *bits) {
    unsigned position = __builtin_ctzl(*bits);
    *bits &= *bits - 1;
    return position;
}

// A block's address is that of its header.
static inline uintptr_t block_address(value block) {
    return (uintptr_t)block - WORD_BYTES;
}

static inline value block_at(uintptr_t address) {
    return (value)(address + WORD_BYTES);
}

static inline size_t block_bytes(header_t header) {
    return (Wosize_hd(header) + 1) * WORD_BYTES;
}

static inline uintptr_t block_end(value block) {
    return (uintptr_t)block + Bosize_val(block);
}

// Lets a scan pass quickly over arrays of integers. With a constant count, the loop is vectorised.
ALWAYS_INLINE bool are_all_integers(const value *slots, size_t count) {
    if (!Is_long(slots[0])) return false;
    value common = 1;
    for (size_t i = 0; i < count; i++) common &= slots[i];
    return common;
}

// Whether a block is a tuple, record, constructor or array, and holds only values.
static inline bool is_plain(header_t header) {
    return Tag_hd(header) < Forcing_tag && header >> OXRT_HEADER_RAW_SHIFT == 0;
}

// How many of a block's first words are values.
static inline size_t scanned_words(header_t header) {
    return Tag_hd(header) < No_scan_tag ? Scannable_wosize_hd(header) : 0;
}
