// Marshal from C, and what a custom block's `serialize` and `deserialize` write and read with.
// Numbers are stored with the most significant byte first.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

value caml_output_value_to_string(value root, value flags);
value caml_input_value_from_block(const char *bytes, intnat length);

void caml_serialize_int_1(int number);
void caml_serialize_int_2(int number);
void caml_serialize_int_4(int32_t number);
void caml_serialize_int_8(int64_t number);
void caml_serialize_float_4(float number);
void caml_serialize_float_8(double number);

// `count` numbers of `width` bytes each.
void oxrt_serialize_block(const void *numbers, intnat count, int width);
void oxrt_deserialize_block(void *numbers, intnat count, int width);

#define caml_serialize_block_1(numbers, count) oxrt_serialize_block(numbers, count, 1)
#define caml_serialize_block_2(numbers, count) oxrt_serialize_block(numbers, count, 2)
#define caml_serialize_block_4(numbers, count) oxrt_serialize_block(numbers, count, 4)
#define caml_serialize_block_8(numbers, count) oxrt_serialize_block(numbers, count, 8)
#define caml_serialize_block_float_8 caml_serialize_block_8
#define caml_deserialize_block_1(numbers, count) oxrt_deserialize_block(numbers, count, 1)
#define caml_deserialize_block_2(numbers, count) oxrt_deserialize_block(numbers, count, 2)
#define caml_deserialize_block_4(numbers, count) oxrt_deserialize_block(numbers, count, 4)
#define caml_deserialize_block_8(numbers, count) oxrt_deserialize_block(numbers, count, 8)
#define caml_deserialize_block_float_8 caml_deserialize_block_8

uint64_t oxrt_deserialize_unsigned(int width);

#define caml_deserialize_uint_1() ((int)oxrt_deserialize_unsigned(1))
#define caml_deserialize_uint_2() ((int)oxrt_deserialize_unsigned(2))
#define caml_deserialize_uint_4() ((uint32_t)oxrt_deserialize_unsigned(4))
#define caml_deserialize_uint_8() oxrt_deserialize_unsigned(8)
#define caml_deserialize_sint_1() ((int8_t)oxrt_deserialize_unsigned(1))
#define caml_deserialize_sint_2() ((int16_t)oxrt_deserialize_unsigned(2))
#define caml_deserialize_sint_4() ((int32_t)oxrt_deserialize_unsigned(4))
#define caml_deserialize_sint_8() ((int64_t)oxrt_deserialize_unsigned(8))

float caml_deserialize_float_4(void);
double caml_deserialize_float_8(void);

// Raises Failure.
CAMLnoret void caml_deserialize_error(const char *message);

OXRT_END_DECLARATIONS
