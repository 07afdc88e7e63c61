// oxlab compare.
#include "commands.h"
#include "common/files.h"
#include "comparison_text.h"
#include "revision.h"
#include "study.h"
#include "tools.h"

typedef enum { SIDE_STORED, SIDE_WORKLOAD, SIDE_REVISION } SideKind;

typedef struct {
    SideKind kind;
    const char *name;
    const char *hash; // SIDE_REVISION
} Side;

static Side classify(const Lab *lab, const char *name) {
    Arena *arena = lab->arena;
    if (workload_find(arena, &lab->installation, lab->options, name))
        return (Side){SIDE_WORKLOAD, name, NULL};
    if (path_is_file(path_join(arena, name, RESULTS_NAME)) || string_ends_with(name, ".json"))
        return (Side){SIDE_STORED, name, NULL};
    const char *hash = revision_resolve(arena, ".", name);
    if (!hash) tool_require(arena, TOOL_GIT);
    if (!hash)
        fail("`%s` is not a .ml file, a workload, a sweep's results or a git revision", name);
    return (Side){SIDE_REVISION, name, hash};
}

// In `oxlab compare HEAD bench/parse`, the revision's workload is the one on the other side.
static Workloads side_workloads(Lab *lab, Side side, Side other) {
    Workloads workloads = {0};
    if (side.kind == SIDE_WORKLOAD) {
        VEC_PUSH(lab->arena, &workloads, lab_workload(lab, side.name));
        return workloads;
    }
    Strings paths = lab->options->workloads;
    if (!paths.count && other.kind == SIDE_WORKLOAD) STRINGS_ADD(lab->arena, &paths, other.name);
    workloads = revision_workloads(lab, side.hash, paths);
    if (!workloads.count)
        fail("there is no workload here at %s; name one with --workload", side.name);
    return workloads;
}

static Results side_results(Lab *lab, Side side, Side other) {
    if (side.kind == SIDE_STORED) return results_load(lab->arena, side.name);
    Results results = {.machine = lab->machine};
    Workloads workloads = side_workloads(lab, side, other);
    FOR_EACH (workload, workloads)
        study_run(lab, subjects_plan(lab, workload), !lab->options->sizes.count, &results);
    return results;
}

static Comparison compare_sides(Lab *lab, Side old, Side new) {
    if (old.kind != SIDE_STORED && new.kind != SIDE_STORED) {
        Workloads before = side_workloads(lab, old, new);
        return comparison_measure(lab, before, side_workloads(lab, new, old), true);
    }
    Results before = side_results(lab, old, new), after = side_results(lab, new, old);
    return comparison_of_results(lab, &before, &after);
}

int compare_command(Arena *arena, const Options *options) {
    Document document = comparison_document(arena, options->format);
    Lab lab = lab_open(arena, options, DEFAULT_VARIANT);
    lab.counts_sites = !options->no_sites;
    Side old = classify(&lab, options->operands.items[0]);
    Comparison comparison = compare_sides(&lab, old, classify(&lab, options->operands.items[1]));
    return comparison_print(&document, comparison);
}
