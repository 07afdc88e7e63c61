// Making short strings by whole words, where calls to allocate and to copy would cost the most.
#pragma once

#include "gc/allocate.h"

#include <caml/alloc.h>
#include <string.h>

enum { MAX_SHORT_STRING = 64 };

// Room for a string of this length, and a word more that may be scribbled on; or NULL if the string
// is long or the span is full. Nothing else may be allocated until it is finished.
static inline char *short_string_begin(size_t length) {
    uintptr_t address = heap_next();
    bool fits = length <= MAX_SHORT_STRING &&
                address + MAX_SHORT_STRING + (size_t)3 * WORD_BYTES <= oxrt_thread.heap_limit;
    return LIKELY(fits) ? (char *)block_at(address) : NULL;
}

// Like mempcpy, but it may read and write up to a word more. Any OCaml string can be read so.
static inline char *short_string_copy(char *target, const char *source, size_t count) {
    size_t done = 0;
    do memcpy(target + done, source + done, WORD_BYTES);
    while ((done += WORD_BYTES) < count);
    return target + count;
}

static inline value short_string_finish(char *bytes, size_t length) {
    size_t words = length / WORD_BYTES + 1, last = words * WORD_BYTES - 1;
    memset(bytes + length, 0, WORD_BYTES);
    bytes[last] = (char)(last - length);
    Hd_val((value)bytes) = Make_header(words, String_tag);
    set_heap_next((uintptr_t)bytes + last + 1);
    return (value)bytes;
}

// As caml_alloc_initialized_string, where a word past the source can be read.
static inline value copy_padded_string(const char *source, size_t length) {
    char *bytes = short_string_begin(length);
    if (!bytes) return caml_alloc_initialized_string(length, source);
    short_string_copy(bytes, source, length);
    return short_string_finish(bytes, length);
}
