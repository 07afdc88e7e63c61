// Where a program's heap allocation comes from, by source line.
#pragma once

#include "reports/group.h"
#include "reports/table.h"

// The lines that allocate most in any variant, with a column for each variant. It may have no rows.
Table sites_table(Arena *arena, Group group);

// A sentence that names the row's largest site, or NULL if it allocates next to nothing.
const char *sites_largest(Arena *arena, const Row *row);
