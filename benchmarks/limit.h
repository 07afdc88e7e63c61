// What the workloads' C versions share.
#pragma once

#include <stdio.h>
#include <stdlib.h>

// The counterpart of [@inline never]: a weak function is neither inlined nor analysed by callers.
#define REAL_CALL __attribute__((noinline, weak))

// What the lab times in process.
void kernel(long size);

static inline long size_argument(int argc, char **argv) {
    if (argc == 2) return strtol(argv[1], NULL, 10);
    fprintf(stderr, "usage: %s SIZE\n", argv[0]);
    exit(2);
}
