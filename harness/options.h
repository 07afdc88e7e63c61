// The command line. One table describes every option, and which commands take it.
#pragma once

#include "common/strings.h"
#include <stdio.h>

typedef VEC(long) Numbers;

typedef enum {
    COMMAND_SWEEP = 1 << 0,
    COMMAND_REPORT = 1 << 1,
    COMMAND_COMPARE = 1 << 2,
    COMMAND_HISTORY = 1 << 3,
    COMMAND_BISECT = 1 << 4,
    COMMAND_INIT = 1 << 5,
    COMMAND_DOCTOR = 1 << 6,
    COMMAND_MERGE = 1 << 7,
    COMMAND_GATE = 1 << 8,
} CommandBit;

// An option that was not given is false, NULL, empty or zero.
typedef struct {
    Strings operands;
    Strings program_arguments; // What follows `--`.
    Strings forwarded; // The options as typed, but for those that only the submitter of a Slurm job
                       // uses.
    bool help, quick, suite, fresh, dry_run, plain, no_limit, no_simulate, no_sites, any_answer;
    bool slurm, accept;
    const char *out, *format, *oxopt, *flags, *history, *record, *metric, *shard, *sbatch;
    Strings toolchains, settings, environment, workloads, variants, events, inference;
    Numbers sizes, threads, pinned_cpus;
    long rounds, jobs;
    double budget_seconds, timeout_seconds, threshold_percent;
} Options;

// `arguments` are those after the command's name, and end in NULL.
Options options_parse(Arena *arena, CommandBit command, const char *name, char **arguments);

// The options that change what is measured, as they could be typed. It is empty if there are none.
const char *options_describe_setup(Arena *arena, const Options *options);

void options_print_help(Arena *arena, CommandBit command, FILE *stream);
