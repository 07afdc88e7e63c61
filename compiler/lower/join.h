// A place where paths of control meet. It becomes a block only if several paths reach it, so a
// single path keeps its constants, and code that nothing reaches is never built.
#pragma once

#include "ir/builder.h"

typedef struct {
    IrBlock *block; // Still without an exit.
    IrValues values;
} JoinEdge;

// A zeroed Join is ready for use.
typedef struct {
    VEC(JoinEdge) edges;
} Join;

#define NO_VALUES ((IrValues){0})
#define NO_TYPES ((IrTypes){0})

// Ends the current path at the join. Every path brings the same number of values.
void join_reach(IrBuilder *b, Join *join, IrValues values);
// The same for a block that a branch made. It may be NULL.
void join_reach_from(IrBuilder *b, IrBlock *block, Join *join);
void join_branch(IrBuilder *b, IrValue *condition, Join *yes, Join *no);

// Goes on after the join, once all paths have reached it, and returns the values that they
// brought. `types` describes those; if it is empty, they keep the shapes that all paths agree on.
IrValues join_enter(IrBuilder *b, Join *join, IrTypes types);

IrValues undefined_values(IrProgram *program, IrTypes types);
