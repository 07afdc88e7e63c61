// The tables of a workload's results, with a line for each row of the given groups.
#pragma once

#include "reports/group.h"
#include "reports/table.h"

Table tables_summary(Arena *arena, Groups groups);
Table tables_time(Arena *arena, Groups groups);
Table tables_memory(Arena *arena, Groups groups);
Table tables_counters(Arena *arena, Groups groups);

// What the programs reported of themselves. It has no lines if they reported nothing.
Table tables_readings(Arena *arena, Groups groups);
