// What the parts of the unifier share: unify.c, unify_row.c, unify_equation.c and subsume.c.
#pragma once

#include "typing/unify.h"

typedef VEC(TypePair) TypePairs;

typedef struct {
    Checker *ck;
    const Env *env;
    Mismatch *why;       // May be NULL.
    bool adds_equations; // To `env`.
    bool binds_nothing;  // Every variable counts as rigid.
    bool ignores_kinds;
    TypePairs assumed; // Variants that are being compared. Meeting them again closes a cycle.
    TypePairs coerced; // The same for subtyping.
    WalkMemo memo, coercion_memo;
    uint32_t subsumed; // How many pairs of arrows have been allowed to differ in their modes.
} Unifier;

bool unify_types(Unifier *unifier, Type *actual, Type *expected);
bool unify_lists(Unifier *unifier, Types actual, Types expected);
// Records the reason, and returns false.
bool unify_fail(Unifier *unifier, Mismatch why);
bool unify_fail_mode(Unifier *unifier, Type *actual, Type *expected, ModeConflict conflict);
// Makes the variable or changeable row `variable` stand for `type`, if levels allow that.
bool unify_link(Unifier *unifier, Type *variable, Type *type);
bool unify_lower(Unifier *unifier, Type *type, uint32_t level);
// Returns whether the pair was already among `pairs`, and adds it if not.
bool type_pair_revisited(Checker *ck, TypePairs *pairs, Type *a, Type *b);

// Relates the modes of two arrows whose types are already related.
bool subsume_arrow_modes(Unifier *unifier, Type *specific, Type *general);

// `heads` are the expansions of `written`.
bool unify_variants(Unifier *unifier, TypePair written, TypePair heads);
// For two expanded types, while matching on a GADT, when they are not plainly of one shape.
bool unify_by_equation(Unifier *unifier, Type *actual, Type *expected);
bool unify_arguments_by_equation(Unifier *unifier, Type *actual, Type *expected);
