// Private row types: `type t = private [> `A ]` is an abstract type that is known to be some
// instance of that row (Garrigue, "Private row types: abstracting the unnamed", 2006).
#pragma once

#include "typing/checker.h"

// The row of such a declaration, or NULL for any other.
Type *private_row_declared(const TypeDecl *decl);
// What is known of an expanded type that is a private row, as a rigid row. NULL for any other type.
Type *private_row_of(Checker *ck, const Env *env, Type *type);
// Whether the type at `path` is an instance of the row that `wanted` declares.
bool private_row_admits(Checker *ck, const Env *env, const TypeDecl *wanted, const Path *path);
