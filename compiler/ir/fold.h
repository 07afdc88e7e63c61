// Constant folding and local identities, applied to each instruction as it is built.
#pragma once

#include "ir/value.h"

// A value that equals the instruction's result, or NULL.
IrValue *ir_fold(IrProgram *program, const IrInstr *instr, IrType result);
