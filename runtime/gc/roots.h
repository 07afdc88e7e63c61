// The roots: static slots, C's global roots, what each thread holds, and the fibers.
#pragma once

#include "sched/thread.h"

typedef void (*SlotVisitor)(value *slot);
typedef void (*BlockVisitor)(value block);
typedef void (*AddressVisitor)(uintptr_t address);

// Visits the precise roots that lie outside regions and the finalisers' tables.
void oxrt_roots_visit(SlotVisitor visit);

// Visits each word from `start` up to `end` that lies in the space, and says whether there was one.
bool oxrt_roots_scan_ambiguous(const uintptr_t *start, const uintptr_t *end, Space space,
                               AddressVisitor visit);

// The same for a stopped thread's registers, and for its stack outside fibers.
void oxrt_roots_scan_native(const Thread *thread, Space space, AddressVisitor visit);

// The same for a fiber's stack. A guest that has made room has its region scanned with that.
static inline bool roots_scan_fiber(const Fiber *fiber, Space space, AddressVisitor visit) {
    const uintptr_t *start = fiber->aside ? fiber->aside : fiber->stack_pointer;
    size_t bytes = fiber_stack_bytes(fiber) + (fiber->aside ? fiber_region_bytes(fiber) : 0);
    return oxrt_roots_scan_ambiguous(start, start + bytes / WORD_BYTES, space, visit);
}

// Visits the blocks in the fiber's region from the address `start` on.
static inline void roots_visit_region(const Fiber *fiber, uintptr_t start, BlockVisitor visit) {
    if (fiber->aside) return;
    for (; start < fiber->region_next; start = block_end(block_at(start))) visit(block_at(start));
}

// Visits the fibers that threads are running, and their parents.
void oxrt_roots_visit_active_fibers(void (*visit)(Fiber *fiber));
