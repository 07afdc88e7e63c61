#include "gc/stats.h"

#include "base/settings.h"
#include "gc/collect.h"
#include "sched/thread.h"
#include "sched/world.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static uint64_t open_region_bytes(const Thread *thread, const OxrtThread *abi) {
    uint64_t bytes = abi->region_next - thread->fiber->region_start;
    for (const Fiber *fiber = thread->fiber->parent; fiber; fiber = fiber->parent)
        bytes += fiber->region_next - fiber->region_start;
    return bytes;
}

static uint64_t young_bytes(const Thread *thread) {
    const NurseryShare *nursery = &thread->nursery;
    bool is_filling = thread->abi && nursery->current;
    return nursery->retired_bytes +
           (is_filling ? thread->abi->heap_next - nursery->current->start : 0);
}

uint64_t oxrt_stats_own_heap_bytes(void) {
    return young_bytes(oxrt_self) + oxrt_self->old_bytes;
}

static Allocated sum_threads(void) {
    Allocated sum = {0};
    FOR_EACH_THREAD (thread) {
        sum.young_bytes += young_bytes(thread);
        sum.old_bytes += thread->old_bytes;
        sum.region_bytes += thread->ended_region_bytes;
        const OxrtThread *abi = thread->abi;
        if (!abi) continue;
        sum.region_bytes += abi->region_released + open_region_bytes(thread, abi);
    }
    return sum;
}

Allocated oxrt_stats_allocated(void) {
    if (!oxrt_self || !oxrt_self->is_running || !is_multithreaded()) return sum_threads();
    while (!oxrt_world_try_claim()) {
    }
    caml_enter_blocking_section();
    oxrt_world_await_stop();
    Allocated sum = sum_threads();
    oxrt_world_resume();
    caml_leave_blocking_section();
    return sum;
}

static bool write_stats(FILE *file) {
    Allocated allocated = oxrt_stats_allocated();
    const CollectorTotals *totals = &oxrt_collector_totals;
    fprintf(file,
            "{\"heap_bytes\": %lu, \"region_bytes\": %lu, \"promoted_bytes\": %lu, "
            "\"minor_collections\": %lu, \"major_collections\": %lu, "
            "\"gc_seconds\": %.9f, \"max_pause_seconds\": %.9f}\n",
            allocated.young_bytes + allocated.old_bytes, allocated.region_bytes,
            totals->promoted_bytes, totals->minor_collections, totals->major_collections,
            (double)totals->pause_nanoseconds / 1e9,
            (double)totals->longest_pause_nanoseconds / 1e9);
    return fclose(file) == 0;
}

void oxrt_stats_write(void) {
    FILE *file = fopen(oxrt_settings.stats_path, "w");
    if (!file || !write_stats(file))
        fprintf(stderr, "OXRT_STATS: cannot write %s: %s\n", oxrt_settings.stats_path,
                strerror(errno));
}
