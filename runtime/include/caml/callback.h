// Calls from C to OCaml, and starting OCaml from a C `main`.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

// An exception in the closure passes through the caller.
value caml_callback(value closure, value a);
value caml_callback2(value closure, value a, value b);
value caml_callback3(value closure, value a, value b, value c);
value caml_callbackN(value closure, int count, value arguments[]);

// These return an exception instead, marked so that Is_exception_result holds.
value caml_callback_exn(value closure, value a);
value caml_callback2_exn(value closure, value a, value b);
value caml_callback3_exn(value closure, value a, value b, value c);
value caml_callbackN_exn(value closure, int count, value arguments[]);

#define Make_exception_result(exception) ((exception) | 2)
#define Is_exception_result(result) (((result) & 3) == 2)
#define Extract_exception(result) ((result) & ~(value)3)

// The same, as a caml_result.
static inline caml_result oxrt_decode_result(value result) {
    return Is_exception_result(result) ? Result_exception(Extract_exception(result))
                                       : Result_value(result);
}

#define caml_callback_res(...) oxrt_decode_result(caml_callback_exn(__VA_ARGS__))
#define caml_callback2_res(...) oxrt_decode_result(caml_callback2_exn(__VA_ARGS__))
#define caml_callback3_res(...) oxrt_decode_result(caml_callback3_exn(__VA_ARGS__))
#define caml_callbackN_res(...) oxrt_decode_result(caml_callbackN_exn(__VA_ARGS__))

// What Callback.register stored under the name, or NULL. The address stays valid.
const value *caml_named_value(const char *name);

// Run the modules' initialisers. Afterwards the calling thread may allocate and call back.
void caml_main(char **argv);
void caml_startup(char **argv);
value caml_startup_exn(char **argv);

#define caml_startup_pooled caml_startup
#define caml_startup_pooled_exn caml_startup_exn

// Waits for spawned work, and runs the at_exit functions.
void caml_shutdown(void);

// The arguments given to caml_main, ending with NULL.
char **oxrt_arguments(void);

OXRT_END_DECLARATIONS
