// The other programs that the lab runs, and what to say when one is missing.
#pragma once

#include "common/strings.h"

typedef enum {
    TOOL_HYPERFINE,
    TOOL_GNUPLOT,
    TOOL_CC,
    TOOL_TIME,
    TOOL_VALGRIND,
    TOOL_GIT,
} Tool;
enum { TOOL_COUNT = TOOL_GIT + 1 };

const char *tool_command(Tool tool);
bool tool_is_essential(Tool tool);

// NULL if it does not run.
const char *tool_version(Arena *arena, Tool tool);

// "needed for plots: install the package gnuplot-nox"
const char *tool_advice(Arena *arena, Tool tool);

// Fails if it does not run.
void tool_require(Arena *arena, Tool tool);
