// A thread's open forks. Owner and thief agree on each job through the job's own state, as in
// Faxén's Wool, so they share no index and a fork that is not stolen stays in the owner's cache.
#pragma once

#include "base/base.h"

typedef enum { JOB_NONE, JOB_READY, JOB_STOLEN, JOB_RETURNED, JOB_RAISED } JobState;

typedef struct {
    _Atomic JobState state; // A store to it releases `payload`, and a load acquires that.
    value payload;          // The closure, and then its result or exception.
} Job;

typedef struct {
    Job *jobs, *top, *end; // The owner's.

    // The oldest job that is not stolen. It changes under `is_locked`.
    _Alignas(CACHE_LINE_BYTES) Job *_Atomic oldest;
    atomic_bool is_locked;
    atomic_uint is_asleep; // The owner has found nothing to do. Whoever clears this wakes it.
} Deque;
