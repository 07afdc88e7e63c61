#include "revision.h"
#include "common/files.h"
#include "tools.h"

const char *revision_resolve(Arena *arena, const char *folder, const char *name) {
    return PROCESS_ASK(arena, "git", "-C", folder, "rev-parse", "--verify", "--quiet",
                       "--end-of-options", arena_printf(arena, "%s^{commit}", name));
}

bool revision_has_changes(Arena *arena, const char *folder) {
    const char *changes = PROCESS_ASK(arena, "git", "-C", folder, "--no-optional-locks", "status",
                                      "--porcelain", "--untracked-files=no", ".");
    return changes && *changes;
}

static const char *require_answer(const char *answer, const char *name) {
    if (!answer) fail("`%s` is not a commit of a git repository here", name);
    return answer;
}

Commit revision_describe(Arena *arena, const char *folder, const char *hash) {
    const char *count = PROCESS_ASK(arena, "git", "-C", folder, "rev-list", "--first-parent",
                                    "--count", hash, "--");
    const char *subject = PROCESS_ASK(arena, "git", "-C", folder, "log", "-1",
                                      "--no-show-signature", "--format=%s", hash, "--");
    return (Commit){hash, string_printable(arena, require_answer(subject, hash)),
                    strtol(require_answer(count, hash), NULL, 10)};
}

Commits revision_range(Arena *arena, const char *old, const char *new) {
    tool_require(arena, TOOL_GIT);
    const char *range = require_answer(revision_resolve(arena, ".", new), new);
    long position = revision_describe(arena, ".", range).position;
    if (old)
        range = arena_printf(arena, "%s..%s",
                             require_answer(revision_resolve(arena, ".", old), old), range);
    const char *log = PROCESS_ASK(arena, "git", "log", "--first-parent", "--reverse",
                                  "--no-show-signature", "--format=%H %s", range, "--");
    Strings lines = string_split(arena, string_printable(arena, require_answer(log, range)), '\n');
    position -= lines.count;
    Commits commits = {0};
    FOR_EACH (line, lines) {
        size_t length = strcspn(line, " ");
        Commit commit = {string_copy(arena, line, length), string_trim(arena, line + length),
                         ++position};
        VEC_PUSH(arena, &commits, commit);
    }
    return commits;
}

const char *commit_label(Arena *arena, Commit commit) {
    return arena_printf(arena, "%.10s %s", commit.hash, commit.subject);
}

static void run_git_with_index(const Lab *lab, const char *top, const char *index,
                               Strings arguments) {
    Process process = {.folder = top};
    STRINGS_ADD(lab->arena, &process.command, "git", "-c", "core.sparseCheckout=false", "-c",
                "core.splitIndex=false");
    strings_add_all(lab->arena, &process.command, arguments);
    STRINGS_ADD(lab->arena, &process.environment,
                arena_printf(lab->arena, "GIT_INDEX_FILE=%s", index));
    if (!process_run(lab->arena, &process))
        fail("git %s failed with %s", arguments.items[0],
             process_describe_failure(lab->arena, &process));
}

// The copy has the checkout's name, since a workload is named after its folder.
static const char *export_tree(Lab *lab, const char *top, const char *hash) {
    Arena *arena = lab->arena;
    const char *index = path_join(arena, lab_new_folder(lab), "index");
    const char *copy = path_join(arena, lab_new_folder(lab), path_name(top));
    Strings read = {0}, write = {0};
    STRINGS_ADD(arena, &read, "read-tree", hash);
    STRINGS_ADD(arena, &write, "checkout-index", "--all",
                arena_printf(arena, "--prefix=%s/", copy));
    run_git_with_index(lab, top, index, read);
    run_git_with_index(lab, top, index, write);
    return copy;
}

static Strings default_paths(Arena *arena, const char *folder) {
    const char *const patterns[] = {MANIFEST_NAME, "main.ml", "*/" MANIFEST_NAME,
                                    "*/*/" MANIFEST_NAME};
    Strings paths = {0};
    for (size_t i = 0; i < COUNT_OF(patterns) && !paths.count; i++)
        paths = folder_match(arena, folder, patterns[i]);
    // It may be a dune project, which also comes before a bare main.ml.
    if (!paths.count || (string_ends_with(paths.items[0], ".ml") &&
                         path_is_file(path_join(arena, folder, "dune")))) {
        paths.count = 0;
        VEC_PUSH(arena, &paths, folder);
    }
    return paths;
}

// Where a path in the checkout, which need not exist there now, is in the copy.
static const char *translate(Arena *arena, const char *path, const char *top, const char *copy) {
    const char *inside = PROCESS_ASK(arena, "realpath", "--canonicalize-missing", "--relative-base",
                                     top, "--", path);
    if (!inside || inside[0] == '/') fail("%s is outside the repository %s", path, top);
    return path_join(arena, copy, inside);
}

Workloads revision_workloads(Lab *lab, const char *hash, Strings paths) {
    Arena *arena = lab->arena;
    const char *top =
        require_answer(PROCESS_ASK(arena, "git", "rev-parse", "--show-toplevel"), hash);
    const char *copy = export_tree(lab, top, hash);
    Strings copied = {0};
    FOR_EACH (path, paths) VEC_PUSH(arena, &copied, translate(arena, path, top, copy));
    if (!paths.count) copied = default_paths(arena, translate(arena, ".", top, copy));
    Workloads workloads = {0};
    FOR_EACH (path, copied) {
        Workload *workload = workload_find(arena, &lab->installation, lab->options, path);
        if (workload) VEC_PUSH(arena, &workloads, workload);
    }
    workloads_tell_apart(arena, workloads);
    return workloads;
}
