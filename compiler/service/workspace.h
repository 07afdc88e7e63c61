// What outlasts one round of checking: the files that have been asked for, what came of checking
// each, and the units that names can mean. project.h explains the whole.
//
// During a round, `Round.lock` guards all of this. The exception is a file's result: that belongs
// to the thread that has started it, and is only read once it is done.
#pragma once

#include "service/project.h"
#include "typing/env.h"
#include "typing/interface.h"

typedef enum { PROGRESS_NONE, PROGRESS_STARTED, PROGRESS_DONE } Progress;

typedef struct File File;
typedef struct Folder Folder;
typedef struct Round Round;

// What a name means in one folder, which may be nothing.
typedef struct {
    Ident ident; // First, so that it leads back here.
    Folder *folder;
    File *candidates[2][2]; // By the case of the first letter, and then by `is_interface`.

    // These hold if `round` is the current one.
    uint32_t round;
    File *interface, *implementation; // Either may be NULL.
    Progress ordering;
} Place;

struct Folder {
    const char *path;
    Map places; // By name.
};

// Something that checking a file learned from outside it.
typedef struct {
    Symbol name; // The name that was looked up, or NULL if a path led to the unit.
    bool library_only;
    Place *place;        // NULL if the name meant no unit.
    File *file;          // The one that gave the unit's type.
    uint32_t generation; // That file's, at the time.
} Dependency;

// A unit that must be initialised first.
typedef struct {
    Place *place;
    Span span; // Where it is first named.
} Import;

// What came of checking a file.
typedef struct {
    Arena arena;
    uint32_t round; // In which it was checked, or 0 if there is no result.
    File *against;  // The interface that an implementation was compared with.
    VEC(Dependency) dependencies;
    VEC(Import) imports;
    Interface interface;     // Empty for an implementation behind an interface.
    const char *needed_code; // Of an interface: something that only an implementation can provide.

    // The rest is freed at once, unless it holds diagnostics or someone wants the typed tree.
    Compilation comp;
    size_t checked_bytes;
    Checker *checker;
    const ModuleType *type;
    TypedModule *module;
} Result;

struct File {
    Source source; // First, so that it leads back here.
    Arena text;
    Place *place;
    bool is_interface;
    int error;           // Why it could not be read, as an `errno`, or 0.
    uint32_t changed;    // The last round that found its text changed.
    uint32_t generation; // Goes up when the type that it gives other units changes.
    Result result;

    // These hold if `round` is the current one.
    uint32_t round;
    Progress progress;
    bool is_queued, is_reported;
    File *awaited; // What its checking is suspended for.
};

struct Workspace {
    Compilation comp; // The parent of all others. Its arena is only used under its lock.
    Arena arena;
    ArenaPool pool;
    const Predef *predef; // Its identifiers are those of every checker.
    Map folders;          // By path.
    Map files_by_path;
    VEC(File *) files;
    uint32_t round;
    Round *current; // NULL between rounds.
};

Folder *workspace_folder(Workspace *workspace, const char *path);
// The unit of that name in the folder, or NULL.
Place *workspace_find(Workspace *workspace, Folder *folder, Symbol name);
// The unit of a `.ml` or `.mli` file, or NULL if there is no such file.
Place *workspace_find_file(Workspace *workspace, const char *path);
// Frees the files that the current round has not asked for.
void workspace_sweep(Workspace *workspace);

void result_free_checker(File *file);
void result_free(File *file);

static inline File *place_typing_file(const Place *place) {
    return place->interface ? place->interface : place->implementation;
}
