// The threads that may touch the heap.
#pragma once

#include "gc/barrier.h"
#include "gc/nursery.h"
#include "sched/deque.h"
#include "sched/fiber.h"

// C's callee-saved registers, a return address, and the top of the stack.
enum { SAVED_REGISTER_COUNT = 6, SNAPSHOT_WORDS = SAVED_REGISTER_COUNT + 1 + 24 };

// Records are never freed. When a thread ends, its record waits for the next one with its counts,
// its remembered set and its home fiber. The owner writes a field while it is running, and the
// collector while the world is stopped, unless the field is atomic.
typedef struct Thread {
    RememberedSet remembered; // First, for entry.S.
    NurseryShare nursery;
    struct OldAllocator *old_allocator; // NULL until it is first needed.

    Fiber *fiber; // The one that is running.
    Fiber *home;
    Fiber *spare_fibers[SPARE_LIST_COUNT]; // Large, then medium ones that have ended here.
    Fiber *ended_fiber;                    // The last other one, which it may still be standing on.
    uint64_t ended_region_bytes;
    Fiber native; // The stack that the system gave the thread. Only C runs there.
    Words dirtied_fibers;
    Words custom_blocks; // Those with finalisers that it has made.

    // Taken as the thread stops. C may go on to move these words about in a blocking section.
    uintptr_t snapshot[SNAPSHOT_WORDS];

    value local_state;           // For Domain.DLS.
    struct Backtrace *backtrace; // NULL until it is first needed.
    bool owes_finalisers, owes_collection, in_finaliser;
    uint64_t old_bytes;

    Deque deque;

    _Alignas(CACHE_LINE_BYTES) atomic_bool is_running; // See world.h.
    OxrtThread *_Atomic abi;                           // NULL while no thread is attached.
    atomic_bool is_taken;
    struct Thread *next;
} Thread;

extern _Thread_local OxrtThread oxrt_thread;
extern _Thread_local Thread *oxrt_self;
extern Thread *_Atomic oxrt_threads;

#define FOR_EACH_THREAD(thread)                                                                    \
    for (Thread *thread = oxrt_threads; (thread); (thread) = (thread)->next)

// Set for good before a second thread touches the heap. Until then, plain stores do for atomics.
extern atomic_bool oxrt_multithreaded;

static inline bool is_multithreaded(void) {
    return atomic_load_explicit(&oxrt_multithreaded, memory_order_relaxed);
}

// Makes the calling thread a running one.
void oxrt_thread_attach(void);

// Calls the function on the home fiber. The thread must be on its native stack.
void oxrt_thread_run_at_home(void (*run)(void *), void *argument);

// Starts an attached thread that calls the function at home. Says whether that worked.
bool oxrt_thread_start(void (*run)(void *), void *argument);

static inline void thread_request_poll(const Thread *thread) {
    OxrtThread *abi = thread->abi;
    if (abi) __atomic_store_n(&abi->stack_limit, UINTPTR_MAX, __ATOMIC_RELAXED);
}

// Has the next minor collection scan the fiber. It scans native stacks anyway.
static inline void thread_note_running(Thread *thread, Fiber *fiber) {
    if (LIKELY(fiber->is_dirty)) return;
    fiber->is_dirty = true;
    words_push(&thread->dirtied_fibers, (uintptr_t)fiber);
}
