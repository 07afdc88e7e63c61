#include "base/base.h"

#include <caml/fail.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

void oxrt_words_grow(Words *words, size_t extra) {
    words->capacity = larger(larger(2 * words->capacity, FIRST_CAPACITY), words->count + extra);
    uintptr_t *items = realloc(words->items, words->capacity * WORD_BYTES);
    if (!items) caml_fatal_error("out of memory");
    words->items = items;
}

void oxrt_words_transfer(Words *target, Words *source, size_t count) {
    if (count == 0) return;
    words_reserve(target, count);
    memcpy(target->items + target->count, source->items, count * WORD_BYTES);
    target->count += count;
    source->count -= count;
    memmove(source->items, source->items + count, source->count * WORD_BYTES);
}

static int compare_words(const void *left, const void *right) {
    uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
    return (a > b) - (a < b);
}

void oxrt_words_sort(Words *words) {
    if (words->count < 2) return;
    qsort(words->items, words->count, WORD_BYTES, compare_words);
    size_t kept = 1;
    FOR_EACH (item, *words)
        if (*item != words->items[kept - 1]) words->items[kept++] = *item;
    words->count = kept;
}

void *oxrt_new_record(size_t bytes) {
    void *record = aligned_alloc(CACHE_LINE_BYTES, round_up(bytes, CACHE_LINE_BYTES));
    if (!record) caml_fatal_error("out of memory");
    return memset(record, 0, bytes);
}
