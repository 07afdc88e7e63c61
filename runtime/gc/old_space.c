#include "gc/old_space.h"

#include "base/settings.h"

#include <pthread.h>
#include <string.h>

// A page with less room than this is not worth an allocator's search.
enum { MIN_REUSED_BYTES = PAGE_BYTES / 16, PAGE_BITMAP_WORDS = PAGE_WORDS / WORD_BITS };

// An array's elements start on a cache line, which suits vector loops. Where there is room, pages
// start theirs on different lines, for the reason that slots are skewed.
enum { ALIGNING_OFFSET = CACHE_LINE_BYTES - WORD_BYTES, STAGGER_LINES = 64, STAGGER_STEP = 23 };

uint64_t *oxrt_old_marks;

static struct {
    uint64_t *live; // The marks of the last major collection.
    size_t live_bytes;

    pthread_mutex_t lock; // For the pages and the next four fields.
    Words reusable[SIZE_CLASS_COUNT];
    Words allocators;
    size_t claimed_bytes;
    size_t staggered_count;
} old = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};

void oxrt_old_init(void) {
    oxrt_pages_init();
    oxrt_old_marks = oxrt_heap_new_bitmap(oxrt_heap.old);
    old.live = oxrt_heap_new_bitmap(oxrt_heap.old);
}

OldAllocator *oxrt_old_new_allocator(void) {
    OldAllocator *allocator = oxrt_new_record(sizeof *allocator);
    pthread_mutex_lock(&old.lock);
    words_push(&old.allocators, (uintptr_t)allocator);
    pthread_mutex_unlock(&old.lock);
    return allocator;
}

// Every large allocation asks, and can do with a figure that is just changing.
OldUsage oxrt_old_usage(void) {
    return (OldUsage){old.live_bytes, __atomic_load_n(&old.claimed_bytes, __ATOMIC_RELAXED),
                      __atomic_load_n(&oxrt_pages.count, __ATOMIC_RELAXED) * PAGE_BYTES};
}

static void add_claimed(size_t bytes) {
    __atomic_store_n(&old.claimed_bytes, old.claimed_bytes + bytes, __ATOMIC_RELAXED);
}

static bool is_live(uintptr_t address) {
    return bitmap_test(old.live, space_word_index(oxrt_heap.old, address));
}

// The first live block from `start` on, or else `end`.
static uintptr_t next_live(uintptr_t start, uintptr_t end) {
    size_t index = space_word_index(oxrt_heap.old, start);
    size_t end_index = space_word_index(oxrt_heap.old, end);
    while (index < end_index) {
        uint64_t bits = old.live[index / WORD_BITS] >> (index % WORD_BITS);
        if (bits) return oxrt_heap.old.start + (index + __builtin_ctzl(bits)) * WORD_BYTES;
        index = round_up(index + 1, WORD_BITS);
    }
    return end;
}

// The offset of a first block, with at most this many bytes before it.
static size_t next_offset(size_t spare_bytes) {
    if (spare_bytes < ALIGNING_OFFSET) return 0;
    size_t lines = smaller((spare_bytes - ALIGNING_OFFSET) / CACHE_LINE_BYTES + 1, STAGGER_LINES);
    return old.staggered_count++ * STAGGER_STEP % STAGGER_LINES % lines * CACHE_LINE_BYTES +
           ALIGNING_OFFSET;
}

static Page *take_pages(PageKind kind, size_t length, size_t offset) {
    Page *first = oxrt_pages_take(length);
    if (!first) return NULL;
    first->kind = kind;
    first->offset = offset;
    first->length = length;
    for (size_t i = 1; i < length; i++) {
        first[i].kind = PAGE_TAIL;
        first[i].distance = i;
    }
    return first;
}

// The fewest pages that slots of the class fill to at least seven eighths.
static Page *take_slots(size_t size_class) {
    size_t slot_bytes = size_class_bytes(size_class), bytes = PAGE_BYTES;
    while (bytes % slot_bytes > bytes / 8) bytes += PAGE_BYTES;
    Page *page = take_pages(PAGE_SLOTS, bytes / PAGE_BYTES, next_offset(bytes % slot_bytes));
    if (!page) return NULL;
    page->size_class = size_class;
    page->slot_bytes = slot_bytes;
    page->filled_bytes = 0;
    page->free_bytes = bytes;
    return page;
}

static Page *claim_page(size_t size_class) {
    pthread_mutex_lock(&old.lock);
    Words *reusable = &old.reusable[size_class];
    Page *page =
        reusable->count ? (Page *)reusable->items[--reusable->count] : take_slots(size_class);
    if (page) add_claimed(page->free_bytes);
    pthread_mutex_unlock(&old.lock);
    return page;
}

// Moves the run to the page's next gap, if it has one.
static bool advance_run(SlotRun *run, Page *page) {
    uintptr_t end = page_slots_end(page), next = run->limit;
    bool is_empty = page->free_bytes == page_span_bytes(page);
    while (next < end && !is_empty && is_live(next)) next += page->slot_bytes;
    *run = (SlotRun){next, is_empty ? end : next_live(next, end)};
    return next < end;
}

bool oxrt_old_refill(OldAllocator *allocator, size_t size_class) {
    SlotRun *run = &allocator->runs[size_class];
    Page *page = allocator->pages[size_class];
    while (!page || !advance_run(run, page)) {
        if (page) page->filled_bytes = page_span_bytes(page);
        page = allocator->pages[size_class] = claim_page(size_class);
        if (!page) return false;
        run->limit = page_start(page);
    }
    return true;
}

static uintptr_t allocate_slot(OldAllocator *allocator, size_t size_class) {
    SlotRun *run = &allocator->runs[size_class];
    if (run->next == run->limit && !oxrt_old_refill(allocator, size_class)) return 0;
    uintptr_t address = run->next;
    run->next += size_class_bytes(size_class);
    return address;
}

static uintptr_t allocate_pages(size_t bytes) {
    pthread_mutex_lock(&old.lock);
    size_t offset = next_offset(SIZE_MAX),
           length = round_up(offset + bytes, PAGE_BYTES) / PAGE_BYTES;
    Page *first = take_pages(PAGE_LARGE, length, offset);
    if (first) add_claimed(length * PAGE_BYTES);
    pthread_mutex_unlock(&old.lock);
    return first ? page_start(first) : 0;
}

value oxrt_old_allocate(OldAllocator *allocator, header_t header) {
    size_t bytes = block_bytes(header);
    uintptr_t address = bytes <= MAX_SLOT_BYTES
                            ? allocate_slot(allocator, size_class_of(Wosize_hd(header)))
                            : allocate_pages(bytes);
    if (!address) return 0;
    *(header_t *)address = header;
    return block_at(address);
}

void oxrt_old_settle(void) {
    FOR_EACH (item, old.allocators) {
        OldAllocator *allocator = (OldAllocator *)*item;
        for (size_t i = 0; i < SIZE_CLASS_COUNT; i++) {
            Page *page = allocator->pages[i];
            if (page) page->filled_bytes = allocator->runs[i].next - page_start(page);
        }
    }
}

static bool slot_holds_block(const Page *page, uintptr_t slot) {
    return slot < page_slots_end(page) &&
           (slot - page_start(page) < page->filled_bytes || is_live(slot));
}

value oxrt_old_find(uintptr_t address) {
    const Page *page = page_containing(address);
    if (page->kind == PAGE_TAIL) page -= page->distance;
    if (page->kind == PAGE_FREE) return 0;
    if (page->kind == PAGE_LARGE) return block_at(page_start(page));
    if (address < page_start(page)) return 0;
    uintptr_t slot = address - (uint32_t)(address - page_start(page)) % page->slot_bytes;
    return slot_holds_block(page, slot) ? block_at(slot) : 0;
}

void oxrt_old_for_each(void (*visit)(value block)) {
    for (const Page *page = oxrt_pages.table; page != oxrt_pages.table + oxrt_pages.count; page++) {
        if (page->kind == PAGE_LARGE) visit(block_at(page_start(page)));
        if (page->kind != PAGE_SLOTS) continue;
        for (uintptr_t slot = page_start(page); slot < page_slots_end(page);
             slot += page->slot_bytes)
            if (slot_holds_block(page, slot)) visit(block_at(slot));
    }
}

static size_t count_live_blocks(const Page *page) {
    const uint64_t *bits = &old.live[(page - oxrt_pages.table) * PAGE_BITMAP_WORDS];
    size_t count = 0;
    for (size_t i = 0; i < (size_t)page->length * PAGE_BITMAP_WORDS; i++)
        count += __builtin_popcountl(bits[i]);
    return count;
}

static void poison_dead_slots(const Page *page) {
    for (uintptr_t slot = page_start(page); slot < page_slots_end(page); slot += page->slot_bytes)
        if (!is_live(slot)) memset((void *)slot, POISON_BYTE, page->slot_bytes);
}

static void free_pages(Page *first) {
    for (size_t i = 0; i < first->length; i++) first[i].kind = PAGE_FREE;
}

static void sweep_slots(Page *page) {
    size_t live_bytes = count_live_blocks(page) * page->slot_bytes;
    if (oxrt_settings.stress) poison_dead_slots(page);
    old.live_bytes += live_bytes;
    page->filled_bytes = 0;
    page->free_bytes = page_slots_end(page) - page_start(page) - live_bytes;
    if (live_bytes == 0)
        free_pages(page);
    else if (page->free_bytes >= MIN_REUSED_BYTES)
        words_push(&old.reusable[page->size_class], (uintptr_t)page);
}

static void sweep_large(Page *page) {
    if (is_live(page_start(page)))
        old.live_bytes += (size_t)page->length * PAGE_BYTES;
    else
        free_pages(page);
}

void oxrt_old_sweep(void) {
    uint64_t *outdated = old.live;
    old.live = oxrt_old_marks;
    oxrt_old_marks = memset(outdated, 0, oxrt_pages.count * PAGE_BITMAP_WORDS * WORD_BYTES);
    old.live_bytes = old.claimed_bytes = 0;
    FOR_EACH (allocator, old.allocators) *(OldAllocator *)*allocator = (OldAllocator){0};
    for (size_t i = 0; i < SIZE_CLASS_COUNT; i++) old.reusable[i].count = 0;

    // Downwards, so that the lowest pages are reused first.
    for (size_t i = oxrt_pages.count; i-- > 0;) {
        Page *page = &oxrt_pages.table[i];
        if (page->kind == PAGE_SLOTS) sweep_slots(page);
        if (page->kind == PAGE_LARGE) sweep_large(page);
    }
}
