#include "sched/thread.h"

#include "base/os.h"
#include "entry.h"
#include "gc/collect.h"
#include "sched/world.h"

_Alignas(CACHE_LINE_BYTES) _Thread_local OxrtThread oxrt_thread;
_Thread_local Thread *oxrt_self;
Thread *_Atomic oxrt_threads;
atomic_bool oxrt_multithreaded;

typedef struct {
    void (*run)(void *);
    void *argument;
} Task;

static Thread *take_record(void) {
    FOR_EACH_THREAD (thread)
        if (!atomic_exchange(&thread->is_taken, true)) return thread;
    Thread *thread = oxrt_new_record(sizeof *thread);
    thread->is_taken = true;
    thread->local_state = Val_unit;
    Thread *first = oxrt_threads;
    do thread->next = first;
    while (!atomic_compare_exchange_weak(&oxrt_threads, &first, thread));
    return thread;
}

void oxrt_thread_attach(void) {
    Thread *self = oxrt_self = take_record();
    caml_leave_blocking_section();
    if (!self->home) self->home = oxrt_fiber_new_home();
    self->native = (Fiber){.stack_top = oxrt_os_stack_top(), .is_dirty = true};
    self->fiber = &self->native;
    oxrt_thread =
        (OxrtThread){.young_start = oxrt_heap.young.start, .young_size = oxrt_heap.young.size};
    oxrt_os_set_gs_base(&oxrt_thread);
    self->abi = &oxrt_thread;
}

static void detach(void) {
    Thread *self = oxrt_self;
    oxrt_nursery_retire(&self->nursery, &oxrt_thread);
    self->ended_region_bytes += oxrt_thread.region_released;
    self->local_state = Val_unit;
    oxrt_fiber_free_spares(self->spare_fibers);
    self->abi = NULL;
    oxrt_world_depart();
    oxrt_self = NULL;
    self->is_taken = false;
}

// effect_code.S does the same between the other fibers.
static void switch_to(Fiber *target, const Task *task) {
    Fiber *source = oxrt_self->fiber;
    fiber_save(source, &oxrt_thread);
    oxrt_thread.region_next = target->region_next;
    oxrt_thread.region_limit = target->region_end;
    oxrt_thread.region_watermark = target->region_watermark;
    oxrt_thread.handler = target->handler;
    if (__atomic_load_n(&oxrt_thread.stack_limit, __ATOMIC_RELAXED) != UINTPTR_MAX)
        __atomic_store_n(&oxrt_thread.stack_limit, target->stack_limit, __ATOMIC_RELAXED);
    oxrt_self->fiber = target;
    thread_note_running(oxrt_self, target);
    oxrt_switch_stack(&source->stack_pointer, target->stack_pointer, (uintptr_t)task);
}

static void enter_home(const Task *task) {
    task->run(task->argument);
    oxrt_self->ended_region_bytes += oxrt_thread.region_next - oxrt_self->home->region_start;
    oxrt_self->home->in_use = false;
    switch_to(&oxrt_self->native, NULL);
}

void oxrt_thread_run_at_home(void (*run)(void *), void *argument) {
    Fiber *home = oxrt_self->home;
    fiber_set_limit(home);
    home->region_next = home->region_watermark = home->region_start;
    home->handler = 0;
    home->barriers = 1;
    home->in_use = true;
    SwitchFrame *frame = (SwitchFrame *)home->stack_top - 1;
    *frame = (SwitchFrame){.rbx = (uintptr_t)enter_home, .return_address = oxrt_fiber_start};
    home->stack_pointer = (uintptr_t *)frame;
    switch_to(home, &(Task){run, argument});
}

static void *run_thread(void *message) {
    Task task = *(Task *)message;
    free(message);
    oxrt_thread_attach();
    oxrt_thread_run_at_home(task.run, task.argument);
    detach();
    return NULL;
}

bool oxrt_thread_start(void (*run)(void *), void *argument) {
    Task *task = oxrt_new_record(sizeof *task);
    *task = (Task){run, argument};
    oxrt_multithreaded = true;
    bool started = oxrt_os_start_thread(run_thread, task);
    if (!started) free(task);
    return started;
}

// The first thread may be in the middle of a plain update. A collection waits for that to end.
int caml_c_thread_register(void) {
    if (oxrt_self) return 0;
    oxrt_multithreaded = true;
    oxrt_thread_attach();
    oxrt_collect(COLLECT_AS_NEEDED);
    caml_enter_blocking_section();
    return 1;
}

int caml_c_thread_unregister(void) {
    if (!oxrt_self) return 0;
    caml_leave_blocking_section();
    detach();
    return 1;
}
