// From type expressions to types. A mistake is reported, and gives TYPE_ERROR.
#pragma once

#include "syntax/ast_type.h"
#include "typing/checker.h"

// Starts a scope in which each name such as 'a stands for one variable, of the current level, whose
// kind is left to inference. Returns the previous scope, for `type_vars_close`.
TypeVarScope *type_vars_open(Checker *ck);
void type_vars_close(Checker *ck, TypeVarScope *previous);

// An annotation in an expression or a pattern. Each `_`, and each row that can change, is new and
// has the current level.
Type *translate_type(Checker *ck, const Env *env, const AstType *type);
// The same, but `type` may be `'a 'b. t`. Those variables are generic in the result, and are added
// to `*quantified`.
Type *translate_poly_type(Checker *ck, const Env *env, const AstType *type, Types *quantified);
