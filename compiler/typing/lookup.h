// Resolves the names that a program writes. Naming a compilation unit loads it.
#pragma once

#include "typing/env.h"

// Each of these reports a name that is not bound, and returns NULL. Otherwise it sets `*path`.
const ValueDecl *lookup_value(Checker *ck, const Env *env, const AstPath *name, const Path **path);
const TypeDecl *lookup_type(Checker *ck, const Env *env, const AstPath *name, const Path **path);

// These report likewise, and return the path or NULL.
const Path *lookup_module(Checker *ck, const Env *env, const AstPath *name);
const Path *lookup_module_type(Checker *ck, const Env *env, const AstPath *name);

// A walk over the constructors or fields that have one name, newest first.
typedef struct {
    Checker *ck;
    const void *key;
    const struct Meaning *next;
    const Env *layer;
    bool is_past_names; // What the layer opened comes next.
} Overloads;

// It reports nothing, since the expected type may still supply one that is not in scope.
Overloads lookup_overloads(Checker *ck, const Env *env, Namespace space, const AstPath *name);
// These return NULL at the end.
const ConstructorDecl *next_constructor(Overloads *overloads);
const TypeDecl *next_record(Overloads *overloads);
// Reports why `name` is not bound, unless that follows from an earlier mistake.
void lookup_report_unbound(Checker *ck, const Env *env, Namespace space, const AstPath *name);

// `env` after `open name`. If that fails it is reported, and no later name is reported as unbound.
const Env *lookup_open(Checker *ck, const Env *env, const AstPath *name);
// Makes the current unit depend on the library's unit `name`. Returns its path, or NULL after
// reporting that there is none.
const Path *lookup_library_unit(Checker *ck, const char *name, Span span);
