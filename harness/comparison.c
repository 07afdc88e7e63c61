#include "comparison.h"
#include "common/files.h"
#include "machine.h"
#include "study.h"

enum { LEAST_ROUNDS = 15, ROUNDS_BETWEEN_LOOKS = 5, BUDGET_SECONDS = 13 };

// The two trials of a pair that is measured now.
typedef struct {
    Trial *sides[2];
    Pair *pair;
} Duel;

typedef VEC(Duel) Duels;

static Trials duel_trials(Duel *duel) {
    return (Trials){.items = duel->sides, .count = COUNT_OF(duel->sides)};
}

// Two bare files of different names hold the same functions in different modules.
static const Function *counterpart(Arena *arena, const Build *build, const char *name,
                                   const Fact *renaming) {
    const Function *function = build_function(build, name);
    if (function || !string_starts_with(name, renaming->name)) return function;
    return build_function(
        build, arena_printf(arena, "%s%s", renaming->value, name + strlen(renaming->name)));
}

static const char *main_prefix(Arena *arena, const Study *study) {
    return arena_printf(arena, "%s.", study->main ? module_of_file(arena, study->main) : "");
}

static bool is_same_after(Arena *arena, const Function *old, const Function *new,
                          const Fact *renaming) {
    if (!old || old->lines.count != new->lines.count) return false;
    FOR_INDEX (i, old->lines) {
        const char *text =
            string_replace(arena, new->lines.items[i].text, renaming->name, renaming->value);
        if (!string_equal(old->lines.items[i].text, text)) return false;
    }
    return true;
}

static void find_changed_functions(Arena *arena, Pair *pair, const Study *old_study,
                                   const Study *new_study) {
    const Build *old = study_build(old_study, pair->old), *new = study_build(new_study, pair->new);
    if (!old || !new) return;
    Fact to_old = {main_prefix(arena, new_study), main_prefix(arena, old_study)};
    Fact to_new = {to_old.value, to_old.name};
    FOR_EACH (function, new->functions)
        if (!is_same_after(arena, counterpart(arena, old, function->name, &to_old), function,
                           &to_old))
            VEC_PUSH(arena, &pair->changed_functions, function->name);
    FOR_EACH (function, old->functions)
        if (!counterpart(arena, new, function->name, &to_new))
            VEC_PUSH(arena, &pair->changed_functions,
                     arena_printf(arena, "%s (gone)", function->name));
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
                             (Pair){.workload = new->workload,
                                    .old = duel.sides[0]->row,
                                    .new = duel.sides[1]->row,
                                    .is_same_executable = have_same_executable(arena, old, new)});
        study_count(lab, duel_trials(&duel), false);
        VEC_PUSH(arena, duels, duel);
        for (size_t i = 0; i < COUNT_OF(duel.sides); i++)
            VEC_PUSH(arena, &rows, duel.sides[i]->row);
    }
    const Study *old_study = study_describe(arena, (Subjects){.items = &old, .count = 1}, rows);
    const Study *new_study = study_describe(arena, (Subjects){.items = &new, .count = 1}, rows);
    for (uint32_t i = first; i < duels->count; i++)
        find_changed_functions(arena, duels->items[i].pair, old_study, new_study);
}

static void count_workload(Lab *lab, const Workload *old, const Workload *new,
                           Comparison *comparison, Duels *duels) {
    Subjects olds = subjects_plan(lab, old), news = subjects_plan(lab, new), all = {0};
    FOR_EACH (subject, olds) VEC_PUSH(lab->arena, &all, subject);
    FOR_EACH (subject, news) VEC_PUSH(lab->arena, &all, subject);
    lab_progress(lab, "%s: building and counting", new->name);
    subjects_build(lab, all);
    for (uint32_t i = 0; i < MIN(olds.count, news.count); i++)
        count_subjects(lab, olds.items[i], news.items[i], comparison, duels);
}

static void time_duel(const Lab *lab, Duel duel, unsigned pair_count) {
    const Options *options = lab->options;
    lab_progress(lab, "%s: timing", duel.pair->label);
    double deadline =
        clock_seconds() + (options->budget_seconds > 0 ? options->budget_seconds : BUDGET_SECONDS);
    long least = options->rounds ? options->rounds : LEAST_ROUNDS;
    long most = options->rounds ? options->rounds : STATISTICS_MOST_SAMPLES;
    for (long round = 1; round <= most; round++) {
        trials_time_round(lab, duel_trials(&duel));
        if (round < least) continue;
        if (clock_seconds() > deadline) return;
        if (round % ROUNDS_BETWEEN_LOOKS) continue;
        pair_judge(lab->arena, duel.pair, pair_count);
        if (pair_verdict(duel.pair) != VERDICT_NOISY) return;
    }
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

static Times compare_machines(Arena *arena, Comparison *comparison, const Results *old,
                              const Results *new) {
    const char *before = machine_identity(arena, old->machine),
               *after = machine_identity(arena, new->machine);
    if (string_equal(before, after)) return TIMES_APART;
    STRINGS_ADD(arena, &comparison->notes,
                arena_printf(arena,
                             "Times are not compared: the old ones are from %s, the new from %s.",
                             before, after));
    return TIMES_INCOMPARABLE;
}

Comparison comparison_of_results(const Lab *lab, const Results *old, const Results *new) {
    Arena *arena = lab->arena;
    Comparison comparison = {0};
    Times times = compare_machines(arena, &comparison, old, new);
    Workload *defaults = workload_new(arena, ".");
    if (lab->options->threshold_percent > 0)
        defaults->time_threshold = lab->options->threshold_percent;
    Strings variants = lab->options->variants;
    FOR_EACH (row, new->rows) {
        if (variants.count && !strings_contain(variants, row->variant)) continue;
        const Row *earlier = find_counterpart(old, new, row);
        if (!earlier) {
            note_unmatched(arena, &comparison, quantity_measurement(arena, row));
            continue;
        }
        Pair *pair =
            add_pair(arena, &comparison,
                     (Pair){.workload = defaults, .old = earlier, .new = row, .times = times});
        find_changed_functions(arena, pair, results_study(old, earlier->workload),
                               results_study(new, row->workload));
    }
    conclude(lab, &comparison);
    return comparison;
}
