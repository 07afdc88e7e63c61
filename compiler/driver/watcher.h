// Notices edits to the sources of a build, for --watch.
#pragma once

#include "driver/options.h"

typedef struct {
    int events; // An inotify instance.
    const Options *options;
    Arena arena;
    Map folders; // Those that the current build has asked to watch.
    int error;   // Why one of them is not watched, as an `errno`, or 0.
} Watcher;

void watcher_start(Watcher *watcher, const Options *options);
// Reads from the disk, and watches wherever it is asked to look.
FileReader watcher_reader(Watcher *watcher);
// Waits until a source may have changed. Returns 0, or why it cannot tell as an `errno`.
int watcher_wait(Watcher *watcher);
