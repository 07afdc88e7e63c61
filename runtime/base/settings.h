// What the environment and Gc.set have chosen.
#pragma once

#include "base/base.h"

enum { MAX_THREAD_COUNT = 1024 };

typedef struct {
    // Fixed at start-up.
    size_t thread_count;
    const char *stats_path; // Or NULL.
    bool stress;

    // Any thread may change these. They guard no other data.
    atomic_size_t nursery_bytes;  // For each thread; zero lets the collector choose.
    atomic_size_t space_overhead; // Garbage allowed between major collections, in % of live data.
    atomic_size_t stack_bytes;
} Settings;

extern Settings oxrt_settings;

// Any thread may change this too. It stands alone for entry.S.
extern atomic_bool oxrt_records_backtraces;

void oxrt_settings_read(void);

// Each brings its argument into the range that works.
void oxrt_settings_set_nursery_words(size_t words);
void oxrt_settings_set_space_overhead(size_t percent);
void oxrt_settings_set_stack_words(size_t words);
