// Building strings in an arena.
#pragma once

#include "support/arena.h"
#include <stdarg.h>

// Start with `Text text = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_char(Text *text, char c);
void text_add_slice(Text *text, Slice slice);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments);

// Both views end in a zero byte, and last until the next addition.
const char *text_string(const Text *text);
Slice text_slice(const Text *text);

const char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
