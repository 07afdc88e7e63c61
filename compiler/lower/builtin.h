// The `%` primitives from inside: the rows of their table, and the functions that expand them.
//
// A number may be boxed or unboxed wherever it appears: the declaration decides. So one row serves
// both `%int64_add` and `%int64#_add`.
#pragma once

#include "lower/primitive.h"

typedef IrValues Expander(PrimitiveCall *call);

// What the fields after `expand` mean is up to it.
struct Builtin {
    const char *name;
    uint32_t arity;
    Expander *expand;
    IrOp op;
    IrShape shape;         // Of its operands, or of its elements.
    IrShape target;        // Of its result, where that differs.
    int64_t number;        // A constant, an index, a width or a count.
    bool is_checked;       // It tests bounds.
    const char *function;  // In C.
    Connective connective; // What it is when it has all its operands, and they can be skipped.
};

// An operand of layout `value`.
IrValue *operand_value(PrimitiveCall *call, uint32_t index);
// A raw number, or a tagged one for SHAPE_IMMEDIATE.
IrValue *operand_number(PrimitiveCall *call, uint32_t index, IrShape shape);
// A tagged index. If the primitive is checked, `count` elements from there must lie below `length`.
IrValue *operand_index(PrimitiveCall *call, uint32_t index, IrValue *length, uint32_t count);
const Repr *operand_repr(const PrimitiveCall *call, uint32_t index);
bool call_checks_bounds(const PrimitiveCall *call);

IrValues give(const PrimitiveCall *call, IrValue *result);
IrValues give_unit(const PrimitiveCall *call);
// Takes a raw number, or for SHAPE_IMMEDIATE a tagged one if it is at hand.
IrValues give_number(const PrimitiveCall *call, IrShape shape, IrValue *number);

// builtin_number.c
Expander expand_arithmetic, expand_negate, expand_with_constant, expand_shift, expand_divide,
    expand_test, expand_swapped_test, expand_compare, expand_convert, expand_float_bits,
    expand_swap_bytes;

// builtin_memory.c
Expander expand_make_block, expand_field, expand_set_field, expand_step_field, expand_array_length,
    expand_array_get, expand_array_set, expand_obj_field, expand_obj_set_field, expand_array_make,
    expand_array_create, expand_array_blit;

// builtin_bytes.c
Expander expand_bytes_to_string, expand_bytes_access, expand_bigstring_access,
    expand_bigarray_dimension, expand_bigarray_access;

// builtin_control.c
Expander expand_identity, expand_opaque, expand_constant, expand_inspect, expand_raise,
    expand_apply, expand_is_null, expand_force, expand_poll, expand_runtime_call,
    expand_runtime_apply, expand_location;

typedef enum {
    LOCATION_TEXT,
    LOCATION_FILE,
    LOCATION_LINE,
    LOCATION_MODULE,
    LOCATION_POSITION,
    LOCATION_FUNCTION,
} LocationPart;

// builtin_table.c
const Builtin *builtin_find(Lowerer *lowerer, const Primitive *primitive);
