#include "reports/finding.h"
#include "reports/quantity.h"
#include "reports/sites.h"
#include <math.h>

// A change is credited with a saving if it brings this share of it alone.
static const double MOST = 0.95;

// A count that moves by a smaller share is not worth a mention.
static const double NOTABLE = 0.02;

// The last of the first toolchain's variants, which are in rising order of optimisation.
static const Row *most_optimised(Group group) {
    const Row *last = group.measured.items[0];
    FOR_EACH (row, group.measured)
        if (string_equal(row->toolchain, last->toolchain)) last = row;
    return last;
}

static const char *describe_speed(Arena *arena, const Row *row, const Row *other) {
    Interval gain = speedup_over(row, other);
    bool is_faster = gain.estimate >= 1;
    Interval shown = is_faster ? gain : speedup_over(other, row);
    return arena_printf(arena, "%s %s%s", quantity_ratio(arena, shown.estimate),
                        is_faster ? "faster" : "slower", quantity_bounds(arena, shown));
}

static bool differ_in_time(const Row *row, const Row *other) {
    Interval gain = speedup_over(row, other);
    return gain.low > 1 || gain.high < 1;
}

static const char *describe_time(Arena *arena, const Row *row, const Row *baseline) {
    Interval gain = speedup_over(row, baseline);
    if (differ_in_time(row, baseline)) return describe_speed(arena, row, baseline);
    if (isinf(gain.high))
        return arena_printf(arena, "%s, from too few rounds to be sure",
                            describe_speed(arena, row, baseline));
    return arena_printf(arena, "no measurable change in time%s", quantity_bounds(arena, gain));
}

static double heap_saving(const Row *row, const Row *baseline) {
    return row ? baseline->metrics[METRIC_HEAP_BYTES] - row->metrics[METRIC_HEAP_BYTES] : NAN;
}

// The variants between the two ends tell which change did the work.
static const char *name_cause(Group group, const Row *best, const Row *baseline) {
    bool unboxes = string_starts_with(baseline->variant, "boxed") &&
                   string_starts_with(best->variant, "unboxed");
    bool places =
        string_ends_with(baseline->variant, "heap") && string_ends_with(best->variant, "stack");
    if (unboxes && places) {
        double enough = MOST * heap_saving(best, baseline);
        bool is_saved = enough > NOTABLE * baseline->metrics[METRIC_HEAP_BYTES];
        if (is_saved && heap_saving(group_variant(group, "unboxed-heap"), baseline) >= enough)
            return "Unboxing";
        if (is_saved && heap_saving(group_variant(group, "boxed-stack"), baseline) >= enough)
            return "Stack allocation";
        return "Unboxing and stack allocation";
    }
    return unboxes  ? "Unboxing"
           : places ? "Stack allocation"
                    : "Unboxing in place of stack allocation";
}

typedef struct {
    Strings removed, added;
} Changes;

static void add_change(Arena *arena, Changes *changes, Group group, double before, double after,
                       Unit unit) {
    double amount = fabs(before - after), units = group_units(group);
    if (!(amount > NOTABLE * before)) return;
    const char *phrase =
        !isnan(units) ? arena_printf(arena, "%s %s", quantity_plain(arena, amount / units),
                                     unit == UNIT_BYTES ? "heap bytes" : "instructions")
                      : arena_printf(arena, "%s %s", quantity(arena, amount, unit),
                                     unit == UNIT_BYTES ? "of heap allocation" : "instructions");
    STRINGS_ADD(arena, after < before ? &changes->removed : &changes->added, phrase);
}

static const char *describe_counts(Arena *arena, Group group, const Row *best,
                                   const Row *baseline) {
    Changes changes = {0};
    add_change(arena, &changes, group, baseline->metrics[METRIC_HEAP_BYTES],
               best->metrics[METRIC_HEAP_BYTES], UNIT_BYTES);
    add_change(arena, &changes, group, row_counter(baseline, "instructions"),
               row_counter(best, "instructions"), UNIT_COUNT);
    Strings clauses = {0};
    if (changes.removed.count)
        STRINGS_ADD(
            arena, &clauses,
            arena_printf(arena, "removed %s", strings_join(arena, changes.removed, " and ")));
    if (changes.added.count)
        STRINGS_ADD(arena, &clauses,
                    arena_printf(arena, "added %s", strings_join(arena, changes.added, " and ")));
    if (!clauses.count) return "found little to remove";
    const char *per =
        isnan(group_units(group)) ? "" : arena_printf(arena, " per %s", group.study->unit);
    return arena_printf(arena, "%s%s", strings_join(arena, clauses, " but "), per);
}

const char *finding_main(Arena *arena, Group group) {
    unsigned failures = group.rows.count - group.measured.count;
    if (!group.measured.count) return "Every variant failed.";
    const Row *baseline = group.measured.items[0], *best = most_optimised(group);
    const char *warning =
        failures ? arena_printf(arena, "%u of %u variants failed. ", failures, group.rows.count)
                 : "";
    if (best == baseline)
        return arena_printf(arena, "%sA run of %s takes %s.", warning, row_label(arena, best),
                            quantity(arena, row_median(best, TIMING_WALL), UNIT_SECONDS));
    return arena_printf(arena, "%s%s %s: %s.", warning, name_cause(group, best, baseline),
                        describe_counts(arena, group, best, baseline),
                        describe_time(arena, best, baseline));
}

static bool builds_have_same_code(const Build *a, const Build *b) {
    if (!a || !b || !a->functions.count || a->functions.count != b->functions.count) return false;
    FOR_EACH (function, a->functions)
        if (!functions_have_same_code(function, build_function(b, function->name))) return false;
    return true;
}

static void add_identical_variants(Arena *arena, Strings *sentences, Group group) {
    Strings mentioned = {0};
    FOR_EACH (row, group.measured) {
        if (strings_contain(mentioned, row_label(arena, row))) continue;
        Strings alike = {0};
        FOR_EACH (other, group.measured)
            if (builds_have_same_code(study_build(group.study, row),
                                      study_build(group.study, other)))
                VEC_PUSH(arena, &alike, row_label(arena, other));
        strings_add_all(arena, &mentioned, alike);
        if (alike.count < 2) continue;
        const char *last = alike.items[--alike.count];
        STRINGS_ADD(arena, sentences,
                    arena_printf(arena, "%s and %s have identical code.",
                                 strings_join(arena, alike, ", "), last));
    }
}

// Another setting of oxopt is compared in the same variant only.
static bool is_rival(Group group, const Row *row, const Row *best) {
    return !string_equal(row->toolchain, best->toolchain) &&
           (string_equal(row->variant, best->variant) || !group_variant(group, row->variant));
}

const char *finding_context(Arena *arena, Group group) {
    if (!group.measured.count) return "";
    const Row *best = most_optimised(group);
    Strings clauses = {0}, sentences = {0};
    FOR_EACH (row, group.measured) {
        if (!is_rival(group, row, best)) continue;
        const char *name =
            string_equal(row->variant, LIMIT_VARIANT) ? "the C limit" : row->toolchain;
        STRINGS_ADD(arena, &clauses,
                    differ_in_time(best, row)
                        ? arena_printf(arena, "%s than %s", describe_speed(arena, best, row), name)
                        : arena_printf(arena, "not measurably different from %s", name));
    }
    if (clauses.count)
        STRINGS_ADD(arena, &sentences,
                    arena_printf(arena, "%s is %s.", row_label(arena, best),
                                 strings_join(arena, clauses, ", and ")));
    STRINGS_ADD(arena, &sentences, sites_largest(arena, best));
    add_identical_variants(arena, &sentences, group);
    return strings_join(arena, sentences, " ");
}

// Rows with the same trouble, such as one compile error, are listed together.
Facts finding_problems(Arena *arena, Groups groups) {
    Strings troubles = {0};
    FOR_EACH (group, groups)
        FOR_EACH (row, group.rows)
            if (row->detail) strings_add_once(arena, &troubles, row->detail);
    Facts problems = {0};
    FOR_EACH (trouble, troubles) {
        Strings labels = {0};
        Status status = STATUS_OK;
        FOR_EACH (group, groups)
            FOR_EACH (row, group.rows) {
                if (!string_equal(row->detail, trouble)) continue;
                strings_add_once(arena, &labels, row_label(arena, row));
                status = row->status;
            }
        const char *title = arena_printf(arena, "%s: %s", strings_join(arena, labels, ", "),
                                         status == STATUS_OK ? "incomplete" : status_names[status]);
        VEC_PUSH(arena, &problems, (Fact){title, trouble});
    }
    return problems;
}

const char *finding_machine(Arena *arena, Facts machine) {
    Strings facts = {0};
    FOR_EACH (fact, machine)
        VEC_PUSH(arena, &facts, arena_printf(arena, "%s: %s", fact.name, fact.value));
    return facts.count ? strings_join(arena, facts, "; ") : NULL;
}

const char *finding_caveat(const Results *results) {
    FOR_EACH (row, results->rows)
        FOR_EACH (counter, row->counters)
            if (counter.source == COUNTER_SIMULATED)
                return "Instructions are simulated by Cachegrind, on one thread and without "
                       "AVX-512: "
                       "hardware counters were not available.";
    return NULL;
}
