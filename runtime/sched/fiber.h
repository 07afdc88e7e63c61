// A fiber is a stack with its region and its exception handlers. Each thread runs OCaml code on a
// large one, its home, and each effect handler runs its body on another.
//
// The record lies between the two, so that a shallow fiber touches one page:
//     | room for C | <- stack | Fiber | region -> |
#pragma once

#include "base/base.h"

typedef struct Fiber Fiber;

// A fiber belongs to the thread that runs it. While it is suspended it belongs to its continuation,
// and while the world is stopped, to the collector.
struct Fiber {
    uintptr_t *stack_pointer; // Saved whenever it stops running.
    uintptr_t *stack_top;
    uintptr_t stack_floor; // The lowest limit that leaves room for C.
    uintptr_t region_start, region_end;

    // While it runs, the true values are in OxrtThread.
    uintptr_t region_next, region_watermark, handler;

    Fiber *parent;    // The fiber that handles its effects, or NULL.
    Fiber *innermost; // For the outermost of a suspended chain: the one to go on with.
    size_t barriers;  // Open callbacks and forks, which effects cannot cross.

    struct FiberPool *pool;
    Fiber *next_free;
    bool in_use;
    bool is_dirty;  // Listed for the next minor collection.
    bool is_marked; // Reached by this major collection.
};

// A home fiber is never freed, and the collector finds it through its thread.
Fiber *oxrt_fiber_new_home(void);

// May collect, and may raise Out_of_memory.
Fiber *oxrt_fiber_new(void);

// Arranges that the next switch to the fiber calls `entry` with the message. `entry` never returns.
// The first also empties the fiber.
void oxrt_fiber_prepare(Fiber *fiber, void (*entry)(uintptr_t message));
void oxrt_fiber_push_call(Fiber *fiber, void (*entry)(uintptr_t message));

// Runs `target` on this thread. Returns the message of the switch that comes back, which may be on
// another thread.
uintptr_t oxrt_fiber_switch(Fiber *target, uintptr_t message);

// The same, but it ends the running fiber.
void oxrt_fiber_exit(Fiber *target, uintptr_t message);

// Where compiled code on this fiber must report an overflow.
uintptr_t oxrt_fiber_stack_limit(const Fiber *fiber);

// These are for a stopped world.
Fiber *oxrt_fiber_containing(uintptr_t address);
void oxrt_fibers_for_each(void (*visit)(Fiber *fiber));
size_t oxrt_fibers_free_unmarked(void); // Returns how much memory the others use.

static inline void fiber_save(Fiber *fiber, const OxrtThread *abi) {
    fiber->region_next = abi->region_next;
    fiber->region_watermark = abi->region_watermark;
    fiber->handler = abi->handler;
}

static inline void fiber_visit_chain(Fiber *innermost, void (*visit)(Fiber *fiber)) {
    for (Fiber *fiber = innermost; fiber; fiber = fiber->parent) visit(fiber);
}

// A continuation's one field is its outermost fiber disguised as an integer, or unit once used.
static inline value continuation_field(const Fiber *fiber) {
    return (value)fiber + 1;
}

static inline Fiber *continuation_fiber(value field) {
    return (Fiber *)(field - 1);
}
