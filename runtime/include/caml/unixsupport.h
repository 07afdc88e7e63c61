// Raising Unix.Unix_error from C. A Unix.file_descr is an OCaml integer.
#pragma once

#include "mlvalues.h"
#include <errno.h>
#include <unistd.h>

OXRT_BEGIN_DECLARATIONS

// Stands for an empty string as the argument of the call that failed.
#define Nothing ((value)0)

// How much a stub should copy through its stack at once.
#define UNIX_BUFFER_SIZE 65536

value caml_unix_error_of_code(int code);
int caml_unix_code_of_unix_error(value error);

CAMLnoret void caml_unix_error(int code, const char *call, value argument);
CAMLnoret void caml_uerror(const char *call, value argument); // With errno as the code.

// Raises ENOENT if the path holds a zero byte.
void caml_unix_check_path(value path, const char *call);

// The names from before OCaml 5.
#define unix_error_of_code caml_unix_error_of_code
#define code_of_unix_error caml_unix_code_of_unix_error
#define unix_error caml_unix_error
#define uerror caml_uerror

OXRT_END_DECLARATIONS
