// --explain-alloc: what became of each allocation in the user's source, and why.
#pragma once

#include "passes/passes.h"
#include "support/text.h"

typedef struct AllocSites AllocSites;

// Call this on the program as lowered, and the other once it is optimised.
AllocSites *explain_alloc_start(IrProgram *program);
void explain_alloc_finish(AllocSites *sites, const PassOptions *options, Text *out);
