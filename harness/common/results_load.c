#include "common/files.h"
#include "common/results.h"
#include <jansson.h>
#include <math.h>

typedef struct {
    Arena *arena;
    const char *path;
    const char *place; // The entry being read, for errors.
} Loader;

static _Noreturn void reject(const Loader *loader, const char *key, const char *wanted) {
    fail("%s: in %s, \"%s\" must be %s", loader->path, loader->place, key, wanted);
}

// NULL if the member is absent.
static json_t *member(const Loader *loader, const json_t *object, const char *key, json_type type) {
    static const char *const type_names[] = {
        [JSON_OBJECT] = "an object",   [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "an integer", [JSON_REAL] = "a number",
    };
    json_t *value = json_object_get(object, key);
    if (!value || json_typeof(value) == type || (type == JSON_REAL && json_is_number(value)))
        return value;
    reject(loader, key, type_names[type]);
}

static const char *optional_string(const Loader *loader, const json_t *object, const char *key) {
    const json_t *value = member(loader, object, key, JSON_STRING);
    return value ? string_printable(loader->arena, json_string_value(value)) : NULL;
}

static const char *required_string(const Loader *loader, const json_t *object, const char *key) {
    const char *value = optional_string(loader, object, key);
    if (!value) reject(loader, key, "present");
    return value;
}

static double number(const Loader *loader, const json_t *object, const char *key) {
    const json_t *value = member(loader, object, key, JSON_REAL);
    return value ? json_number_value(value) : NAN;
}

static long integer(const Loader *loader, const json_t *object, const char *key, long otherwise) {
    const json_t *value = member(loader, object, key, JSON_INTEGER);
    return value ? json_integer_value(value) : otherwise;
}

// An absent member means the first choice.
static int choice(const Loader *loader, const json_t *object, const char *key,
                  const char *const names[], int count) {
    const char *name = optional_string(loader, object, key);
    for (int i = 0; i < count; i++)
        if (!name || string_equal(name, names[i])) return i;
    Strings all = {.items = (const char **)names, .count = count};
    reject(loader, key,
           arena_printf(loader->arena, "one of %s", strings_join(loader->arena, all, ", ")));
}

static Samples load_samples(const Loader *loader, const json_t *object, const char *key) {
    Samples samples = {0};
    const json_t *array = member(loader, object, key, JSON_ARRAY), *sample;
    size_t index;
    json_array_foreach (array, index, sample) {
        if (!json_is_number(sample) || json_number_value(sample) < 0)
            reject(loader, key, "a list of times");
        VEC_PUSH(loader->arena, &samples, json_number_value(sample));
    }
    return samples;
}

static Counters load_counters(const Loader *loader, const json_t *object, const char *key) {
    Counters counters = {0};
    json_t *table = member(loader, object, key, JSON_OBJECT), *entry;
    const char *name;
    json_object_foreach (table, name, entry) {
        int source = choice(loader, entry, "source", counter_source_names, COUNTER_SOURCE_COUNT);
        Counter counter = {string_printable(loader->arena, name), number(loader, entry, "value"),
                           source};
        VEC_PUSH(loader->arena, &counters, counter);
    }
    return counters;
}

static Row *load_row(const Loader *loader, const json_t *object) {
    Row *row = row_new(loader->arena);
    row->workload = required_string(loader, object, "workload");
    row->toolchain = required_string(loader, object, "toolchain");
    row->variant = required_string(loader, object, "variant");
    row->size = integer(loader, object, "size", NO_SIZE);
    row->threads = integer(loader, object, "threads", 1);
    row->status = choice(loader, object, "status", status_names, STATUS_COUNT);
    row->detail = optional_string(loader, object, "detail");
    row->answer_hash = optional_string(loader, object, "answer_hash");
    for (int i = 0; i < TIMING_COUNT; i++)
        row->timings[i] = load_samples(loader, object, timing_names[i]);
    for (int i = 0; i < METRIC_COUNT; i++)
        row->metrics[i] = number(loader, object, metric_names[i]);
    row->counters = load_counters(loader, object, "counters");
    row->profile = load_counters(loader, object, "profile");
    if (row->status == STATUS_OK && row->timings[TIMING_WALL].count == 0)
        reject(loader, timing_names[TIMING_WALL], "present");
    return row;
}

static CodeLine load_code_line(const Loader *loader, const char *key, const json_t *value) {
    const char *both = json_string_value(value), *tab = both ? strrchr(both, '\t') : NULL;
    if (!tab) reject(loader, key, "a list of lines of code");
    CodeLine line = {.text = string_printable(loader->arena, tab + 1)};
    const char *colon = memrchr(both, ':', tab - both);
    if (colon) {
        line.file = string_copy(loader->arena, both, colon - both);
        line.line = strtol(colon + 1, NULL, 10);
    }
    return line;
}

static CodeLines load_code(const Loader *loader, const json_t *object, const char *key) {
    CodeLines code = {0};
    const json_t *lines = member(loader, object, key, JSON_ARRAY), *line;
    size_t index;
    json_array_foreach (lines, index, line)
        VEC_PUSH(loader->arena, &code, load_code_line(loader, key, line));
    return code;
}

static Build *load_build(const Loader *loader, const json_t *object) {
    Build *build = NEW(loader->arena, Build);
    build->toolchain = required_string(loader, object, "toolchain");
    build->variant = required_string(loader, object, "variant");
    build->version = optional_string(loader, object, "version");
    build->command = optional_string(loader, object, "command");
    json_t *functions = member(loader, object, "functions", JSON_OBJECT), *lines;
    const char *name;
    json_object_foreach (functions, name, lines) {
        Function function = {string_printable(loader->arena, name),
                             load_code(loader, functions, name)};
        VEC_PUSH(loader->arena, &build->functions,
                 arena_copy(loader->arena, &function, sizeof function));
    }
    build->allocations = load_code(loader, object, "allocations");
    return build;
}

static Study *load_study(const Loader *loader, const json_t *object) {
    Study *study = NEW(loader->arena, Study);
    study->name = required_string(loader, object, "name");
    study->description = optional_string(loader, object, "description");
    study->main = optional_string(loader, object, "main");
    study->source_hash = optional_string(loader, object, "source_hash");
    study->commit = optional_string(loader, object, "commit");
    study->unit = optional_string(loader, object, "unit");
    study->units_per_size = number(loader, object, "units_per_size");
    json_t *sources = member(loader, object, "sources", JSON_OBJECT), *value;
    const char *name;
    json_object_foreach (sources, name, value) {
        Source source = {string_printable(loader->arena, name),
                         required_string(loader, sources, name)};
        VEC_PUSH(loader->arena, &study->sources, source);
    }
    const json_t *builds = member(loader, object, "builds", JSON_ARRAY);
    size_t index;
    json_array_foreach (builds, index, value)
        VEC_PUSH(loader->arena, &study->builds, load_build(loader, value));
    return study;
}

static Facts load_machine(const Loader *loader, const json_t *root) {
    Facts facts = {0};
    json_t *machine = member(loader, root, "machine", JSON_OBJECT), *value;
    const char *name;
    json_object_foreach (machine, name, value) {
        Fact fact = {string_printable(loader->arena, name), required_string(loader, machine, name)};
        VEC_PUSH(loader->arena, &facts, fact);
    }
    return facts;
}

// The list of workloads is optional, so a row may be the first to name one.
static void add_row(Arena *arena, Results *results, Row *row) {
    VEC_PUSH(arena, &results->rows, row);
    if (results_study(results, row->workload)) return;
    VEC_PUSH(arena, &results->studies, NEW(arena, Study));
    VEC_LAST(results->studies)->name = row->workload;
}

static Results load_root(Loader *loader, const json_t *root) {
    if (integer(loader, root, "format", 0) != RESULTS_FORMAT)
        fail("%s: these are not oxlab results of format %d", loader->path, RESULTS_FORMAT);
    Results results = {.machine = load_machine(loader, root),
                       .suite_baseline = optional_string(loader, root, "suite_baseline")};
    const json_t *studies = member(loader, root, "workloads", JSON_ARRAY);
    const json_t *rows = member(loader, root, "results", JSON_ARRAY), *value;
    if (json_array_size(rows) == 0) reject(loader, "results", "a list of at least one result");
    size_t index;
    json_array_foreach (studies, index, value) {
        loader->place = arena_printf(loader->arena, "workloads[%zu]", index);
        VEC_PUSH(loader->arena, &results.studies, load_study(loader, value));
    }
    json_array_foreach (rows, index, value) {
        loader->place = arena_printf(loader->arena, "results[%zu]", index);
        add_row(loader->arena, &results, load_row(loader, value));
    }
    return results;
}

Results results_load(Arena *arena, const char *path) {
    if (path_is_folder(path)) path = path_join(arena, path, "results.json");
    Slice content = file_read_text(arena, path);
    json_error_t error;
    json_t *root = json_loadb(content.data, content.length, JSON_REJECT_DUPLICATES, &error);
    if (!root) fail("%s:%d: %s", path, error.line, error.text);
    Results results = load_root(&(Loader){arena, path, "the top level"}, root);
    json_decref(root);
    return results;
}
