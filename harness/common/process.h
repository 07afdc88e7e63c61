// Running other programs. Each runs with no shell, no input and a process group of its own, which
// is killed when it ends, overruns, or the lab is interrupted.
#pragma once

#include "common/strings.h"
#include <sys/types.h>

typedef enum { PROCESS_EXITED, PROCESS_SIGNALLED, PROCESS_TIMED_OUT, PROCESS_FLOODED } ProcessEnd;

typedef struct {
    Strings command;
    Strings environment;       // NAME=VALUE, added to the lab's own.
    bool has_bare_environment; // Of the lab's variables, only PATH is passed on.
    const char *folder;        // NULL for the current one.
    double timeout_seconds;    // Zero for none.

    // Called in the lab while the child waits to execute its program.
    void (*before_start)(pid_t child, void *context);
    void *context;

    ProcessEnd end;
    int code; // The exit status or the signal.
    Slice output, errors;
} Process;

typedef VEC(Process *) Processes;

// From now on, an interrupt waits for the next process_run, which exits in good order.
void process_defer_interrupts(void);

void process_run_all(Arena *arena, Processes processes, unsigned at_once);

// Returns process_succeeded(process).
bool process_run(Arena *arena, Process *process);

bool process_succeeded(const Process *process);

// How it ended, then the start of what it said.
const char *process_describe_failure(Arena *arena, const Process *process);

// What the command printed, trimmed, or NULL if it failed.
#define PROCESS_ASK(arena, ...) process_ask(arena, (const char *[]){__VA_ARGS__, NULL})
const char *process_ask(Arena *arena, const char *const *null_terminated_command);

double clock_seconds(void);
