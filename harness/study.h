// Measuring one workload in full: every subject, at every size and thread count.
#pragma once

#include "trial.h"

typedef struct {
    long size, threads;
} Setting;

typedef VEC(Setting) Settings;

// The settings of the workload that `subject` belongs to.
Settings study_settings(Arena *arena, const Subject *subject, bool only_first_size);

// "pi, size 1000, 2 threads"
const char *study_setting_label(Arena *arena, const Workload *workload, Setting setting);

// Checks the trials' answers, and measures their memory.
void study_check(const Lab *lab, Trials trials, bool answers_must_agree);

// Its sources and builds. The subjects have been built and measured, into `rows`.
Study *study_describe(Arena *arena, Subjects subjects, Rows rows);

// Builds and measures the subjects of one workload, and adds what it finds to `results`.
void study_run(Lab *lab, Subjects subjects, bool only_first_size, Results *results);
