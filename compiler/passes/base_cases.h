// Base cases: a function to inline at the calls of a recursive one. It does what it can without
// a call, and otherwise calls the original, which starts again.
#pragma once

#include "ir/ir.h"

// Whether the function only reads and calls itself, so that work done twice leaves no trace.
bool is_pure_fold(const IrFunc *func);

// The paths that return with no effect and no loop, or NULL if there are none. For a pure fold,
// they may run through its calls to itself, `height` deep.
IrFunc *base_cases_of(IrProgram *program, IrFunc *func, uint32_t height);

// The paths that call no OCaml function, whatever else they do, or NULL.
IrFunc *leaf_cases_of(IrProgram *program, IrFunc *func);
