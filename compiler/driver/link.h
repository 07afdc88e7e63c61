// The files that oxopt is installed with, and the link step that uses them.
#pragma once

#include "backend/backend.h"
#include "driver/options.h"

// PREFIX/lib/oxlab, found from the file that holds this code so that the prefix can move.
const char *link_home(Arena *arena);

// Returns NULL, or why the output cannot or must not be written.
const char *link_check_output(Arena *arena, const Options *options);

// Compiles the C files, and links them and `code` with the runtime and then `libraries`. What the C
// compiler prints goes to `log`. Returns NULL or what failed.
const char *link_program(const Options *options, const Code *code, Arguments libraries, Text *log);
