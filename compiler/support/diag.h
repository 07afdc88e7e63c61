// Diagnostics: mistakes in the user's program. Phases record them, and only the driver prints.
#pragma once

#include "support/source.h"
#include "support/text.h"

typedef struct {
    Span span; // May be no place, for a hint.
    const char *message;
} DiagNote;

struct Diag {
    int warning; // OCaml's number for the warning, or 0 for an error.
    const char *warning_name;
    Span span;
    const char *message;
    VEC(DiagNote) notes;
};

Diag *diag_error(Compilation *comp, Span span, const char *format, ...) PRINTF_LIKE(3);
Diag *diag_warning(Compilation *comp, Span span, int number, const char *name, const char *format,
                   ...) PRINTF_LIKE(5);
void diag_note(Compilation *comp, Diag *diag, Span span, const char *format, ...) PRINTF_LIKE(4);
void diag_add(Compilation *comp, Diag *diag); // One that was recorded elsewhere.

// Appends the diagnostic in OCaml's format, which editors parse.
void diag_render(const Compilation *comp, const Diag *diag, Text *out);
