// The files that oxopt is installed with, and the link step that uses them.
#pragma once

#include "driver/options.h"

// PREFIX/lib/oxlab, found from this executable so that the prefix can move.
const char *link_home(Arena *arena);

// Compiles the C files, and links them and `code` with the runtime. Returns NULL or what failed.
const char *link_program(Arena *arena, const Options *options, const char *code);
