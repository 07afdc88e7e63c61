#include "sched/world.h"

#include "base/os.h"
#include "gc/collect.h"
#include "gc/finalise.h"
#include "gc/team.h"

#include <caml/callback.h>
#include <caml/fail.h>
#include <errno.h>

atomic_bool oxrt_world_stopping;
void (*_Atomic oxrt_signal_hook)(bool may_raise);

bool oxrt_world_try_claim(void) {
    if (!atomic_exchange(&oxrt_world_stopping, true)) return true;
    oxrt_world_yield();
    return false;
}

void oxrt_world_await_stop(void) {
    FOR_EACH_THREAD (thread)
        if (thread->is_running) thread_request_poll(thread);
    FOR_EACH_THREAD (thread) {
        for (unsigned rounds = 0; thread->is_running; oxrt_os_linger(&rounds))
            thread_request_poll(thread);
    }
}

void oxrt_world_resume(void) {
    oxrt_world_stopping = false;
    oxrt_team_dismiss();
}

// The release pairs with the leader's read of `is_running`.
__attribute__((no_sanitize("address"))) void oxrt_world_stop_here(uintptr_t *saved_registers) {
    Thread *self = oxrt_self;
    for (size_t i = 0; i < SNAPSHOT_WORDS; i++) self->snapshot[i] = saved_registers[i];
    self->fiber->stack_pointer = saved_registers + SAVED_REGISTER_COUNT + 1;
    atomic_store_explicit(&self->is_running, false, memory_order_release);
}

void caml_leave_blocking_section(void) {
    Thread *self = oxrt_self;
    for (self->is_running = true; oxrt_world_stopping; self->is_running = true) {
        int error = errno;
        self->is_running = false;
        oxrt_team_assist(&oxrt_world_stopping);
        errno = error;
    }
}

void oxrt_world_depart(void) {
    oxrt_self->is_running = false;
    oxrt_team_assist(&oxrt_world_stopping);
}

// Returns an exception result if a finaliser raised.
static value do_pending_work(void) {
    Thread *self = oxrt_self;
    fiber_set_limit(self->fiber);
    __atomic_store_n(&oxrt_thread.stack_limit, self->fiber->stack_limit, __ATOMIC_RELAXED);
    oxrt_world_yield();
    if (self->owes_collection) {
        self->owes_collection = false;
        oxrt_try_collect(COLLECT_AS_NEEDED);
    }
    return self->owes_finalisers ? oxrt_finalise_run_due() : Val_unit;
}

void caml_process_pending_actions(void) {
    value result = do_pending_work();
    if (Is_exception_result(result)) caml_raise(Extract_exception(result));
    if (oxrt_signal_hook) oxrt_signal_hook(true);
}

// Compiled code cannot take an exception at a poll, so a finaliser's is dropped.
void oxrt_handle_poll(void) {
    do_pending_work();
    if (oxrt_signal_hook) oxrt_signal_hook(false);
}

void oxrt_handle_stack_check(void) {
    if ((uintptr_t)__builtin_frame_address(0) < oxrt_self->fiber->stack_limit)
        caml_raise_stack_overflow();
    do_pending_work();
    if (oxrt_signal_hook) oxrt_signal_hook(true);
}
