#include "gc/heap.h"

#include "base/os.h"

#include <caml/fail.h>

#define MAX_YOUNG_BYTES GIGABYTES(4)
#define MIN_OLD_BYTES MEGABYTES(32)

// Each space begins with ordinary pages, so that a small program stays small.
#define SMALL_PAGED_BYTES KILOBYTES(256)

Heap oxrt_heap;

// Takes less than it is asked for if the system, or a tool such as Cachegrind, refuses.
static Space reserve_space(size_t bytes) {
    for (;; bytes /= 2) {
        bytes = round_up(bytes, OS_HUGE_PAGE_BYTES);
        uintptr_t start = oxrt_os_try_reserve(bytes + OS_HUGE_PAGE_BYTES);
        if (start) {
            uintptr_t huge_start = round_up(start + SMALL_PAGED_BYTES, OS_HUGE_PAGE_BYTES);
            oxrt_os_prefer_huge_pages(huge_start, bytes - SMALL_PAGED_BYTES);
            return (Space){huge_start - SMALL_PAGED_BYTES, bytes};
        }
        if (bytes < MIN_OLD_BYTES) caml_fatal_error("cannot reserve address space for the heap");
    }
}

uint64_t *oxrt_heap_new_bitmap(Space space) {
    return oxrt_os_reserve(space.size / WORD_BITS);
}

// The old space is as large as the machine's memory, so a request that cannot be met raises
// Out_of_memory. Under a limit on address space it leaves room for stacks and for malloc.
void oxrt_heap_reserve(void) {
    size_t old_bytes = smaller(oxrt_os_memory_bytes(), oxrt_os_address_space_bytes() / 3);
    oxrt_heap.old = reserve_space(old_bytes);
    oxrt_heap.young = reserve_space(smaller(oxrt_heap.old.size / 4, MAX_YOUNG_BYTES));
    oxrt_heap.remembered = oxrt_heap_new_bitmap(oxrt_heap.old);
}
