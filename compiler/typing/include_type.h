// Whether one declaration implements another. Each function returns NULL if it does, and otherwise
// a sentence that says why not, which may be empty.
#pragma once

#include "typing/unify.h"

// `env` binds `actual` at `path`, and `wanted` refers to it by that path.
const char *type_decl_mismatch(Checker *ck, const Env *env, const Path *path,
                               const TypeDecl *actual, const TypeDecl *wanted);
// Compares only constructors, fields, representation and privacy.
const char *definition_mismatch(Checker *ck, const Env *env, const TypeDecl *actual,
                                const TypeDecl *wanted);
// Compares the type at `path` with only the kind that `wanted` states.
const char *kind_mismatch(Checker *ck, const Env *env, const Path *path, const TypeDecl *wanted);
const char *constructor_mismatch(Checker *ck, const Env *env, const ConstructorDecl *actual,
                                 const ConstructorDecl *wanted);
const char *value_mismatch(Checker *ck, const Env *env, const ValueDecl *actual,
                           const ValueDecl *wanted, Mismatch *why);
