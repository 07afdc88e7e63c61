#include "tools.h"
#include "common/process.h"

static const struct {
    const char *command, *package, *job;
    bool is_essential;
} tools[] = {
    [TOOL_HYPERFINE] = {"hyperfine", "hyperfine", "times", true},
    [TOOL_GNUPLOT] = {"gnuplot", "gnuplot-nox", "plots", true},
    [TOOL_CC] = {"cc", "gcc", "linking", true},
    [TOOL_TIME] = {"time", "time", "memory figures", true},
    [TOOL_VALGRIND] = {"valgrind", "valgrind", "simulated counters", false},
    [TOOL_GIT] = {"git", "git", "comparing revisions", false},
};

const char *tool_command(Tool tool) {
    return tools[tool].command;
}

bool tool_is_essential(Tool tool) {
    return tools[tool].is_essential;
}

const char *tool_version(Arena *arena, Tool tool) {
    const char *answer = PROCESS_ASK(arena, tools[tool].command, "--version");
    return answer ? string_copy(arena, answer, strcspn(answer, "\n")) : NULL;
}

const char *tool_advice(Arena *arena, Tool tool) {
    return arena_printf(arena, "needed for %s: install the package %s", tools[tool].job,
                        tools[tool].package);
}

void tool_require(Arena *arena, Tool tool) {
    if (!tool_version(arena, tool))
        fail("%s is not installed, and is %s", tools[tool].command, tool_advice(arena, tool));
}
