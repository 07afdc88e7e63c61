// Stopping the world.
//
// A thread is running, or stopped in a blocking section. To resume it sets `is_running` and then
// reads `oxrt_world_stopping`; a collection's leader sets the second and then reads the first. Both
// are sequentially consistent, so at least one of them sees the other.
#pragma once

#include "base/base.h"

#include <caml/threads.h>

extern atomic_bool oxrt_world_stopping;

// Makes the running caller the leader. If there already is one, it waits for that collection
// instead and returns false. The leader enters a blocking section, and calls the next two.
bool oxrt_world_try_claim(void);
void oxrt_world_await_stop(void);
void oxrt_world_resume(void);

// Joins a collection, if one is waiting for this thread.
static inline void oxrt_world_yield(void) {
    if (LIKELY(!oxrt_world_stopping)) return;
    caml_enter_blocking_section();
    caml_leave_blocking_section();
}

// Stops the thread for good. Afterwards no leader holds the address of its OxrtThread.
void oxrt_world_depart(void);

// Set once the program handles a signal, and then called wherever a thread polls.
extern void (*_Atomic oxrt_signal_hook)(bool may_raise);

// What entry.S calls for caml_enter_blocking_section, oxrt_poll and oxrt_stack_check.
void oxrt_world_stop_here(uintptr_t *saved_registers);
void oxrt_handle_poll(void);
void oxrt_handle_stack_check(void);
