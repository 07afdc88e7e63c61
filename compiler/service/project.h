// Checks a whole program: the given files, and each unit that they name, found on demand beside the
// file that names it, then in the include folders, then in the library.
#pragma once

#include "service/load_path.h"
#include "typing/typed_module.h"

typedef struct Unit Unit;

typedef struct {
    Unit *unit;
    Span span; // Where it is first named.
} Import;

struct Unit {
    const Ident *ident; // Holds its name, and is the root of the paths into it.
    bool in_library;
    const ModuleType *type; // What other units see.
    // Its implementation, coerced to its interface. NULL if it has only an interface.
    TypedModule *module;
    VEC(Import) imports; // The units that must be initialised before it.
};

typedef struct {
    LoadPath load_path;
    VEC(const char *) roots; // The `.ml` and `.mli` files on the command line, in order.
    // Takes the library's interfaces on trust. Its units then have no `module`, so the result is
    // good for diagnostics but cannot be lowered.
    bool trusts_library;
} ProjectOptions;

typedef struct {
    Checker *checker;  // Later phases ask it about types.
    const Env *env;    // Has the predefined types, and `Stdlib` opened. Any env finds any unit.
    VEC(Unit *) units; // In order of initialisation, from `Stdlib` on.
    VEC(Unit *) roots;
} Project;

// The result is only meaningful if `comp` has no errors afterwards.
Project project_check(Compilation *comp, const ProjectOptions *options);
// Appends the signature of each root, as `-i` shows it.
void project_print_signatures(const Project *project, Text *out);
