// Small definitions that every part of the compiler uses.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define UNREACHABLE() (assert(!"unreachable"), __builtin_unreachable())
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Bytes that someone else owns. They may hold zeros and need not end in one.
typedef struct {
    const char *data;
    size_t length;
} Slice;

static inline Slice slice_of(const char *string) {
    return (Slice){string, strlen(string)};
}

static inline bool slice_equal(Slice a, Slice b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}
