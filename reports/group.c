#include "reports/group.h"
#include <math.h>

static const double CONFIDENCE = 0.95;

static Group *group_for(Arena *arena, Groups *groups, const Study *study, const Row *row) {
    FOR_INDEX (i, *groups)
        if (groups->items[i].size == row->size && groups->items[i].threads == row->threads)
            return &groups->items[i];
    VEC_PUSH(arena, groups, (Group){.study = study, .size = row->size, .threads = row->threads});
    return &VEC_LAST(*groups);
}

Groups groups_of(Arena *arena, const Results *results, const Study *study) {
    Groups groups = {0};
    FOR_EACH (row, results->rows) {
        if (!string_equal(row->workload, study->name)) continue;
        Group *group = group_for(arena, &groups, study, row);
        VEC_PUSH(arena, &group->rows, row);
        if (row->status == STATUS_OK) VEC_PUSH(arena, &group->measured, row);
    }
    return groups;
}

Group groups_headline(Groups groups) {
    Group best = {.size = NO_SIZE};
    FOR_EACH (group, groups)
        if (group.size > best.size || (group.size == best.size && group.threads > best.threads))
            best = group;
    return best;
}

Interval speedup_over(const Row *row, const Row *other) {
    return statistics_paired_ratio(other->timings[TIMING_WALL], row->timings[TIMING_WALL],
                                   CONFIDENCE);
}

Interval group_speedup(Group group, const Row *row) {
    return row->status == STATUS_OK ? speedup_over(row, group.measured.items[0])
                                    : (Interval){NAN, NAN, NAN};
}

double group_units(Group group) {
    double units = group.study->units_per_size * (double)(group.size == NO_SIZE ? 1 : group.size);
    return group.study->unit && units > 0 ? units : NAN;
}

const Row *group_variant(Group group, const char *variant) {
    FOR_EACH (row, group.measured)
        if (string_equal(row->toolchain, OXOPT_TOOLCHAIN) && string_equal(row->variant, variant))
            return row;
    return NULL;
}
