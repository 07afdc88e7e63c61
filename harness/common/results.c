#include "common/results.h"
#include <math.h>

const char *const status_names[] = {
    [STATUS_OK] = "ok",
    [STATUS_BUILD_FAILED] = "build-failed",
    [STATUS_CRASHED] = "crashed",
    [STATUS_TIMED_OUT] = "timed-out",
    [STATUS_WRONG_ANSWER] = "wrong-answer",
};

const char *const timing_names[] = {
    [TIMING_WALL] = "wall_seconds",
    [TIMING_CPU] = "cpu_seconds",
    [TIMING_KERNEL] = "kernel_seconds",
};

const char *const metric_names[] = {
    [METRIC_HEAP_BYTES] = "heap_bytes",
    [METRIC_REGION_BYTES] = "region_bytes",
    [METRIC_PEAK_RSS_BYTES] = "peak_rss_bytes",
    [METRIC_MINOR_COLLECTIONS] = "minor_collections",
    [METRIC_MAJOR_COLLECTIONS] = "major_collections",
    [METRIC_GC_SECONDS] = "gc_seconds",
    [METRIC_MAX_PAUSE_SECONDS] = "max_pause_seconds",
};

const char *const counter_source_names[] = {
    [COUNTER_HARDWARE] = "hardware",
    [COUNTER_SOFTWARE] = "software",
    [COUNTER_SIMULATED] = "simulated",
};

const char *const reading_unit_names[] = {
    [READING_SECONDS] = "seconds",
    [READING_BYTES] = "bytes",
    [READING_COUNT] = "count",
    [READING_RATIO] = "ratio",
};

Row *row_new(Arena *arena) {
    Row *row = NEW(arena, Row);
    for (int i = 0; i < METRIC_COUNT; i++) row->metrics[i] = NAN;
    return row;
}

Row *row_like(Arena *arena, const Row *model) {
    Row *row = row_new(arena);
    row->workload = model->workload;
    row->toolchain = model->toolchain;
    row->variant = model->variant;
    row->size = model->size;
    row->threads = model->threads;
    return row;
}

const Counter *counters_find(Counters counters, const char *name) {
    FOR_INDEX (i, counters)
        if (string_equal(counters.items[i].name, name)) return &counters.items[i];
    return NULL;
}

double row_counter(const Row *row, const char *name) {
    const Counter *counter = counters_find(row->counters, name);
    return counter ? counter->value : NAN;
}

const Reading *row_reading(const Row *row, const char *name) {
    FOR_INDEX (i, row->readings)
        if (string_equal(row->readings.items[i].name, name)) return &row->readings.items[i];
    return NULL;
}

double row_median(const Row *row, Timing timing) {
    return statistics_median(row->timings[timing]);
}

bool rows_share_setting(const Row *a, const Row *b) {
    return a->size == b->size && a->threads == b->threads;
}

const char *variant_label(Arena *arena, const char *toolchain, const char *variant) {
    if (string_equal(toolchain, OXOPT_TOOLCHAIN)) return variant;
    return arena_printf(arena, "%s %s", toolchain, variant);
}

const char *row_label(Arena *arena, const Row *row) {
    return variant_label(arena, row->toolchain, row->variant);
}

const Function *build_function(const Build *build, const char *name) {
    FOR_EACH (function, build->functions)
        if (string_equal(function->name, name)) return function;
    return NULL;
}

bool functions_have_same_code(const Function *a, const Function *b) {
    if (!a || !b) return a == b;
    if (a->lines.count != b->lines.count) return false;
    FOR_INDEX (i, a->lines)
        if (!string_equal(a->lines.items[i].text, b->lines.items[i].text)) return false;
    return true;
}

const Build *study_build(const Study *study, const Row *row) {
    FOR_EACH (build, study->builds)
        if (string_equal(build->toolchain, row->toolchain) &&
            string_equal(build->variant, row->variant))
            return build;
    return NULL;
}

const Study *results_study(const Results *results, const char *workload) {
    FOR_EACH (study, results->studies)
        if (string_equal(study->name, workload)) return study;
    return NULL;
}

Facts results_machine_of(const Results *results, const char *workload) {
    const Study *study = results_study(results, workload);
    return study && study->machine.count ? study->machine : results->machine;
}

bool results_all_succeeded(const Results *results) {
    FOR_EACH (row, results->rows)
        if (row->status != STATUS_OK) return false;
    return true;
}

const char *facts_find(Facts facts, const char *name) {
    FOR_EACH (fact, facts)
        if (string_equal(fact.name, name)) return fact.value;
    return NULL;
}
