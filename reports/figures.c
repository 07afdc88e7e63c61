#include "reports/figures.h"
#include <math.h>

unsigned figures_colour(const char *toolchain, const char *variant) {
    static const struct {
        const char *variant;
        unsigned colour, paler;
    } palette[] = {
        {"boxed-heap", 0xc8553d, 0xe3aa9e},   {"boxed-stack", 0xe5a232, 0xf2d098},
        {"unboxed-heap", 0x3f8fc5, 0x9fc7e2}, {"unboxed-stack", 0x1f9468, 0x8fc9b3},
        {LIMIT_VARIANT, 0x6b7580, 0x6b7580},  {"annotated", 0xc45fa0, 0xc45fa0},
    };
    for (size_t i = 0; i < COUNT_OF(palette); i++)
        if (string_equal(palette[i].variant, variant))
            return string_equal(toolchain, OXOPT_TOOLCHAIN) ? palette[i].colour : palette[i].paler;
    return 0x8566b5;
}

static Item item_for(Arena *arena, const Row *row) {
    return (Item){.label = row_label(arena, row),
                  .colour = figures_colour(row->toolchain, row->variant)};
}

static Figure figure_for(Arena *arena, Group group, const char *name, const char *title,
                         Unit unit) {
    return (Figure){arena_printf(arena, "%s-%s", group.study->name, name), title, unit};
}

const char *figures_speedup(const Plotter *plotter, Group group) {
    if (group.measured.count < 2) return NULL;
    Arena *arena = plotter->arena;
    Items items = {0};
    FOR_EACH (row, group.measured) {
        Item item = item_for(arena, row);
        item.value = group_speedup(group, row);
        item.note = quantity_ratio(arena, item.value.estimate);
        VEC_PUSH(arena, &items, item);
    }
    const char *title = arena_printf(arena, "Speed-up over %s", items.items[0].label);
    return plot_bars(plotter, figure_for(arena, group, "speedup", title, UNIT_COUNT), items);
}

static const char *distribution(const Plotter *plotter, Group group) {
    Items items = {0};
    FOR_EACH (row, group.measured) {
        VEC_PUSH(plotter->arena, &items, item_for(plotter->arena, row));
        VEC_LAST(items).xs = row->timings[TIMING_WALL];
    }
    if (!items.count) return NULL;
    return plot_strips(
        plotter, figure_for(plotter->arena, group, "times", "Wall time of each run", UNIT_SECONDS),
        items);
}

// A bar plot of a counter, or else of a metric.
typedef struct {
    const char *name, *title, *counter;
    Metric metric;
    Unit unit;
} Amount;

static const Amount amounts[] = {
    {"heap", "Heap allocation", NULL, METRIC_HEAP_BYTES, UNIT_BYTES},
    {"instructions", "Instructions", "instructions", 0, UNIT_COUNT},
    {"peak", "Peak resident memory", NULL, METRIC_PEAK_RSS_BYTES, UNIT_BYTES},
    {"collecting", "Time in the collector", NULL, METRIC_GC_SECONDS, UNIT_SECONDS},
    {"pause", "Longest pause", NULL, METRIC_MAX_PAUSE_SECONDS, UNIT_SECONDS},
};

static const char *amount_bars(const Plotter *plotter, Group group, Amount amount) {
    Arena *arena = plotter->arena;
    Items items = {0};
    const char *title = amount.title;
    bool is_all_zero = true;
    FOR_EACH (row, group.measured) {
        const Counter *counter = counters_find(row->counters, amount.counter);
        double value = counter          ? counter->value
                       : amount.counter ? NAN
                                        : row->metrics[amount.metric];
        if (isnan(value)) continue;
        if (counter)
            title =
                arena_printf(arena, "%s, %s", amount.title, counter_source_names[counter->source]);
        is_all_zero &= value == 0;
        Item item = item_for(arena, row);
        item.value = (Interval){value, value, value};
        item.note = quantity(arena, value, amount.unit);
        VEC_PUSH(arena, &items, item);
    }
    return is_all_zero
               ? NULL
               : plot_bars(plotter, figure_for(arena, group, amount.name, title, amount.unit),
                           items);
}

typedef enum { AXIS_SIZE, AXIS_THREADS } Axis;

// The row's times along one axis, with the other held where the row has it.
static Item curve_of(Arena *arena, Groups groups, const Row *row, Axis axis) {
    Item item = item_for(arena, row);
    FOR_EACH (group, groups) {
        if (axis == AXIS_SIZE ? group.threads != row->threads : group.size != row->size) continue;
        FOR_EACH (other, group.measured) {
            if (!string_equal(row_label(arena, other), item.label)) continue;
            VEC_PUSH(arena, &item.xs, (double)(axis == AXIS_SIZE ? group.size : group.threads));
            VEC_PUSH(arena, &item.ys, row_median(other, TIMING_WALL));
        }
    }
    return item;
}

static const char *scaling(const Plotter *plotter, Groups groups, Axis axis) {
    Arena *arena = plotter->arena;
    Group headline = groups_headline(groups);
    Items items = {0};
    FOR_EACH (row, headline.measured) {
        Item item = curve_of(arena, groups, row, axis);
        if (item.xs.count > 1) VEC_PUSH(arena, &items, item);
    }
    if (!items.count) return NULL;
    const char *name = axis == AXIS_SIZE ? "size" : "threads";
    return plot_curves(plotter,
                       figure_for(arena, headline, name,
                                  arena_printf(arena, "Wall time by %s", name), UNIT_SECONDS),
                       name, items);
}

Strings figures_details(const Plotter *plotter, Groups groups) {
    Arena *arena = plotter->arena;
    Group headline = groups_headline(groups);
    Strings plots = {0};
    // A plot that the results do not allow is NULL, which adds nothing.
    STRINGS_ADD(arena, &plots, distribution(plotter, headline));
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        STRINGS_ADD(arena, &plots, amount_bars(plotter, headline, amounts[i]));
    STRINGS_ADD(arena, &plots, scaling(plotter, groups, AXIS_SIZE));
    STRINGS_ADD(arena, &plots, scaling(plotter, groups, AXIS_THREADS));
    return plots;
}
