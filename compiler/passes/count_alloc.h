// --count-alloc: a program that measures the bytes of each allocation site, and lists them at exit.
#pragma once

#include "passes/explain_alloc.h"

// Call this on the optimised program, after explain_alloc_finish.
void count_alloc_run(IrProgram *program, AllocSites *sites);
