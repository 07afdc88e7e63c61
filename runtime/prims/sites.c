// The run-time half of `oxopt --count-alloc`. Compiled code says which site it is entering, and all
// that a thread allocates until it next says so is charged to that site. That includes what C
// primitives allocate, so the sites add up to the program's total.

#include "gc/stats.h"
#include "sched/thread.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    _Atomic uint64_t heap_bytes, region_bytes; // Relaxed: they are only added to, until exit.
} Tally;

// Set once, before any other thread starts.
static Tally *tallies;
static const char *descriptions; // A line for each site.

static _Thread_local intnat current_site;
static _Thread_local uint64_t charged_bytes;
static _Thread_local bool is_charging;

value oxrt_sites_enter(value site, value region_bytes) {
    uint64_t bytes = oxrt_stats_own_heap_bytes();
    // A new thread may take over the counts of one that has ended, so it starts from its first
    // site.
    if (is_charging && bytes != charged_bytes)
        atomic_fetch_add_explicit(&tallies[current_site].heap_bytes, bytes - charged_bytes,
                                  memory_order_relaxed);
    charged_bytes = bytes;
    is_charging = true;
    current_site = Long_val(site);
    if (Long_val(region_bytes))
        atomic_fetch_add_explicit(&tallies[current_site].region_bytes, Long_val(region_bytes),
                                  memory_order_relaxed);
    return Val_unit;
}

value oxrt_sites_current(void) {
    return Val_long(current_site);
}

static void print_tallies(FILE *file) {
    fprintf(file, "%14s %14s  site\n", "heap bytes", "region bytes");
    const Tally *tally = tallies;
    for (const char *line = descriptions, *end; (end = strchr(line, '\n')); line = end + 1, tally++)
        if (tally->heap_bytes || tally->region_bytes)
            fprintf(file, "%14lu %14lu  %.*s\n", tally->heap_bytes, tally->region_bytes,
                    (int)(end - line), line);
}

static void write_tallies(void) {
    if (oxrt_self) oxrt_sites_enter(Val_long(0), Val_long(0));
    const char *path = getenv("OXRT_SITES");
    if (!path || !*path) {
        print_tallies(stderr);
        return;
    }
    FILE *file = fopen(path, "w");
    if (file) print_tallies(file);
    if (!file || fclose(file) != 0)
        fprintf(stderr, "OXRT_SITES: cannot write %s: %s\n", path, strerror(errno));
}

// `lines` is static.
value oxrt_sites_start(value count, value lines) {
    tallies = oxrt_new_record(Long_val(count) * sizeof *tallies);
    descriptions = String_val(lines);
    atexit(write_tallies);
    return Val_unit;
}
