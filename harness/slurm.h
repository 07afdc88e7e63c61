// A sweep as a Slurm job array. The nodes must see this oxlab, the sources and the output folder at
// the same paths.
#pragma once

#include "lab.h"

// Submits a shard for each workload, waits, and merges them. Returns the exit status.
int slurm_sweep(const Lab *lab, unsigned workload_count);
