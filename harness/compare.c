// oxlab compare.
#include "commands.h"
#include "common/files.h"
#include "comparison.h"
#include "reports/table.h"
#include "revision.h"
#include "study.h"

enum { MOST_NAMED_FUNCTIONS = 12 };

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
    if (path_is_file(path_join(arena, name, "results.json")) || string_ends_with(name, ".json"))
        return (Side){SIDE_STORED, name, NULL};
    const char *hash = revision_resolve(arena, ".", name);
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

static Table judgement_table(Arena *arena, const Pair *pair) {
    Table table = table_new(arena, "<metric|old|new|change|<verdict");
    FOR_EACH (judgement, pair->judgements) {
        Unit unit = gauge_unit(judgement.gauge);
        TABLE_ADD_ROW(arena, &table, gauge_names[judgement.gauge],
                      quantity(arena, judgement.old, unit), quantity(arena, judgement.new, unit),
                      quantity_change(arena, judgement.ratio), verdict_name(judgement.verdict));
    }
    return table;
}

static const char *describe_code(Arena *arena, const Pair *pair) {
    if (pair->is_same_executable) return "The two executables are identical.";
    Strings named = pair->changed_functions;
    if (!named.count) return NULL;
    named.count = MIN(named.count, MOST_NAMED_FUNCTIONS);
    unsigned more = pair->changed_functions.count - named.count;
    return arena_printf(arena, "Code changed in %s%s.", strings_join(arena, named, ", "),
                        more ? arena_printf(arena, " and %u more", more) : "");
}

static const char *describe_regression(Arena *arena, Pairs pairs) {
    FOR_EACH (pair, pairs)
        FOR_EACH (judgement, pair->judgements)
            if (judgement.verdict == VERDICT_WORSE)
                return arena_printf(arena, "Regression: %s %s in %s.", gauge_names[judgement.gauge],
                                    quantity_change(arena, judgement.ratio), pair->label);
    UNREACHABLE();
}

// Returns the exit status.
static int conclude(Document *document, Pairs pairs) {
    switch (pairs_verdict(pairs)) {
    case VERDICT_SAME: document_add_text(document, "No regression."); return EXIT_SUCCESS;
    case VERDICT_BETTER:
        document_add_text(document, "No regression; the new side is better.");
        return EXIT_SUCCESS;
    case VERDICT_NOISY:
        document_add_text(
            document,
            "Too noisy to tell. Try a quieter machine, a larger --budget or a larger --threshold.");
        return EXIT_TOO_NOISY;
    case VERDICT_WORSE:
        document_add_text(document, describe_regression(document->text.arena, pairs));
        return EXIT_REGRESSION;
    }
    UNREACHABLE();
}

int compare_command(Arena *arena, const Options *options) {
    Document document = {.text.arena = arena,
                         .is_markdown = string_equal(options->format, "markdown")};
    if (options->format && !document.is_markdown && !string_equal(options->format, "text"))
        fail("there is no format `%s`; the formats are text and markdown", options->format);
    Lab lab = lab_open(arena, options, DEFAULT_VARIANT);
    Side old = classify(&lab, options->operands.items[0]);
    Comparison comparison = compare_sides(&lab, old, classify(&lab, options->operands.items[1]));
    if (comparison.failure) fail("%s", comparison.failure);
    FOR_EACH (pair, comparison.pairs) {
        document_add_heading(&document, pair->label);
        document_add_table(&document, judgement_table(arena, pair));
        const char *code = describe_code(arena, pair);
        if (code) document_add_text(&document, code);
    }
    FOR_EACH (note, comparison.notes) document_add_text(&document, note);
    int status = conclude(&document, comparison.pairs);
    fputs(document_finish(&document), stdout);
    return status;
}
