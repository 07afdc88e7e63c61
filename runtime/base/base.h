// Small tools that every part of the runtime uses.
#pragma once

#include <caml/mlvalues.h>
#include <stdatomic.h>
#include <stdbool.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))

#define KILOBYTES(count) ((size_t)(count) << 10)
#define MEGABYTES(count) ((size_t)(count) << 20)
#define GIGABYTES(count) ((size_t)(count) << 30)

enum { WORD_BYTES = sizeof(value), WORD_BITS = 64, CACHE_LINE_BYTES = 64 };

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

// `unit` is a power of two.
static inline size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

static inline unsigned floor_log2(size_t number) {
    return WORD_BITS - 1 - __builtin_clzl(number);
}

// Never writes part of a word, so a racing reader sees a whole one.
static inline void fill_words(value *words, value word, size_t count) {
    enum { LEAST_FOR_STRING_INSTRUCTION = 256 };
    typedef value Pair __attribute__((vector_size(2 * WORD_BYTES), aligned(WORD_BYTES)));
    if (count >= LEAST_FOR_STRING_INSTRUCTION) {
        __asm__ volatile("rep stosq" : "+D"(words), "+c"(count) : "a"(word) : "memory");
        return;
    }
    Pair pair = {word, word};
    __asm__("" : "+x"(pair)); // Or a constant would bring the string instruction back.
    for (size_t i = 0; i + 1 < count; i += 2) *(Pair *)&words[i] = pair;
    if (count % 2) words[count - 1] = word;
}

// A growable array of values, addresses or indices. Running out of memory here is fatal.
typedef struct {
    uintptr_t *items;
    size_t count, capacity;
} Words;

#define FOR_EACH(item, words)                                                                      \
    for (uintptr_t *item = (words).items, *item##_end = item + (words).count; item != item##_end;  \
         item++)

void oxrt_words_grow(Words *words, size_t extra);

static inline void words_reserve(Words *words, size_t extra) {
    if (UNLIKELY(words->capacity - words->count < extra)) oxrt_words_grow(words, extra);
}

static inline void words_push(Words *words, uintptr_t item) {
    words_reserve(words, 1);
    words->items[words->count++] = item;
}

static inline void words_swap(Words *a, Words *b) {
    Words held = *a;
    *a = *b;
    *b = held;
}

// Moves the first `count` items of `source` to the end of `target`.
void oxrt_words_transfer(Words *target, Words *source, size_t count);

// Sorts the items, and drops repeats.
void oxrt_words_sort(Words *words);

// Zeroed memory on cache lines of its own, for the runtime's records. Failure is fatal.
void *oxrt_new_record(size_t bytes);
