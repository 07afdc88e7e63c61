// Text that grows, for building an OCaml string in C.
//
// Short text stays in the struct. Longer text moves into a string on the heap, which the pointer
// on the C stack keeps alive and in place, so there is nothing to free when an exception passes.
#pragma once

#include <caml/mlvalues.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t length, capacity;
    char first[256];
} OxrtText;

static inline void oxrt_text_init(OxrtText *text) {
    text->bytes = text->first;
    text->length = 0;
    text->capacity = sizeof text->first;
}

void oxrt_text_grow(OxrtText *text, size_t more);

// Where `more` bytes can be written. The caller then adds to `length`.
static inline char *oxrt_text_room(OxrtText *text, size_t more) {
    if (more > text->capacity - text->length) oxrt_text_grow(text, more);
    return text->bytes + text->length;
}

static inline void oxrt_text_add(OxrtText *text, const char *bytes, size_t count) {
    memcpy(oxrt_text_room(text, count), bytes, count);
    text->length += count;
}

static inline void oxrt_text_add_char(OxrtText *text, char c) {
    *oxrt_text_room(text, 1) = c;
    text->length++;
}

static inline void oxrt_text_add_c_string(OxrtText *text, const char *string) {
    oxrt_text_add(text, string, strlen(string));
}

static inline void oxrt_text_add_value(OxrtText *text, value string) {
    oxrt_text_add(text, String_val(string), caml_string_length(string));
}

void oxrt_text_printf(OxrtText *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Opens a gap at `index` and fills it with `count` copies of a character.
void oxrt_text_insert(OxrtText *text, size_t index, char c, size_t count);

// Adds bytes as they are written between these quotes in OCaml source.
void oxrt_text_add_escaped(OxrtText *text, const char *bytes, size_t count, char quote);

// The same, with the quotes.
void oxrt_text_add_quoted(OxrtText *text, const char *bytes, size_t count, char quote);

// Adds a dot if what was added from `start` on would read as an integer.
void oxrt_text_mark_as_float(OxrtText *text, size_t start);

value oxrt_text_finish(const OxrtText *text);
