#include "common/statistics.h"
#include <math.h>

enum { STEP_WINDOW = 5, SHORTEST_LEVEL = 3, NOISE_MULTIPLE = 4 };

// The shortest time that counts, so that every logarithm is finite.
static const double SHORTEST_SECONDS = 1e-9;

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double sort_for_median(double *values, size_t count) {
    if (count == 0) return NAN;
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double statistics_median(Samples samples) {
    Arena scratch = {0};
    double *copy = arena_copy(&scratch, samples.items, samples.count * sizeof(double));
    double median = sort_for_median(copy, samples.count);
    arena_free(&scratch);
    return median;
}

// The largest k with P(W < k) <= tail, where W sums a random subset of the ranks 1 to `count`.
static size_t signed_rank_cutoff(Arena *arena, size_t count, double tail) {
    size_t half = count * (count + 1) / 4;
    double *chance = NEW_ARRAY(arena, double, half + 1);
    chance[0] = ldexp(1, -(int)count);
    for (size_t rank = 1; rank <= count; rank++)
        for (size_t sum = half; sum >= rank; sum--) chance[sum] += chance[sum - rank];
    size_t cutoff = 0;
    double below = chance[0];
    while (cutoff < half && below <= tail) below += chance[++cutoff];
    return cutoff;
}

Interval statistics_centre(Samples samples, double confidence) {
    Arena scratch = {0};
    size_t count = MIN(samples.count, STATISTICS_MOST_SAMPLES), pairs = 0;
    double *averages = NEW_ARRAY(&scratch, double, count *(count + 1) / 2);
    for (size_t i = 0; i < count; i++)
        for (size_t j = i; j < count; j++)
            averages[pairs++] = (samples.items[i] + samples.items[j]) / 2;
    Interval centre = {sort_for_median(averages, pairs), -INFINITY, INFINITY};
    size_t cutoff = signed_rank_cutoff(&scratch, count, (1 - confidence) / 2);
    if (cutoff > 0)
        centre = (Interval){centre.estimate, averages[cutoff - 1], averages[pairs - cutoff]};
    arena_free(&scratch);
    return centre;
}

static double log_seconds(double seconds) {
    return log(fmax(seconds, SHORTEST_SECONDS));
}

Interval statistics_paired_ratio(Samples top, Samples bottom, double confidence) {
    Arena scratch = {0};
    Samples logarithms = {0};
    for (uint32_t i = 0; i < MIN(top.count, bottom.count); i++)
        VEC_PUSH(&scratch, &logarithms, log_seconds(top.items[i]) - log_seconds(bottom.items[i]));
    Interval centre = statistics_centre(logarithms, confidence);
    arena_free(&scratch);
    return (Interval){exp(centre.estimate), exp(centre.low), exp(centre.high)};
}

Interval statistics_unpaired_ratio(Samples top, Samples bottom, double confidence) {
    Interval above = statistics_centre(top, confidence),
             below = statistics_centre(bottom, confidence);
    double estimate = above.estimate / below.estimate;
    if (!(above.low > 0 && below.low > 0)) return (Interval){estimate, 0, INFINITY};
    return (Interval){estimate, above.low / below.high, above.high / below.low};
}

static double window_median(Samples series, uint32_t start, uint32_t end) {
    double window[STEP_WINDOW];
    memcpy(window, series.items + start, (end - start) * sizeof(double));
    return sort_for_median(window, end - start);
}

// The typical change from one value to the next, as a fraction. Steps are too rare to move it.
static double series_noise(Arena *arena, Samples series) {
    Samples changes = {0};
    for (uint32_t i = 1; i < series.count; i++) {
        double larger = fmax(series.items[i], series.items[i - 1]);
        VEC_PUSH(arena, &changes,
                 larger > 0 ? fabs(series.items[i] - series.items[i - 1]) / larger : 0);
    }
    return statistics_median(changes);
}

static Step step_at(Samples series, uint32_t index) {
    return (Step){index, window_median(series, index - MIN(index, STEP_WINDOW), index),
                  window_median(series, index, MIN(index + STEP_WINDOW, series.count))};
}

static bool is_nearer_after(Step step, double value) {
    return fabs(value - step.after) < fabs(value - step.before);
}

// Medians cross over for a few indices around a step. The step is where the values themselves do.
static bool is_step(Samples series, Step step, double least_change) {
    if (fabs(step.after - step.before) <= least_change * fmin(step.before, step.after))
        return false;
    for (uint32_t i = 0; i < SHORTEST_LEVEL; i++)
        if (!is_nearer_after(step, series.items[step.index + i])) return false;
    return !is_nearer_after(step, series.items[step.index - 1]);
}

Steps statistics_find_steps(Arena *arena, Samples series, double threshold) {
    Steps steps = {0};
    double least_change = fmax(threshold, NOISE_MULTIPLE * series_noise(arena, series));
    for (uint32_t i = SHORTEST_LEVEL; i + SHORTEST_LEVEL <= series.count; i++) {
        Step step = step_at(series, i);
        if (!is_step(series, step, least_change)) continue;
        VEC_PUSH(arena, &steps, step);
        i += SHORTEST_LEVEL - 1;
    }
    return steps;
}
