// The primitives behind Domain, Mutex and Condition.
//
// A mutex or condition is a raw block in the heap. A thread that sleeps on one has it on its stack,
// so the futex word stays where it is for as long as that matters.
#include "base/os.h"
#include "base/settings.h"
#include "gc/allocate.h"
#include "sched/lock.h"
#include "sched/world.h"

#include <caml/alloc.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <limits.h>

typedef struct {
    OxrtLock lock;
    const Thread *_Atomic owner; // Relaxed: a thread compares it only with itself.
} Mutex;

typedef struct {
    atomic_uint generation, waiters;
} Condition;

value oxrt_domain_get_state(value unit) {
    (void)unit;
    return oxrt_self->local_state;
}

value oxrt_domain_set_state(value state) {
    oxrt_self->local_state = state;
    return Val_unit;
}

// The first record is the last in the list.
value oxrt_domain_index(value unit) {
    (void)unit;
    size_t index = 0;
    for (const Thread *thread = oxrt_self->next; thread; thread = thread->next) index++;
    return Val_long(index);
}

value oxrt_domain_recommended_count(value unit) {
    (void)unit;
    return Val_long(oxrt_settings.thread_count);
}

value oxrt_domain_relax(value unit) {
    __builtin_ia32_pause();
    oxrt_world_yield();
    return unit;
}

static value new_zeroed(size_t bytes) {
    value block = allocate_young(Make_header(Wsize_bsize(bytes), Abstract_tag));
    for (size_t i = 0; i < Wosize_val(block); i++) Field(block, i) = 0;
    return block;
}

value oxrt_mutex_create(value unit) {
    (void)unit;
    return new_zeroed(sizeof(Mutex));
}

static bool is_mine(const Mutex *mutex) {
    return atomic_load_explicit(&mutex->owner, memory_order_relaxed) == oxrt_self;
}

static void set_owner(Mutex *mutex, const Thread *owner) {
    atomic_store_explicit(&mutex->owner, owner, memory_order_relaxed);
}

value oxrt_mutex_lock(value block) {
    CAMLparam1(block);
    Mutex *mutex = Data_abstract_val(block);
    if (is_mine(mutex))
        caml_raise_sys_error(caml_copy_string("Mutex.lock: Resource deadlock avoided"));
    oxrt_lock(&mutex->lock);
    set_owner(mutex, oxrt_self);
    CAMLreturn(Val_unit);
}

value oxrt_mutex_try_lock(value block) {
    Mutex *mutex = Data_abstract_val(block);
    if (!oxrt_try_lock(&mutex->lock)) return Val_false;
    set_owner(mutex, oxrt_self);
    return Val_true;
}

value oxrt_mutex_unlock(value block) {
    Mutex *mutex = Data_abstract_val(block);
    if (!is_mine(mutex))
        caml_raise_sys_error(caml_copy_string("Mutex.unlock: Operation not permitted"));
    set_owner(mutex, NULL);
    oxrt_unlock(&mutex->lock);
    return Val_unit;
}

value oxrt_condition_create(value unit) {
    (void)unit;
    return new_zeroed(sizeof(Condition));
}

value oxrt_condition_wait(value block, value mutex) {
    CAMLparam2(block, mutex);
    Condition *condition = Data_abstract_val(block);
    condition->waiters++;
    unsigned generation = condition->generation;
    oxrt_mutex_unlock(mutex);
    caml_enter_blocking_section();
    oxrt_os_wait(&condition->generation, generation, OS_FOREVER);
    caml_leave_blocking_section();
    condition->waiters--;
    CAMLreturn(oxrt_mutex_lock(mutex));
}

value oxrt_condition_wake(value block, value everyone) {
    Condition *condition = Data_abstract_val(block);
    if (!condition->waiters) return Val_unit;
    condition->generation++;
    oxrt_os_wake(&condition->generation, Bool_val(everyone) ? INT_MAX : 1);
    return Val_unit;
}
