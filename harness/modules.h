// Finds the source files of an OCaml program, by looking for module names in its text.
// Outside compilers need them listed in order, and reports show them.
#pragma once

#include "common/strings.h"

typedef struct {
    Strings files;   // Paths, each after those it depends on.
    Strings outside; // The modules that the files name, and that none of them defines.
} Program;

// Modules are sought beside the file that names them, then in `folders`.
Program modules_find(Arena *arena, const char *main, Strings folders);

// "gauss.ml" defines "Gauss".
const char *module_of_file(Arena *arena, const char *path);
