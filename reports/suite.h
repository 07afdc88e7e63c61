// The summary of a suite: each workload's speed-up over one baseline, and their geometric mean.
#pragma once

#include "common/results.h"
#include "reports/table.h"

typedef struct {
    const char *title;
    Table table; // A line for each workload and one for the means; a column for each variant.
} Suite;

// The results must have a suite_baseline.
Suite suite_summarise(Arena *arena, const Results *results);
