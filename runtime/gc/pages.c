#include "gc/pages.h"

#include "base/os.h"

// A shorter run is not worth giving back: that would break up a huge page.
enum { MIN_DISCARDED_PAGES = 2 * OS_HUGE_PAGE_BYTES / PAGE_BYTES };

Pages oxrt_pages;

// Runs of free pages in address order. The last one reaches to the end of the space.
static struct {
    Words starts, ends;

    // For each power of two, the first run that may be that long. It keeps first-fit near linear.
    size_t first_fit[WORD_BITS];
} runs;

static size_t page_capacity(void) {
    return oxrt_heap.old.size / PAGE_BYTES;
}

void oxrt_pages_init(void) {
    oxrt_pages.table = oxrt_os_reserve(page_capacity() * sizeof(Page));
    oxrt_pages_gather_free(0);
}

static Page *take_from_run(size_t run, size_t length) {
    Page *first = &oxrt_pages.table[runs.starts.items[run]];
    runs.starts.items[run] += length;
    __atomic_store_n(&oxrt_pages.count, larger(oxrt_pages.count, runs.starts.items[run]),
                     __ATOMIC_RELAXED);
    for (size_t i = 0; i < length; i++) first[i].resident = true;
    return first;
}

Page *oxrt_pages_take(size_t length) {
    unsigned power = floor_log2(length);
    for (size_t run = runs.first_fit[power]; run < runs.starts.count; run++) {
        size_t available = runs.ends.items[run] - runs.starts.items[run];
        if (available >= length) return take_from_run(run, length);
        if (run == runs.first_fit[power] && available >> power == 0) runs.first_fit[power]++;
    }
    return NULL;
}

static void discard(size_t start, size_t end) {
    if (end < start + MIN_DISCARDED_PAGES) return;
    bool resident = false;
    for (Page *page = &oxrt_pages.table[start]; page != &oxrt_pages.table[end]; page++) {
        resident |= page->resident;
        page->resident = false;
    }
    if (resident)
        oxrt_os_discard(page_address(&oxrt_pages.table[start]), (end - start) * PAGE_BYTES);
}

void oxrt_pages_gather_free(size_t spare_bytes) {
    size_t spare = spare_bytes / PAGE_BYTES;
    runs.starts.count = runs.ends.count = 0;
    for (size_t i = 0; i < WORD_BITS; i++) runs.first_fit[i] = 0;
    for (size_t start = 0, end = 0; start <= oxrt_pages.count; start = ++end) {
        while (end < oxrt_pages.count && oxrt_pages.table[end].kind == PAGE_FREE) end++;
        bool is_last = end == oxrt_pages.count;
        if (start == end && !is_last) continue;
        words_push(&runs.starts, start);
        words_push(&runs.ends, is_last ? page_capacity() : end);
        size_t kept = smaller(spare, end - start);
        spare -= kept;
        discard(start + kept, end);
    }
}
