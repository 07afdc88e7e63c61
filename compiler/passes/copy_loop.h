#pragma once

#include "ir/builder.h"
#include "support/map.h"

// Makes a second copy of an innermost loop that leaves to the same places, and returns the map
// from its blocks and variables to their copies. Nothing enters the copy yet. The builder must be
// in a block that will dominate both.
//
// What the loop defines for later code now goes through cells, so cell promotion must follow.
Map copy_loop(IrBuilder *b, IrBlocks loop);
