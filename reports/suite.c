#include "reports/suite.h"
#include "reports/group.h"
#include "reports/quantity.h"
#include <math.h>

typedef struct {
    const char *label;
    double log_sum; // Of its speed-ups. One that is missing makes this NAN.
} Contender;

typedef VEC(Contender) Contenders;

static Contenders find_contenders(Arena *arena, const Results *results) {
    Strings labels = {0};
    FOR_EACH (row, results->rows) strings_add_once(arena, &labels, row_label(arena, row));
    Contenders contenders = {0};
    FOR_EACH (label, labels)
        if (!string_equal(label, results->suite_baseline))
            VEC_PUSH(arena, &contenders, (Contender){.label = label});
    return contenders;
}

static const Row *find_row(Arena *arena, Group group, const char *label) {
    FOR_EACH (row, group.rows)
        if (string_equal(row_label(arena, row), label)) return row;
    return NULL;
}

static bool is_measured(const Row *row) {
    return row && row->status == STATUS_OK;
}

static const char *describe_time(Arena *arena, const Row *row) {
    if (!is_measured(row)) return row ? status_names[row->status] : "";
    return quantity(arena, row_median(row, TIMING_WALL), UNIT_SECONDS);
}

// Counts the speed-up towards the contender's mean, and returns its cell.
static const char *add_speedup(Arena *arena, Contender *contender, const Row *row,
                               const Row *baseline) {
    if (!is_measured(row) || !is_measured(baseline)) {
        contender->log_sum = NAN;
        return describe_time(arena, row);
    }
    Interval speedup = speedup_over(row, baseline);
    contender->log_sum += log(speedup.estimate);
    return arena_printf(arena, "%s%s", quantity_ratio(arena, speedup.estimate),
                        quantity_bounds(arena, speedup));
}

static Strings workload_line(Arena *arena, const Results *results, const Study *study,
                             Contenders contenders) {
    Group group = groups_headline(groups_of(arena, results, study));
    const Row *baseline = find_row(arena, group, results->suite_baseline);
    Strings cells = {0};
    STRINGS_ADD(arena, &cells, study->name, describe_time(arena, baseline));
    FOR_INDEX (i, contenders) {
        const Row *row = find_row(arena, group, contenders.items[i].label);
        VEC_PUSH(arena, &cells, add_speedup(arena, &contenders.items[i], row, baseline));
    }
    return cells;
}

// A mean over only the workloads that worked would flatter a variant that fails the hard ones.
static Strings mean_line(Arena *arena, Contenders contenders, unsigned workload_count) {
    Strings cells = {0};
    STRINGS_ADD(arena, &cells, "geometric mean", "");
    FOR_EACH (contender, contenders) {
        double mean = exp(contender.log_sum / workload_count);
        VEC_PUSH(arena, &cells, isnan(mean) ? "incomplete" : quantity_ratio(arena, mean));
    }
    return cells;
}

Suite suite_summarise(Arena *arena, const Results *results) {
    Contenders contenders = find_contenders(arena, results);
    Table table = table_new(arena, "<program");
    VEC_PUSH(arena, &table.columns, (Column){.title = results->suite_baseline});
    FOR_EACH (contender, contenders)
        VEC_PUSH(arena, &table.columns, (Column){.title = contender.label});
    FOR_EACH (study, results->studies)
        VEC_PUSH(arena, &table.rows, workload_line(arena, results, study, contenders));
    VEC_PUSH(arena, &table.rows, mean_line(arena, contenders, results->studies.count));
    return (Suite){arena_printf(arena, "Speed-up over %s", results->suite_baseline), table};
}
