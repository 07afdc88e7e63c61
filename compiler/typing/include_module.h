// Whether a module of one type can be used at another, and the coercion that this takes.
#pragma once

#include "typing/typed_module.h"
#include "typing/unify.h"

typedef struct {
    const char *reason; // NULL if the one is included in the other.
    const Coercion *coercion;
    Span actual_span, wanted_span; // The declarations at fault, where there are any.
    const Mismatch *mismatch;      // Why the types or modes of two values differ. May be NULL.
} Inclusion;

// It may fix variables of `actual` that are not generic.
Inclusion include_module(Checker *ck, const Env *env, const ModuleType *actual,
                         const ModuleType *wanted);
// The same, but reports a failure at `span`.
const Coercion *require_inclusion(Checker *ck, const Env *env, const ModuleType *actual,
                                  const ModuleType *wanted, Span span);
// Each must be included in the other with no coercion.
Inclusion module_types_equivalent(Checker *ck, const Env *env, const ModuleType *a,
                                  const ModuleType *b);
// A failure that shows two items, given the answer of include_type.h about them.
Inclusion declarations_differ(Checker *ck, const SigItem *actual, const SigItem *wanted,
                              const char *why);
// Reports a failed inclusion: `headline`, the reason, and the declarations that are not at `span`.
void inclusion_report(Checker *ck, Inclusion inclusion, Span span, const char *headline);
