// Rewrites types so that they do not mention what is leaving the scope: the argument of a functor
// that is no path, a shadowed or substituted item, a packed module.
#pragma once

#include "typing/module_types.h"

// Start with `{.ck = ck}`, and name what must go with `elimination_add` or `path`.
typedef struct {
    Checker *ck;
    Map idents;
    const Path *path; // May be NULL.
    // After a failure: a path that nothing could replace, and the item that needs it.
    const Path *stuck;
    const SigItem *needed_by;
} Elimination;

void elimination_add(Elimination *elimination, const Ident *ident);

// `env` must still bind what is eliminated. Abbreviations and aliases are expanded; a type that is
// defined by something irreplaceable becomes abstract where that only weakens the module type.
// Anything else sets `stuck`, and leaves errors in the result.
Type *eliminate_in_type(Elimination *elimination, const Env *env, Type *type);
const ModuleType *eliminate_in_module_type(Elimination *elimination, const Env *env,
                                           const ModuleType *type);
// Here `env` must also bind the items of `signature`.
Signature eliminate_in_signature(Elimination *elimination, const Env *env, Signature signature);
// Reports a failure, if there was one. `leaving` ends the sentence "... , which <leaving>".
void elimination_report(const Elimination *elimination, Span span, const char *leaving);
