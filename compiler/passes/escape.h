// Escape analysis: whether a value, or anything inside it, may outlive the call that holds it.
#pragma once

#include "ir/value.h"

typedef struct {
    bool escapes;     // It may be kept where the analysis cannot follow.
    bool is_returned; // It may be part of the function's results.
    Span span;        // The use that is to blame, with escaping before returning.
    const char *how;  // Completes "it is ...".
} Escape;

// `to` may be, hold, or be a part of `from`.
typedef struct {
    IrValue *from, *to;
} Derivation;

typedef VEC(Derivation) Derivations;

typedef struct {
    Arena arena;
    Escape **vars; // By function, then variable. Parameters come first.
} Escapes;

// Requires a pruned program. Free the arena when done.
void escapes_find(Escapes *escapes, const IrProgram *program);
Derivations escape_derivations(const Escapes *escapes, const IrFunc *func, Arena *arena);

// Boxed numbers and strings hold nothing, so reading one out of a block keeps nothing else alive.
bool escape_can_hold(const IrValue *value);
