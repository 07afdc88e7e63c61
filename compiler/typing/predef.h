// The types and exceptions that every unit starts with.
#pragma once

#include "typing/env.h"

typedef enum {
    PREDEF_INT,
    PREDEF_CHAR,
    PREDEF_STRING,
    PREDEF_BYTES,
    PREDEF_FLOAT,
    PREDEF_INT32,
    PREDEF_INT64,
    PREDEF_NATIVEINT,
    PREDEF_UNBOXED_FLOAT,
    PREDEF_UNBOXED_INT32,
    PREDEF_UNBOXED_INT64,
    PREDEF_UNBOXED_NATIVEINT,
    PREDEF_BOOL,
    PREDEF_UNIT,
    PREDEF_EXN,
    PREDEF_FLOATARRAY,
    PREDEF_EXTENSION_CONSTRUCTOR,
    PREDEF_ARRAY,
    PREDEF_LIST,
    PREDEF_OPTION,
    PREDEF_OR_NULL,
    PREDEF_LAZY,
    PREDEF_EFF,
    PREDEF_CONTINUATION,
    PREDEF_FORMAT6,
    PREDEF_TYPE_COUNT,
} PredefType;

// The constructors are in OCaml's order: false, true; None, Some; [], (::); Null, This. The path of
// a predefined exception is an identifier that `is_global`.
struct Predef {
    const Path *paths[PREDEF_TYPE_COUNT];
    const TypeDecl *decls[PREDEF_TYPE_COUNT];
    Type *types[PREDEF_TYPE_COUNT]; // Only of those without parameters.
    const Env *env;                 // Holds all of them, and the exceptions.
    Map idents;                     // By name.
};

// Sets `ck->predef`. `ck->modules` must be set. The identifiers are those of `model`, if it is not
// NULL.
void predef_create(Checker *ck, const Predef *model);

static inline Type *predef_type(const Checker *ck, PredefType which) {
    return ck->predef->types[which];
}

static inline const Path *predef_path(const Checker *ck, PredefType which) {
    return ck->predef->paths[which];
}
