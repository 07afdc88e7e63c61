// Raising exceptions from C.
#include "call_stack.h"
#include "entry.h"
#include "sched/thread.h"
#include "startup.h"

#include <caml/alloc.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <stdarg.h>
#include <stdio.h>

extern const value oxrt_exception_Out_of_memory[], oxrt_exception_Sys_error[],
    oxrt_exception_Failure[], oxrt_exception_Invalid_argument[], oxrt_exception_End_of_file[],
    oxrt_exception_Division_by_zero[], oxrt_exception_Not_found[], oxrt_exception_Stack_overflow[],
    oxrt_exception_Sys_blocked_io[];

void oxrt_throw(value exception, bool may_be_reraise) {
    if (!oxrt_thread.handler) oxrt_die_of(exception);
    oxrt_raise_from_c(exception, may_be_reraise);
}

void caml_raise(value exception) {
    oxrt_throw(exception, false);
}

void caml_raise_constant(value constructor) {
    caml_raise(constructor);
}

void caml_raise_with_args(value constructor, int count, value arguments[]) {
    value exception = caml_alloc_shr(1 + count, 0);
    caml_initialize(&Field(exception, 0), constructor);
    oxrt_blit_values(&Field(exception, 1), arguments, count);
    caml_raise(exception);
}

void caml_raise_with_arg(value constructor, value argument) {
    caml_raise_with_args(constructor, 1, &argument);
}

void caml_raise_with_string(value constructor, const char *message) {
    caml_raise_with_arg(constructor, caml_copy_string(message));
}

void caml_failwith(const char *message) {
    caml_failwith_value(caml_copy_string(message));
}

void caml_failwith_value(value message) {
    caml_raise_with_arg((value)oxrt_exception_Failure, message);
}

void caml_invalid_argument(const char *message) {
    caml_invalid_argument_value(caml_copy_string(message));
}

void caml_invalid_argument_value(value message) {
    caml_raise_with_arg((value)oxrt_exception_Invalid_argument, message);
}

void caml_raise_sys_error(value message) {
    caml_raise_with_arg((value)oxrt_exception_Sys_error, message);
}

void caml_raise_out_of_memory(void) {
    caml_raise((value)oxrt_exception_Out_of_memory);
}

void caml_raise_stack_overflow(void) {
    caml_raise((value)oxrt_exception_Stack_overflow);
}

void caml_raise_end_of_file(void) {
    caml_raise((value)oxrt_exception_End_of_file);
}

void caml_raise_zero_divide(void) {
    caml_raise((value)oxrt_exception_Division_by_zero);
}

void caml_raise_not_found(void) {
    caml_raise((value)oxrt_exception_Not_found);
}

void caml_raise_sys_blocked_io(void) {
    caml_raise((value)oxrt_exception_Sys_blocked_io);
}

void caml_array_bound_error(void) {
    caml_invalid_argument("index out of bounds");
}

void caml_fatal_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("Fatal error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}
