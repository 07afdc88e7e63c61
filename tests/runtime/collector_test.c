// The collector, with one thread allocating.
#include "support.h"

#include "gc/collect.h"
#include "gc/old_space.h"
#include "gc/stats.h"
#include "sched/thread.h"

#include <caml/custom.h>
#include <string.h>

static void test_size_classes_fit(void) {
    for (size_t words = 1; (words + 1) * WORD_BYTES <= MAX_SLOT_BYTES; words++) {
        size_t size_class = size_class_of(words), needed = (words + 1) * WORD_BYTES;
        CHECK(size_class < SIZE_CLASS_COUNT);
        CHECK(size_class_bytes(size_class) >= needed);
        CHECK(size_class_bytes(size_class) <= needed + needed / 8 + (needed > 4096) * SKEW_BYTES);
    }
}

static size_t bytes_of_used_pages(void) {
    scrub_stack();
    oxrt_collect(COLLECT_MAJOR);
    size_t used = 0;
    for (size_t i = 0; i < oxrt_pages.count; i++) used += oxrt_pages.table[i].kind != PAGE_FREE;
    return used * PAGE_BYTES;
}

// Only a pointer to its last word keeps each row alive.
NOINLINE static void check_rows_are_packed(size_t words) {
    enum { ROWS = 64 };
    value *volatile ends[ROWS] = {0};
    size_t before = bytes_of_used_pages();
    for (size_t row = 0; row < ROWS; row++) {
        ends[row] = &Field(caml_alloc_shr(words, Abstract_tag), words - 1);
        *ends[row] = Val_long(row);
    }
    size_t taken = bytes_of_used_pages() - before, needed = ROWS * words * WORD_BYTES;
    CHECK(taken > needed / 2 && taken < needed + needed / 3);
    for (size_t row = 0; row < ROWS; row++) CHECK(*ends[row] == Val_long(row));
    for (size_t row = 0; row < ROWS; row++) ends[row] = NULL;
}

static void test_rows_of_any_width_are_packed(void) {
    for (size_t words = 1024; words <= 32768; words *= 2) {
        check_rows_are_packed(words);
        check_rows_are_packed(words + words / 3);
    }
}

// The tree is large enough for other threads to help.
static void test_survivors_are_promoted(void) {
    value tree = new_tree(17, 1);
    oxrt_collect(COLLECT_AS_NEEDED);
    CHECK(is_old(Field(Field(Field(tree, 1), 0), 1)));
    oxrt_collect(COLLECT_MAJOR);
    churn();
    CHECK(tree_sum(tree) == expected_tree_sum(17, 1));
}

static void test_sharing_and_cycles_survive(void) {
    enum { COUNT = 50000 };
    value cells = caml_alloc(COUNT, 0);
    for (long i = 0; i < COUNT; i++) Store_field(cells, i, new_pair(Val_long(i), Val_unit));
    for (long i = 0; i < COUNT; i++) Store_field(Field(cells, i), 1, Field(cells, i * 7 % COUNT));
    oxrt_collect(COLLECT_MAJOR);
    for (long i = 0; i < COUNT; i++) {
        CHECK(Field(Field(cells, i), 0) == Val_long(i));
        CHECK(Field(Field(cells, i), 1) == Field(cells, i * 7 % COUNT));
    }
}

NOINLINE static const char *new_interior_pointer(void) {
    return String_val(caml_copy_string("only an interior pointer holds this")) + 17;
}

static void test_interior_pointer_pins(void) {
    const char *volatile inside = new_interior_pointer();
    scrub_stack();
    churn();
    oxrt_collect(COLLECT_MAJOR);
    churn();
    CHECK(strcmp(inside, "pointer holds this") == 0);
}

NOINLINE static void store_pinned(value array) {
    CAMLlocal1(pinned);
    pinned = new_tree(2, 5);
    oxrt_fill_values(Op_val(array), pinned, Wosize_val(array));
    churn();
    CHECK(is_young(pinned) && Field(array, 999) == pinned);
}

static void test_slots_follow_a_block_once_it_is_unpinned(void) {
    value array = caml_alloc(1000, 0);
    store_pinned(array);
    scrub_stack();
    churn();
    churn();
    CHECK(Field(array, 0) == Field(array, 999));
    CHECK(tree_sum(Field(array, 500)) == expected_tree_sum(2, 5));
}

NOINLINE static value push_region_cell(void) {
    value contents = new_tree(3, 1), cell = block_at(oxrt_thread.region_next);
    oxrt_thread.region_next += 2 * WORD_BYTES;
    Hd_val(cell) = Make_header(1, 0);
    Field(cell, 0) = contents;
    return cell;
}

NOINLINE static void store_tree(value cell, long first) {
    Store_field(cell, 0, new_tree(3, first));
}

static void test_regions_are_roots(void) {
    value cell = push_region_cell();
    for (long first = 1; first < 4; first++) {
        scrub_stack();
        churn();
        oxrt_collect(COLLECT_MAJOR);
        CHECK(oxrt_thread.region_watermark > (uintptr_t)cell);
        CHECK(tree_sum(Field(cell, 0)) == expected_tree_sum(3, first));
        store_tree(cell, first + 1);
    }
}

static void test_global_roots_come_and_go(void) {
    enum { COUNT = 3000 };
    static value roots[COUNT];
    for (long kept = 1; kept <= 100; kept *= 10) {
        for (long i = 0; i < COUNT; i++) {
            roots[i] = new_pair(Val_long(i), Val_unit);
            caml_register_global_root(&roots[i]);
        }
        for (long i = 0; i < COUNT; i++)
            if (i % kept) caml_remove_global_root(&roots[i]);
        oxrt_collect(COLLECT_MAJOR);
        churn();
        for (long i = 0; i < COUNT; i += kept) CHECK(Field(roots[i], 0) == Val_long(i));
    }
    for (long i = 0; i < COUNT; i++) caml_remove_global_root(&roots[i]);
}

static void test_raw_words_are_not_followed(void) {
    value holder = new_pair(Val_unit, Val_unit), target = new_tree(1, 0);
    value mixed = oxrt_alloc_with_header(Make_header(2, 0) | 1UL << OXRT_HEADER_RAW_SHIFT);
    Field(mixed, 0) = Field(mixed, 1) = Field(target, 0);
    volatile uintptr_t disguised = ~(uintptr_t)Field(mixed, 1);
    Store_field(holder, 0, mixed);
    churn();
    CHECK(Field(Field(holder, 0), 0) == Field(target, 0));
    CHECK((uintptr_t)Field(Field(holder, 0), 1) == ~disguised);
}

static void test_dead_memory_is_reused(void) {
    for (size_t i = 0; i < 1000; i++) caml_alloc_string(3000 + i * 7919 % 400000);
    CHECK(oxrt_old_usage().page_bytes < MEGABYTES(100));
}

static size_t finalised_count;

static void count_finalised(value block) {
    (void)block;
    finalised_count++;
}

static void test_custom_blocks_are_finalised(void) {
    static const struct custom_operations counted = {.finalize = count_finalised};
    value kept = caml_alloc(500, 0);
    for (size_t i = 0; i < 1000; i++)
        Store_field(kept, i / 2, caml_alloc_custom(&counted, 8, 0, 1));
    oxrt_collect(COLLECT_MAJOR);
    CHECK(finalised_count > 490 && finalised_count <= 500);
    CHECK(Custom_ops_val(Field(kept, 499)) == &counted);
}

static void test_byte_counts_are_exact(void) {
    Allocated before = oxrt_stats_allocated();
    for (size_t i = 0; i < 300000; i++) new_pair(Val_unit, Val_unit);
    caml_alloc(1000, 0);
    Allocated after = oxrt_stats_allocated();
    CHECK(after.young_bytes - before.young_bytes == 300000 * 24);
    CHECK(after.old_bytes - before.old_bytes == 8008);
}

static value allocate_too_much(value captured, value unit) {
    (void)captured, (void)unit;
    return caml_alloc_string(oxrt_heap.old.size);
}

static void test_out_of_memory_is_raised(void) {
    value result = caml_callback_exn(new_closure(allocate_too_much, Val_unit), Val_unit);
    CHECK(Is_exception_result(result));
    CHECK(strcmp(String_val(Field(Extract_exception(result), 0)), "Out_of_memory") == 0);
}

void run_tests(void) {
    test_size_classes_fit();
    test_rows_of_any_width_are_packed();
    test_survivors_are_promoted();
    test_sharing_and_cycles_survive();
    test_interior_pointer_pins();
    test_slots_follow_a_block_once_it_is_unpinned();
    test_regions_are_roots();
    test_global_roots_come_and_go();
    test_raw_words_are_not_followed();
    test_dead_memory_is_reused();
    test_custom_blocks_are_finalised();
    test_byte_counts_are_exact();
    test_out_of_memory_is_raised();
}
