#include "driver/link.h"
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

const char *link_home(Arena *arena) {
    char path[PATH_MAX] = "";
    if (readlink("/proc/self/exe", path, sizeof path - 1) < 0) path[0] = 0;
    return arena_printf(arena, "%s/lib/oxlab", dirname(dirname(path)));
}

static void add_all(Arena *arena, Arguments *command, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) VEC_PUSH(arena, command, words[i]);
}

static const char *run(Arena *arena, Arguments command) {
    VEC_PUSH(arena, &command, NULL);
    pid_t child;
    int status,
        error = posix_spawnp(&child, command.items[0], NULL, NULL, (char **)command.items, environ);
    if (error)
        return arena_printf(arena, "cannot run cc, which links the program: %s. Install gcc.",
                            strerror(error));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0
               ? NULL
               : "cc failed to compile the C files or to link";
}

const char *link_program(Arena *arena, const Options *options, const char *code) {
    const char *home = link_home(arena);
    const char *start[] = {OXOPT_C_COMPILER,
                           "-O2",
                           "-fno-strict-aliasing",
                           "-fno-pie",
                           "-no-pie",
                           "-Wl,--gc-sections",
                           "-I",
                           arena_printf(arena, "%s/include", home),
                           "-o",
                           options->output};
    const char *end[] = {arena_printf(arena, "%s/liboxrt.a", home), "-lbacktrace", "-lm",
                         "-pthread"};
    Arguments command = {0};
    add_all(arena, &command, start, COUNT_OF(start));
    // gold takes half the time of the default linker, and the runtime's debug information a fifth.
    VEC_PUSH(arena, &command, "-fuse-ld=gold");
    if (!options->debug_info) VEC_PUSH(arena, &command, "-Wl,--strip-debug");
    add_all(arena, &command, options->c_flags.items, options->c_flags.count);
    add_all(arena, &command, &code, 1);
    add_all(arena, &command, options->c_files.items, options->c_files.count);
    add_all(arena, &command, options->link_flags.items, options->link_flags.count);
    add_all(arena, &command, end, COUNT_OF(end));
    return run(arena, command);
}
