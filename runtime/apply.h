// Applying closures from C, and to the wrong number of arguments.
#pragma once

#include "entry.h"

// Applies the closure to values on the current fiber. It returns an exception as an exception
// result, and lets effects pass.
value oxrt_apply_catching(value closure, size_t count, const value *arguments);

// If the runtime made this closure as a partial application, returns its function and gives the
// arguments that it holds. Otherwise returns 0.
value oxrt_partial_parts(value closure, value *arguments, size_t *count);

// The code of a partial application that holds only its function and this many values, or NULL.
OcamlCode *oxrt_quick_partial_code(size_t held, size_t arity);
