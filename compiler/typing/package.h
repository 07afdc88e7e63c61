// The types of first-class modules.
#pragma once

#include "typing/module_types.h"

// The type of the module inside a value of type `type`, for `(val e)` and the pattern `(module M)`.
// Reports a type that is not known to be a package.
const ModuleType *package_contents(Checker *ck, const Env *env, Type *type, Span span);

// Whether the paths of two package types name the same module type, or two that have the same items
// in the same order. The caller compares the constraints.
bool package_paths_agree(Checker *ck, const Env *env, const Path *a, const Path *b);
// Whether one TYPE_PACKAGE can be coerced to another, which must leave the module as it is.
bool package_is_subtype(Checker *ck, const Env *env, Type *specific, Type *general);
