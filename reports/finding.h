// What a sweep found, in sentences.
#pragma once

#include "reports/group.h"

// "Unboxing removed 104 heap bytes and 21 instructions per step: 1.92x faster (1.88-1.95)."
const char *finding_main(Arena *arena, Group group);

// How the most optimised variant stands against other toolchains, where it still allocates, and
// which variants have identical code. It may be empty.
const char *finding_context(Arena *arena, Group group);

// For each row that failed or lacks a measurement: which it is, and why.
Facts finding_problems(Arena *arena, Groups groups);

// "cpu: AMD EPYC; cpus: 2; ...", or NULL if there are no facts.
const char *finding_machine(Arena *arena, Facts machine);

// How the counters were obtained, if that needs saying, or NULL.
const char *finding_caveat(const Results *results);
