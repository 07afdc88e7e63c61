// What the primitives that call the operating system share.
#pragma once

#include <caml/mlvalues.h>

// Raises Sys_error with the system's message, after the path if that is not NULL.
CAMLnoret void oxrt_raise_system_error(int error, const char *path);

// The path as a C string. One that holds a zero byte names no file, and raises Sys_error.
const char *oxrt_path(value path);

uint64_t oxrt_random_word(void);
