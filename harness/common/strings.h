// Strings and lists of them, which live in an arena, and the way the lab gives up.
#pragma once

#include "support/text.h"
#include "support/vec.h"

typedef VEC(const char *) Strings;

enum { EXIT_REGRESSION = 1, EXIT_FAILED_VARIANT = 1, EXIT_ERROR = 2, EXIT_TOO_NOISY = 3 };

// Prints "oxlab: MESSAGE" and exits with EXIT_ERROR.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

// Either may be NULL, which equals only NULL.
bool string_equal(const char *a, const char *b);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
const char *string_copy(Arena *arena, const char *start, size_t length);
const char *string_trim(Arena *arena, const char *string);
const char *string_replace(Arena *arena, const char *string, const char *old, const char *with);

// Replaces invalid UTF-8, and control characters other than tab and newline, with U+FFFD.
const char *string_printable(Arena *arena, const char *string);

// Sixteen hexadecimal digits that tell contents apart. They are no defence against forgery.
const char *string_fingerprint(Arena *arena, Slice content);

// Both accept only a whole string, and no negative number.
bool string_to_long(const char *string, long *value);
bool string_to_double(const char *string, double *value);

#define STRINGS_ADD(arena, strings, ...)                                                           \
    strings_add_array(arena, strings, (const char *[]){__VA_ARGS__, NULL})

void strings_add_array(Arena *arena, Strings *strings, const char *const *null_terminated);
void strings_add_all(Arena *arena, Strings *strings, Strings more);
bool strings_contain(Strings strings, const char *string);
void strings_add_once(Arena *arena, Strings *strings, const char *string);
const char *strings_join(Arena *arena, Strings strings, const char *separator);

// A separator at the very end starts no further piece.
Strings string_split(Arena *arena, const char *string, char separator);

// Splits as a shell would, but runs no command.
Strings string_to_words(Arena *arena, const char *string);

// The inverse: a line that a shell, or hyperfine, splits into exactly these words.
const char *strings_to_command(Arena *arena, Strings words);
