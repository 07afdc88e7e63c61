// Marks for declarations.
#pragma once

#include "config.h"

#ifdef __cplusplus
#define OXRT_BEGIN_DECLARATIONS extern "C" {
#define OXRT_END_DECLARATIONS }
#else
#define OXRT_BEGIN_DECLARATIONS
#define OXRT_END_DECLARATIONS
#endif

#define CAMLprim
#define CAMLexport
#define CAMLextern extern
#define CAMLnoret __attribute__((noreturn))
#define CAMLnoreturn_start
#define CAMLnoreturn_end CAMLnoret
#define CAMLunused __attribute__((unused))
#define CAMLunused_start CAMLunused
#define CAMLunused_end
#define CAMLweakdef __attribute__((weak))
#define CAMLlikely(condition) __builtin_expect(!!(condition), 1)
#define CAMLunlikely(condition) __builtin_expect(!!(condition), 0)
#define Caml_inline static inline
#define CAMLassert(condition) ((void)0)

OXRT_BEGIN_DECLARATIONS

// Prints the message and aborts the program.
CAMLnoret void caml_fatal_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

OXRT_END_DECLARATIONS
