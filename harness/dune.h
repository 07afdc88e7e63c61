// A dune project's executable as a workload, which oxopt builds without dune.
#pragma once

#include "workload.h"

// `path` is a folder of a dune project with one executable in or under it, or FOLDER/NAME.exe.
// Returns NULL if it is neither.
Workload *dune_workload(Arena *arena, const char *path);

// Where dune itself puts the one executable of the project at `root`, from there.
const char *dune_built_path(Arena *arena, const char *root);
