// A lock that a running thread may hold while it allocates or blocks. A thread that has to wait for
// it does so in a blocking section. All zeros is an open lock.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_uint state;
} OxrtLock;

bool oxrt_try_lock(OxrtLock *lock);
void oxrt_lock(OxrtLock *lock);
void oxrt_unlock(OxrtLock *lock);
