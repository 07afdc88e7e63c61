// What every measuring command needs.
#pragma once

#include "counters.h"
#include "toolchain.h"
#include "workload.h"

typedef struct {
    Arena *arena;
    const Options *options;
    Installation installation;
    Toolchains toolchains;
    Facts machine;
    Events events;
    bool simulates;          // Whether Cachegrind stands in for hardware counters.
    bool simulates_caches;   // Whether it also counts cache misses, which is slower.
    bool times_kernels;      // Whether workloads' kernels are built and timed.
    bool counts_sites;       // Whether each allocation site is measured.
    bool wants_self_reports; // See self_report.h.
    bool only_counts;        // Whether nothing is timed.
    unsigned jobs;
    double timeout_seconds;
    const char *out;   // A sweep's folder, or NULL.
    const char *cache; // Where builds and checkpoints are kept, or NULL.
    const char *scratch;
    unsigned scratch_count;
    double start_time;
} Lab;

Lab lab_open(Arena *arena, const Options *options, const char *default_variants);

// A new empty folder. All have names of one length, which keeps paths from moving counts.
const char *lab_new_folder(Lab *lab);

// Fails if `what` is not a workload.
Workload *lab_workload(const Lab *lab, const char *what);

// Those that are named, or else the suite or the headline workloads.
Workloads lab_workloads(const Lab *lab, Strings whats);

// One line on standard error, after the time since the lab opened.
void lab_progress(const Lab *lab, const char *format, ...) PRINTF_LIKE(2);
