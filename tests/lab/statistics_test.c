// The lab's estimates, its verdicts and its number formats, against known answers.
#include "counters.h"
#include "verdict.h"
#include <math.h>
#include <stdio.h>

#define SAMPLES(...)                                                                               \
    (Samples) {                                                                                    \
        .items = (double[]){__VA_ARGS__}, .count = COUNT_OF(((double[]){__VA_ARGS__}))             \
    }

#define CHECK(condition) check(test, condition, #condition, __LINE__)

typedef struct {
    Arena arena;
    unsigned failures;
} Test;

static void check(Test *test, bool holds, const char *condition, int line) {
    if (holds) return;
    printf("# line %d: %s\n", line, condition);
    test->failures++;
}

static bool is_near(double value, double expected) {
    return fabs(value - expected) < 1e-9;
}

static void medians(Test *test) {
    CHECK(statistics_median(SAMPLES(9, 1, 4)) == 4);
    CHECK(statistics_median(SAMPLES(9, 1, 4, 2)) == 3);
    CHECK(isnan(statistics_median((Samples){0})));
}

// The Hamilton depression scale data of Hollander and Wolfe, also the example of R's wilcox.test.
static void signed_rank_interval(Test *test) {
    Samples first = SAMPLES(1.83, 0.50, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.30);
    Samples second = SAMPLES(0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.06, 3.14, 1.29);
    FOR_INDEX (i, first) first.items[i] -= second.items[i];
    Interval centre = statistics_centre(first, 0.95);
    CHECK(is_near(centre.estimate, 0.46));
    CHECK(is_near(centre.low, 0.01));
    CHECK(is_near(centre.high, 0.786));
}

// All of n signs agree with chance 2 / 2^n, which is under 5% only from n = 6.
static void too_few_samples(Test *test) {
    CHECK(isinf(statistics_centre(SAMPLES(1, 2, 3, 4, 5), 0.95).high));
    Interval centre = statistics_centre(SAMPLES(1, 2, 3, 4, 5, 6), 0.95);
    CHECK(centre.low == 1 && centre.high == 6);
}

// The ranks 1 to `count`, of which some that add up to `sum` are negative.
static Interval interval_with_rank_sum(Arena *arena, int count, int sum, double confidence) {
    Samples samples = {0};
    for (int rank = count; rank > 0; rank--) {
        VEC_PUSH(arena, &samples, rank <= sum ? -rank : rank);
        if (rank <= sum) sum -= rank;
    }
    return statistics_centre(samples, confidence);
}

// The usual table of the signed-rank test: the largest rank sums that are significant, two-sided.
static void signed_rank_critical_values(Test *test) {
    static const struct {
        int count, sum;
        double confidence;
    } table[] = {{10, 8, 0.95}, {15, 25, 0.95}, {20, 52, 0.95}, {30, 137, 0.95},
                 {10, 3, 0.99}, {15, 15, 0.99}, {20, 37, 0.99}, {30, 109, 0.99}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        for (int more = 0; more <= 1; more++) {
            Interval centre = interval_with_rank_sum(&test->arena, table[i].count,
                                                     table[i].sum + more, table[i].confidence);
            CHECK((centre.low > 0) == !more);
        }
}

static void pairing_cancels_drift(Test *test) {
    Samples old = SAMPLES(1, 2, 3, 4, 5, 6, 7, 8), new = SAMPLES(2, 4, 6, 8, 10, 12, 14, 16);
    Interval paired = statistics_paired_ratio(new, old, 0.95);
    CHECK(is_near(paired.low, 2) && is_near(paired.high, 2));
    CHECK(statistics_unpaired_ratio(new, old, 0.95).low < 1);
}

static void an_outlier_moves_no_estimate(Test *test) {
    Samples old = SAMPLES(1, 1, 1, 1, 1, 1, 1, 1), new = SAMPLES(1, 1, 1, 50, 1, 1, 1, 1);
    CHECK(is_near(statistics_paired_ratio(new, old, 0.95).estimate, 1));
}

static void steps_are_found_and_spikes_are_not(Test *test) {
    Samples series = SAMPLES(100, 101, 99, 100, 150, 100, 101, 100, 99, 100, 110, 111, 110, 109,
                             110, 111, 160, 160, 110, 109, 110, 111, 110, 90, 91, 90, 90);
    Steps steps = statistics_find_steps(&test->arena, series, 0.02);
    CHECK(steps.count == 2 && steps.items[0].index == 10 && steps.items[1].index == 23);
    CHECK(steps.count && steps.items[0].before == 100 && steps.items[0].after == 110);
    steps = statistics_find_steps(&test->arena, SAMPLES(0, 0, 0, 0, 16, 16, 16), 0.001);
    CHECK(steps.count == 1 && steps.items[0].index == 4);
    CHECK(statistics_find_steps(&test->arena, SAMPLES(5, 5, 5, 5, 5, 5, 5), 0).count == 0);
}

// The new side takes `ratio` times as long, give or take `noise` in turn.
static Pair timed_pair(Arena *arena, double ratio, double noise) {
    enum { ROUNDS = 20 };
    Row *old = row_new(arena), *new = row_new(arena);
    for (int i = 0; i < ROUNDS; i++)
        for (Timing timing = TIMING_WALL; timing <= TIMING_CPU; timing++) {
            VEC_PUSH(arena, &old->timings[timing], 0.1);
            VEC_PUSH(arena, &new->timings[timing], 0.1 * ratio * (i % 2 ? 1 + noise : 1 - noise));
        }
    return (Pair){.thresholds = DEFAULT_THRESHOLDS, .old = old, .new = new};
}

static Verdict judge(Arena *arena, Pair pair) {
    pair_judge(arena, &pair, 1);
    return pair_verdict(&pair);
}

static void verdicts_on_time(Test *test) {
    Arena *arena = &test->arena;
    CHECK(judge(arena, timed_pair(arena, 1.00, 0.01)) == VERDICT_SAME);
    CHECK(judge(arena, timed_pair(arena, 1.01, 0.001)) == VERDICT_SAME);
    CHECK(judge(arena, timed_pair(arena, 1.05, 0.01)) == VERDICT_WORSE);
    CHECK(judge(arena, timed_pair(arena, 0.90, 0.01)) == VERDICT_BETTER);
    CHECK(judge(arena, timed_pair(arena, 1.05, 0.30)) == VERDICT_NOISY);
}

static void many_pairs_need_more_evidence(Test *test) {
    Pair pair = timed_pair(&test->arena, 1.05, 0.01);
    pair_judge(&test->arena, &pair, 100000);
    CHECK(pair_verdict(&pair) == VERDICT_NOISY);
}

// How much slower the new side is, and the standard deviations of one run's times.
typedef struct {
    double cpu_ratio, wall_ratio, cpu_noise, wall_noise;
} Scenario;

// Normal noise, and one run in twenty is disturbed.
static double noisy_seconds(unsigned short seed[3], double ratio, double noise) {
    double normal = sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
    return 0.1 * ratio * exp(noise * normal) * (erand48(seed) < 0.05 ? 1 + erand48(seed) : 1);
}

// As `oxlab compare` does it, for as many rounds of a 100 ms program as its budget allows.
static Verdict simulate_comparison(unsigned short seed[3], Scenario scenario) {
    enum { ROUNDS = 70 };
    Arena arena = {0};
    Row *old = row_new(&arena), *new = row_new(&arena);
    Pair pair = {.thresholds = DEFAULT_THRESHOLDS, .old = old, .new = new};
    for (long round = 1, look = verdict_next_look(0); round <= ROUNDS; round++) {
        VEC_PUSH(&arena, &old->timings[TIMING_CPU], noisy_seconds(seed, 1, scenario.cpu_noise));
        VEC_PUSH(&arena, &old->timings[TIMING_WALL], noisy_seconds(seed, 1, scenario.wall_noise));
        VEC_PUSH(&arena, &new->timings[TIMING_CPU],
                 noisy_seconds(seed, scenario.cpu_ratio, scenario.cpu_noise));
        VEC_PUSH(&arena, &new->timings[TIMING_WALL],
                 noisy_seconds(seed, scenario.wall_ratio, scenario.wall_noise));
        if (round < look && round < ROUNDS) continue;
        pair_judge(&arena, &pair, 1);
        if (pair_is_settled(&pair)) break;
        look = verdict_next_look(round);
    }
    Verdict verdict = pair_verdict(&pair);
    arena_free(&arena);
    return verdict;
}

// The share of comparisons that end in the verdict.
static double rate_of(Verdict verdict, Scenario scenario) {
    enum { COMPARISONS = 500 };
    unsigned short seed[3] = {1, 2, 3};
    int count = 0;
    for (int i = 0; i < COMPARISONS; i++) count += simulate_comparison(seed, scenario) == verdict;
    return (double)count / COMPARISONS;
}

static void repeated_looks_raise_few_false_alarms(Test *test) {
    Scenario loaded = {1, 1, 0.04, 0.25}, hopeless = {1, 1, 0.25, 0.25};
    CHECK(rate_of(VERDICT_WORSE, loaded) <= 0.01);
    CHECK(rate_of(VERDICT_NOISY, loaded) <= 0.05);
    CHECK(rate_of(VERDICT_WORSE, hopeless) <= 0.01);
    CHECK(rate_of(VERDICT_NOISY, hopeless) >= 0.5);
}

static void five_percent_is_caught_through_noise(Test *test) {
    CHECK(rate_of(VERDICT_WORSE, (Scenario){1.05, 1.05, 0.03, 0.25}) >= 0.95);
    CHECK(rate_of(VERDICT_WORSE, (Scenario){1, 1.05, 0.01, 0.025}) >= 0.95);
}

static void counters_that_take_turns_are_scaled(Test *test) {
    CHECK(counters_scale(1000, 400, 400) == 1000);
    CHECK(counters_scale(1000, 400, 100) == 4000);
    CHECK(isnan(counters_scale(0, 400, 0)));
}

static void number_formats(Test *test) {
    Arena *arena = &test->arena;
    CHECK(string_equal(quantity(arena, 0.01234, UNIT_SECONDS), "12.3 ms"));
    CHECK(string_equal(quantity(arena, 0.99996, UNIT_SECONDS), "1.00 s"));
    CHECK(string_equal(quantity(arena, 2.6e9, UNIT_BYTES), "2.60 GB"));
    CHECK(string_equal(quantity(arena, 0, UNIT_BYTES), "0 B"));
    CHECK(string_equal(quantity(arena, NAN, UNIT_COUNT), ""));
    CHECK(string_equal(quantity_plain(arena, 2600.4), "2,600"));
    CHECK(string_equal(quantity_change(arena, (Interval){1.052, 1.048, 1.059}),
                       "+5.2% (+4.8% to +5.9%)"));
}

#define CASE(function) {#function, function}

int main(void) {
    static const struct {
        const char *name;
        void (*run)(Test *test);
    } cases[] = {
        CASE(medians),
        CASE(signed_rank_interval),
        CASE(signed_rank_critical_values),
        CASE(too_few_samples),
        CASE(pairing_cancels_drift),
        CASE(an_outlier_moves_no_estimate),
        CASE(steps_are_found_and_spikes_are_not),
        CASE(verdicts_on_time),
        CASE(many_pairs_need_more_evidence),
        CASE(repeated_looks_raise_few_false_alarms),
        CASE(five_percent_is_caught_through_noise),
        CASE(counters_that_take_turns_are_scaled),
        CASE(number_formats),
    };
    printf("1..%zu\n", COUNT_OF(cases));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Test test = {0};
        cases[i].run(&test);
        printf("%s %zu %s\n", test.failures ? "not ok" : "ok", i + 1, cases[i].name);
        arena_free(&test.arena);
    }
    return 0;
}
