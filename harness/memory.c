// A trial's allocation and collections, from its runtime's own counters, and its peak memory.
#include "common/files.h"
#include "self_report.h"
#include "trial.h"
#include <jansson.h>
#include <math.h>

enum { WORD_BYTES = 8, KIBIBYTE = 1024 };

// An oxopt program's statistics have the names that results use.
static void read_oxrt_statistics(Row *row, const char *path) {
    json_t *statistics = json_load_file(path, 0, NULL);
    for (int i = 0; i < METRIC_COUNT; i++) {
        const json_t *value = json_object_get(statistics, metric_names[i]);
        if (json_is_number(value)) row->metrics[i] = json_number_value(value);
    }
    json_decref(statistics);
}

static double number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? strtod(found + strlen(label), NULL) : NAN;
}

static void read_ocaml_statistics(Row *row, const char *errors) {
    double words = number_after(errors, "allocated_words:");
    if (isnan(words)) return;
    row->metrics[METRIC_HEAP_BYTES] = words * WORD_BYTES;
    row->metrics[METRIC_MINOR_COLLECTIONS] = number_after(errors, "\nminor_collections:");
    row->metrics[METRIC_MAJOR_COLLECTIONS] = number_after(errors, "\nmajor_collections:");
}

// With v=0x400, OCaml's runtime prints its statistics at exit.
static const char *verbose_ocaml_parameters(Arena *arena, Strings environment) {
    static const char prefix[] = "OCAMLRUNPARAM=";
    const char *chosen = getenv("OCAMLRUNPARAM");
    FOR_EACH (setting, environment)
        if (string_starts_with(setting, prefix)) chosen = setting + strlen(prefix);
    return arena_printf(arena, "%s%s%sv=0x400", prefix, chosen ? chosen : "", chosen ? "," : "");
}

// A child's peak memory starts from its parent's, so the parent is GNU time, which is small.
static void run_for_memory(const Lab *lab, const Trial *trial, bool asks_for_reports) {
    Arena *arena = lab->arena;
    const char *peak = trial_scratch_file(arena, trial, "peak");
    const char *statistics = trial_scratch_file(arena, trial, "statistics.json");
    Strings wrapper = {0};
    STRINGS_ADD(arena, &wrapper, "time", "--format=peak %M", "--output", peak, "--");
    Process *process = trial_process(lab, trial, PRODUCT_PROGRAM, wrapper);
    STRINGS_ADD(arena, &process->environment, arena_printf(arena, "OXRT_STATS=%s", statistics));
    if (trial->subject->toolchain->kind != TOOLCHAIN_OXOPT)
        STRINGS_ADD(arena, &process->environment,
                    verbose_ocaml_parameters(arena, process->environment));
    if (asks_for_reports) self_report_request(arena, trial, process);
    if (!process_run(arena, process)) {
        trial_note(arena, trial, "memory figures", process_describe_failure(arena, process));
        return;
    }
    read_ocaml_statistics(trial->row, process->errors.data);
    read_oxrt_statistics(trial->row, statistics);
    trial->row->metrics[METRIC_PEAK_RSS_BYTES] =
        number_after(file_read(arena, peak).data, "peak") * KIBIBYTE;
}

// Reporting is extra work, so a program that does it is weighed again without.
void trial_measure_memory(const Lab *lab, Trial *trial) {
    if (!trial_is_ok(trial)) return;
    run_for_memory(lab, trial, lab->wants_self_reports);
    if (lab->wants_self_reports && self_report_collect(lab->arena, trial))
        run_for_memory(lab, trial, false);
}
