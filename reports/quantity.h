// Numbers as people read them.
#pragma once

#include "common/results.h"

typedef enum { UNIT_SECONDS, UNIT_BYTES, UNIT_COUNT } Unit;

// A multiple of a unit: 0.001 and "ms".
typedef struct {
    double factor;
    const char *suffix;
} Scale;

Scale quantity_scale(double value, Unit unit);

// Three significant digits: "12.3 ms", "2.60 GB", "410 M". Empty for NAN.
const char *quantity(Arena *arena, double value, Unit unit);

// "104", "0.25", "2,600": no more digits than matter, and no multiple.
const char *quantity_plain(Arena *arena, double value);

// "1 thread", "2 threads"
const char *quantity_of(Arena *arena, long count, const char *noun);

// "size 1,000, 2 threads"
const char *quantity_setting(Arena *arena, long size, long threads);

// "pi, boxed-heap, size 1,000, 2 threads"
const char *quantity_measurement(Arena *arena, const Row *row);

// "1.92x", and " (1.88-1.95)" or nothing if the interval is unbounded or has no width.
const char *quantity_ratio(Arena *arena, double ratio);
const char *quantity_bounds(Arena *arena, Interval ratio);

// A ratio as "+5.2% (+4.8% to +5.9%)".
const char *quantity_change(Arena *arena, Interval ratio);
