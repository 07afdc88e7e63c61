#include "reports/escape.h"
#include "reports/group.h"
#include "reports/report.h"
#include <math.h>

// The columns that only some results have.
typedef struct {
    Strings counters, readings;
} Extras;

static void add_number(Arena *arena, Strings *fields, double value) {
    STRINGS_ADD(
        arena, fields,
        isfinite(value) ? arena_printf(arena, value == floor(value) ? "%.0f" : "%.6g", value) : "");
}

static void add_line(Text *csv, Strings fields) {
    FOR_INDEX (i, fields)
        text_printf(csv, "%s%s", i ? "," : "", escape_csv(csv->arena, fields.items[i]));
    text_add_char(csv, '\n');
}

static Strings header_fields(Arena *arena, Extras extras) {
    Strings fields = {0};
    STRINGS_ADD(arena, &fields, "workload", "toolchain", "variant", "size", "threads", "status",
                "speedup", "speedup_low", "speedup_high");
    for (int i = 0; i < TIMING_COUNT; i++) VEC_PUSH(arena, &fields, timing_names[i]);
    for (int i = 0; i < METRIC_COUNT; i++) VEC_PUSH(arena, &fields, metric_names[i]);
    FOR_EACH (name, extras.counters)
        STRINGS_ADD(arena, &fields, name, arena_printf(arena, "%s_source", name));
    strings_add_all(arena, &fields, extras.readings);
    return fields;
}

static Strings row_fields(Arena *arena, Group group, const Row *row, Extras extras) {
    Strings fields = {0};
    STRINGS_ADD(arena, &fields, row->workload, row->toolchain, row->variant,
                row->size == NO_SIZE ? "" : arena_printf(arena, "%ld", row->size),
                arena_printf(arena, "%ld", row->threads), status_names[row->status]);
    Interval speedup = group_speedup(group, row);
    add_number(arena, &fields, speedup.estimate);
    add_number(arena, &fields, isfinite(speedup.high) ? speedup.low : NAN);
    add_number(arena, &fields, speedup.high);
    for (int i = 0; i < TIMING_COUNT; i++) add_number(arena, &fields, row_median(row, i));
    for (int i = 0; i < METRIC_COUNT; i++) add_number(arena, &fields, row->metrics[i]);
    FOR_EACH (name, extras.counters) {
        const Counter *counter = counters_find(row->counters, name);
        add_number(arena, &fields, row_counter(row, name));
        STRINGS_ADD(arena, &fields, counter ? counter_source_names[counter->source] : "");
    }
    FOR_EACH (name, extras.readings) {
        const Reading *reading = row_reading(row, name);
        add_number(arena, &fields, reading ? reading->value : NAN);
    }
    return fields;
}

const char *report_csv(Arena *arena, const Results *results) {
    Extras extras = {0};
    FOR_EACH (row, results->rows) {
        FOR_EACH (counter, row->counters) strings_add_once(arena, &extras.counters, counter.name);
        FOR_EACH (reading, row->readings) strings_add_once(arena, &extras.readings, reading.name);
    }
    Text csv = {.arena = arena};
    add_line(&csv, header_fields(arena, extras));
    FOR_EACH (study, results->studies) {
        Groups groups = groups_of(arena, results, study);
        FOR_EACH (group, groups)
            FOR_EACH (row, group.rows) add_line(&csv, row_fields(arena, group, row, extras));
    }
    return text_string(&csv);
}
