#include "driver/link.h"
#include <ar.h>
#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *link_home(Arena *arena) {
    Dl_info symbol;
    struct link_map *file = NULL;
    dladdr1(link_home, &symbol, (void **)&file, RTLD_DL_LINKMAP);
    // The loader has no name for the executable.
    char path[PATH_MAX];
    if (!realpath(file && file->l_name[0] ? file->l_name : "/proc/self/exe", path)) path[0] = 0;
    return arena_printf(arena, "%s/lib/oxlab", dirname(dirname(path)));
}

static bool is_among(const struct stat *file, Arguments paths) {
    struct stat other;
    FOR_EACH (path, paths)
        if (stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino)
            return true;
    return false;
}

const char *link_check_output(Arena *arena, const Options *options) {
    const char *output = options->output,
               *folder = dirname((char *)arena_printf(arena, "%s", output));
    struct stat file;
    bool exists = stat(output, &file) == 0;
    if (exists && S_ISDIR(file.st_mode))
        return arena_printf(arena, "%s is a folder. Name a file with -o.", output);
    if (exists && (options_names_source(output) || is_among(&file, options->c_files)))
        return arena_printf(arena, "%s is a source file. Name another with -o.", output);
    if ((exists && !S_ISREG(file.st_mode)) || access(folder, W_OK | X_OK) == 0) return NULL;
    return arena_printf(arena, "cannot write %s in the folder %s: %s. Name another place with -o.",
                        basename((char *)arena_printf(arena, "%s", output)), folder,
                        strerror(errno));
}

// The linker takes every member, so the archive needs no index.
static void write_archive(const Code *code, FILE *out) {
    (void)fputs(ARMAG, out);
    FOR_EACH (file, code->files) {
        size_t size = file.bytes.length;
        (void)fprintf(out, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, "program.o/", 0, 0, 0, 644, size);
        (void)fwrite(file.bytes.data, 1, size, out);
        if (size % 2) (void)fputc('\n', out);
    }
}

#define ADD(arena, command, ...) add_words(arena, command, (const char *[]){__VA_ARGS__, NULL})

static void add_words(Arena *arena, Arguments *command, const char *const *words) {
    for (; *words; words++) VEC_PUSH(arena, command, *words);
}

static void add_all(Arena *arena, Arguments *command, Arguments words) {
    FOR_EACH (word, words) VEC_PUSH(arena, command, word);
}

static Arguments start_command(Arena *arena, const Options *options) {
    Arguments command = {0};
    add_all(arena, &command, options->c_compiler);
    if (!command.count) ADD(arena, &command, OXOPT_C_COMPILER);
    ADD(arena, &command, "-O2", "-fno-strict-aliasing", "-o", options->output, "-I",
        arena_printf(arena, "%s/include", link_home(arena)));
    FOR_EACH (folder, options->project.load_path.include_folders)
        ADD(arena, &command, "-I", folder, "-L", folder);
    // gold takes half the time of the default linker, and the runtime's debug information a fifth.
    ADD(arena, &command, "-fuse-ld=gold", options->debug_info ? "-g" : "-Wl,--strip-debug");
    if (options->complete_object)
        ADD(arena, &command, "-fPIE", "-r", "-nostdlib");
    else
        ADD(arena, &command, "-fno-pie", "-no-pie", "-Wl,--gc-sections");
    add_all(arena, &command, options->c_flags);
    return command;
}

// A complete object holds all of the runtime, as C code that is linked later may call any of it.
static void add_runtime(Arena *arena, Arguments *command, const Options *options) {
    const char *home = link_home(arena);
    if (options->complete_object)
        ADD(arena, command, "-Wl,--whole-archive", arena_printf(arena, "%s/liboxrt-pie.a", home),
            "-Wl,--no-whole-archive", "-lbacktrace");
    else
        ADD(arena, command, arena_printf(arena, "%s/liboxrt.a", home), "-lbacktrace", "-lm",
            "-pthread");
}

// New code finds the runtime and the user's C among the symbols that the program exports.
const char *link_add_specialiser(Arena *arena, const Options *options, Arguments *libraries) {
    if (options->complete_object)
        return "Jtrt cannot be used with -output-complete-obj. Build an executable.";
    ADD(arena, libraries, arena_printf(arena, "%s/oxjit.o", link_home(arena)), "-rdynamic",
        "-lLLVM-19");
    return NULL;
}

static void read_output(int file, Text *log) {
    char buffer[BUFSIZ];
    for (ssize_t count, at = 0; (count = pread(file, buffer, sizeof buffer, at)) > 0; at += count)
        text_add_slice(log, (Slice){buffer, count});
}

// The command inherits `code`, which no other child of this process does.
static int spawn(pid_t *child, Arguments command, int code, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, code, code);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    int error =
        posix_spawnp(child, command.items[0], &actions, NULL, (char **)command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static const char *run(Arguments command, int code, Text *log) {
    VEC_PUSH(log->arena, &command, NULL);
    pid_t child = 0;
    int output = memfd_create("output", MFD_CLOEXEC), status = -1;
    int error = output < 0 ? errno : spawn(&child, command, code, output);
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    size_t start = log->length;
    read_output(output, log);
    close(output);
    if (error)
        return arena_printf(log->arena,
                            "cannot run %s, which links the program: %s. Install gcc, or name a C "
                            "compiler with -cc.",
                            command.items[0], strerror(error));
    if (status == 0) return NULL;
    if (strstr(text_string(log) + start, "collect2: fatal error: cannot find"))
        return "the linker, ld.gold, is not on the PATH. Install binutils.";
    return "the C files did not compile, or the program did not link";
}

static const char *link_file(const Options *options, const char *path, int file,
                             Arguments libraries, Text *log) {
    Arena *arena = log->arena;
    Arguments command = start_command(arena, options);
    ADD(arena, &command, "-Wl,--whole-archive", path, "-Wl,--no-whole-archive");
    add_all(arena, &command, options->c_files);
    add_all(arena, &command, options->link_flags);
    add_all(arena, &command, libraries);
    add_runtime(arena, &command, options);
    return run(command, file, log);
}

// The objects live in memory, so there is nothing to clean up, however oxopt ends.
const char *link_program(const Options *options, const Code *code, Arguments libraries, Text *log) {
    Arena *arena = log->arena;
    bool is_text = options->keep_assembly;
    int memory = is_text ? -1 : memfd_create("program.a", MFD_CLOEXEC);
    const char *path = is_text ? arena_printf(arena, "%s.s", options->output)
                               : arena_printf(arena, "/proc/self/fd/%d", memory);
    FILE *file = is_text ? fopen(path, "we") : fdopen(memory, "w");
    if (file && is_text)
        (void)fwrite(code->files.items[0].bytes.data, 1, code->files.items[0].bytes.length, file);
    if (file && !is_text) write_archive(code, file);
    const char *problem = file && fflush(file) == 0 && !ferror(file)
                              ? link_file(options, path, fileno(file), libraries, log)
                              : arena_printf(arena, "cannot write %s: %s", path, strerror(errno));
    if (file) (void)fclose(file);
    return problem;
}
