// Constants and forms, and what can be told from a value alone.
#pragma once

#include "ir/ir.h"

// Equal constants are the same pointer, except for strings.
IrValue *ir_bits(IrProgram *program, IrLayout layout, int64_t bits); // Null is (IR_VALUE, 0).
IrValue *ir_int(IrProgram *program, int64_t number);                 // Tagged; also unit or a bool.
IrValue *ir_float(IrProgram *program, double number);                // Unboxed.
IrValue *ir_string(IrProgram *program, Slice bytes);
IrValue *ir_shared_string(IrProgram *program, const char *text); // One copy for all who ask.
IrValue *ir_undefined(IrProgram *program, IrType type);
IrValue *ir_runtime_data(IrProgram *program, const char *name);
IrValue *ir_predefined_exception(IrProgram *program, const char *name); // Such as "Not_found".
IrValue *ir_global_new(IrProgram *program, IrType type);

// Immutable blocks with equal forms and fields are the same value.
IrValue *ir_static(IrProgram *program, const IrForm *form, IrValues fields);

// Changes a static block for all who use it.
void ir_static_rebuild(IrProgram *program, IrValue *block, const IrForm *form, IrValues fields);

// The parameter that this field of a closure is passed as, or NULL for any other field.
const IrValue *ir_captured_param(const IrForm *form, uint32_t index);

// Returns the one form that equals the description.
const IrForm *ir_form(IrProgram *program, IrForm description);
// A block of these values' layouts. Float records and arrays have tag OXRT_TAG_DOUBLE_ARRAY.
const IrForm *ir_block_form(IrProgram *program, uint8_t tag, bool is_mutable, IrValues fields);
const IrForm *ir_closure_form(IrProgram *program, IrFunc *func, IrValues captures);
const IrForm *ir_box_form(IrProgram *program, IrShape number);

// Where things are in memory, in words from the block's address.
uint32_t ir_form_words(const IrForm *form);
uint32_t ir_form_bytes(const IrForm *form); // With the header.
uint32_t ir_field_offset(const IrForm *form, uint32_t index);
uint64_t ir_form_header(const IrForm *form);
const char *
ir_form_operations(const IrForm *form);            // The C symbol that a boxed integer starts with.
Slice ir_string_words(Arena *arena, Slice string); // With its padding.
const char *ir_form_noun(const IrForm *form);      // Such as "a closure", for messages.

bool ir_shape_is_number(IrShape shape);
// What holds of a value that has both shapes, and of one that has either.
IrShape ir_shape_both(IrShape a, IrShape b);
IrShape ir_shape_either(IrShape a, IrShape b);
IrShape ir_form_shape(const IrForm *form);
// The shape of an array with such elements, and the reverse.
IrShape ir_array_shape(IrShape element);
IrShape ir_element_shape(IrShape array);

// A leaf holds no values: it is raw, an immediate, a boxed number or a string.
static inline bool ir_is_leaf(IrType type) {
    return type.layout != IR_VALUE || (type.shape != SHAPE_ANY && type.shape <= SHAPE_STRING);
}

static inline bool ir_is_constant(const IrValue *value) {
    return value->kind != IR_VAR;
}

static inline bool ir_is_null(const IrValue *value) {
    return value->kind == IR_BITS && value->type.layout == IR_VALUE && !value->bits;
}

double ir_float_of(const IrValue *bits);

// The instruction that defines the value, if it has that operation.
IrInstr *ir_defined_by(const IrValue *value, IrOp op);
// The form that the value certainly has, or NULL.
const IrForm *ir_known_form(const IrValue *value);
void ir_learn_form(IrValue *value, const IrForm *form);
// The fields that the block was built with, or NULL. A mutable one may have changed since.
const IrValues *ir_known_fields(const IrValue *value);

// Whether the exception may be one that a handler caught, so that raising it is a re-raise.
bool ir_may_be_caught(const IrValue *exception);
