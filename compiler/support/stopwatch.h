// Times the phases of a compilation, for --time-passes.
#pragma once

#include "support/text.h"

typedef struct {
    Text *log; // NULL if no one asked.
    double last_lap;
} Stopwatch;

Stopwatch stopwatch_start(Text *log);
double stopwatch_elapsed(const Stopwatch *stopwatch); // Milliseconds since the last lap.
// Logs the time since the last lap under this name.
void stopwatch_lap(Stopwatch *stopwatch, const char *name);
