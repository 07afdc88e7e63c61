// Links an object into the running program, with LLVM's ORC.
#pragma once

#include "oxrt/jit.h"
#include "support/arena.h"

typedef struct {
    uintptr_t symbol;
    uintptr_t unwind_info; // The .eh_frame section, or 0.
} Linked;

// Gives the address of the named symbol. The object may use what the program exports. Afterwards
// ORC keeps nothing of it. Returns NULL, or what went wrong. Not for two threads at once.
const char *orc_link(Arena *arena, Slice object, const char *symbol, OxrtCodeMemory *memory,
                     Linked *linked);
