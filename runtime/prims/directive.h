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

// The next directive, or `end`. Most are near, and then a call would cost more than the search.
static inline const char *oxrt_find_percent(const char *next, const char *end) {
    for (const char *near = next + 4; next < near; next++)
        if (next >= end || *next == '%') return next;
    const char *found = memchr(next, '%', end - next);
    return found ? found : end;
}

// `percent` points at the directive's first character, in an OCaml string that stops at `end`.
Directive oxrt_parse_directive(const char *percent, const char *end);

// Adds a text that two formats share exactly when they have the same type. Raises Failure if the
// format is malformed.
void oxrt_add_format_type(OxrtText *text, const char *next, const char *end);
