// Finds and checks compilation units on demand.
//
// Naming a unit checks just enough to know its type: its interface, or its implementation if it has
// none. The implementation behind an interface waits until the unit is known to be in the program.
#pragma once

#include "service/project.h"
#include "typing/env.h"

typedef enum { PROGRESS_NONE, PROGRESS_STARTED, PROGRESS_DONE } Progress;

typedef struct {
    Unit unit; // First, so that a Unit leads back here.
    UnitFiles files;
    const char *folder;
    Progress typing, ordering;
    bool is_implemented; // Its implementation has been looked for and checked.
    Map named;           // The units that its names have led to.
    Map imported;
} LoadedUnit;
typedef VEC(LoadedUnit *) LoadedUnits;

typedef struct {
    Checker *ck;
    LoadPath load_path;
    const Env *initial; // Has `Stdlib` opened, once that is known.
    Map by_place;       // From a folder followed by a unit's name, to that unit.
    Map by_ident;
    LoadedUnits given;  // On the command line. They are visible from every folder.
    LoadedUnits active; // Being checked, each for the sake of the one before.
} Loader;

// Checks the interface of `Stdlib`. Returns NULL, after reporting, if that fails.
LoadedUnit *loader_start(Loader *loader, Compilation *comp, LoadPath load_path);
// Adds the unit of a file on the command line, or reports why it cannot.
void loader_add_file(Loader *loader, const char *path);
// Makes sure that both of the unit's files are checked.
void loader_check(Loader *loader, LoadedUnit *unit);
// Reports the cycle that closes at `span`, where the last unit of `path` names `first`, an earlier
// one.
void loader_report_cycle(Loader *loader, LoadedUnits path, const LoadedUnit *first, Span span);
