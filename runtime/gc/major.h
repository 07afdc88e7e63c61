// Major collection: marks the old space from the roots, and frees the rest.
#pragma once

#include "gc/old_space.h"

typedef struct {
    size_t fiber_bytes;   // What the surviving fibers use, which is as much work to trace.
    size_t revived_bytes; // Dead blocks that stay for their finalisers.
} MajorResult;

// It runs straight after a minor collection, in the same pause.
MajorResult oxrt_major_collect(void);

// Where code made at run time lies. A stack that points into it keeps its owner, a block or 0,
// alive. Running threads change it.
typedef struct {
    Space space;
    value (*owner)(uintptr_t address);
} CodeSpace;

extern CodeSpace oxrt_code_space;

// For the tables of weak references: marks the slot's block, and queues its fields.
void oxrt_major_mark(value *slot);

// Integers, static blocks and pinned blocks always survive.
static inline bool major_has_reached(value v) {
    return !is_old(v) || old_is_marked(v);
}
