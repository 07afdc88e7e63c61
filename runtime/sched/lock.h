// A lock that a running thread may hold while it allocates or blocks. A thread that has to wait for
// it does so in a blocking section. All zeros is an open lock.
#pragma once

#include "sched/thread.h"

enum { LOCK_OPEN, LOCK_HELD, LOCK_AWAITED };

typedef struct {
    atomic_uint state;
} OxrtLock;

bool oxrt_try_lock(OxrtLock *lock);
void oxrt_lock_slow(OxrtLock *lock);
void oxrt_unlock_slow(OxrtLock *lock);

static inline void oxrt_lock(OxrtLock *lock) {
    if (is_multithreaded() || atomic_load_explicit(&lock->state, memory_order_relaxed) != LOCK_OPEN)
        oxrt_lock_slow(lock);
    else
        atomic_store_explicit(&lock->state, LOCK_HELD, memory_order_relaxed);
}

static inline void oxrt_unlock(OxrtLock *lock) {
    if (is_multithreaded())
        oxrt_unlock_slow(lock);
    else
        atomic_store_explicit(&lock->state, LOCK_OPEN, memory_order_release);
}
