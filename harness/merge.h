// Joining the results of sweeps that ran apart.
#pragma once

#include "common/strings.h"

// `paths` are sweeps' folders or results files. Writes into the claimed folder `out`, and returns
// the exit status, which is a failure if a variant failed or a shard is missing.
int merge_into(Arena *arena, Strings paths, const char *out);
