// Workloads as they were at a commit of the git repository around the current folder. A commit's
// files are copied to a scratch folder; the user's checkout, index and references are only read.
#pragma once

#include "lab.h"

typedef struct {
    const char *hash, *subject;
    long position; // The number of first-parent commits up to it, which orders a history.
} Commit;

typedef VEC(Commit) Commits;

// The full hash, or NULL if `name` is no commit of the repository around `folder`.
const char *revision_resolve(Arena *arena, const char *folder, const char *name);

// Whether tracked files in `folder` differ from the current commit.
bool revision_has_changes(Arena *arena, const char *folder);

Commit revision_describe(Arena *arena, const char *folder, const char *hash);

// The first-parent commits after `old` up to `new`, oldest first. With no `old`, all up to `new`.
Commits revision_range(Arena *arena, const char *old, const char *new);

// "1a2b3c4d Subject"
const char *commit_label(Arena *arena, Commit commit);

// The workloads at `paths`, which are relative to the current folder. With no paths, the folder's
// own workload, or else those in its subfolders. Those that the commit lacks are left out.
Workloads revision_workloads(Lab *lab, const char *hash, Strings paths);
