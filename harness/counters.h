// Performance counters of a child process, through libpfm4 and perf_event_open.
#pragma once

#include "common/process.h"
#include "common/results.h"
#include <perfmon/pfmlib_perf_event.h>

typedef struct {
    const char *name;
    struct perf_event_attr encoding;
    int error; // Why this machine cannot count it, as an errno value, or zero.
} Event;

typedef VEC(Event) Events;

// The usual events and the `extra` ones. Only opening an event tells whether it can be counted,
// so each is tried. A name that libpfm4 does not know is an error.
Events events_probe(Arena *arena, Strings extra);

bool events_can_count(Events events, const char *name);

// What to tell a user whose event cannot be counted.
const char *event_obstacle(const Event *event);

// When events outnumber the hardware's counters they take turns, and each is scaled up to the
// whole run. One that never had a turn was not counted, which is NAN and not zero.
double counters_scale(uint64_t value, uint64_t time_enabled, uint64_t time_running);

// Runs the process, and returns what it and its threads and children counted in user mode.
Counters counters_run(Arena *arena, Events events, Process *process);
