#include "gc/collect.h"

#include "base/os.h"
#include "base/settings.h"
#include "gc/finalise.h"
#include "gc/major.h"
#include "gc/minor.h"
#include "gc/verify.h"
#include "sched/world.h"

// Fresh memory is costly to touch and does not fit in cache, so the nursery starts small. It grows
// only after the work that growth would save has cost more than that, and beyond FREE_NURSERY_BYTES
// only by as much as has been alive at once.
#define MIN_NURSERY_BYTES MEGABYTES(4)
#define FREE_NURSERY_BYTES MEGABYTES(8)
#define MAX_NURSERY_BYTES MEGABYTES(32)
enum { GROW_ABOVE_ONE_IN = 32, SHRINK_BELOW_ONE_IN = 256, PROMOTED_PER_DOUBLING = 4 };

// However little is alive, the old space may grow by this much.
#define MIN_ALLOWANCE MEGABYTES(6)

// Stress mode spaces its collections and checks in proportion to the heap's size.
#define STRESS_NURSERY_BYTES KILOBYTES(16)
#define STRESS_MAJOR_ALLOWANCE KILOBYTES(128)
enum { STRESS_HEAP_PER_NURSERY = 256, STRESS_CHECKS_PER_MAJOR = 8 };

CollectorTotals oxrt_collector_totals;

static struct {
    size_t chosen_nursery_bytes;
    size_t surviving_bytes;          // Promoted at a high rate since the nursery last grew.
    size_t peak_live_bytes;          // The most that a major collection has found alive.
    size_t root_bytes, traced_bytes; // What the last minor and major collections had to scan.
    atomic_size_t outside_bytes;     // Taken since the last major collection.
    size_t unchecked_bytes;          // Allocated since the verifier last ran.
    size_t check_count;
} policy = {.chosen_nursery_bytes = MIN_NURSERY_BYTES};

size_t oxrt_major_allowance(void) {
    size_t traced_bytes = policy.traced_bytes;
    if (oxrt_settings.stress) return STRESS_MAJOR_ALLOWANCE + traced_bytes / 2;
    return larger(MIN_ALLOWANCE, traced_bytes / 100 * oxrt_settings.space_overhead);
}

static bool major_is_due(size_t wanted_bytes) {
    size_t taken_bytes = oxrt_old_usage().claimed_bytes + policy.outside_bytes;
    return taken_bytes + smaller(wanted_bytes, taken_bytes) > oxrt_major_allowance();
}

static size_t old_bytes_in_use(void) {
    OldUsage usage = oxrt_old_usage();
    return usage.live_bytes + usage.claimed_bytes;
}

// Only a major collection knows what is alive. A dead table's old array keeps its young cells, and
// the larger the nursery, the more of those a minor collection finds.
static void adapt_nursery(size_t allocated_bytes, size_t promoted_bytes) {
    size_t *chosen = &policy.chosen_nursery_bytes;
    if (allocated_bytes < *chosen) return; // A collection that came early tells little.
    if (promoted_bytes > allocated_bytes / GROW_ABOVE_ONE_IN) {
        policy.surviving_bytes += promoted_bytes;
        if (policy.surviving_bytes < *chosen * PROMOTED_PER_DOUBLING) return;
        policy.surviving_bytes = 0;
        // The old space must have room for it all too, so each byte of it may cost two.
        *chosen = smaller(smaller(*chosen * 2, MAX_NURSERY_BYTES),
                          FREE_NURSERY_BYTES + policy.peak_live_bytes / 2);
    } else if (promoted_bytes < allocated_bytes / SHRINK_BELOW_ONE_IN) {
        *chosen = larger(*chosen / 2, MIN_NURSERY_BYTES);
    }
}

// The budget is never less than the roots, or deep recursion would take quadratic time.
static void open_nursery(size_t thread_count) {
    size_t fixed = oxrt_settings.nursery_bytes;
    size_t budget = fixed ? fixed * thread_count
                          : larger(policy.chosen_nursery_bytes, MIN_NURSERY_BYTES * thread_count);
    oxrt_collector_totals.nursery_bytes = fixed ? fixed : budget / thread_count;
    if (oxrt_settings.stress)
        budget = STRESS_NURSERY_BYTES * thread_count + old_bytes_in_use() / STRESS_HEAP_PER_NURSERY;
    oxrt_nursery_reset(larger(budget, policy.root_bytes));
}

void oxrt_collector_init(void) {
    oxrt_heap_reserve();
    oxrt_old_init();
    oxrt_nursery_init();
    open_nursery(1);
}

// Returns how many bytes had been allocated.
static size_t collect_minor(void) {
    size_t allocating_threads = 0;
    FOR_EACH_THREAD (thread) {
        if (!thread->abi) continue;
        allocating_threads += oxrt_nursery_retire(&thread->nursery, thread->abi);
        fiber_save(thread->fiber, thread->abi);
    }
    size_t allocated_bytes = oxrt_nursery_claimed_bytes();
    MinorResult result = oxrt_minor_collect();
    FOR_EACH_THREAD (thread) {
        if (!thread->abi) continue;
        thread->abi->region_watermark = thread->fiber->region_watermark;
        thread_note_running(thread, thread->fiber);
    }
    policy.root_bytes = result.root_bytes;
    adapt_nursery(allocated_bytes, result.reachable_bytes);
    open_nursery(larger(allocating_threads, 1));
    oxrt_collector_totals.minor_collections++;
    oxrt_collector_totals.promoted_bytes += result.promoted_bytes;
    return allocated_bytes;
}

static void collect_major(bool shrink) {
    MajorResult result = oxrt_major_collect();
    size_t live_bytes = oxrt_old_usage().live_bytes;
    live_bytes -= smaller(result.revived_bytes, live_bytes);
    policy.traced_bytes = live_bytes + result.fiber_bytes;
    policy.outside_bytes = 0;
    policy.peak_live_bytes = larger(policy.peak_live_bytes, live_bytes);
    oxrt_pages_gather_free(shrink ? 0 : 2 * oxrt_major_allowance() + MAX_NURSERY_BYTES);
    oxrt_collector_totals.major_collections++;
    if (oxrt_finalise_has_due()) {
        oxrt_self->owes_finalisers = true;
        thread_request_poll(oxrt_self);
    }
}

// Verifies the heap if it is time to, and says whether a major collection should follow.
static bool apply_stress(size_t allocated_bytes) {
    policy.unchecked_bytes += allocated_bytes;
    if (policy.unchecked_bytes < old_bytes_in_use() / 2) return false;
    policy.unchecked_bytes = 0;
    oxrt_verify_heap();
    return ++policy.check_count % STRESS_CHECKS_PER_MAJOR == 0;
}

// Not inlined: its caller's frame is scanned, and must not hold addresses from the last collection.
NOINLINE static void collect_stopped(CollectionKind kind) {
    size_t allocated_bytes = collect_minor();
    bool stressed = oxrt_settings.stress && apply_stress(allocated_bytes);
    if (kind == COLLECT_AS_NEEDED && !stressed && !major_is_due(0)) return;
    collect_major(kind == COLLECT_AND_SHRINK);
    if (oxrt_settings.stress) oxrt_verify_heap();
}

bool oxrt_try_collect(CollectionKind kind) {
    uint64_t start = oxrt_os_nanoseconds();
    if (!oxrt_world_try_claim()) return false;
    caml_enter_blocking_section();
    oxrt_world_await_stop();
    collect_stopped(kind);
    CollectorTotals *totals = &oxrt_collector_totals;
    uint64_t pause = oxrt_os_nanoseconds() - start;
    totals->pause_nanoseconds += pause;
    totals->longest_pause_nanoseconds = larger(totals->longest_pause_nanoseconds, pause);
    oxrt_world_resume();
    caml_leave_blocking_section();
    return true;
}

void oxrt_collect(CollectionKind kind) {
    while (!oxrt_try_collect(kind)) {
    }
}

void oxrt_collect_before_taking(size_t old_bytes, size_t outside_bytes) {
    oxrt_world_yield();
    if (major_is_due(old_bytes + outside_bytes)) oxrt_try_collect(COLLECT_MAJOR);
    if (outside_bytes) policy.outside_bytes += outside_bytes;
}
