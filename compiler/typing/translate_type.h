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
// The same, for a value that has `modes`: the partial applications of a local function are local.
Type *translate_type_at(Checker *ck, const Env *env, const AstType *type, AstModes modes);
// The same, but `type` may be `'a 'b. t`. Those variables are generic in the result, and are added
// to `*quantified`.
Type *translate_poly_type(Checker *ck, const Env *env, const AstType *type, Types *quantified);

// A requirement on a type of a recursive group, which waits until the group is defined.
typedef struct {
    Type *type;
    Span span;
    Kind kind;
    const TypeDecl *applied; // If not NULL, the arguments of `type` must meet its constraints.
} Requirement;
typedef VEC(Requirement) Requirements;

// Enters a level, and starts the scope of a declaration's variables. Requirements are checked at
// once if `postponed` is NULL.
TypeVarScope *declaration_vars_open(Checker *ck, Requirements *postponed);
// Leaves that level. A variable that was never annotated gets `promises`, and layout `value`,
// unless its uses gave it another layout. The caller generalises.
void declaration_vars_close(Checker *ck, TypeVarScope *previous, unsigned promises);
// The variable of that name in the current scope, or a new one.
Type *translate_type_var(Checker *ck, const Env *env, AstTypeVar written);
// Requires now, or as `declaration_vars_open` was told, that `type` has `kind`.
void translate_require_kind(Checker *ck, const Env *env, Type *type, Kind kind, Span span);
void requirements_check(Checker *ck, const Env *env, Requirements requirements);
