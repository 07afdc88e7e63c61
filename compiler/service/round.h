// One round of checking, and how its threads share the files.
//
// A thread that needs a file which no one has started checks it there and then, above the suspended
// one on its own stack. If another thread has it, this one sleeps, and a spare one takes its turn.
// Those work ahead, on the units that a file's text suggests it will need.
#pragma once

#include "service/workspace.h"
#include "support/workers.h"

struct Round {
    Workspace *workspace;
    const ProjectOptions *options;
    Compilation *comp; // The caller's. Only the thread that walks the imports uses it.
    Arena *arena;
    Folder *library;
    Place *stdlib;
    VEC(Folder *) include_folders;
    Map given; // By name: the units on the command line, which are visible from every folder.

    pthread_mutex_t lock;
    pthread_cond_t file_done, work_waits;
    uint32_t jobs, running;
    VEC(File *) queue;
    uint32_t taken; // From the queue.
    bool is_over, met_cycle;
};

// Calls `walk` on this thread, while others work ahead.
void round_run(Round *round, Work *walk, void *context);

// The unit that `name` means in that file, or NULL.
Place *round_search(Round *round, const File *from, Symbol name, bool library_only);
// NULL unless this round has come across the unit.
Place *round_find_again(Round *round, Place *place);
// Whether the source with that id may differ from what an earlier round read.
bool round_has_changed(Round *round, uint32_t source, uint32_t since);
// Has the units that `from` may name checked in advance.
void round_suggest_names(Round *round, const File *from);
void round_suggest(Round *round, const Place *place);

// Returns once `file` has a current result. `waiter` may be NULL. Returns false at once if `file`
// is suspended for the waiter, in which case `cycle`, unless it is NULL, gets the units' names.
bool round_await(Round *round, File *waiter, File *file, Text *cycle);
