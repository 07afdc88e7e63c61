// Pairs up an old program's measurements with a new one's, and judges them.
#pragma once

#include "lab.h"
#include "verdict.h"

typedef struct {
    Pairs pairs;
    Strings notes;       // What was not compared, and why.
    const char *failure; // Why there is no verdict, or NULL.
} Comparison;

// Builds both sides and runs them in shuffled pairs, until each verdict is clear or the budget is
// spent. Workloads are matched by name, unless each side has just one.
Comparison comparison_measure(Lab *lab, Workloads old, Workloads new, bool with_times);

// The same for rows that are already measured.
Comparison comparison_of_results(const Lab *lab, const Results *old, const Results *new);
