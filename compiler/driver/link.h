// The files that oxopt is installed with, and the link step that uses them.
#pragma once

#include "backend/backend.h"
#include "driver/options.h"

// PREFIX/lib/oxlab, found from the file that holds this code so that the prefix can move.
const char *link_home(Arena *arena);

// Returns NULL, or why the output cannot or must not be written.
const char *link_check_output(Arena *arena, const Options *options);

// Adds what a program that calls Jtrt needs. Returns NULL, or why it cannot have that.
const char *link_add_specialiser(Arena *arena, const Options *options, Arguments *libraries);

// Compiles the C files, and links them and `code` with `libraries` and the runtime. What the C
// compiler prints goes to `log`. Returns NULL or what failed.
const char *link_program(const Options *options, const Code *code, Arguments libraries, Text *log);
