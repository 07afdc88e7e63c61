// Stacks never move, so a fiber's size is fixed when it is made. They are cut from slabs of lazily
// committed memory, and get smaller as more are alive: a few may recur deeply, and a million fit.
#include "sched/fiber.h"

#include "base/os.h"
#include "base/settings.h"
#include "entry.h"
#include "gc/collect.h"
#include "sched/thread.h"

#include <caml/fail.h>
#include <pthread.h>

#define HOME_STACK_BYTES (GIGABYTES(1) + MEGABYTES(2))
#define HOME_REGION_BYTES GIGABYTES(4)
#define MIN_HOME_STACK_BYTES MEGABYTES(2)

// Below the limit come 64 KB of unchecked frames, and then C's.
#define MIN_RESERVE_BYTES KILOBYTES(192)
#define MAX_RESERVE_BYTES MEGABYTES(1)

// A home fiber gets huge pages beyond this depth, where page faults would otherwise dominate.
#define SMALL_PAGED_BYTES KILOBYTES(512)

// Records sit at varying places in their pages, so that they do not all fall in one cache set.
enum { FIRST_RECORD_OFFSET = 2048, RECORD_OFFSET_COUNT = 16 };

typedef struct FiberPool {
    size_t stack_bytes, region_bytes;
    size_t slab_length, most_fibers;
    size_t fiber_count;
    Fiber *first_free;
    struct Slab *newest_slab;
} FiberPool;

typedef struct Slab {
    uintptr_t start;
    size_t stack_bytes, fiber_bytes;
    size_t fiber_count;
    struct Slab *next;
} Slab;

enum { POOL_COUNT = 3 };

static struct {
    pthread_mutex_t lock;
    Slab *slabs;
    FiberPool pools[POOL_COUNT];
    size_t marked_bytes;
} fibers = {
    .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
    .pools = {{MEGABYTES(256), MEGABYTES(256), .slab_length = 1, .most_fibers = 16},
              {MEGABYTES(8), MEGABYTES(2), .slab_length = 64, .most_fibers = 2048},
              {KILOBYTES(448), KILOBYTES(64), .slab_length = 2048, .most_fibers = SIZE_MAX}},
};

// The caller holds the lock.
static Slab *add_slab(size_t stack_bytes, size_t region_bytes, size_t length) {
    size_t bytes = (stack_bytes + region_bytes) * length;
    uintptr_t start = bytes <= oxrt_os_address_space_bytes() / 32 ? oxrt_os_try_reserve(bytes) : 0;
    if (!start) return NULL;
    oxrt_os_forbid_access(start, OS_PAGE_BYTES);
    Slab *slab = oxrt_new_record(sizeof *slab);
    *slab = (Slab){start, stack_bytes, stack_bytes + region_bytes, .next = fibers.slabs};
    return fibers.slabs = slab;
}

static Fiber *slab_fiber(const Slab *slab, size_t index) {
    return (Fiber *)(slab->start + index * slab->fiber_bytes + slab->stack_bytes +
                     FIRST_RECORD_OFFSET + index % RECORD_OFFSET_COUNT * CACHE_LINE_BYTES);
}

static Fiber *cut_fiber(Slab *slab) {
    uintptr_t start = slab->start + slab->fiber_count * slab->fiber_bytes;
    Fiber *fiber = slab_fiber(slab, slab->fiber_count++);
    fiber->stack_top = fiber->stack_pointer = (uintptr_t *)fiber;
    fiber->stack_floor =
        start + smaller(larger(slab->stack_bytes / 8, MIN_RESERVE_BYTES), MAX_RESERVE_BYTES);
    fiber->region_start = (uintptr_t)(fiber + 1);
    fiber->region_end = start + slab->fiber_bytes;
    return fiber;
}

Fiber *oxrt_fiber_new_home(void) {
    pthread_mutex_lock(&fibers.lock);
    size_t stack_bytes = HOME_STACK_BYTES, region_bytes = HOME_REGION_BYTES;
    Slab *slab;
    while (!(slab = add_slab(stack_bytes, region_bytes, 1))) {
        stack_bytes = round_up(stack_bytes / 2, OS_PAGE_BYTES);
        region_bytes = round_up(smaller(region_bytes / 2, stack_bytes), OS_PAGE_BYTES);
        if (stack_bytes < MIN_HOME_STACK_BYTES) caml_fatal_error("cannot reserve a thread's stack");
    }
    Fiber *home = cut_fiber(slab);
    pthread_mutex_unlock(&fibers.lock);
    oxrt_os_prefer_huge_pages(slab->start, stack_bytes - SMALL_PAGED_BYTES);
    oxrt_os_prefer_huge_pages(slab->start + stack_bytes + SMALL_PAGED_BYTES,
                              region_bytes - SMALL_PAGED_BYTES);
    return home;
}

// Slabs get shorter when address space is scarce, and at length zero the pool has stopped growing.
static bool ensure_slab(FiberPool *pool) {
    if (pool->newest_slab && pool->newest_slab->fiber_count < pool->slab_length) return true;
    size_t share = oxrt_os_address_space_bytes() / 8 / (pool->stack_bytes + pool->region_bytes);
    for (; pool->slab_length; pool->slab_length /= 2) {
        if (pool->fiber_count + pool->slab_length > share) continue;
        pool->newest_slab = add_slab(pool->stack_bytes, pool->region_bytes, pool->slab_length);
        if (pool->newest_slab) return true;
    }
    return false;
}

static Fiber *take_from_pool(FiberPool *pool, bool may_grow) {
    Fiber *fiber = pool->first_free;
    if (fiber) {
        pool->first_free = fiber->next_free;
        return fiber;
    }
    if (!may_grow || pool->fiber_count == pool->most_fibers) return NULL;
    if (!ensure_slab(pool)) return NULL;
    pool->fiber_count++;
    fiber = cut_fiber(pool->newest_slab);
    fiber->pool = pool;
    return fiber;
}

static Fiber *take_fiber(bool may_grow) {
    pthread_mutex_lock(&fibers.lock);
    Fiber *fiber = NULL;
    for (size_t i = 0; i < POOL_COUNT && !fiber; i++)
        fiber = take_from_pool(&fibers.pools[i], may_grow);
    pthread_mutex_unlock(&fibers.lock);
    return fiber;
}

static void return_to_pool(Fiber *fiber) {
    fiber->in_use = false;
    pthread_mutex_lock(&fibers.lock);
    fiber->next_free = fiber->pool->first_free;
    fiber->pool->first_free = fiber;
    pthread_mutex_unlock(&fibers.lock);
}

// A smaller spare goes back to its pool, in case a larger fiber is free.
static Fiber *take_spare(Thread *self) {
    Fiber *spare = self->spare_fiber;
    self->spare_fiber = NULL;
    if (!spare || spare->pool == &fibers.pools[0]) return spare;
    return_to_pool(spare);
    return NULL;
}

// Continuations that the program has dropped may hold fibers, so growth counts towards a major
// collection.
Fiber *oxrt_fiber_new(void) {
    Fiber *fiber = take_spare(oxrt_self);
    if (!fiber) fiber = take_fiber(false);
    if (fiber) return fiber;
    oxrt_collect_before_taking(0, OS_PAGE_BYTES);
    fiber = take_fiber(true);
    if (!fiber) caml_raise_out_of_memory();
    return fiber;
}

void oxrt_fiber_push_call(Fiber *fiber, void (*entry)(uintptr_t message)) {
    SwitchFrame *frame = (SwitchFrame *)fiber->stack_pointer - 1;
    *frame = (SwitchFrame){.rbx = (uintptr_t)entry, .return_address = oxrt_fiber_start};
    fiber->stack_pointer = (uintptr_t *)frame;
}

void oxrt_fiber_prepare(Fiber *fiber, void (*entry)(uintptr_t message)) {
    fiber->stack_pointer = fiber->stack_top;
    fiber->region_next = fiber->region_watermark = fiber->region_start;
    fiber->handler = fiber->barriers = 0;
    fiber->parent = NULL;
    fiber->in_use = true;
    oxrt_fiber_push_call(fiber, entry);
}

uintptr_t oxrt_fiber_stack_limit(const Fiber *fiber) {
    size_t room = (uintptr_t)fiber->stack_top - fiber->stack_floor;
    return (uintptr_t)fiber->stack_top - smaller(room, oxrt_settings.stack_bytes);
}

// A request for a poll stays, unless it comes just now. A collection's leader repeats its requests.
static void take_up_limit(const Fiber *fiber) {
    uintptr_t *limit = &oxrt_thread.stack_limit;
    if (__atomic_load_n(limit, __ATOMIC_RELAXED) != UINTPTR_MAX)
        __atomic_store_n(limit, oxrt_fiber_stack_limit(fiber), __ATOMIC_RELAXED);
}

uintptr_t oxrt_fiber_switch(Fiber *target, uintptr_t message) {
    Thread *self = oxrt_self;
    Fiber *source = self->fiber;
    fiber_save(source, &oxrt_thread);
    oxrt_thread.region_next = target->region_next;
    oxrt_thread.region_limit = target->region_end;
    oxrt_thread.region_watermark = target->region_watermark;
    oxrt_thread.handler = target->handler;
    take_up_limit(target);
    self->fiber = target;
    thread_note_running(self, target);
    return oxrt_switch_stack(&source->stack_pointer, target->stack_pointer, message);
}

// No other thread may have the fiber while this one is still on its stack, so it becomes the spare.
void oxrt_fiber_exit(Fiber *target, uintptr_t message) {
    Thread *self = oxrt_self;
    Fiber *fiber = self->fiber;
    self->ended_region_bytes += oxrt_thread.region_next - fiber->region_start;
    fiber->in_use = false;
    if (fiber != self->home) {
        if (self->spare_fiber) return_to_pool(self->spare_fiber);
        self->spare_fiber = fiber;
    }
    oxrt_fiber_switch(target, message);
}

Fiber *oxrt_fiber_containing(uintptr_t address) {
    for (const Slab *slab = fibers.slabs; slab; slab = slab->next)
        if (address - slab->start < slab->fiber_count * slab->fiber_bytes)
            return slab_fiber(slab, (address - slab->start) / slab->fiber_bytes);
    return NULL;
}

void oxrt_fibers_for_each(void (*visit)(Fiber *fiber)) {
    for (const Slab *slab = fibers.slabs; slab; slab = slab->next)
        for (size_t i = 0; i < slab->fiber_count; i++)
            if (slab_fiber(slab, i)->in_use) visit(slab_fiber(slab, i));
}

static void free_if_unmarked(Fiber *fiber) {
    if (fiber->is_marked)
        fibers.marked_bytes +=
            round_up(fiber->region_next - (uintptr_t)fiber->stack_pointer, OS_PAGE_BYTES);
    else
        return_to_pool(fiber);
    fiber->is_marked = false;
}

size_t oxrt_fibers_free_unmarked(void) {
    fibers.marked_bytes = 0;
    oxrt_fibers_for_each(free_if_unmarked);
    return fibers.marked_bytes;
}
