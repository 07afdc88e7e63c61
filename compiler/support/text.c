#include "support/text.h"
#include <stdio.h>

// Makes the text `extra` bytes longer, and returns where they go.
static char *extend(Text *text, size_t extra) {
    if (!text->data || text->length + extra >= text->capacity) {
        text->capacity = MAX(text->capacity * 2, text->length + extra + 1);
        char *grown = arena_alloc(text->arena, text->capacity);
        text->data = text->data ? memcpy(grown, text->data, text->length) : grown;
    }
    text->length += extra;
    text->data[text->length] = 0;
    return text->data + text->length - extra;
}

void text_add_slice(Text *text, Slice slice) {
    if (slice.length) memcpy(extend(text, slice.length), slice.data, slice.length);
}

void text_add(Text *text, const char *string) {
    text_add_slice(text, slice_of(string));
}

void text_add_char(Text *text, char c) {
    *extend(text, 1) = c;
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    (void)vsnprintf(extend(text, length), length + 1, format, again);
    va_end(again);
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

Slice text_slice(const Text *text) {
    return (Slice){text_string(text), text->length};
}

const char *arena_printf(Arena *arena, const char *format, ...) {
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}
