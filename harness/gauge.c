#include "gauge.h"

const char *const gauge_names[] = {
    [GAUGE_HEAP_BYTES] = "heap_bytes",     [GAUGE_ALLOCATED_BYTES] = "allocated_bytes",
    [GAUGE_INSTRUCTIONS] = "instructions", [GAUGE_CPU_SECONDS] = "cpu_seconds",
    [GAUGE_WALL_SECONDS] = "wall_seconds",
};

Unit gauge_unit(Gauge gauge) {
    switch (gauge) {
    case GAUGE_HEAP_BYTES:
    case GAUGE_ALLOCATED_BYTES: return UNIT_BYTES;
    case GAUGE_INSTRUCTIONS: return UNIT_COUNT;
    case GAUGE_CPU_SECONDS:
    case GAUGE_WALL_SECONDS: return UNIT_SECONDS;
    }
    UNREACHABLE();
}

double gauge_read(Gauge gauge, const Row *row) {
    switch (gauge) {
    case GAUGE_HEAP_BYTES: return row->metrics[METRIC_HEAP_BYTES];
    case GAUGE_ALLOCATED_BYTES:
        return row->metrics[METRIC_HEAP_BYTES] + row->metrics[METRIC_REGION_BYTES];
    case GAUGE_INSTRUCTIONS: return row_counter(row, "instructions");
    case GAUGE_CPU_SECONDS: return row_median(row, TIMING_CPU);
    case GAUGE_WALL_SECONDS: return row_median(row, TIMING_WALL);
    }
    UNREACHABLE();
}

double gauge_threshold(Gauge gauge, Thresholds thresholds) {
    switch (gauge_unit(gauge)) {
    case UNIT_BYTES: return thresholds.allocation / 100;
    case UNIT_COUNT: return thresholds.instructions / 100;
    case UNIT_SECONDS: return thresholds.time / 100;
    }
    UNREACHABLE();
}
