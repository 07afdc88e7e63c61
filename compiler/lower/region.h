// Regions, and where the value of an expression in tail position goes.
#pragma once

#include "lower/frame.h"

struct OpenRegion {
    OpenRegion *outer;
    IrValue *mark;          // NULL if nothing is ever placed in it.
    IrBlock *outer_handler; // The builder's, where the region began.
    // Code is lowered after all that can run before it, so a way out that is lowered while this
    // is false has nothing to release.
    bool is_touched;
};

typedef struct {
    Join *join;         // NULL to return from the function.
    OpenRegion *region; // If not NULL, it ends first.
} Destination;

// Opens a region round the code that follows, until `region_close`. Each path out of it must
// release it, which `deliver` does.
void region_open(Frame *frame, OpenRegion *region, Region checked);
void region_release(Frame *frame, const OpenRegion *region); // It may be NULL.
void region_close(Frame *frame, const OpenRegion *region);

// Where the expression allocates. Ask also for a call, whose result may be put in the region.
IrPlace region_place(Frame *frame, const Expr *expr);

void deliver(Frame *frame, Destination to, IrValues values);
