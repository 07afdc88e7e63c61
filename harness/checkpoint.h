// The rows that a sweep has finished, kept until it ends, so that it can resume if it is stopped.
// A checkpoint holds the trials of one setting, which must be timed together.
#pragma once

#include "trial.h"

// Its name covers the executables, their inputs, the machine and the way of measuring.
// NULL if the lab has no cache.
const char *checkpoint_path(const Lab *lab, Trials trials);

// Fills in the trials' rows, if there is such a checkpoint.
bool checkpoint_restore(const Lab *lab, Trials trials, const char *path);

void checkpoint_store(const Lab *lab, Trials trials, const char *path);

// After this, the next sweep measures everything again.
void checkpoints_remove(const Lab *lab);
