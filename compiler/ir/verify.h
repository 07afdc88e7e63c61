// Checks the IR's invariants. A failure is a fault in the compiler, never in the user's program.
#pragma once

#include "ir/ir.h"

// Returns NULL, or what is wrong followed by the function. Requires the normal form.
const char *ir_verify(IrProgram *program);
