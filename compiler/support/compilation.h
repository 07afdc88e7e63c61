// What all phases of one compilation share. Nothing here is global, so compilations can run side
// by side.
#pragma once

#include "support/map.h"
#include "support/vec.h"

typedef struct Source Source;
typedef struct Diag Diag;

// A zeroed Compilation is ready for use, and freeing its arena frees all of it.
typedef struct Compilation Compilation;
struct Compilation {
    Arena arena;
    Map symbols;
    VEC(Source *) sources;
    VEC(Diag *) diags;
    uint32_t error_count;
    // Those with one parent, which may be on different threads, share its symbols and sources.
    Compilation *parent;
    pthread_mutex_t lock; // Guards a parent.
};
