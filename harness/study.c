#include "study.h"
#include "assembly.h"
#include "checkpoint.h"
#include "common/files.h"
#include "machine.h"
#include "reports/quantity.h"
#include "revision.h"

// Rounds are added until every speed-up is known this closely, or the budget is spent.
static const double TIGHT_INTERVAL = 1.02, CONFIDENCE = 0.95;

enum { LEAST_ROUNDS = 8, MOST_ROUNDS = 100 };
enum { QUICK_BUDGET_SECONDS = 3, SUITE_BUDGET_SECONDS = 6, BUDGET_SECONDS = 10 };

Settings study_settings(Arena *arena, const Subject *subject, bool only_first_size) {
    Numbers sizes = subject->workload->sizes, threads = subject->workload->threads;
    if (!sizes.count) VEC_PUSH(arena, &sizes, NO_SIZE);
    if (only_first_size) sizes.count = 1;
    if (!threads.count)
        VEC_PUSH(arena, &threads, subject_is_parallel(subject) ? machine_cpu_count() : 1);
    Settings settings = {0};
    FOR_EACH (size, sizes)
        FOR_EACH (count, threads) VEC_PUSH(arena, &settings, (Setting){size, count});
    return settings;
}

const char *study_setting_label(Arena *arena, const Workload *workload, Setting setting) {
    return arena_printf(arena, "%s, %s", workload->name,
                        quantity_setting(arena, setting.size, setting.threads));
}

void study_check(const Lab *lab, Trials trials, bool answers_must_agree) {
    FOR_EACH (trial, trials) trial_check(lab, trial);
    if (answers_must_agree)
        trials_judge_answers(lab, trials);
    else
        FOR_EACH (trial, trials) trials_judge_answers(lab, (Trials){.items = &trial, .count = 1});
    FOR_EACH (trial, trials) trial_measure_memory(lab, trial);
}

static bool are_intervals_tight(Trials trials) {
    const Samples *baseline = NULL;
    FOR_EACH (trial, trials) {
        if (!trial_is_ok(trial)) continue;
        const Samples *times = &trial->row->timings[TIMING_WALL];
        if (!baseline) baseline = times;
        Interval ratio = statistics_paired_ratio(*baseline, *times, CONFIDENCE);
        if (ratio.high > ratio.low * TIGHT_INTERVAL) return false;
    }
    return true;
}

static double budget_seconds(const Options *options) {
    if (options->budget_seconds > 0) return options->budget_seconds;
    if (options->quick) return QUICK_BUDGET_SECONDS;
    return options->suite ? SUITE_BUDGET_SECONDS : BUDGET_SECONDS;
}

static void time_in_rounds(const Lab *lab, Trials trials) {
    const Options *options = lab->options;
    double deadline = clock_seconds() + budget_seconds(options);
    long least = options->rounds ? options->rounds : LEAST_ROUNDS;
    long most = options->rounds ? options->rounds : MOST_ROUNDS;
    for (long round = 1; round <= most; round++) {
        trials_time_round(lab, trials);
        if (round >= least && (clock_seconds() > deadline || are_intervals_tight(trials))) return;
    }
}

// The file holds what the last setting generated.
static void save_generated_assembly(const Lab *lab, Trials trials) {
    FOR_EACH (trial, trials)
        if (lab->out && trial->generated_assembly)
            file_write(lab->arena,
                       arena_printf(lab->arena, "%s/asm/%s-generated.s", lab->out,
                                    subject_file_stem(lab->arena, trial->subject)),
                       slice_of(trial->generated_assembly));
}

static void measure_setting(const Lab *lab, Subjects subjects, Setting setting, Rows *rows) {
    Arena *arena = lab->arena;
    Trials trials = {0};
    FOR_EACH (subject, subjects) {
        VEC_PUSH(arena, &trials, trial_new(arena, subject, setting.size, setting.threads));
        VEC_PUSH(arena, rows, VEC_LAST(trials)->row);
    }
    const char *label = study_setting_label(arena, subjects.items[0]->workload, setting);
    const char *checkpoint = checkpoint_path(lab, trials);
    if (checkpoint_restore(lab, trials, checkpoint)) {
        lab_progress(lab, "%s: already measured by an interrupted sweep", label);
        return;
    }
    lab_progress(lab, "%s: checking and counting", label);
    study_check(lab, trials, true);
    trials_simulate(lab, trials);
    if (lab->counts_sites) trials_count_sites(lab, trials);
    save_generated_assembly(lab, trials);
    if (lab->only_counts) return;
    lab_progress(lab, "%s: timing", label);
    time_in_rounds(lab, trials);
    FOR_EACH (trial, trials) trial_time_kernel(lab, trial);
    checkpoint_store(lab, trials, checkpoint);
}

// Returns the text of the first subject's, so that the hash is the same with any further toolchain.
static Slice add_sources(Arena *arena, Study *study, Subjects subjects) {
    Text all = {.arena = arena};
    Strings seen = {0};
    FOR_EACH (subject, subjects)
        FOR_EACH (file, subject->program.files) {
            if (strings_contain(seen, file)) continue;
            VEC_PUSH(arena, &seen, file);
            Source source = {subject_source_name(subject, file), file_read_text(arena, file).data};
            VEC_PUSH(arena, &study->sources, source);
            if (subject == subjects.items[0]) text_add(&all, source.text);
        }
    return text_slice(&all);
}

static const char *current_commit(Arena *arena, const char *folder) {
    const char *commit = revision_resolve(arena, folder, "HEAD");
    return commit && revision_has_changes(arena, folder) ? arena_printf(arena, "%s-dirty", commit)
                                                         : commit;
}

Study *study_describe(Arena *arena, Subjects subjects, Rows rows) {
    const Workload *workload = subjects.items[0]->workload;
    Study *study = NEW(arena, Study);
    *study = (Study){.name = workload->name,
                     .description = workload->description,
                     .main = subjects.items[0]->main,
                     .commit = current_commit(arena, workload->folder),
                     .arguments = strings_to_command(arena, workload->args),
                     .unit = workload->unit,
                     .units_per_size = workload->units_per_size,
                     .thresholds = workload->thresholds};
    Slice sources = add_sources(arena, study, subjects);
    if (sources.length) study->source_hash = string_fingerprint(arena, sources);
    FOR_EACH (subject, subjects) {
        assembly_keep_relevant(arena, subject, rows);
        VEC_PUSH(arena, &study->builds, subject->build);
    }
    return study;
}

void study_run(Lab *lab, Subjects subjects, bool only_first_size, Results *results) {
    Arena *arena = lab->arena;
    lab_progress(lab, "%s: building %s", subjects.items[0]->workload->name,
                 quantity_of(arena, subjects.count, "variant"));
    subjects_build(lab, subjects);
    if (lab->counts_sites) subjects_build_counting(lab, subjects);
    Rows rows = {0};
    Settings settings = study_settings(arena, subjects.items[0], only_first_size);
    FOR_EACH (setting, settings) measure_setting(lab, subjects, setting, &rows);
    FOR_EACH (row, rows) VEC_PUSH(arena, &results->rows, row);
    VEC_PUSH(arena, &results->studies, study_describe(arena, subjects, rows));
}
