// Allocation from C. Each function may collect, and may raise Out_of_memory.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

// A block of any size, its fields set to Val_unit unless the tag makes it raw.
value caml_alloc(mlsize_t words, tag_t tag);
value caml_alloc_tuple(mlsize_t words);

// A block of 1 to Max_young_wosize words. Assign each field directly before the next allocation.
value caml_alloc_small(mlsize_t words, tag_t tag);

// An uninitialised block of any size. Before the next allocation, set each field with
// caml_initialize, oxrt_fill_values or oxrt_blit_values. A block of more than Max_young_wosize
// words is old from the start, and never moves.
value caml_alloc_shr(mlsize_t words, tag_t tag);

// The same, from a whole header, which may count raw words.
value oxrt_alloc_with_header(header_t header);

value caml_alloc_some(value contents);
value caml_alloc_float_array(mlsize_t length);
value caml_alloc_string(mlsize_t length);
value caml_alloc_initialized_string(mlsize_t length, const char *bytes);
value caml_alloc_sprintf(const char *format, ...) __attribute__((format(printf, 1, 2)));

// `items` ends with NULL.
value caml_alloc_array(value (*convert)(const char *), const char *const *items);
value caml_copy_string_array(const char *const *items);

value caml_copy_string(const char *text);
value caml_copy_double(double number);
value caml_copy_int32(int32_t number);
value caml_copy_int64(int64_t number);
value caml_copy_nativeint(intnat number);

// For a type of one field, which is boxed unless it says [@@unboxed].
static inline value caml_alloc_boxed(value field) {
    value block = caml_alloc_small(1, 0);
    Field(block, 0) = field;
    return block;
}

#define caml_field_boxed(block) Field(block, 0)
#define caml_alloc_unboxed(field) (field)
#define caml_field_unboxed(field) (field)
#define caml_alloc_unboxable caml_alloc_boxed
#define caml_field_unboxable caml_field_boxed

// A custom block whose only operation is `finalise`.
typedef void (*final_fun)(value block);
value caml_alloc_final(mlsize_t words, final_fun finalise, mlsize_t used, mlsize_t most);

// The bitwise or of `flags[c]` for each constant constructor c in the list.
int caml_convert_flag_list(value list, const int *flags);

OXRT_END_DECLARATIONS
