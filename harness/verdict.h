// Judging whether a new row is worse than an old one.
#pragma once

#include "gauge.h"

// In rising order of concern.
typedef enum { VERDICT_SAME, VERDICT_BETTER, VERDICT_NOISY, VERDICT_WORSE } Verdict;

typedef struct {
    Gauge gauge;
    double old, new;
    Interval ratio; // New over old. A count's has no width.
    Verdict verdict;
} Judgement;

// How the two rows' times were taken.
typedef enum {
    TIMES_PAIRED,
    TIMES_APART,        // On one machine, at different moments.
    TIMES_INCOMPARABLE, // On different machines.
} Times;

typedef struct {
    const char *label;
    const Workload *workload; // For its thresholds.
    const Row *old, *new;
    Times times;
    bool is_same_executable;
    Strings changed_functions;
    VEC(Judgement) judgements;
} Pair;

typedef VEC(Pair *) Pairs;

// Replaces the pair's judgements. The more pairs are judged together, the surer each must be.
void pair_judge(Arena *arena, Pair *pair, unsigned pair_count);

Verdict pair_verdict(const Pair *pair);
Verdict pairs_verdict(Pairs pairs);
const char *verdict_name(Verdict verdict);
