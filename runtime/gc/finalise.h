// Finalisers: OCaml functions from Gc.finalise and Gc.finalise_last, and those of custom blocks.
// A minor collection keeps their blocks alive, so only a major one makes them due.
#pragma once

#include "gc/roots.h"

// Has the old custom block's finaliser called when the block is freed.
void oxrt_finalise_track_custom(value block);

// Runs the OCaml finalisers that are due, unless this thread is already in one. The result is an
// exception result if one of them raised.
value oxrt_finalise_run_due(void);

// For a minor collection.
void oxrt_finalise_visit_young(SlotVisitor visit);

// For a major collection: at its start, after the first marking, and after the last.
void oxrt_finalise_mark_roots(void);
size_t oxrt_finalise_revive_unreached(void); // Returns the size of those blocks.
void oxrt_finalise_release_unreached(void);

bool oxrt_finalise_has_due(void);
