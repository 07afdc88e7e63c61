// Versions of functions that build their result in the caller's region.
//
// Only blocks that are certain to be part of the result go there. Anything else could pile up: a
// fold of `Map.add` would keep every version of the map.
#pragma once

#include "passes/escape.h"

typedef struct {
    IrProgram *program;
    const Escapes *escapes;
    const bool *touches_regions; // By function.
    Arena arena;
    bool **contained; // By function, then variable: it always ends up in the results.
    bool *builds;     // By function: a version would place something.
    IrFunc **versions;
} ResultBlocks;

void result_blocks_find(ResultBlocks *r);
// Whether this call has a callee with a version.
bool result_blocks_offered(const ResultBlocks *r, const IrBlock *block);
// Ask for every version before changing any function.
IrFunc *result_blocks_version(ResultBlocks *r, IrFunc *func);
// Whether the instruction is an allocation that inference may place.
bool is_placeable(const IrInstr *instr);
