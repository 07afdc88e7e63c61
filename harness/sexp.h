// The S-expressions of dune files.
#pragma once

#include "common/strings.h"

typedef struct Sexp Sexp;
typedef VEC(const Sexp *) Sexps;

struct Sexp {
    const char *atom; // NULL for a list.
    Sexps items;
    const char *path;
    long line;
};

// A mistake fails, with its line.
Sexps sexp_parse(Arena *arena, const char *path, const char *text);

// The atom that starts a list, or "".
const char *sexp_head(const Sexp *sexp);

// What follows the head.
Sexps sexp_tail(const Sexp *sexp);

// The item that is a list with this head, or NULL.
const Sexp *sexp_field(const Sexp *sexp, const char *name);

// Fails with its file and line.
_Noreturn void sexp_reject(Arena *arena, const Sexp *sexp, const char *format, ...) PRINTF_LIKE(3);
