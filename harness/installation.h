// Where the lab's own files are. They are found from the executable, so a prefix can be moved.
#pragma once

#include "common/strings.h"

typedef struct {
    const char *oxopt;
    const char *shim;     // The archive that kernel programs link.
    const char *bundled;  // The workloads that come with the lab.
    const char *suite;    // More of them, which share a folder and have a NAME.yaml each.
    const char *supplied; // The modules that it gives to outside compilers.
    const char *assets;   // The HTML report's style and script.
} Installation;

Installation installation_find(Arena *arena);
