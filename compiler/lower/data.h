// Expressions that build data and take it apart.
#pragma once

#include "lower/frame.h"

IrValue *lower_constant(Frame *frame, AstConstant constant);
// The shape of the box that a number of this kind has, or else of the constant itself.
IrShape constant_shape(AstConstantKind kind);

IrValue *lower_tuple(Frame *frame, const Expr *expr, IrValues fields);
IrValues lower_construct(Frame *frame, const Expr *expr);
IrValue *lower_variant(Frame *frame, const Expr *expr);
IrValues lower_record(Frame *frame, const Expr *expr);
IrValues lower_field(Frame *frame, const Expr *expr);
void lower_set_field(Frame *frame, const Expr *expr);
IrValue *lower_array(Frame *frame, const Expr *expr);
IrValue *lower_lazy(Frame *frame, const Expr *expr);

IrValue *lazy_new(Frame *frame, IrValue *thunk);
IrValue *lazy_force(Frame *frame, IrValue *lazy, IrType result);
