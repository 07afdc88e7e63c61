// Unification, and the other relations between types.
#pragma once

#include "typing/checker.h"
#include "typing/mode_solver.h"

typedef enum {
    MISMATCH_TYPES,  // `actual` and `expected` have different shapes.
    MISMATCH_OCCURS, // The variable `actual` occurs in `expected`.
    MISMATCH_ESCAPE, // The type or rigid variable `actual` would leave its scope.
    MISMATCH_KIND,   // `actual` does not have the kind `wanted`.
    MISMATCH_MODE,   // Two arrows (or, if there is no `actual`, two values) have a `conflict`.
    MISMATCH_TAG,    // The variant `actual` does not allow `tag`, or disagrees on its argument.
} MismatchKind;

// The innermost reason for which two types differ.
typedef struct {
    MismatchKind kind;
    Type *actual, *expected;
    Kind wanted;
    Symbol tag;
    ModeConflict conflict;
} Mismatch;

// The reason as a sentence that starts on a new line, to end a message about the two whole types.
// It is empty if it would only repeat them.
const char *mismatch_explain(Checker *ck, const Env *env, const Mismatch *why, Type *actual,
                             Type *expected);
// Adds the places that led to a mismatch of modes.
void mismatch_add_notes(Checker *ck, Diag *diag, const Mismatch *why);

// In all of these, `why` may be NULL. A failure may leave the types partly unified.
bool unify(Checker *ck, const Env *env, Type *actual, Type *expected, Mismatch *why);
// Like `unify`, but a failure changes nothing.
bool unify_or_undo(Checker *ck, const Env *env, Type *actual, Type *expected);
// Unifies the result type of a GADT constructor with the type being matched. Where a locally
// abstract type meets another type, `*env` gains an equation. Fails only if the types are provably
// different.
bool unify_with_equations(Checker *ck, const Env **env, Type *pattern, Type *subject,
                          Mismatch *why);

// Like `unify`, but a function may accept weaker modes and return stronger ones than `expected`
// says.
bool type_subsumes(Checker *ck, const Env *env, Type *actual, Type *expected, Mismatch *why);
// The same for values, with their own modes.
bool value_more_general(Checker *ck, const Env *env, const ValueDecl *general,
                        const ValueDecl *specific, Mismatch *why);
// Whether two lists of schemes are equal up to one renaming of their generic variables. To compare
// declarations, list the parameters and then the bodies. The variables of the first `parameters`
// types may differ in kind.
bool types_equivalent(Checker *ck, const Env *env, Types a, Types b, uint32_t parameters);
// Whether two types are equal as they stand. Changes nothing.
bool type_equal(Checker *ck, const Env *env, Type *a, Type *b);
// Whether two paths lead to one type, through aliases of modules.
bool type_paths_same(Checker *ck, const Env *env, const Path *a, const Path *b);
