#include "comparison.h"
#include "changes.h"
#include "common/files.h"
#include "machine.h"
#include "study.h"
#include <math.h>

// By default, a pair's building, counting and timing share one budget.
enum { BUDGET_SECONDS = 18, LEAST_TIMING_SECONDS = 6 };

// Once counts have shown a regression, times only say how much it matters.
enum { INFORMATIVE_ROUNDS = 5, INFORMATIVE_SECONDS = 1 };

enum { ALLOCATION_REPEATS = 2 };

// Stored rows were measured once. Threads allocate a little differently from run to run.
static const double PARALLEL_SPREAD = 0.0001;

// The two trials of a pair that is measured now.
typedef struct {
    Trial *sides[2];
    Pair *pair;
    double spent_seconds;
} Duel;

typedef VEC(Duel) Duels;

static Trials duel_trials(Duel *duel) {
    return (Trials){.items = duel->sides, .count = COUNT_OF(duel->sides)};
}

static Pair *add_pair(Arena *arena, Comparison *comparison, Pair pair) {
    pair.label = quantity_measurement(arena, pair.new);
    VEC_PUSH(arena, &comparison->pairs, arena_copy(arena, &pair, sizeof pair));
    return VEC_LAST(comparison->pairs);
}

static const char *find_failure(const Lab *lab, const Pair *pair) {
    const Row *broken = pair->old->status != STATUS_OK ? pair->old : pair->new;
    if (broken->status != STATUS_OK)
        return arena_printf(lab->arena, "%s: the %s side is %s: %s", pair->label,
                            broken == pair->old ? "old" : "new", status_names[broken->status],
                            broken->detail ? broken->detail : "");
    const char *old = pair->old->answer_hash, *new = pair->new->answer_hash;
    if (lab->options->any_answer || !old || !new || string_equal(old, new)) return NULL;
    return arena_printf(lab->arena,
                        "%s: the two sides print different answers, so they may do different work; "
                        "--any-answer compares them anyway",
                        pair->label);
}

static void conclude(const Lab *lab, Comparison *comparison) {
    if (!comparison->pairs.count)
        comparison->failure =
            "the two sides have no workload, variant, size and thread count in common";
    FOR_EACH (pair, comparison->pairs) {
        if (!comparison->failure) comparison->failure = find_failure(lab, pair);
        pair_judge(lab->arena, pair, comparison->pairs.count);
    }
}

static bool have_same_executable(Arena *arena, const Subject *old, const Subject *new) {
    if (!old->main || !new->main) return false;
    const char *old_path = subject_command(arena, old, PRODUCT_PROGRAM).items[0];
    const char *new_path = subject_command(arena, new, PRODUCT_PROGRAM).items[0];
    return path_is_file(old_path) && path_is_file(new_path) &&
           slice_equal(file_read(arena, old_path), file_read(arena, new_path));
}

static bool allocates_more(Arena *arena, Pair *pair) {
    pair_judge(arena, pair, 1);
    const Judgement *worse = pair_regression(pair);
    return worse && gauge_unit(worse->gauge) == UNIT_BYTES;
}

// Most programs allocate exactly the same in every run, but one that reads a clock may not.
static void measure_allocation_spread(const Lab *lab, Duel duel) {
    Trials trials = duel_trials(&duel);
    FOR_EACH (trial, trials) {
        double first = trial->row->metrics[METRIC_HEAP_BYTES];
        double first_in_all = gauge_read(GAUGE_ALLOCATED_BYTES, trial->row);
        for (int i = 0; i < ALLOCATION_REPEATS; i++) {
            trial_measure_memory(lab, trial);
            double change =
                fmax(fabs(trial->row->metrics[METRIC_HEAP_BYTES] - first),
                     fabs(gauge_read(GAUGE_ALLOCATED_BYTES, trial->row) - first_in_all));
            duel.pair->allocation_spread = fmax(duel.pair->allocation_spread, change);
        }
    }
}

// More allocation settles the matter, so the time goes into finding where it comes from.
static void count_duel(Lab *lab, Duel duel) {
    Trials trials = duel_trials(&duel);
    study_check(lab, trials, false);
    if (find_failure(lab, duel.pair)) return;
    if (allocates_more(lab->arena, duel.pair)) measure_allocation_spread(lab, duel);
    if (!allocates_more(lab->arena, duel.pair)) {
        trials_simulate(lab, trials);
    } else if (lab->counts_sites) {
        Subject *subjects[] = {duel.sides[0]->subject, duel.sides[1]->subject};
        subjects_build_counting(lab, (Subjects){.items = subjects, .count = COUNT_OF(subjects)});
        trials_count_sites(lab, trials);
    }
}

static void explain_pair(Arena *arena, Pair *pair, const Study *old, const Study *new) {
    pair_judge(arena, pair, 1);
    changes_find_functions(arena, pair, old, new);
    changes_find_sites(arena, pair, old, new);
}

// The new side's settings apply to both.
static void count_subjects(Lab *lab, Subject *old, Subject *new, Comparison *comparison,
                           Duels *duels) {
    Arena *arena = lab->arena;
    Settings settings = study_settings(arena, new, !lab->options->sizes.count);
    Rows rows = {0};
    uint32_t first = duels->count;
    FOR_EACH (setting, settings) {
        Duel duel = {.sides = {trial_new(arena, old, setting.size, setting.threads),
                               trial_new(arena, new, setting.size, setting.threads)}};
        duel.pair = add_pair(arena, comparison,
                             (Pair){.thresholds = new->workload->thresholds,
                                    .old = duel.sides[0]->row,
                                    .new = duel.sides[1]->row,
                                    .is_same_executable = have_same_executable(arena, old, new)});
        count_duel(lab, duel);
        VEC_PUSH(arena, duels, duel);
        for (size_t i = 0; i < COUNT_OF(duel.sides); i++)
            VEC_PUSH(arena, &rows, duel.sides[i]->row);
    }
    const Study *old_study = study_describe(arena, (Subjects){.items = &old, .count = 1}, rows);
    const Study *new_study = study_describe(arena, (Subjects){.items = &new, .count = 1}, rows);
    for (uint32_t i = first; i < duels->count; i++)
        explain_pair(arena, duels->items[i].pair, old_study, new_study);
}

static void note_difference(Arena *arena, Comparison *comparison, const char *what, const char *old,
                            const char *new) {
    if (old && new && !string_equal(old, new))
        strings_add_once(arena, &comparison->notes,
                         arena_printf(arena, "The %s differ: the old side has `%s`, the new `%s`.",
                                      what, old, new));
}

static void count_workload(Lab *lab, const Workload *old, const Workload *new,
                           Comparison *comparison, Duels *duels) {
    Subjects olds = subjects_plan(lab, old), news = subjects_plan(lab, new), all = {0};
    FOR_EACH (subject, olds) VEC_PUSH(lab->arena, &all, subject);
    FOR_EACH (subject, news) VEC_PUSH(lab->arena, &all, subject);
    note_difference(lab->arena, comparison, "arguments", strings_to_command(lab->arena, old->args),
                    strings_to_command(lab->arena, new->args));
    lab_progress(lab, "%s: building and counting", new->name);
    double start = clock_seconds();
    uint32_t first = duels->count;
    subjects_build(lab, all);
    for (uint32_t i = 0; i < MIN(olds.count, news.count); i++)
        count_subjects(lab, olds.items[i], news.items[i], comparison, duels);
    for (uint32_t i = first; i < duels->count; i++)
        duels->items[i].spent_seconds = (clock_seconds() - start) / (duels->count - first);
}

static void time_briefly(const Lab *lab, Trials trials) {
    double deadline = clock_seconds() + INFORMATIVE_SECONDS;
    for (int round = 0; round < INFORMATIVE_ROUNDS && clock_seconds() < deadline; round++)
        trials_time_round(lab, trials);
}

static void time_until_settled(const Lab *lab, Duel duel, unsigned pair_count) {
    double budget = lab->options->budget_seconds > 0
                        ? lab->options->budget_seconds
                        : fmax(BUDGET_SECONDS - duel.spent_seconds, LEAST_TIMING_SECONDS);
    double deadline = clock_seconds() + budget;
    long look = verdict_next_look(0);
    for (long round = 1; round <= STATISTICS_MOST_SAMPLES; round++) {
        trials_time_round(lab, duel_trials(&duel));
        if (find_failure(lab, duel.pair)) return;
        if (round >= verdict_next_look(0) && clock_seconds() > deadline) return;
        if (round < look) continue;
        pair_judge(lab->arena, duel.pair, pair_count);
        if (pair_is_settled(duel.pair)) return;
        look = verdict_next_look(round);
    }
}

static void time_duel(const Lab *lab, Duel duel, unsigned pair_count) {
    lab_progress(lab, "%s: timing", duel.pair->label);
    for (long round = 0; round < lab->options->rounds; round++)
        trials_time_round(lab, duel_trials(&duel));
    if (lab->options->rounds) return;
    if (pair_regression(duel.pair))
        time_briefly(lab, duel_trials(&duel));
    else
        time_until_settled(lab, duel, pair_count);
}

static void note_unmatched(Arena *arena, Comparison *comparison, const char *what) {
    STRINGS_ADD(arena, &comparison->notes, arena_printf(arena, "%s has no old counterpart.", what));
}

Comparison comparison_measure(Lab *lab, Workloads old, Workloads new, bool with_times) {
    Comparison comparison = {0};
    Duels duels = {0};
    FOR_EACH (workload, new) {
        uint32_t before = duels.count;
        FOR_EACH (earlier, old)
            if ((old.count == 1 && new.count == 1) || string_equal(earlier->name, workload->name))
                count_workload(lab, earlier, workload, &comparison, &duels);
        if (duels.count == before) note_unmatched(lab->arena, &comparison, workload->name);
    }
    conclude(lab, &comparison);
    if (comparison.failure || !with_times) return comparison;
    FOR_EACH (duel, duels) time_duel(lab, duel, duels.count);
    conclude(lab, &comparison);
    return comparison;
}

static const Row *find_counterpart(const Results *old, const Results *new, const Row *row) {
    bool is_named = old->studies.count > 1 || new->studies.count > 1;
    FOR_EACH (earlier, old->rows)
        if (rows_share_setting(earlier, row) && string_equal(earlier->toolchain, row->toolchain) &&
            string_equal(earlier->variant, row->variant) &&
            (!is_named || string_equal(earlier->workload, row->workload)))
            return earlier;
    return NULL;
}

static Times compare_machines(Arena *arena, Comparison *comparison, Facts old, Facts new) {
    const char *before = machine_identity(arena, old), *after = machine_identity(arena, new);
    if (string_equal(before, after)) return TIMES_APART;
    strings_add_once(
        arena, &comparison->notes,
        arena_printf(arena, "Times are not compared: the old ones are from %s, the new from %s.",
                     before, after));
    return TIMES_INCOMPARABLE;
}

static void note_differences(Arena *arena, Comparison *comparison, const Pair *pair,
                             const Study *old, const Study *new) {
    note_difference(arena, comparison, "workloads' names", old->name, new->name);
    note_difference(arena, comparison, "arguments", old->arguments, new->arguments);
    const Build *before = study_build(old, pair->old), *after = study_build(new, pair->new);
    if (!before || !after) return;
    note_difference(arena, comparison, "compilers", before->version, after->version);
    note_difference(arena, comparison, "variables", before->environment, after->environment);
    if (string_equal(old->name, new->name))
        note_difference(arena, comparison, "build commands", before->command, after->command);
}

static void add_stored_pair(const Lab *lab, Comparison *comparison, const Results *old,
                            const Results *new, Pair rows) {
    Arena *arena = lab->arena;
    Pair *pair = add_pair(arena, comparison, rows);
    const Study *before = results_study(old, pair->old->workload);
    const Study *after = results_study(new, pair->new->workload);
    pair->thresholds = after->thresholds;
    if (lab->options->threshold_percent > 0)
        pair->thresholds.time = lab->options->threshold_percent;
    if (pair->new->threads > 1)
        pair->allocation_spread =
            PARALLEL_SPREAD * fmax(gauge_read(GAUGE_ALLOCATED_BYTES, pair->old), 0);
    pair->times = lab->only_counts
                      ? TIMES_INCOMPARABLE
                      : compare_machines(arena, comparison, results_machine_of(old, before->name),
                                         results_machine_of(new, after->name));
    note_differences(arena, comparison, pair, before, after);
    explain_pair(arena, pair, before, after);
}

Comparison comparison_of_results(const Lab *lab, const Results *old, const Results *new) {
    Comparison comparison = {0};
    Strings variants = lab->options->variants;
    FOR_EACH (row, new->rows) {
        if (variants.count && !strings_contain(variants, row->variant)) continue;
        const Row *earlier = find_counterpart(old, new, row);
        if (earlier)
            add_stored_pair(lab, &comparison, old, new, (Pair){.old = earlier, .new = row});
        else
            note_unmatched(lab->arena, &comparison, quantity_measurement(lab->arena, row));
    }
    conclude(lab, &comparison);
    return comparison;
}
