// The external that an OCaml kernel program calls. It includes no compiler's headers, so that one
// object serves oxopt and every ocamlopt.
#include "shim.h"

enum { UNIT = 1 };

intptr_t caml_callback(intptr_t closure, intptr_t argument);

static void call_closure(intptr_t closure) {
    caml_callback(closure, UNIT);
}

// The closure captures nothing. It is therefore static, and needs no root.
intptr_t oxlab_time_kernel(intptr_t closure) {
    oxlab_benchmark(call_closure, closure);
    return UNIT;
}
