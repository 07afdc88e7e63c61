// Values as C sees them, under the names that the OCaml manual gives.
#pragma once

#include "../oxrt/abi.h"
#include "misc.h"

OXRT_BEGIN_DECLARATIONS

typedef intnat value;
typedef uintnat header_t;
typedef uintnat mlsize_t;
typedef unsigned int tag_t;

// Integers. OxCaml's `Null` is the word zero, for which Is_block holds too.
#define Is_long(v) (((v) & 1) != 0)
#define Is_block(v) (((v) & 1) == 0)
#define Val_long(n) ((value)(((uintnat)(n) << 1) | 1))
#define Long_val(v) ((intnat)(v) >> 1)
#define Unsigned_long_val(v) ((uintnat)(v) >> 1)
#define Val_int(n) Val_long(n)
#define Int_val(v) ((int)Long_val(v))
#define Unsigned_int_val(v) ((unsigned int)Unsigned_long_val(v))
#define Max_long (((intnat)1 << 62) - 1)
#define Min_long (-Max_long - 1)
#define Val_bool(condition) Val_long((condition) != 0)
#define Bool_val(v) Int_val(v)
#define Val_not(v) ((v) ^ 2)
#define Val_false Val_long(0)
#define Val_true Val_long(1)
#define Val_unit Val_long(0)
#define Val_emptylist Val_long(0)
#define Val_none Val_long(0)
#define Val_null ((value)0)
#define Is_null(v) ((v) == Val_null)

// A value, or an exception that has not been raised.
typedef struct {
    int is_exception;
    value data;
} caml_result;

static inline caml_result oxrt_result(int is_exception, value data) {
    caml_result result = {is_exception, data};
    return result;
}

#define Result_value(v) oxrt_result(0, v)
#define Result_exception(exception) oxrt_result(1, exception)
#define Result_unit Result_value(Val_unit)
#define caml_result_is_exception(result) ((result).is_exception)

// Headers.
#define Max_wosize (((mlsize_t)1 << OXRT_HEADER_SIZE_BITS) - 1)
#define Make_header(words, tag) (((header_t)(words) << OXRT_HEADER_SIZE_SHIFT) | (header_t)(tag))
#define Tag_hd(header) ((tag_t)((header) & 0xFF))
#define Wosize_hd(header) ((mlsize_t)((header) >> OXRT_HEADER_SIZE_SHIFT) & Max_wosize)
#define Hd_val(v) (((header_t *)(v))[-1])
#define Tag_val(v) (((unsigned char *)(v))[-(ptrdiff_t)sizeof(header_t)])
#define Wosize_val(v) Wosize_hd(Hd_val(v))
#define Bosize_val(v) Bsize_wsize(Wosize_val(v))
#define Whsize_wosize(words) ((words) + 1)
#define Whsize_val(v) Whsize_wosize(Wosize_val(v))
#define Bsize_wsize(words) ((words) * sizeof(value))
#define Wsize_bsize(bytes) ((bytes) / sizeof(value))

// A mixed block ends in raw words. These count the values before them.
#define Scannable_wosize_hd(header) (Wosize_hd(header) - ((header) >> OXRT_HEADER_RAW_SHIFT))
#define Scannable_wosize_val(v) Scannable_wosize_hd(Hd_val(v))

#define Tag_cons 0
#define Tag_some 0
#define Forcing_tag OXRT_TAG_FORCING
#define Cont_tag OXRT_TAG_CONTINUATION
#define Lazy_tag OXRT_TAG_LAZY
#define Closure_tag OXRT_TAG_CLOSURE
#define Object_tag OXRT_TAG_OBJECT
#define Infix_tag 249 // No block of ours has it.
#define Forward_tag OXRT_TAG_FORWARD
#define No_scan_tag OXRT_TAG_NO_SCAN
#define Abstract_tag OXRT_TAG_ABSTRACT
#define String_tag OXRT_TAG_STRING
#define Double_tag OXRT_TAG_DOUBLE
#define Double_array_tag OXRT_TAG_DOUBLE_ARRAY
#define Custom_tag OXRT_TAG_CUSTOM

// Blocks of values.
#define Op_val(v) ((value *)(v))
#define Val_op(fields) ((value)(fields))
#define Field(v, index) (Op_val(v)[index])
#define Is_none(v) ((v) == Val_none)
#define Is_some(v) Is_block(v)
#define Some_val(v) Field(v, 0)
#define Forward_val(v) Field(v, 0)
#define Oid_val(v) Long_val(Field(v, 1))
#define Data_abstract_val(v) ((void *)(v))

// The empty block with this tag.
#define Atom(tag) caml_atom(tag)
value caml_atom(tag_t tag);

// Strings. A string's last byte counts the padding before it.
#define Bp_val(v) ((char *)(v))
#define Val_bp(bytes) ((value)(bytes))
#define String_val(v) ((const char *)(v))
#define Bytes_val(v) ((unsigned char *)(v))
#define Byte(v, index) (Bp_val(v)[index])
#define Byte_u(v, index) (Bytes_val(v)[index])

static inline mlsize_t caml_string_length(value string) {
    mlsize_t last = Bosize_val(string) - 1;
    return last - Byte_u(string, last);
}

// Whether the string holds no zero byte.
int caml_string_is_c_safe(value string);

// Floats. The casts allow for a block that was last written as words.
typedef double __attribute__((may_alias)) oxrt_double;
#define Double_wosize 1
#define Double_val(v) (*(oxrt_double *)(v))
#define Store_double_val(v, number) (Double_val(v) = (number))
#define Double_field(v, index) (((oxrt_double *)(v))[index])
#define Store_double_field(v, index, number)                                                       \
    do {                                                                                           \
        mlsize_t oxrt_index = (index);                                                             \
        double oxrt_number = (number);                                                             \
        Double_field(v, oxrt_index) = oxrt_number;                                                 \
    } while (0)
#define Double_array_field(v, index) Double_field(v, index)
#define Double_flat_field(v, index) Double_field(v, index)
#define Store_double_array_field(v, index, number) Store_double_field(v, index, number)
#define Store_double_flat_field(v, index, number) Store_double_field(v, index, number)

static inline mlsize_t caml_array_length(value array) {
    return Wosize_val(array);
}

static inline int caml_is_double_array(value array) {
    return Tag_val(array) == Double_array_tag;
}

// Custom blocks, boxed integers among them.
#define Data_custom_val(v) ((void *)&Field(v, 1))
#define Int32_val(v) ((int32_t)Field(v, 1))
#define Int64_val(v) ((int64_t)Field(v, 1))
#define Nativeint_val(v) ((intnat)Field(v, 1))

// The value of the constant polymorphic variant with this name.
value caml_hash_variant(const char *name);

// A number for a new extension constructor, as a tagged integer.
value oxrt_fresh_id(value unit);

OXRT_END_DECLARATIONS
