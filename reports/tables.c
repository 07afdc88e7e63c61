#include "reports/tables.h"
#include "reports/quantity.h"
#include <math.h>

// One line of a table: its cells, and the titles that they go under.
typedef struct {
    Arena *arena;
    Groups groups;
    Group group;
    const Row *row;
    Strings titles, cells;
} Line;

static void add(Line *line, const char *title, const char *cell) {
    VEC_PUSH(line->arena, &line->titles, title);
    VEC_PUSH(line->arena, &line->cells, cell);
}

static void add_timing(Line *line, const char *title, Timing timing) {
    add(line, title, quantity(line->arena, row_median(line->row, timing), UNIT_SECONDS));
}

static void add_metric(Line *line, const char *title, Metric metric, Unit unit) {
    add(line, title, quantity(line->arena, line->row->metrics[metric], unit));
}

static void add_per_unit(Line *line, const char *title, double total) {
    const char *unit = line->group.study->unit;
    add(line, arena_printf(line->arena, "%s/%s", title, unit ? unit : ""),
        quantity_plain(line->arena, total / group_units(line->group)));
}

static void add_speedup(Line *line) {
    Arena *arena = line->arena;
    Interval speedup = group_speedup(line->group, line->row);
    const char *cell = arena_printf(arena, "%s%s", quantity_ratio(arena, speedup.estimate),
                                    quantity_bounds(arena, speedup));
    add(line, "speed-up", line->group.measured.count > 1 ? cell : "");
}

static void add_counter(Line *line, const char *title, const char *name) {
    add(line, title, quantity(line->arena, row_counter(line->row, name), UNIT_COUNT));
}

static void add_rate(Line *line, const char *title, const char *part, const char *whole) {
    double rate = row_counter(line->row, part) / row_counter(line->row, whole);
    add(line, title, isfinite(rate) ? arena_printf(line->arena, "%.2f%%", 100 * rate) : "");
}

// Each line names its row, on the left, and then `fill` adds the figures.
static Table build_table(Arena *arena, Groups groups, void (*fill)(Line *line)) {
    Table table = {0};
    FOR_EACH (group, groups)
        FOR_EACH (row, group.rows) {
            Line line = {.arena = arena, .groups = groups, .group = group, .row = row};
            bool starts_group = groups.count > 1 && row == group.rows.items[0];
            add(&line, "setting",
                starts_group ? quantity_setting(arena, group.size, group.threads) : "");
            add(&line, "variant", row_label(arena, row));
            add(&line, "status", row->status == STATUS_OK ? "" : status_names[row->status]);
            uint32_t naming_count = line.cells.count;
            fill(&line);
            for (uint32_t i = table.columns.count; i < line.titles.count; i++)
                VEC_PUSH(arena, &table.columns, (Column){line.titles.items[i], i < naming_count});
            VEC_PUSH(arena, &table.rows, line.cells);
        }
    return table;
}

static void fill_summary(Line *line) {
    add_timing(line, "wall", TIMING_WALL);
    add_speedup(line);
    add_timing(line, "kernel", TIMING_KERNEL);
    add_metric(line, "heap", METRIC_HEAP_BYTES, UNIT_BYTES);
    add_metric(line, "peak RSS", METRIC_PEAK_RSS_BYTES, UNIT_BYTES);
    add_counter(line, "instructions", "instructions");
    add_counter(line, "faults", "page-faults");
}

static void fill_time(Line *line) {
    Samples wall = line->row->timings[TIMING_WALL];
    double fastest = NAN, slowest = NAN;
    FOR_EACH (seconds, wall) {
        fastest = fmin(fastest, seconds);
        slowest = fmax(slowest, seconds);
    }
    add_speedup(line);
    add_timing(line, "wall", TIMING_WALL);
    add(line, "fastest", quantity(line->arena, fastest, UNIT_SECONDS));
    add(line, "slowest", quantity(line->arena, slowest, UNIT_SECONDS));
    add_timing(line, "CPU", TIMING_CPU);
    add_timing(line, "kernel", TIMING_KERNEL);
    add_per_unit(line, "kernel ns", row_median(line->row, TIMING_KERNEL) * 1e9);
    add(line, "rounds", wall.count ? arena_printf(line->arena, "%u", wall.count) : "");
}

static void fill_memory(Line *line) {
    add_metric(line, "heap", METRIC_HEAP_BYTES, UNIT_BYTES);
    add_per_unit(line, "heap bytes", line->row->metrics[METRIC_HEAP_BYTES]);
    add_metric(line, "regions", METRIC_REGION_BYTES, UNIT_BYTES);
    add_metric(line, "peak RSS", METRIC_PEAK_RSS_BYTES, UNIT_BYTES);
    add_metric(line, "minor GCs", METRIC_MINOR_COLLECTIONS, UNIT_COUNT);
    add_metric(line, "major GCs", METRIC_MAJOR_COLLECTIONS, UNIT_COUNT);
    add_metric(line, "GC time", METRIC_GC_SECONDS, UNIT_SECONDS);
    add_metric(line, "longest pause", METRIC_MAX_PAUSE_SECONDS, UNIT_SECONDS);
}

static Counters every_counter(Arena *arena, Groups groups) {
    Counters counters = {0};
    FOR_EACH (group, groups)
        FOR_EACH (row, group.rows)
            FOR_EACH (counter, row->counters)
                if (!counters_find(counters, counter.name)) VEC_PUSH(arena, &counters, counter);
    return counters;
}

static void fill_counters(Line *line) {
    Arena *arena = line->arena;
    Counters counters = every_counter(arena, line->groups);
    FOR_EACH (counter, counters)
        add_counter(
            line,
            arena_printf(arena, "%s (%s)", counter.name, counter_source_names[counter.source]),
            counter.name);
    double instructions = row_counter(line->row, "instructions");
    add_per_unit(line, "instructions", instructions);
    add(line, "IPC", quantity_plain(arena, instructions / row_counter(line->row, "cycles")));
    add_rate(line, "branches missed", "branch-misses", "branches");
    add_rate(line, "last cache missed", "cache-misses", "cache-references");
}

static Strings reading_names(Arena *arena, Groups groups) {
    Strings names = {0};
    FOR_EACH (group, groups)
        FOR_EACH (row, group.rows)
            FOR_EACH (reading, row->readings) strings_add_once(arena, &names, reading.name);
    return names;
}

static const char *describe_reading(Arena *arena, const Reading *reading) {
    if (!reading) return "";
    switch (reading->unit) {
    case READING_SECONDS: return quantity(arena, reading->value, UNIT_SECONDS);
    case READING_BYTES: return quantity(arena, reading->value, UNIT_BYTES);
    case READING_COUNT: return quantity_plain(arena, reading->value);
    case READING_RATIO: return quantity_ratio(arena, reading->value);
    }
    UNREACHABLE();
}

static void fill_readings(Line *line) {
    Strings names = reading_names(line->arena, line->groups);
    FOR_EACH (name, names)
        add(line, name, describe_reading(line->arena, row_reading(line->row, name)));
}

Table tables_readings(Arena *arena, Groups groups) {
    return reading_names(arena, groups).count ? build_table(arena, groups, fill_readings)
                                              : (Table){0};
}

Table tables_summary(Arena *arena, Groups groups) {
    return build_table(arena, groups, fill_summary);
}

Table tables_time(Arena *arena, Groups groups) {
    return build_table(arena, groups, fill_time);
}

Table tables_memory(Arena *arena, Groups groups) {
    return build_table(arena, groups, fill_memory);
}

Table tables_counters(Arena *arena, Groups groups) {
    return build_table(arena, groups, fill_counters);
}
