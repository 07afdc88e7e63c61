// The rows of one workload at one size and thread count. They were timed in the same rounds, so
// their times can be compared in pairs.
#pragma once

#include "common/results.h"

typedef struct {
    const Study *study;
    long size, threads;
    Rows rows;
    Rows measured; // Those that did not fail. Speed-ups are over the first of them.
} Group;

typedef VEC(Group) Groups;

// There is at least one, unless the study has no rows.
Groups groups_of(Arena *arena, const Results *results, const Study *study);

// The one with the largest size, then the most threads.
Group groups_headline(Groups groups);

// How many times faster `row` is than `other`, by wall time, with a 95% interval.
Interval speedup_over(const Row *row, const Row *other);
Interval group_speedup(Group group, const Row *row);

// How many of the workload's own units of work one run does, or NAN.
double group_units(Group group);

// oxopt's row for that variant, if it was measured.
const Row *group_variant(Group group, const char *variant);
