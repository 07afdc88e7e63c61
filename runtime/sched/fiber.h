// A fiber is a stack with its region and its exception handlers. Each thread runs OCaml code on a
// large one, its home, and each effect handler runs its body on another.
//
// The record lies between the two, so that a shallow fiber touches one page:
//     | room for C | <- stack | Fiber | region -> |
#pragma once

#include "base/settings.h"
#include "offsets.h"

typedef struct Fiber Fiber;

// A fiber belongs to the thread that runs it. While it is suspended it belongs to its continuation,
// and while the world is stopped, to the collector.
struct Fiber {
    uintptr_t *stack_pointer; // Saved whenever it stops running.
    uintptr_t stack_limit;    // Where compiled code must report an overflow.

    // While it runs, the true values are in OxrtThread.
    uintptr_t region_next, region_end, region_watermark, handler;

    Fiber *parent; // The fiber that handles its effects, or NULL. Stale at a suspended chain's end.
    value receiver; // What the parent calls when it performs or ends. Set only in a dirty fiber.
    uint32_t
        barriers; // Open callbacks and forks, which effects cannot cross. A home counts as one.

    bool is_dirty; // Listed for the next minor collection. A switch reads this with the next.
    bool is_guest, in_use;
    uint8_t spare_list; // Where a thread keeps it once it has ended, or SPARE_LIST_COUNT.

    uintptr_t *stack_top;
    uintptr_t stack_floor; // The lowest limit that leaves room for C.
    uintptr_t region_start;
    Fiber *next_free;
    struct FiberPool *pool;

    // See guest.h.
    Fiber *host;      // NULL unless it is a guest.
    Fiber *guest;     // For a host: the last one to have moved in.
    uintptr_t *aside; // For a guest that has made room: its stack and then its region.

    bool is_marked; // Reached by this major collection.
};

// A home fiber is never freed, and the collector finds it through its thread.
Fiber *oxrt_fiber_new_home(void);

// May collect, and may raise Out_of_memory.
Fiber *oxrt_fiber_new(void);
void oxrt_fiber_free(Fiber *fiber);
void oxrt_fiber_free_spares(Fiber *lists[SPARE_LIST_COUNT]);

// These are for a stopped world.
Fiber *oxrt_fiber_containing(uintptr_t address);
void oxrt_fibers_for_each(void (*visit)(Fiber *fiber));
size_t oxrt_fibers_free_unmarked(void); // Returns how much memory the others use.

static inline void fiber_set_limit(Fiber *fiber) {
    size_t room = (uintptr_t)fiber->stack_top - fiber->stack_floor;
    fiber->stack_limit = (uintptr_t)fiber->stack_top - smaller(room, oxrt_settings.stack_bytes);
}

static inline size_t fiber_stack_bytes(const Fiber *fiber) {
    return (fiber->stack_top - fiber->stack_pointer) * WORD_BYTES;
}

static inline size_t fiber_region_bytes(const Fiber *fiber) {
    return fiber->region_next - fiber->region_start;
}

static inline void fiber_save(Fiber *fiber, const OxrtThread *abi) {
    fiber->region_next = abi->region_next;
    fiber->region_watermark = abi->region_watermark;
    fiber->handler = abi->handler;
}

static inline void fiber_visit_chain(Fiber *innermost, const Fiber *outermost,
                                     void (*visit)(Fiber *fiber)) {
    for (Fiber *fiber = innermost;; fiber = fiber->parent) {
        visit(fiber);
        if (fiber == outermost) return;
    }
}

static inline Fiber *continuation_fiber(value continuation, size_t offset) {
    return (Fiber *)Field(continuation, offset / WORD_BYTES);
}

static inline void continuation_visit_fibers(value continuation, void (*visit)(Fiber *fiber)) {
    Fiber *outermost = continuation_fiber(continuation, CONTINUATION_OUTERMOST);
    if (outermost)
        fiber_visit_chain(continuation_fiber(continuation, CONTINUATION_INNERMOST), outermost,
                          visit);
}
