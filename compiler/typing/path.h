// Identifiers, and paths from them through modules.
#pragma once

#include "support/symbol.h"

typedef struct Checker Checker;

// One binding of a name. Two identifiers are the same exactly when their pointers are.
typedef struct {
    Symbol name;
    // The level at which it was bound. No type variable of a lower level may come to mention it.
    uint32_t scope;
    bool is_global;  // A compilation unit, or something predefined. All checkers share these.
    bool in_library; // A unit of the standard library.
} Ident;

typedef enum { PATH_IDENT, PATH_DOT, PATH_APPLY } PathKind;

typedef struct Path Path;
struct Path {
    PathKind kind;
    uint32_t scope;       // The greatest scope of its identifiers.
    const Ident *ident;   // PATH_IDENT
    Symbol name;          // PATH_IDENT, PATH_DOT
    const Path *prefix;   // PATH_DOT; the functor of PATH_APPLY
    const Path *argument; // PATH_APPLY
};

// Its scope is the current level.
Ident *ident_new(Checker *ck, Symbol name);

const Path *path_ident(Checker *ck, const Ident *ident);
const Path *path_dot(Checker *ck, const Path *prefix, Symbol name);
const Path *path_apply(Checker *ck, const Path *functor, const Path *argument);

// Compares the paths as written, without following aliases.
bool path_equal(const Path *a, const Path *b);
// The leftmost identifier.
const Ident *path_root(const Path *path);
