// Checks a whole program: the given files, and each unit that they name, found on demand beside the
// file that names it, then in the include folders, then in the library.
//
// Each file has a checker of its own, and sees other units only through their interfaces
// (typing/interface.h). So files are checked side by side, and a workspace can keep each result for
// as long as the file's text, and the meaning of the names that it used, stay the same.
#pragma once

#include "service/load_path.h"
#include "typing/typed_module.h"

typedef struct Workspace Workspace;

Workspace *workspace_new(void);
void workspace_free(Workspace *workspace);
// Frees the typed trees, for the compilation's later phases to reuse their memory. The next build
// has to check those files again.
void workspace_drop_trees(Workspace *workspace);

typedef struct {
    const Ident *ident; // Holds its name, and is the root of the paths into it.
    bool in_library;
    // These three need `keeps_trees`.
    Checker *checker;       // Later phases ask it about the unit's types.
    const ModuleType *type; // What other units see.
    // Its implementation, coerced to its interface. NULL if it has only an interface.
    TypedModule *module;
} Unit;

typedef struct {
    LoadPath load_path;
    VEC(const char *) roots; // The `.ml` and `.mli` files on the command line, in order.
    uint32_t jobs;
    // Takes the library's interfaces on trust. Its units then have no `module`, so the result is
    // good for diagnostics but cannot be lowered.
    bool trusts_library;
    bool keeps_trees;
} ProjectOptions;

typedef struct {
    VEC(Unit *) units; // In order of initialisation, from `Stdlib` on.
    VEC(Unit *) roots;
    uint32_t file_count, checked_count; // The other files' earlier results still held.
} Project;

// `comp` must be unused. It gets the diagnostics, and the workspace's symbols, sources and pool.
// The result is only meaningful if there are no errors, and lasts until the workspace's next use.
Project project_check(Workspace *workspace, Compilation *comp, const ProjectOptions *options);
// Appends the signature of each root, as `-i` shows it.
void project_print_signatures(const Project *project, Text *out);

void project_report_cycle(Compilation *comp, const Text *names, Span span);
