#include "verdict.h"
#include <math.h>

// The chance that an interval misses at one look, which all the pairs of a comparison share
// (Bonferroni's correction). With the threshold's margin, all the looks together stay under 1%.
static const double ALARM_ERROR = 0.002;

// Finding no change takes less evidence than raising an alarm.
static const double CLEARING_CONFIDENCE = 0.95;

enum { FIRST_LOOK = 12, SPREAD_MULTIPLE = 10 };

// Times taken apart also differ by the machine's drift, which their intervals do not show.
static const double DRIFT_ALLOWANCE = 0.05;

// A sweep has too few rounds for more than this, which the allowance makes up for.
static const double STORED_CONFIDENCE = 0.95;

// Start-up varies by this much with the paths and the environment that a program is given.
enum { SLACK_BYTES = 1024, SLACK_INSTRUCTIONS = 10000 };

// hyperfine's own error, and the scheduler's, whatever the length of the run.
static const double SLACK_SECONDS = 0.0005;

static Judgement judge_count(const Pair *pair, Gauge gauge) {
    double old = gauge_read(gauge, pair->old), new = gauge_read(gauge, pair->new);
    double slack = gauge_unit(gauge) == UNIT_BYTES
                       ? SLACK_BYTES + SPREAD_MULTIPLE * pair->allocation_spread
                       : SLACK_INSTRUCTIONS;
    double margin = fmax(slack, old * gauge_threshold(gauge, pair->thresholds));
    double ratio = new == old ? 1 : new / old;
    Verdict verdict = new > old + margin   ? VERDICT_WORSE
                      : new < old - margin ? VERDICT_BETTER
                                           : VERDICT_SAME;
    return (Judgement){gauge, old, new, {ratio, ratio, ratio}, verdict};
}

// A change must exceed the threshold, and be surely over half of it. No change must be under the
// threshold, and surely under twice it. The overlap lets every true ratio reach some verdict.
static Verdict judge_ratio(Interval ratio, Interval likely, double threshold) {
    if (ratio.estimate > 1 + threshold)
        return ratio.low > 1 + threshold / 2 ? VERDICT_WORSE : VERDICT_NOISY;
    if (ratio.estimate < 1 - threshold && ratio.high < 1 - threshold / 2) return VERDICT_BETTER;
    return likely.high < 1 + 2 * threshold ? VERDICT_SAME : VERDICT_NOISY;
}

static Judgement judge_time(const Pair *pair, Gauge gauge, unsigned pair_count) {
    Timing timing = gauge == GAUGE_CPU_SECONDS ? TIMING_CPU : TIMING_WALL;
    Samples old = pair->old->timings[timing], new = pair->new->timings[timing];
    Judgement judgement = {
        .gauge = gauge, .old = statistics_median(old), .new = statistics_median(new)};
    double threshold =
        fmax(gauge_threshold(gauge, pair->thresholds), SLACK_SECONDS / judgement.old);
    Interval likely;
    if (pair->times == TIMES_PAIRED) {
        judgement.ratio = statistics_paired_ratio(new, old, 1 - ALARM_ERROR / pair_count);
        likely = statistics_paired_ratio(new, old, CLEARING_CONFIDENCE);
    } else {
        judgement.ratio = likely = statistics_unpaired_ratio(new, old, STORED_CONFIDENCE);
        threshold += DRIFT_ALLOWANCE;
    }
    judgement.verdict = judge_ratio(judgement.ratio, likely, threshold);
    if (pair->is_same_executable && judgement.verdict == VERDICT_NOISY)
        judgement.verdict = VERDICT_SAME;
    return judgement;
}

static bool is_simulated(const Row *row) {
    const Counter *counter = counters_find(row->counters, "instructions");
    return counter && counter->source == COUNTER_SIMULATED;
}

// Idle workers spin, so a parallel run's CPU time and real instruction count say nothing.
static bool is_meaningful(const Pair *pair, Gauge gauge) {
    if (isnan(gauge_read(gauge, pair->old) + gauge_read(gauge, pair->new))) return false;
    bool is_parallel = pair->new->threads > 1;
    switch (gauge) {
    case GAUGE_HEAP_BYTES: return true;
    case GAUGE_ALLOCATED_BYTES:
        return pair->old->metrics[METRIC_REGION_BYTES] + pair->new->metrics[METRIC_REGION_BYTES] >
               0;
    case GAUGE_INSTRUCTIONS:
        return is_simulated(pair->old) == is_simulated(pair->new) &&
               (is_simulated(pair->new) || !is_parallel);
    case GAUGE_CPU_SECONDS: return pair->times != TIMES_INCOMPARABLE && !is_parallel;
    case GAUGE_WALL_SECONDS: return pair->times != TIMES_INCOMPARABLE;
    }
    UNREACHABLE();
}

void pair_judge(Arena *arena, Pair *pair, unsigned pair_count) {
    pair->judgements.count = 0;
    for (Gauge gauge = 0; gauge < (Gauge)GAUGE_COUNT; gauge++) {
        if (!is_meaningful(pair, gauge)) continue;
        bool is_time = gauge_unit(gauge) == UNIT_SECONDS;
        VEC_PUSH(arena, &pair->judgements,
                 is_time ? judge_time(pair, gauge, pair_count) : judge_count(pair, gauge));
    }
}

// Other work on the machine blurs wall time far more than CPU time, so where CPU time was judged,
// wall time only adds what it is sure of.
Verdict pair_verdict(const Pair *pair) {
    Verdict verdict = VERDICT_SAME;
    bool has_cpu_time = false;
    FOR_EACH (judgement, pair->judgements) {
        if (!(has_cpu_time && judgement.verdict == VERDICT_NOISY))
            verdict = MAX(verdict, judgement.verdict);
        has_cpu_time |= judgement.gauge == GAUGE_CPU_SECONDS;
    }
    return verdict;
}

const Judgement *pair_regression(const Pair *pair) {
    FOR_INDEX (i, pair->judgements)
        if (pair->judgements.items[i].verdict == VERDICT_WORSE) return &pair->judgements.items[i];
    return NULL;
}

long verdict_next_look(long rounds) {
    return MAX(FIRST_LOOK, rounds + rounds / 3);
}

// A program that waits for longer shows only in wall time, so a suspicion there is followed up.
bool pair_is_settled(const Pair *pair) {
    Verdict verdict = pair_verdict(pair);
    if (verdict == VERDICT_WORSE) return true;
    FOR_EACH (judgement, pair->judgements)
        if (judgement.verdict == VERDICT_NOISY &&
            judgement.ratio.estimate > 1 + gauge_threshold(judgement.gauge, pair->thresholds))
            return false;
    return verdict != VERDICT_NOISY;
}

Verdict pairs_verdict(Pairs pairs) {
    Verdict verdict = VERDICT_SAME;
    FOR_EACH (pair, pairs) verdict = MAX(verdict, pair_verdict(pair));
    return verdict;
}

const char *verdict_name(Verdict verdict) {
    switch (verdict) {
    case VERDICT_SAME: return "same";
    case VERDICT_BETTER: return "better";
    case VERDICT_NOISY: return "too noisy";
    case VERDICT_WORSE: return "WORSE";
    }
    UNREACHABLE();
}
