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
    Thresholds thresholds;
    const Row *old, *new;
    Times times;
    bool is_same_executable;
    double allocation_spread; // The most that two runs of one side differed by, in bytes.
    Strings changed_functions;
    Strings grown_sites;
    VEC(Judgement) judgements;
} Pair;

typedef VEC(Pair *) Pairs;

// Replaces the pair's judgements. The more pairs are judged together, the surer each must be.
void pair_judge(Arena *arena, Pair *pair, unsigned pair_count);

// Times are judged after ever longer stretches of rounds, since each look risks a false alarm.
// The first look is the one after zero.
long verdict_next_look(long rounds);

// Whether more rounds are unlikely to change the verdict.
bool pair_is_settled(const Pair *pair);

// The first judgement that is worse, or NULL.
const Judgement *pair_regression(const Pair *pair);

Verdict pair_verdict(const Pair *pair);
Verdict pairs_verdict(Pairs pairs);
const char *verdict_name(Verdict verdict);
