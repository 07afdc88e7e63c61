// The three-state lock of Drepper's "Futexes Are Tricky".
#include "sched/lock.h"

#include "base/os.h"

#include <caml/threads.h>

// Most locks are held so briefly that a short spin saves a sleep.
enum { SPIN_ROUNDS = 16 };

bool oxrt_try_lock(OxrtLock *lock) {
    unsigned open = LOCK_OPEN;
    if (atomic_load_explicit(&lock->state, memory_order_relaxed) != open) return false;
    if (is_multithreaded()) return atomic_compare_exchange_strong(&lock->state, &open, LOCK_HELD);
    atomic_store_explicit(&lock->state, LOCK_HELD, memory_order_relaxed);
    return true;
}

void oxrt_lock_slow(OxrtLock *lock) {
    for (unsigned rounds = 0; rounds < SPIN_ROUNDS; oxrt_os_spin(&rounds))
        if (oxrt_try_lock(lock)) return;
    caml_enter_blocking_section();
    while (atomic_exchange(&lock->state, LOCK_AWAITED) != LOCK_OPEN)
        oxrt_os_wait(&lock->state, LOCK_AWAITED, OS_FOREVER);
    caml_leave_blocking_section();
}

void oxrt_unlock_slow(OxrtLock *lock) {
    if (atomic_exchange(&lock->state, LOCK_OPEN) == LOCK_AWAITED) oxrt_os_wake(&lock->state, 1);
}
