// Runs the passes in order.
#pragma once

#include "passes/passes.h"
#include "support/stopwatch.h"

typedef struct {
    const char *skip;       // A pass to leave out, or NULL.
    const char *dump_after; // A pass after each run of which the IR goes to the log.
    bool verify;
    Stopwatch *stopwatch;
    Text *log;
} PipelineDebug;

// The lowest optimisation level that runs a pass of this name, or -1 if there is none.
int pipeline_lowest_level(const char *name);

// Returns NULL, or what the verifier found wrong.
const char *pipeline_run(IrProgram *program, PassOptions options, const PipelineDebug *debug);
