// Tracing with several threads. The thread that leads a collection starts alone. Once the work has
// lasted a while it offers some, and any stopped thread may take it.
#pragma once

#include "gc/barrier.h"
#include "gc/old_space.h"

// A thread has a tracer for as long as it has work.
typedef struct Tracer {
    Words work;
    OldAllocator *allocator;
    RememberedSet remembered; // Slots that still hold a pinned block.
    Words continuations;      // Marked, with their stacks yet to be scanned.
    size_t promoted_bytes;
    struct Tracer *next; // In the list of all tracers, which starts at the leader's.
} Tracer;

enum { TRACE_STEP_ITEMS = 512 };

// Does about TRACE_STEP_ITEMS of the tracer's work. `shared` says that others may be tracing too.
typedef void (*TraceStep)(Tracer *tracer, bool shared);

Tracer *oxrt_team_leader(void);

// Runs the leader's work, and all that it leads to.
void oxrt_team_trace(TraceStep step);

// Takes offered work for as long as `*needed` holds. Whoever clears that then calls the second.
void oxrt_team_assist(const atomic_bool *needed);
void oxrt_team_dismiss(void);
