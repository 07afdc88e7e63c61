// The old space's pages: which are in use, and finding runs of free ones. Callers hold the old
// space's lock, or have stopped the world.
#pragma once

#include "gc/heap.h"

enum { PAGE_BYTES = 1 << 15, PAGE_WORDS = PAGE_BYTES / WORD_BYTES };

typedef enum {
    PAGE_FREE,
    PAGE_SLOTS, // The first of some pages of equal slots, each for one block.
    PAGE_LARGE, // The first of some pages that hold one block.
    PAGE_TAIL,  // One of the others.
} PageKind;

typedef struct {
    PageKind kind;
    bool resident; // Whether it has been used since it was last given back.
    uint8_t size_class;
    uint16_t offset; // Of its first block.
    union {
        uint32_t length;   // In pages, with its tail.
        uint32_t distance; // PAGE_TAIL: in pages from the first.
    };
    uint32_t slot_bytes;
    uint32_t filled_bytes; // Each slot below this holds a block; above it, only live ones.
    uint32_t free_bytes;   // As of the last sweep.
} Page;

typedef struct {
    Page *table;
    size_t count; // No later page has ever been used.
} Pages;

extern Pages oxrt_pages;

void oxrt_pages_init(void);

// The first of `length` adjacent free pages, whose kinds the caller sets; or NULL.
Page *oxrt_pages_take(size_t length);

// Finds the free pages anew after a sweep, and gives the system all but `spare_bytes` of them.
void oxrt_pages_gather_free(size_t spare_bytes);

static inline uintptr_t page_address(const Page *page) {
    return oxrt_heap.old.start + (size_t)(page - oxrt_pages.table) * PAGE_BYTES;
}

// Where its first block is.
static inline uintptr_t page_start(const Page *page) {
    return page_address(page) + page->offset;
}

static inline Page *page_containing(uintptr_t address) {
    return &oxrt_pages.table[(address - oxrt_heap.old.start) / PAGE_BYTES];
}

// Of slots, with its tail.
static inline uint32_t page_span_bytes(const Page *page) {
    return page->length * PAGE_BYTES;
}

// Where the last whole slot ends.
static inline uintptr_t page_slots_end(const Page *page) {
    uint32_t room = page_span_bytes(page) - page->offset;
    return page_start(page) + room - room % page->slot_bytes;
}
