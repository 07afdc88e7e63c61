#pragma once

#include "ir/ir.h"

// A copy of a function in normal form, in which each block and variable has its original's id.
IrFunc *ir_clone(IrProgram *program, const IrFunc *func);
