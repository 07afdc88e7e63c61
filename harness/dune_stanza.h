// One executable or library of a dune file, as far as the lab can honour it. Whatever would change
// the program and cannot be honoured fails, with its file and line.
#pragma once

#include "sexp.h"

typedef struct {
    const Sexp *sexp;
    const char *folder; // Absolute.
    Sexps neighbours;   // Every stanza of its file.
} Stanza;

typedef VEC(Stanza) Stanzas;

// Paths are absolute.
typedef struct {
    Strings folders; // Its own, and any that (include_subdirs unqualified) adds.
    Strings sources; // The .ml and .mli files of its modules.
    Strings stubs, flags, c_flags, link_flags;
    Sexps libraries;
    bool is_wrapped;
} Component;

// The values of (name ...) or (names ...).
Strings stanza_names(Arena *arena, Stanza stanza);

Component stanza_read(Arena *arena, Stanza stanza);

// Fails if an (env ...) among them sets flags that change the program.
void stanzas_check_environment(Arena *arena, Sexps stanzas);

// The folder and those under it, but for the ones that dune ignores.
Strings dune_folders(Arena *arena, const char *folder);
