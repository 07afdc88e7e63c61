// Infers the types of patterns.
#pragma once

#include "syntax/ast.h"
#include "typing/typedtree.h"

// What the patterns of one case, parameter or `let` bind. Start with `ck` and `env`.
typedef struct {
    Checker *ck;
    const Env *env; // Gains existential types, equations and modules, but not yet the variables.
    bool allows_existentials;
    AstModes outer_modes; // Written outside the pattern; they govern the arrows of its annotation.
    Variables variables;
    Map positions; // Once there are many: from a name to its last index among them.
    bool binds_modules, matches_gadt;
    const Env *opened; // Inside `M.(p)`: where names are looked up.
    uint32_t or_depth;
    Variables reusable; // On the right of `|`: those of the left.
} PatternScope;

Pattern *infer_pattern(PatternScope *scope, const AstPattern *ast, Type *expected);

typedef struct {
    const AstPattern *ast;
    Type *expected;
    Pattern *pattern; // The result.
} Alternative;

// Checks two patterns that must bind the same variables.
void infer_alternatives(PatternScope *scope, Span span, Alternative *left, Alternative *right);
// The environment in which the variables are bound.
const Env *pattern_scope_env(const PatternScope *scope);

// A name with no symbol is `_`.
Variable variable_new(Checker *ck, AstName name, Type *type);
Pattern *pattern_new(Checker *ck, const Env *env, PatternKind kind, Span span, Type *type);
Pattern *pattern_variable(Checker *ck, const Env *env, Variable variable);
// The patterns directly inside `pattern`.
Patterns pattern_children(Checker *ck, const Pattern *pattern);

// pattern_type.c
// Once all the patterns of a match are checked: a variant type that they list without a catch-all
// allows only their tags, and any other has at least those.
void close_rows(Checker *ck, Patterns patterns);
// The most general type of what `pattern` matches. In `(None as x)`, `x` is any option.
Type *pattern_alias_type(Checker *ck, const Pattern *pattern);
