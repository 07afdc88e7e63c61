// Stacks never move, so a fiber's size is fixed when it is made. They are cut from slabs of lazily
// committed memory, and get smaller as more are alive: a few may recur deeply, and a million fit.
#include "sched/fiber.h"

#include "base/os.h"
#include "base/settings.h"
#include "gc/collect.h"
#include "sched/guest.h"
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
enum { FIRST_RECORD_OFFSET = 1024, RECORD_OFFSET_COUNT = 40, RECORD_OFFSET_STEP = 7 };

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
    size_t fiber_count, number;
    struct Slab *next;
} Slab;

// In order of preference.
enum { LARGE_POOL, MEDIUM_POOL, GUEST_POOL, SMALL_POOL, POOL_COUNT };

// Only the first fibers of a pool become a thread's spares, so that one thread cannot hoard them
// all.
enum { MOST_SPARES = 256 };

enum { HOST_COUNT = 256 };

static struct {
    pthread_mutex_t lock;
    Slab *slabs;
    FiberPool pools[POOL_COUNT];
    size_t taken_count, most_taken, marked_bytes;
} fibers = {
    .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
    .pools = {{MEGABYTES(256), MEGABYTES(256), .slab_length = 1, .most_fibers = 16},
              {MEGABYTES(8), MEGABYTES(2), .slab_length = 64, .most_fibers = 2048},
              {0},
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
    slab->number = fibers.slabs ? fibers.slabs->number + 1 : 0;
    return fibers.slabs = slab;
}

static Fiber *slab_fiber(const Slab *slab, size_t index) {
    return (Fiber *)(slab->start + index * slab->fiber_bytes + slab->stack_bytes +
                     FIRST_RECORD_OFFSET +
                     (slab->number + index) * RECORD_OFFSET_STEP % RECORD_OFFSET_COUNT *
                         CACHE_LINE_BYTES);
}

static Fiber *cut_fiber(Slab *slab) {
    uintptr_t start = slab->start + slab->fiber_count * slab->fiber_bytes;
    Fiber *fiber = slab_fiber(slab, slab->fiber_count++);
    fiber->stack_top = fiber->stack_pointer = (uintptr_t *)fiber;
    fiber->stack_floor =
        start + smaller(larger(slab->stack_bytes / 8, MIN_RESERVE_BYTES), MAX_RESERVE_BYTES);
    fiber->region_start = (uintptr_t)(fiber + 1);
    fiber->region_end = start + slab->fiber_bytes - WORD_BYTES; // Strings are read by whole words.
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

static Fiber *grow_pool(FiberPool *pool) {
    if (!ensure_slab(pool)) return NULL;
    pool->fiber_count++;
    Fiber *fiber = cut_fiber(pool->newest_slab);
    fiber->pool = pool;
    fiber->spare_list = pool->fiber_count <= MOST_SPARES
                            ? smaller(pool - fibers.pools, SPARE_LIST_COUNT)
                            : SPARE_LIST_COUNT;
    return fiber;
}

// Hosts are dealt out in turn, so fibers that were made at about the same time do not share one.
static Fiber *new_guest(void) {
    const Words *guests = oxrt_guests();
    Fiber *host = guests->count < HOST_COUNT
                      ? grow_pool(&fibers.pools[MEDIUM_POOL])
                      : ((Fiber *)guests->items[guests->count - HOST_COUNT])->host;
    if (!host) host = grow_pool(&fibers.pools[SMALL_POOL]);
    if (!host) return NULL;
    Fiber *guest = oxrt_guest_new(host);
    guest->pool = &fibers.pools[GUEST_POOL];
    return guest;
}

static Fiber *take_from_pool(size_t index) {
    FiberPool *pool = &fibers.pools[index];
    if (index == GUEST_POOL && !oxrt_guests_are_allowed()) return NULL;
    Fiber *fiber = pool->first_free;
    if (fiber) {
        pool->first_free = fiber->next_free;
        return fiber;
    }
    if (index == GUEST_POOL) return new_guest();
    return pool->fiber_count < pool->most_fibers ? grow_pool(pool) : NULL;
}

// `*is_growth` says whether more are now taken than at any time since the last major collection.
static Fiber *take_fiber(bool *is_growth) {
    pthread_mutex_lock(&fibers.lock);
    Fiber *fiber = NULL;
    for (size_t i = 0; i < POOL_COUNT && !fiber; i++) fiber = take_from_pool(i);
    *is_growth = fiber && ++fibers.taken_count > fibers.most_taken;
    if (*is_growth) fibers.most_taken = fibers.taken_count;
    pthread_mutex_unlock(&fibers.lock);
    return fiber;
}

void oxrt_fiber_free(Fiber *fiber) {
    fiber->in_use = false;
    if (fiber->is_guest) oxrt_guest_end(fiber);
    pthread_mutex_lock(&fibers.lock);
    fiber->next_free = fiber->pool->first_free;
    fiber->pool->first_free = fiber;
    fibers.taken_count--;
    pthread_mutex_unlock(&fibers.lock);
}

void oxrt_fiber_free_spares(Fiber *lists[SPARE_LIST_COUNT]) {
    for (size_t i = 0; i < SPARE_LIST_COUNT; i++)
        for (Fiber *spare; (spare = lists[i]); oxrt_fiber_free(spare)) lists[i] = spare->next_free;
}

// Continuations that the program has dropped may hold fibers, so growth counts towards a major
// collection.
Fiber *oxrt_fiber_new(void) {
    if (oxrt_self->ended_fiber) oxrt_fiber_free(oxrt_self->ended_fiber);
    oxrt_self->ended_fiber = NULL;
    bool is_growth;
    Fiber *fiber = take_fiber(&is_growth);
    if (!fiber) {
        oxrt_collect(COLLECT_MAJOR);
        fiber = take_fiber(&is_growth);
    }
    if (!fiber) caml_raise_out_of_memory();
    if (is_growth) oxrt_collect_before_taking(0, fiber->is_guest ? GUEST_BYTES : OS_PAGE_BYTES);
    fiber_set_limit(fiber);
    return fiber;
}

Fiber *oxrt_fiber_containing(uintptr_t address) {
    for (const Slab *slab = fibers.slabs; slab; slab = slab->next) {
        if (address - slab->start >= slab->fiber_count * slab->fiber_bytes) continue;
        Fiber *fiber = slab_fiber(slab, (address - slab->start) / slab->fiber_bytes);
        return fiber->guest ? fiber->guest : fiber;
    }
    return NULL;
}

void oxrt_fibers_for_each(void (*visit)(Fiber *fiber)) {
    for (const Slab *slab = fibers.slabs; slab; slab = slab->next)
        for (size_t i = 0; i < slab->fiber_count; i++)
            if (slab_fiber(slab, i)->in_use) visit(slab_fiber(slab, i));
    FOR_EACH (guest, *oxrt_guests())
        if (((Fiber *)*guest)->in_use) visit((Fiber *)*guest);
}

static void free_if_unmarked(Fiber *fiber) {
    fiber_set_limit(fiber);
    if (fiber->is_marked)
        fibers.marked_bytes += larger(fiber_stack_bytes(fiber) + fiber_region_bytes(fiber),
                                      fiber->is_guest ? GUEST_BYTES : OS_PAGE_BYTES);
    else
        oxrt_fiber_free(fiber);
    fiber->is_marked = false;
}

size_t oxrt_fibers_free_unmarked(void) {
    // A medium spare must not be taken before a large fiber that is freed now.
    FOR_EACH_THREAD (thread) oxrt_fiber_free_spares(thread->spare_fibers);
    // Even a free record costs each major collection a visit.
    fibers.marked_bytes = oxrt_guests()->count * GUEST_BYTES / 2;
    oxrt_fibers_for_each(free_if_unmarked);
    fibers.most_taken = fibers.taken_count;
    return fibers.marked_bytes;
}
