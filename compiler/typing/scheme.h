// Type schemes: generalisation, instances, and the expansion of abbreviations.
#pragma once

#include "typing/checker.h"

// Quantifies the variables above the current level. Call it after `level_leave`.
void type_generalize(Checker *ck, Type *type);
// The relaxed value restriction (Garrigue, 2004): before the type of an expression that may have
// effects is generalised, this brings all but its covariant variables down to the current level.
// Returns false if one of them is rigid.
bool type_restrict(Checker *ck, const Env *env, Type *type);
// Brings all the variables that are not generic down to the current level.
void type_lower(Checker *ck, Type *type);
// A variable or changeable row in `type` that is not generic, or NULL.
Type *type_find_weak(Checker *ck, Type *type);
// The variables and changeable rows of `type`, each once, in order of appearance.
Types type_variables(Checker *ck, Type *type);

// Replaces the generic variables with fresh ones.
Type *type_instance(Checker *ck, Type *scheme);
// For several schemes that share variables: `type_copy` through these makes instances. The fresh
// variables of the second are rigid.
TypeCopier instance_copier(Checker *ck);
TypeCopier rigid_copier(Checker *ck);
// `body` with `arguments` in place of the generic `params`.
Type *type_apply(Checker *ck, const Env *env, Types params, Type *body, Types arguments);

// What an abbreviation or a type with a GADT equation stands for, or NULL for any other type.
Type *type_expand_once(Checker *ck, const Env *env, Type *type);
// Resolves and expands until the outermost node is no abbreviation.
Type *type_expand(Checker *ck, const Env *env, Type *type);
// The same, also through private abbreviations: for questions about representation.
Type *type_expand_private(Checker *ck, const Env *env, Type *type);
// Whether `type` expands to the predefined type at `path`.
bool type_is(Checker *ck, const Env *env, Type *type, const Path *path);
// The declaration of the constructor that `type` expands to, or NULL.
const TypeDecl *type_head_decl(Checker *ck, const Env *env, Type *type);

// Adds to `*env` a locally abstract type, whose scope is the current level.
Type *type_declare_local(Checker *ck, const Env **env, Symbol name, Kind kind, Span span);
// The same for the unknown type that the variable `var` of a constructor stands for.
Type *type_declare_existential(Checker *ck, const Env **env, const Type *var);
