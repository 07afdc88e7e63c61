// The start and end of a program.
#pragma once

#include <caml/mlvalues.h>

// Has the library report an exception that nothing caught, and exits with status 2.
CAMLnoret void oxrt_die_of(value exception);
