// A program to measure, and how to run it.
#pragma once

#include "common/results.h"
#include "installation.h"
#include "options.h"

#define MANIFEST_NAME "workload.yaml"
#define SIZE_PLACEHOLDER "{size}"

// The keys of workload.yaml, which docs/lab.md describes. Paths are relative to `folder`.
typedef struct {
    const char *name, *description;
    const char *folder;
    const char *run_folder;
    const char *generated; // A scratch folder of modules that the lab wrote for it, or NULL.
    const char *main, *plain, *limit, *kernel, *expected;
    Strings stubs, includes, flags, c_flags, link_flags;
    const char *build;
    Strings run, args;
    Numbers sizes, threads;
    const char *unit;
    double units_per_size;
    Thresholds thresholds;
} Workload;

typedef VEC(Workload *) Workloads;

// The defaults, for a workload in `folder`.
Workload *workload_new(Arena *arena, const char *folder);

Workload *manifest_load(Arena *arena, const char *path);

// `what` is a folder with a manifest, a manifest, a .ml file, a dune executable, or the name of a
// bundled workload. Returns NULL if it is none of these. The command line's sizes, threads and
// arguments are applied.
Workload *workload_find(Arena *arena, const Installation *installation, const Options *options,
                        const char *what);

// Gives each workload a name of its own, by numbering those that share one.
void workloads_tell_apart(Arena *arena, Workloads workloads);

const char *workload_path(Arena *arena, const Workload *workload, const char *relative);
Strings workload_include_folders(Arena *arena, const Workload *workload); // As absolute paths.
const char *workload_fill_size(Arena *arena, const char *text, long size);
