// Threads for the compiler. Every phase recurs over the program's nesting, so each has a large
// stack, of which only the pages that are used cost memory.
#pragma once

#include "support/base.h"

enum { MOST_WORKERS = 256 };

typedef void Work(void *context);

// How many threads the process may run at once.
uint32_t workers_available(void);
// Runs `work` on one new thread and waits for it. Returns 0, or why it could not as an `errno`.
int workers_run_one(Work *work, void *context);
// Runs `work` on up to `count` threads, of which the caller is one, and waits for them all.
void workers_run(uint32_t count, Work *work, void *context);
