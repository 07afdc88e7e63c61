// Expressions. Their parts are evaluated in ocamlopt's order, which is mostly right to left.
#pragma once

#include "lower/region.h"
#include "lower/repr.h"

// Where nothing follows, as after a `raise`, the words are undefined.
IrValues lower_value(Frame *frame, const Expr *expr);
IrValue *lower_word(Frame *frame, const Expr *expr); // For one of layout `value`.
// The words of all of them, in order.
IrValues lower_operands(Frame *frame, Exprs exprs);

// Ends the current path, with the value at its destination.
void lower_into(Frame *frame, const Expr *expr, Destination to);
// Ends the current path at one of the two joins.
void lower_condition(Frame *frame, const Expr *condition, Join *yes, Join *no);
// Evaluates the expression in a region of its own, which has ended afterwards.
IrValues lower_in_region(Frame *frame, const Expr *expr, Region checked);

void lower_bindings(Frame *frame, const Bindings *bindings);
// The right side of a binding. A function there takes the name of its variable.
IrValues lower_bound_value(Frame *frame, const Binding *binding);
