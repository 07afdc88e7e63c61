// The history of measurements over commits, in SQLite. Nothing in it is ever overwritten, and
// each addition is one transaction.
#pragma once

#include "gauge.h"
#include "revision.h"

// A row, and where it belongs.
typedef struct {
    Commit commit;
    const Workload *workload;
    const Row *row;
} Entry;

typedef VEC(Entry) Entries;

// One gauge of one measurement on one machine, in the order of the commits.
typedef struct {
    const char *machine;
    Row identity; // Only its workload, toolchain, variant, size and threads are set.
    Gauge gauge;
    double threshold;
    Commits commits;
    Samples values;
} Series;

typedef VEC(Series) SeriesList;

// Makes the file if need be. Rows that failed are left out. Each machine has series of its own, and
// so has each choice of arguments, flags and variables on the command line.
void store_add(const Lab *lab, const char *path, Entries entries);

// A commit that was measured several times has the mean of its values.
SeriesList store_read(Arena *arena, const char *path);
