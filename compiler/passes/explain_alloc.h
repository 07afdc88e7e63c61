// --explain-alloc: what became of each allocation in the user's source, and why.
#pragma once

#include "passes/passes.h"
#include "support/text.h"

typedef struct AllocSites AllocSites;

// Call this on the program as lowered, and the other once it is optimised.
AllocSites *explain_alloc_start(IrProgram *program);
void explain_alloc_finish(AllocSites *sites, const PassOptions *options);

// A line for each site.
void explain_alloc_print(const AllocSites *sites, Text *out);

// The line of one allocation in the user's source, without its end.
const char *explain_alloc_describe(AllocSites *sites, const IrInstr *alloc);
