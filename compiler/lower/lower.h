// Lowering: the typed trees of a whole program become one IR program.
//
// The translation is plain and uniform, and leaves its overhead to the simplifier. Every function
// is lifted and called through its closure, a module is an immutable block, and a functor or a
// unit is a function that builds one.
#pragma once

#include "ir/ir.h"
#include "service/project.h"

typedef struct {
    bool boxed;         // Unboxed numbers and products are held as ordinary boxes and tuples.
    bool regions;       // Local allocations go in regions. Without this, all go on the heap.
    bool unsafe;        // Indexing has no bounds checks.
    bool traces_raises; // See IrProgram.
} LowerOptions;

// The project must have been checked without errors. What cannot be translated, such as an
// unknown primitive, adds a diagnostic, and the program is then unusable.
IrProgram *lower_program(Compilation *comp, const Project *project, LowerOptions options);
