#include "common/files.h"
#include "common/results.h"
#include <jansson.h>
#include <math.h>

static void put_string(Arena *arena, json_t *object, const char *key, const char *value) {
    if (value) json_object_set_new(object, key, json_string(string_printable(arena, value)));
}

// Counts are written as integers.
static void put_number(json_t *object, const char *key, double value) {
    if (!isfinite(value)) return;
    bool is_integer = value == floor(value) && fabs(value) < 0x1p62;
    json_object_set_new(object, key,
                        is_integer ? json_integer((json_int_t)value) : json_real(value));
}

// Returns `child`, which `object` now owns.
static json_t *put(json_t *object, const char *key, json_t *child) {
    json_object_set_new(object, key, child);
    return child;
}

static json_t *append_object(json_t *array) {
    json_t *object = json_object();
    json_array_append_new(array, object);
    return object;
}

static void put_samples(json_t *object, const char *key, Samples samples) {
    if (samples.count == 0) return;
    json_t *array = put(object, key, json_array());
    FOR_EACH (sample, samples) json_array_append_new(array, json_real(sample));
}

static void put_counters(Arena *arena, json_t *object, const char *key, Counters counters) {
    if (counters.count == 0) return;
    json_t *table = put(object, key, json_object());
    FOR_EACH (counter, counters) {
        json_t *entry = put(table, string_printable(arena, counter.name), json_object());
        put_number(entry, "value", counter.value);
        put_string(arena, entry, "source", counter_source_names[counter.source]);
    }
}

// Each line is one string, "FILE:LINE<tab>TEXT", to keep the file small and readable.
static void put_code(Arena *arena, json_t *object, const char *key, CodeLines code) {
    json_t *lines = put(object, string_printable(arena, key), json_array());
    FOR_EACH (line, code) {
        const char *place = line.file ? arena_printf(arena, "%s:%ld", line.file, line.line) : "";
        const char *both = arena_printf(arena, "%s\t%s", place, line.text);
        json_array_append_new(lines, json_string(string_printable(arena, both)));
    }
}

static void put_functions(Arena *arena, json_t *object, const char *key, Functions functions) {
    if (functions.count == 0) return;
    json_t *table = put(object, key, json_object());
    FOR_EACH (function, functions) put_code(arena, table, function->name, function->lines);
}

static void put_sites(Arena *arena, json_t *object, Sites sites) {
    if (sites.count == 0) return;
    json_t *array = put(object, "sites", json_array());
    FOR_EACH (site, sites) {
        json_t *entry = append_object(array);
        put_string(arena, entry, "file", site.file);
        if (site.file) put_number(entry, "line", (double)site.line);
        if (site.file) put_number(entry, "column", (double)site.column);
        put_string(arena, entry, "reason", site.reason);
        put_number(entry, "heap_bytes", site.heap_bytes);
        put_number(entry, "region_bytes", site.region_bytes);
    }
}

static void put_readings(Arena *arena, json_t *object, Readings readings) {
    if (readings.count == 0) return;
    json_t *table = put(object, "figures", json_object());
    FOR_EACH (reading, readings) {
        json_t *entry = put(table, string_printable(arena, reading.name), json_object());
        put_number(entry, "value", reading.value);
        put_string(arena, entry, "unit", reading_unit_names[reading.unit]);
    }
}

static void put_machine(Arena *arena, json_t *object, Facts facts) {
    json_t *machine = put(object, "machine", json_object());
    FOR_EACH (fact, facts) put_string(arena, machine, fact.name, fact.value);
}

static void save_row(Arena *arena, json_t *object, const Row *row) {
    put_string(arena, object, "workload", row->workload);
    put_string(arena, object, "toolchain", row->toolchain);
    put_string(arena, object, "variant", row->variant);
    if (row->size != NO_SIZE) json_object_set_new(object, "size", json_integer(row->size));
    json_object_set_new(object, "threads", json_integer(row->threads));
    put_string(arena, object, "status", status_names[row->status]);
    put_string(arena, object, "detail", row->detail);
    put_string(arena, object, "answer_hash", row->answer_hash);
    for (int i = 0; i < TIMING_COUNT; i++) put_samples(object, timing_names[i], row->timings[i]);
    for (int i = 0; i < METRIC_COUNT; i++) put_number(object, metric_names[i], row->metrics[i]);
    put_counters(arena, object, "counters", row->counters);
    put_counters(arena, object, "profile", row->profile);
    put_sites(arena, object, row->sites);
    put_readings(arena, object, row->readings);
    put_functions(arena, object, "generated", row->generated);
}

static void save_build(Arena *arena, json_t *object, const Build *build) {
    put_string(arena, object, "toolchain", build->toolchain);
    put_string(arena, object, "variant", build->variant);
    put_string(arena, object, "version", build->version);
    put_string(arena, object, "command", build->command);
    put_string(arena, object, "environment", build->environment);
    put_functions(arena, object, "functions", build->functions);
}

static void save_study(Arena *arena, json_t *object, const Study *study) {
    put_string(arena, object, "name", study->name);
    put_string(arena, object, "description", study->description);
    put_string(arena, object, "main", study->main);
    put_string(arena, object, "source_hash", study->source_hash);
    put_string(arena, object, "commit", study->commit);
    put_string(arena, object, "arguments", study->arguments);
    put_string(arena, object, "unit", study->unit);
    if (study->unit) put_number(object, "units_per_size", study->units_per_size);
    json_t *thresholds = put(object, "thresholds", json_object());
    put_number(thresholds, "allocation", study->thresholds.allocation);
    put_number(thresholds, "instructions", study->thresholds.instructions);
    put_number(thresholds, "time", study->thresholds.time);
    if (study->machine.count) put_machine(arena, object, study->machine);
    json_t *sources = put(object, "sources", json_object());
    FOR_EACH (source, study->sources)
        put_string(arena, sources, string_printable(arena, source.name), source.text);
    json_t *builds = put(object, "builds", json_array());
    FOR_EACH (build, study->builds) save_build(arena, append_object(builds), build);
}

static int add_to_text(const char *data, size_t length, void *text) {
    text_add_slice(text, (Slice){data, length});
    return 0;
}

void results_save(Arena *arena, const Results *results, const char *path) {
    json_t *root = json_object();
    put_number(root, "format", RESULTS_FORMAT);
    put_string(arena, root, "suite_baseline", results->suite_baseline);
    put_machine(arena, root, results->machine);
    if (results->shard.count) {
        put_number(root, "shard", (double)results->shard.number);
        put_number(root, "shard_count", (double)results->shard.count);
    }
    json_t *rows = put(root, "results", json_array());
    FOR_EACH (row, results->rows) save_row(arena, append_object(rows), row);
    json_t *studies = put(root, "workloads", json_array());
    FOR_EACH (study, results->studies) save_study(arena, append_object(studies), study);

    Text text = {.arena = arena};
    json_dump_callback(root, add_to_text, &text, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    text_add_char(&text, '\n');
    file_write_durably(arena, path, text_slice(&text));
    json_decref(root);
}
