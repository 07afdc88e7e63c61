// A trial is one subject at one size and thread count: the runs that fill in one row of results.
// The functions that measure pass over a trial that has already failed.
#pragma once

#include "subject.h"

typedef struct {
    Subject *subject;
    Row *row;
    Slice answer;
    double check_seconds;
    const char *generated_assembly; // What it compiled while it ran, or NULL.
} Trial;

typedef VEC(Trial *) Trials;

Trial *trial_new(Arena *arena, Subject *subject, long size, long threads);

bool trial_is_ok(const Trial *trial);

// A run of the product with the trial's arguments and environment, after the words of `wrapper`.
Process *trial_process(const Lab *lab, const Trial *trial, Product product, Strings wrapper);

// Marks the trial as crashed or timed out, and forgets its measurements.
void trial_fail(Arena *arena, const Trial *trial, const Process *process);

// Says in the row why a measurement is missing.
void trial_note(Arena *arena, const Trial *trial, const char *what, const char *why);

// A file that a run may write, and that does not exist yet.
const char *trial_scratch_file(Arena *arena, const Trial *trial, const char *name);

// Runs it once, for its answer and its counters.
void trial_check(const Lab *lab, Trial *trial);

// Fails the trials whose answer is not the expected one or, lacking that, not the majority's.
void trials_judge_answers(const Lab *lab, Trials trials);

// Runs it once more, for its allocation, collections and peak memory, and for what it
// reports of itself.
void trial_measure_memory(const Lab *lab, Trial *trial);

// Runs their counting products, for the bytes of each allocation site.
void trials_count_sites(const Lab *lab, Trials trials);

// Runs them under Cachegrind, if the lab simulates.
void trials_simulate(const Lab *lab, Trials trials);

// Times each once with hyperfine, in a random order.
void trials_time_round(const Lab *lab, Trials trials);

// Times its kernel with Google Benchmark, if it has one.
void trial_time_kernel(const Lab *lab, const Trial *trial);
