// The machine's types, and the C headers that stubs expect to come with OCaml's.
#pragma once

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ARCH_SIXTYFOUR 1
#define FLAT_FLOAT_ARRAY 1
#define SIZEOF_PTR 8
#define SIZEOF_LONG 8
#define ARCH_INT32_TYPE int
#define ARCH_UINT32_TYPE unsigned int
#define ARCH_INT64_TYPE long
#define ARCH_UINT64_TYPE unsigned long
#define ARCH_INT32_PRINTF_FORMAT ""
#define ARCH_INT64_PRINTF_FORMAT "l"
#define ARCH_INTNAT_PRINTF_FORMAT "l"
#define Max_young_wosize 256

typedef long intnat;
typedef unsigned long uintnat;
typedef size_t asize_t;
typedef char char_os;
