#include "workload.h"
#include "common/files.h"
#include "dune.h"

Workload *workload_new(Arena *arena, const char *folder) {
    Workload *workload = NEW(arena, Workload);
    folder = path_absolute(arena, folder);
    *workload = (Workload){.name = path_name(folder),
                           .folder = folder,
                           .run_folder = folder,
                           .units_per_size = 1,
                           .thresholds = DEFAULT_THRESHOLDS};
    return workload;
}

// Its arguments come from the command line, so it runs where they were typed.
static Workload *from_bare_file(Arena *arena, const char *path) {
    Workload *workload = workload_new(arena, path_folder(arena, path));
    workload->name = path_stem(arena, path);
    workload->main = path_name(path);
    workload->run_folder = path_absolute(arena, ".");
    return workload;
}

static Workload *from_path(Arena *arena, const char *path) {
    const char *manifest = path_join(arena, path, MANIFEST_NAME);
    if (path_is_file(manifest)) return manifest_load(arena, manifest);
    if (!path_is_file(path)) return dune_workload(arena, path);
    if (string_ends_with(path, ".ml")) return from_bare_file(arena, path);
    return string_ends_with(path, ".yaml") ? manifest_load(arena, path) : NULL;
}

static bool takes_size(const Workload *workload) {
    FOR_EACH (argument, workload->args)
        if (strstr(argument, SIZE_PLACEHOLDER)) return true;
    return false;
}

static void apply_options(Workload *workload, const Options *options) {
    if (options->program_arguments.count) {
        workload->args = options->program_arguments;
        // What the manifest says of the answer and the amount of work was for its own arguments.
        workload->expected = workload->unit = NULL;
        if (!takes_size(workload)) workload->sizes = (Numbers){0};
    }
    if (options->sizes.count) workload->sizes = options->sizes;
    if (options->threads.count) workload->threads = options->threads;
    if (options->threshold_percent > 0) workload->thresholds.time = options->threshold_percent;
}

static void require_distinct(const Workload *workload, const char *what, Numbers numbers) {
    FOR_INDEX (i, numbers)
        for (uint32_t j = 0; j < i; j++)
            if (numbers.items[i] == numbers.items[j])
                fail("%s: %ld is listed twice among the %s", workload->name, numbers.items[i],
                     what);
}

static void check_axes(const Workload *workload) {
    enum { MOST_VALUES = 1000 };
    if (takes_size(workload) && !workload->sizes.count)
        fail("%s: its arguments hold " SIZE_PLACEHOLDER ", so give `sizes` or --sizes",
             workload->name);
    if (!takes_size(workload) && workload->sizes.count)
        fail("%s: it has sizes, but none of its arguments holds " SIZE_PLACEHOLDER, workload->name);
    if (MAX(workload->sizes.count, workload->threads.count) > MOST_VALUES)
        fail("%s: a sweep takes at most %d sizes or thread counts", workload->name, MOST_VALUES);
    FOR_EACH (threads, workload->threads)
        if (threads < 1) fail("%s: it needs at least one thread", workload->name);
    require_distinct(workload, "sizes", workload->sizes);
    require_distinct(workload, "thread counts", workload->threads);
}

static Workload *from_bundle(Arena *arena, const Installation *installation, const char *name) {
    Workload *workload = from_path(arena, path_join(arena, installation->bundled, name));
    if (workload) return workload;
    return from_path(arena, arena_printf(arena, "%s/%s.yaml", installation->suite, name));
}

Workload *workload_find(Arena *arena, const Installation *installation, const Options *options,
                        const char *what) {
    Workload *workload = from_path(arena, what);
    if (!workload && *what && !strpbrk(what, "/."))
        workload = from_bundle(arena, installation, what);
    if (!workload) return NULL;
    workload->name = string_printable(arena, workload->name);
    apply_options(workload, options);
    check_axes(workload);
    return workload;
}

void workloads_tell_apart(Arena *arena, Workloads workloads) {
    Strings taken = {0};
    FOR_EACH (workload, workloads) {
        const char *name = workload->name;
        for (int number = 2; strings_contain(taken, workload->name); number++)
            workload->name = arena_printf(arena, "%s (%d)", name, number);
        VEC_PUSH(arena, &taken, workload->name);
    }
}

const char *workload_path(Arena *arena, const Workload *workload, const char *relative) {
    return path_join(arena, workload->folder, relative);
}

const char *workload_fill_size(Arena *arena, const char *text, long size) {
    return string_replace(arena, text, SIZE_PLACEHOLDER, arena_printf(arena, "%ld", size));
}

Strings workload_include_folders(Arena *arena, const Workload *workload) {
    Strings folders = {0};
    FOR_EACH (folder, workload->includes)
        VEC_PUSH(arena, &folders, workload_path(arena, workload, folder));
    return folders;
}
