#include "sched/fork_join.h"

#include "base/os.h"
#include "base/settings.h"
#include "sched/thread.h"
#include "sched/world.h"

#include <caml/callback.h>
#include <caml/fail.h>

enum {
    MAX_OPEN_FORKS = 1 << 22,

    // A fork has no fence, so it may miss a thread that is just falling asleep. That thread looks
    // again after this long.
    FIRST_SLEEP_NANOSECONDS = 1000000,
};

static struct {
    // Threads asleep, plus one until all workers have started. Every fork reads it.
    _Alignas(CACHE_LINE_BYTES) atomic_size_t available;

    _Alignas(CACHE_LINE_BYTES) atomic_size_t searching; // Awake, and looking for work.
    atomic_size_t started;
} workers = {.available = 1};

static void work_until(const Job *awaited);

// The waker counts the sleeper as searching, so that the next fork does not wake another.
static bool wake(Deque *sleeper) {
    if (!sleeper->is_asleep || !atomic_exchange(&sleeper->is_asleep, false)) return false;
    workers.searching++;
    workers.available--;
    oxrt_os_wake(&sleeper->is_asleep, 1);
    return true;
}

static void run_worker(void *unused) {
    (void)unused;
    work_until(NULL);
}

static void start_worker(void) {
    size_t wanted = oxrt_settings.thread_count - 1;
    if (workers.started > wanted) return;
    size_t number = workers.started++;
    if (number == wanted) workers.available--;
    if (number >= wanted) return;
    workers.searching++;
    if (!oxrt_thread_start(run_worker, NULL)) workers.searching--;
}

// One searcher at a time is enough: it calls the next when it finds work.
NOINLINE static void call_for_help(void) {
    if (workers.searching) return;
    FOR_EACH_THREAD (thread)
        if (wake(&thread->deque)) return;
    start_worker();
}

static bool has_ready_job(const Deque *deque) {
    const Job *job = deque->oldest;
    return job && job->state == JOB_READY;
}

static Job *steal_from(Deque *deque) {
    if (!has_ready_job(deque) || atomic_exchange(&deque->is_locked, true)) return NULL;
    Job *job = deque->oldest;
    JobState ready = JOB_READY;
    bool stolen = atomic_compare_exchange_strong(&job->state, &ready, JOB_STOLEN);
    if (stolen) deque->oldest = job + 1;
    deque->is_locked = false;
    return stolen ? job : NULL;
}

static void run_stolen(Job *job, Deque *owner) {
    workers.searching--;
    if (workers.available) call_for_help();
    value result = caml_callback_exn(job->payload, Val_unit);
    bool raised = Is_exception_result(result);
    job->payload = raised ? Extract_exception(result) : result;
    job->state = raised ? JOB_RAISED : JOB_RETURNED;
    workers.searching++;
    wake(owner);
}

// Each thread starts with its own neighbour, which spreads the thieves over the victims.
static bool steal_and_run(Thread *self) {
    for (Thread *victim = self;;) {
        victim = victim->next ? victim->next : oxrt_threads;
        if (victim == self) return false;
        Job *job = steal_from(&victim->deque);
        if (!job) continue;
        run_stolen(job, &victim->deque);
        return true;
    }
}

static bool has_ended(const Job *job) {
    return job && job->state != JOB_STOLEN;
}

static bool has_reason_to_wake(const Job *awaited) {
    FOR_EACH_THREAD (thread)
        if (has_ready_job(&thread->deque)) return true;
    return has_ended(awaited);
}

static void sleep_until_needed(Deque *own, const Job *awaited) {
    caml_enter_blocking_section();
    workers.available++;
    workers.searching--;
    own->is_asleep = true;
    for (long patience = FIRST_SLEEP_NANOSECONDS; own->is_asleep; patience = OS_FOREVER) {
        if (has_reason_to_wake(awaited))
            wake(own);
        else
            oxrt_os_wait(&own->is_asleep, true, patience);
    }
    caml_leave_blocking_section();
}

// The caller is counted as searching. With no job to wait for, this never returns.
static void work_until(const Job *awaited) {
    Thread *self = oxrt_self;
    for (unsigned rounds = 0; !has_ended(awaited); oxrt_world_yield()) {
        if (steal_and_run(self)) {
            rounds = 0;
        } else if (!oxrt_os_spin(&rounds)) {
            sleep_until_needed(&self->deque, awaited);
            rounds = 0;
        }
    }
}

// The job past the end stays JOB_NONE, for thieves to look at.
NOINLINE static value fork_first(value closure) {
    Deque *deque = &oxrt_self->deque;
    if (deque->jobs) caml_raise_stack_overflow();
    size_t capacity = smaller(MAX_OPEN_FORKS, oxrt_heap.old.size / KILOBYTES(1));
    deque->oldest = deque->top = deque->jobs = oxrt_os_reserve((capacity + 1) * sizeof(Job));
    deque->end = deque->jobs + capacity;
    return oxrt_thread_fork(closure);
}

value oxrt_thread_fork(value closure) {
    Thread *self = oxrt_self;
    if (UNLIKELY(self->deque.top == self->deque.end)) return fork_first(closure);
    Job *job = self->deque.top++;
    job->payload = closure;
    atomic_store_explicit(&job->state, JOB_READY, memory_order_release);
    self->fiber->barriers++;
    if (UNLIKELY(workers.available)) call_for_help();
    return Val_unit;
}

value oxrt_fork_reclaim(value unit) {
    (void)unit;
    Deque *deque = &oxrt_self->deque;
    Job *job = deque->top - 1;
    JobState ready = JOB_READY;
    if (!is_multithreaded())
        atomic_store_explicit(&job->state, JOB_NONE, memory_order_relaxed);
    else if (!atomic_compare_exchange_strong(&job->state, &ready, JOB_NONE))
        return Val_false;
    deque->top = job;
    return Val_true;
}

// The closure is an argument so that the compiler keeps it alive until now.
value oxrt_fork_await(value closure) {
    (void)closure;
    Deque *deque = &oxrt_self->deque;
    Job *job = deque->top - 1;
    workers.searching++;
    work_until(job);
    workers.searching--;
    for (unsigned rounds = 0; atomic_exchange(&deque->is_locked, true);) oxrt_os_linger(&rounds);
    deque->oldest = deque->top = job;
    deque->is_locked = false;
    if (atomic_exchange(&job->state, JOB_NONE) == JOB_RAISED) caml_raise(job->payload);
    return job->payload;
}

value oxrt_fork_end(value unit) {
    oxrt_self->fiber->barriers--;
    return unit;
}

value oxrt_fork_end_early(value unit) {
    if (oxrt_self->fiber != oxrt_self->home || oxrt_fork_reclaim(unit) == Val_false)
        return Val_false;
    oxrt_fork_end(unit);
    return Val_true;
}
