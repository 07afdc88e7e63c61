// Walking the running fiber's stack. GCC's unwinder takes microseconds, so each thread remembers
// the size of the frame at each return address that it has met, and then needs only that.
#pragma once

#include "base/base.h"

typedef struct FrameTable FrameTable;

// The code of an OCaml function. It is empty for any other.
typedef struct {
    const void *start;
    size_t bytes;
} OcamlFunction;

typedef struct {
    OcamlFunction (*function_at)(uintptr_t address); // It is asked once about each frame.
    size_t most;
    uintptr_t last; // A return address to stop after, or 0.
} FrameQuery;

// Appends the return addresses that are in OCaml code, innermost first. `*table` is NULL at first.
void oxrt_frames_walk(FrameTable **table, FrameQuery query, Words *addresses);
