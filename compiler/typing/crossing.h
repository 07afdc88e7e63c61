// Mode crossing: a type crosses an axis if none of its values can tell the points apart. An `int`
// crosses locality, data without functions crosses portability, and data without mutable parts
// crosses contention.
#pragma once

#include "typing/checker.h"

typedef VEC(Crossing *) Crossings;

// Start with `ck` and `env`.
typedef struct {
    Checker *ck;
    const Env *env;
    bool narrows;             // Whether flexible variables take on what is asked of them.
    const TypeDecl *assuming; // If not NULL, the types in its `with` bounds count as crossing.
    Map assumed_summaries;
    Types open_variants;
    WalkMemo memo;
    // While declarations are being summarised: the current one, and all that are unfinished.
    Crossing *summary;
    Types params; // What stands for the current one's parameters: a GADT has its own variables.
    Crossings unfinished;
} CrossingQuery;

// Those of the KIND_CROSSES bits in `wanted` that hold for `type`.
unsigned type_crossing(CrossingQuery *query, Type *type, unsigned wanted);
