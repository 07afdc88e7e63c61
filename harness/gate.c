// oxlab gate: checks exact counts against a small file that is kept with the sources. They come
// from Cachegrind, one thread and a build for a fixed CPU, so any machine gives the same.
#include "commands.h"
#include "common/files.h"
#include "comparison_text.h"
#include "recipe.h"
#include "study.h"
#include "tools.h"

static Lab open_portable_lab(Arena *arena, const Options *given) {
    Options *options = arena_copy(arena, given, sizeof *given);
    options->flags =
        arena_printf(arena, "%s --cpu=" PORTABLE_CPU, given->flags ? given->flags : "");
    VEC_PUSH(arena, &options->threads, 1);
    tool_require(arena, TOOL_VALGRIND);
    Lab lab = lab_open(arena, options, ALL_VARIANTS);
    lab.events = (Events){0};
    lab.simulates = lab.only_counts = true;
    return lab;
}

// What is kept changes only when the program or the compiler does.
static Row *exact_part(Arena *arena, const Row *row) {
    const Counter *instructions = counters_find(row->counters, "instructions");
    if (!instructions)
        fail("%s cannot be counted (%s): %s", quantity_measurement(arena, row),
             row->status == STATUS_OK ? "incomplete" : status_names[row->status],
             row->detail ? row->detail : "");
    Row *part = row_like(arena, row);
    part->answer_hash = row->answer_hash;
    part->metrics[METRIC_HEAP_BYTES] = row->metrics[METRIC_HEAP_BYTES];
    part->metrics[METRIC_REGION_BYTES] = row->metrics[METRIC_REGION_BYTES];
    VEC_PUSH(arena, &part->counters, *instructions);
    return part;
}

static Results count_workloads(Lab *lab, Strings whats) {
    Results results = {0};
    Workloads workloads = lab_workloads(lab, whats);
    FOR_EACH (workload, workloads)
        study_run(lab, subjects_plan(lab, workload), !lab->options->sizes.count, &results);
    FOR_INDEX (i, results.rows)
        results.rows.items[i] = exact_part(lab->arena, results.rows.items[i]);
    return results;
}

int gate_command(Arena *arena, const Options *options) {
    const char *path = options->operands.items[0];
    Strings whats = {.items = options->operands.items + 1, .count = options->operands.count - 1};
    Document document = comparison_document(arena, options->format);
    if (!options->accept && !path_is_file(path))
        fail("there are no counts in %s; write them with --accept", path);
    // Loading it also keeps --accept from replacing a file that was named by mistake.
    Results accepted = path_is_file(path) ? results_load_counts(arena, path) : (Results){0};
    if (options->accept && accepted.studies.count && accepted.studies.items[0]->builds.count)
        fail("%s holds a sweep's results, which --accept would replace", path);
    Lab lab = open_portable_lab(arena, options);
    Results counts = count_workloads(&lab, whats);
    if (options->accept) {
        results_save(arena, &(Results){.rows = counts.rows}, path);
        printf("Wrote the counts of %s to %s.\n", quantity_of(arena, counts.rows.count, "program"),
               path);
        return EXIT_SUCCESS;
    }
    Comparison comparison = comparison_of_results(&lab, &accepted, &counts);
    if (comparison.pairs.count < counts.rows.count)
        fail("%s lacks some of these counts; write them with --accept", path);
    int status = comparison_print(&document, comparison);
    if (pairs_verdict(comparison.pairs) != VERDICT_SAME)
        puts("To make these the counts to beat, run the same command with --accept.");
    return status;
}
