// Rank-based estimates. Timings have long tails, and one disturbed run must not move a result.
#pragma once

#include "support/vec.h"

typedef VEC(double) Samples;

// With too few samples for the confidence asked for, the bounds are infinite.
typedef struct {
    double estimate, low, high;
} Interval;

// The exact interval costs the cube of the sample count, so only this many samples are used.
enum { STATISTICS_MOST_SAMPLES = 400 };

// NAN if there are no samples.
double statistics_median(Samples samples);

// The Hodges-Lehmann estimate, with the exact interval of Wilcoxon's signed-rank test.
Interval statistics_centre(Samples samples, double confidence);

// How many times larger `top` is than `bottom`, where samples of one index were taken together.
Interval statistics_paired_ratio(Samples top, Samples bottom, double confidence);

// The same for samples taken at different times. It is the widest ratio that their intervals allow.
Interval statistics_unpaired_ratio(Samples top, Samples bottom, double confidence);

// A series settles at a new level from `index` on.
typedef struct {
    uint32_t index;
    double before, after;
} Step;

typedef VEC(Step) Steps;

// Finds the changes that last for at least three values, exceed the fraction `threshold`, and
// stand out from the series' own noise.
Steps statistics_find_steps(Arena *arena, Samples series, double threshold);
