#include "support/stopwatch.h"
#include <time.h>

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

Stopwatch stopwatch_start(Text *log) {
    return (Stopwatch){log, milliseconds()};
}

double stopwatch_elapsed(const Stopwatch *stopwatch) {
    return milliseconds() - stopwatch->last_lap;
}

void stopwatch_lap(Stopwatch *stopwatch, const char *name) {
    if (!stopwatch->log) return;
    text_printf(stopwatch->log, "%-20s %8.2f ms\n", name, stopwatch_elapsed(stopwatch));
    *stopwatch = stopwatch_start(stopwatch->log);
}
