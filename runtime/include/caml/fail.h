// Raising OCaml exceptions from C.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

CAMLnoret void caml_raise(value exception);
CAMLnoret void caml_raise_constant(value constructor);
CAMLnoret void caml_raise_with_arg(value constructor, value argument);
CAMLnoret void caml_raise_with_args(value constructor, int count, value arguments[]);
CAMLnoret void caml_raise_with_string(value constructor, const char *message);

CAMLnoret void caml_failwith(const char *message);
CAMLnoret void caml_failwith_value(value message);
CAMLnoret void caml_invalid_argument(const char *message);
CAMLnoret void caml_invalid_argument_value(value message);
CAMLnoret void caml_raise_sys_error(value message);
CAMLnoret void caml_raise_out_of_memory(void);
CAMLnoret void caml_raise_stack_overflow(void);
CAMLnoret void caml_raise_end_of_file(void);
CAMLnoret void caml_raise_zero_divide(void);
CAMLnoret void caml_raise_not_found(void);
CAMLnoret void caml_raise_sys_blocked_io(void);
CAMLnoret void caml_array_bound_error(void);

static inline value caml_get_value_or_raise(caml_result result) {
    if (result.is_exception) caml_raise(result.data);
    return result.data;
}

OXRT_END_DECLARATIONS
