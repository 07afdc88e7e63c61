// The figures that regressions are judged on, exact ones first.
#pragma once

#include "reports/quantity.h"

typedef enum {
    GAUGE_HEAP_BYTES,
    GAUGE_ALLOCATED_BYTES, // On the heap and in regions.
    GAUGE_INSTRUCTIONS,
    GAUGE_CPU_SECONDS,
    GAUGE_WALL_SECONDS,
} Gauge;
enum { GAUGE_COUNT = GAUGE_WALL_SECONDS + 1 };

extern const char *const gauge_names[GAUGE_COUNT];

Unit gauge_unit(Gauge gauge);

// NAN if it was not measured.
double gauge_read(Gauge gauge, const Row *row);

// The smallest change that counts, as a fraction.
double gauge_threshold(Gauge gauge, Thresholds thresholds);
