// Applications, of closures and of primitives.
#pragma once

#include "lower/primitive.h"
#include "lower/region.h"

// Returns the operand of `&&` or `||` that is still to be lowered into the destination, or NULL.
const Expr *lower_apply(Frame *frame, const Expr *expr, Destination to);

// Calls the closure to get the value of `expr`, by a tail call if that is where it stands.
void call_into(Frame *frame, const Expr *expr, IrValue *function, IrValues arguments,
               Destination to);

// The boolean operator that the expression applies, if it is such an application.
Connective connective_of(const Frame *frame, const Expr *expr);

// A closure that does what the primitive does at this type.
IrValues primitive_as_value(Frame *frame, const ValueDecl *decl, const Env *env, Type *type);
