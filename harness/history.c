// oxlab history.
#include "commands.h"
#include "common/files.h"
#include "reports/plot.h"
#include "reports/table.h"
#include "store.h"
#include "study.h"
#include "tools.h"
#include <math.h>

// Allocation is exact, but a few bytes more or less are not worth a line in a long history.
static const double SMALLEST_STEP = 0.001;

enum { RECORDED_ROUNDS = 10, SPARKLINE_WIDTH = 30 };

static Commits commits_to_record(Arena *arena, const char *range) {
    const char *dots = strstr(range, "..");
    const char *old = dots ? string_copy(arena, range, dots - range) : NULL;
    const char *new = !dots ? range : dots[2] ? dots + 2 : "HEAD";
    Commits commits = revision_range(arena, old, new);
    if (!commits.count) fail("there are no commits in %s", range);
    return commits;
}

static void plan_commit(Lab *lab, Commit commit, Subjects *subjects, Commits *origins) {
    Workloads workloads = revision_workloads(lab, commit.hash, lab->options->workloads);
    FOR_EACH (workload, workloads) {
        Subjects planned = subjects_plan(lab, workload);
        FOR_EACH (subject, planned) {
            VEC_PUSH(lab->arena, subjects, subject);
            VEC_PUSH(lab->arena, origins, commit);
        }
    }
}

// All the commits are timed together in shuffled rounds, so that the machine's drift is no step.
static void measure_together(Lab *lab, Trials trials) {
    lab_progress(lab, "checking and counting");
    study_check(lab, trials, false);
    trials_simulate(lab, trials);
    long rounds = lab->options->rounds ? lab->options->rounds : RECORDED_ROUNDS;
    for (long round = 1; round <= rounds; round++) {
        lab_progress(lab, "timing, round %ld of %ld", round, rounds);
        trials_time_round(lab, trials);
    }
}

static void record(Arena *arena, const Options *options, const char *path) {
    Commits commits = commits_to_record(arena, options->record), origins = {0};
    Lab lab = lab_open(arena, options, DEFAULT_VARIANT);
    Subjects subjects = {0};
    FOR_EACH (commit, commits) plan_commit(&lab, commit, &subjects, &origins);
    if (!subjects.count)
        fail("there is no workload here in %s; name one with --workload", options->record);
    lab_progress(&lab, "building %s", quantity_of(arena, commits.count, "commit"));
    subjects_build(&lab, subjects);
    Trials trials = {0};
    Entries entries = {0};
    FOR_INDEX (i, subjects) {
        Subject *subject = subjects.items[i];
        Settings settings = study_settings(arena, subject, !options->sizes.count);
        FOR_EACH (setting, settings) {
            VEC_PUSH(arena, &trials, trial_new(arena, subject, setting.size, setting.threads));
            VEC_PUSH(arena, &entries,
                     (Entry){origins.items[i], subject->workload, VEC_LAST(trials)->row});
        }
    }
    measure_together(&lab, trials);
    FOR_EACH (entry, entries)
        if (entry.row->status != STATUS_OK)
            lab_progress(&lab, "%s: %s is %s", commit_label(arena, entry.commit),
                         entry.row->workload, status_names[entry.row->status]);
    store_add(&lab, path, entries);
}

// Its height spans at least a tenth of the largest value, so that noise looks flat.
static const char *sparkline(Arena *arena, Samples values) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    uint32_t width = MIN(values.count, SPARKLINE_WIDTH);
    double levels[SPARKLINE_WIDTH], low = INFINITY, high = 0;
    for (uint32_t i = 0; i < width; i++) {
        size_t start = (size_t)i * values.count / width,
               end = (size_t)(i + 1) * values.count / width;
        levels[i] =
            statistics_median((Samples){.items = values.items + start, .count = end - start});
        low = fmin(low, levels[i]);
        high = fmax(high, levels[i]);
    }
    int tallest = (int)COUNT_OF(bars) - 1;
    double span = fmax(high - low, high / 10);
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < width; i++)
        text_add(&text, bars[span > 0 ? lround((levels[i] - low) / span * tallest) : 0]);
    return text_string(&text);
}

static const char *series_title(Arena *arena, const Series *series) {
    return arena_printf(arena, "%s, on %s", quantity_measurement(arena, &series->identity),
                        series->machine);
}

static const char *describe_step(Arena *arena, const Series *series, Step step) {
    Unit unit = gauge_unit(series->gauge);
    double ratio = step.after / step.before;
    return arena_printf(arena, "Step: %s %s, from %s to %s, at %s", gauge_names[series->gauge],
                        quantity_change(arena, (Interval){ratio, ratio, ratio}),
                        quantity(arena, step.before, unit), quantity(arena, step.after, unit),
                        commit_label(arena, series->commits.items[step.index]));
}

static void plot_series(Plotter *plotter, const Series *series, Steps steps) {
    Arena *arena = plotter->arena;
    const char *title =
        arena_printf(arena, "%s, %s", quantity_measurement(arena, &series->identity),
                     gauge_names[series->gauge]);
    Strings hashes = {0};
    FOR_EACH (commit, series->commits)
        VEC_PUSH(arena, &hashes, string_copy(arena, commit.hash, MIN(strlen(commit.hash), 7)));
    plot_trend(plotter,
               (Figure){arena_printf(arena, "%s %s", title, series->machine), title,
                        gauge_unit(series->gauge)},
               hashes, series->values, steps);
}

// `group` holds the series of one measurement. `plotter` may be NULL.
static void show_group(Document *document, SeriesList group, const Options *options,
                       Plotter *plotter) {
    Arena *arena = document->text.arena;
    Table table = table_new(arena, "<metric|commits|first|last|<trend");
    Strings findings = {0};
    FOR_EACH (series, group) {
        Unit unit = gauge_unit(series.gauge);
        if (unit == UNIT_SECONDS && options->threshold_percent > 0)
            series.threshold = options->threshold_percent / 100;
        Steps steps =
            statistics_find_steps(arena, series.values, fmax(series.threshold, SMALLEST_STEP));
        FOR_EACH (step, steps) VEC_PUSH(arena, &findings, describe_step(arena, &series, step));
        TABLE_ADD_ROW(arena, &table, gauge_names[series.gauge],
                      arena_printf(arena, "%u", series.values.count),
                      quantity(arena, series.values.items[0], unit),
                      quantity(arena, VEC_LAST(series.values), unit),
                      sparkline(arena, series.values));
        if (plotter) plot_series(plotter, &series, steps);
    }
    document_add_heading(document, series_title(arena, &group.items[0]));
    document_add_table(document, table);
    document_add_text(document,
                      findings.count ? strings_join(arena, findings, "\n") : "No lasting step.");
}

static SeriesList choose_series(Arena *arena, const Options *options, const char *path) {
    Strings metrics = {.items = (const char **)gauge_names, .count = GAUGE_COUNT};
    if (options->metric && !strings_contain(metrics, options->metric))
        fail("there is no metric `%s`; the metrics are %s", options->metric,
             strings_join(arena, metrics, ", "));
    if (!path_is_file(path))
        fail("there is no history in %s; start one with --record, or with `oxlab sweep --history`",
             path);
    SeriesList all = store_read(arena, path), chosen = {0};
    FOR_EACH (series, all)
        if ((!options->metric || string_equal(options->metric, gauge_names[series.gauge])) &&
            (!options->variants.count ||
             strings_contain(options->variants, series.identity.variant)))
            VEC_PUSH(arena, &chosen, series);
    if (!chosen.count) fail("%s holds no such measurements", path);
    return chosen;
}

int history_command(Arena *arena, const Options *options) {
    const char *path = options->history ? options->history : "oxlab-history.db";
    if (options->out) tool_require(arena, TOOL_GNUPLOT);
    if (options->record) record(arena, options, path);
    SeriesList list = choose_series(arena, options, path);
    Plotter plotter = options->out ? plotter_new(arena, options->out) : (Plotter){0};
    Document document = {.text.arena = arena};
    for (uint32_t start = 0, end = 0; start < list.count; start = end) {
        const char *title = series_title(arena, &list.items[start]);
        while (end < list.count && string_equal(series_title(arena, &list.items[end]), title))
            end++;
        show_group(&document, (SeriesList){.items = list.items + start, .count = end - start},
                   options, options->out ? &plotter : NULL);
    }
    if (options->out)
        document_add_text(&document,
                          arena_printf(arena, "Plots: %s", path_absolute(arena, options->out)));
    fputs(document_finish(&document), stdout);
    return EXIT_SUCCESS;
}
