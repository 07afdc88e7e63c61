// The one parser of format directives, for Printf, Format and Scanf.
//     % [_] [flags] [width | *] [. [precision | *]] [l | n | L] conversion
#pragma once

#include "prims/text.h"

enum { DIRECTIVE_ABSENT = -1, DIRECTIVE_STAR = -2 };

typedef struct {
    bool discarded, left, zeros, alternate; // The flags _ - 0 #
    char sign;                              // '+', ' ' or 0: what precedes a positive number.
    char size;                              // 'l', 'n', 'L' or 0
    char conversion;                        // 0 if the directive is malformed.
    intnat width, precision;
    const char *body, *body_end; // What is inside %( %), %{ %} or %[ ].
    const char *next;
} Directive;

// The next directive in an OCaml string, or `end`. Most are near, and then a call would cost more
// than the search.
static inline const char *oxrt_find_percent(const char *next, const char *end) {
    const uint64_t ones = 0x0101010101010101;
    for (; next < end; next += sizeof ones) {
        uint64_t word;
        memcpy(&word, next, sizeof word);
        word ^= ones * '%';
        uint64_t zeros = (word - ones) & ~word & ones << 7; // The lowest bit is in the first zero.
        if (!zeros) continue;
        next += __builtin_ctzl(zeros) / 8;
        break;
    }
    return next < end ? next : end;
}

// `percent` points at the directive's first character, in an OCaml string that stops at `end`.
Directive oxrt_parse_directive(const char *percent, const char *end);

// Adds a text that two formats share exactly when they have the same type. Raises Failure if the
// format is malformed.
void oxrt_add_format_type(OxrtText *text, const char *next, const char *end);
