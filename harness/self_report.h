// What a program may report of itself in one untimed run: figures that it measured, in the file
// that OXLAB_FIGURES names, and the code that it generated, in that of OXRT_JIT_ASSEMBLY.
#pragma once

#include "trial.h"

void self_report_request(Arena *arena, const Trial *trial, Process *process);

// Returns whether the program reported anything.
bool self_report_collect(Arena *arena, Trial *trial);
