#include "gc/verify.h"

#include "gc/old_space.h"
#include "gc/roots.h"

#include <caml/fail.h>

static void require(bool holds, const void *place, const char *problem) {
    if (!holds)
        caml_fatal_error("heap verifier: the word at %p, %#lx, %s", place,
                         *(const uintptr_t *)place, problem);
}

static bool is_pinned(value block) {
    const Words *pinned = oxrt_nursery_pinned();
    size_t low = 0, high = pinned->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (pinned->items[middle] == (uintptr_t)block) return true;
        if (pinned->items[middle] < (uintptr_t)block)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static void verify_slot(value *slot) {
    require((uintptr_t)*slot != UINTPTR_MAX / 0xFF * POISON_BYTE, slot, "came from freed memory");
    if (is_old(*slot)) require(oxrt_old_find(*slot) == *slot, slot, "points at no old block");
    if (!is_young(*slot)) return;
    require(is_pinned(*slot), slot, "points at a young block that has moved or died");
    if (space_contains(oxrt_heap.old, (uintptr_t)slot))
        require(bitmap_test(oxrt_heap.remembered, space_word_index(oxrt_heap.old, (uintptr_t)slot)),
                slot, "is young but not remembered");
}

static void verify_block(value block) {
    header_t header = Hd_val(block);
    require(!(header & (HEADER_PINNED | HEADER_FORWARDED)) &&
                header >> OXRT_HEADER_RAW_SHIFT <= Wosize_hd(header),
            &Hd_val(block), "is not a header");
    for (size_t i = 0; i < scanned_words(header); i++) verify_slot(&Field(block, i));
}

static void verify_old_block(value block) {
    require(Wosize_val(block) > 0 && oxrt_old_find(block_end(block) - 1) == block, &Hd_val(block),
            "gives a size that does not fit its place");
    verify_block(block);
}

static void verify_region(Fiber *fiber) {
    roots_visit_region(fiber, fiber->region_start, verify_block);
}

void oxrt_verify_heap(void) {
    oxrt_old_settle();
    oxrt_old_for_each(verify_old_block);
    FOR_EACH (block, *oxrt_nursery_pinned()) verify_block((value)*block);
    oxrt_fibers_for_each(verify_region);
    oxrt_roots_visit(verify_slot);
}
