// Operations that expand into checks, or whose code depends on a shape. Lowering passes the shape
// that the types give, and the simplifier asks again when it has learned more.
#pragma once

#include "ir/builder.h"

// Raises the predefined exception unless the condition holds. `message` is its argument, or NULL.
void ir_require(IrBuilder *b, IrValue *condition, const char *exception, const char *message);
void ir_check_bound(IrBuilder *b, IrValue *index, IrValue *length);

// OP_DIV or OP_MOD on integers, raising Division_by_zero.
IrValue *ir_divide(IrBuilder *b, IrOp op, IrValue *x, IrValue *y);

// Structural comparison of two values of this shape, or of two raw numbers.
IrValue *ir_compare(IrBuilder *b, IrComparison comparison, IrShape shape, IrValue *x, IrValue *y);

// The comparison that this C function makes, if it is one that `ir_compare` calls.
IrComparison ir_comparison_of(const IrExternal *external);

// What one element tells of its array. A float tells nothing: an `Obj.t array` may hold it boxed.
static inline IrShape ir_flatness_from(IrShape element) {
    return element == SHAPE_FLOAT ? SHAPE_ANY : element;
}

// Unchecked access to an ordinary array, by the shape of its elements. A float is boxed here.
IrValue *ir_array_get(IrBuilder *b, IrShape element, IrValue *array, IrValue *index);
void ir_array_set(IrBuilder *b, IrShape element, IrValue *array, IrValue *index, IrValue *value);
IrValue *ir_array_literal(IrBuilder *b, IrShape element, IrPlace place, IrValues elements);

// Unchecked access to an array of exactly this layout.
IrValue *ir_element(IrBuilder *b, IrValue *array, IrValue *index, IrType type);
void ir_set_element(IrBuilder *b, IrValue *array, IrValue *index, IrValue *value);

// Unchecked access to 1, 2, 4 or 8 bytes at a tagged offset from bytes or from an i64 address.
IrValue *ir_load(IrBuilder *b, uint32_t width, IrValue *base, IrValue *offset);
void ir_store(IrBuilder *b, uint32_t width, IrValue *base, IrValue *offset, IrValue *bits);
