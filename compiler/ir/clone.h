// Copying code as it stands.
#pragma once

#include "ir/ir.h"
#include "support/map.h"

// Copies the blocks, whose definitions come before their uses, into `into`. Returns a map from
// each block and variable to its copy. What they name outside themselves stays as it is.
Map ir_clone_blocks(IrProgram *program, IrFunc *into, IrBlocks blocks);

// A copy of a function in normal form, in which each block and variable has its original's id.
IrFunc *ir_clone(IrProgram *program, const IrFunc *func);
