#include "common/files.h"
#include "common/results.h"
#include <jansson.h>
#include <math.h>

typedef struct {
    Arena *arena;
    const char *path;
    const char *place; // The entry being read, for errors.
    bool needs_times;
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

static Functions load_functions(const Loader *loader, const json_t *object, const char *key) {
    Functions functions = {0};
    json_t *table = member(loader, object, key, JSON_OBJECT), *lines;
    const char *name;
    json_object_foreach (table, name, lines) {
        Function function = {string_printable(loader->arena, name), load_code(loader, table, name)};
        VEC_PUSH(loader->arena, &functions, arena_copy(loader->arena, &function, sizeof function));
    }
    return functions;
}

static double amount(const Loader *loader, const json_t *object, const char *key,
                     double otherwise) {
    double value = number(loader, object, key);
    if (value < 0) reject(loader, key, "zero or more");
    return isnan(value) ? otherwise : value;
}

static Sites load_sites(const Loader *loader, const json_t *object) {
    Sites sites = {0};
    const json_t *array = member(loader, object, "sites", JSON_ARRAY), *entry;
    size_t index;
    json_array_foreach (array, index, entry) {
        Site site = {
            optional_string(loader, entry, "file"), integer(loader, entry, "line", 0),
            integer(loader, entry, "column", 0),    required_string(loader, entry, "reason"),
            amount(loader, entry, "heap_bytes", 0), amount(loader, entry, "region_bytes", 0)};
        VEC_PUSH(loader->arena, &sites, site);
    }
    return sites;
}

static Readings load_readings(const Loader *loader, const json_t *object) {
    Readings readings = {0};
    json_t *table = member(loader, object, "figures", JSON_OBJECT), *entry;
    const char *name;
    json_object_foreach (table, name, entry) {
        Reading reading = {string_printable(loader->arena, name), number(loader, entry, "value"),
                           choice(loader, entry, "unit", reading_unit_names, READING_UNIT_COUNT)};
        VEC_PUSH(loader->arena, &readings, reading);
    }
    return readings;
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
    row->sites = load_sites(loader, object);
    row->readings = load_readings(loader, object);
    row->generated = load_functions(loader, object, "generated");
    if (row->threads < 1) reject(loader, "threads", "one or more");
    if (row->size < NO_SIZE) reject(loader, "size", "zero or more");
    if (loader->needs_times && row->status == STATUS_OK && row->timings[TIMING_WALL].count == 0)
        reject(loader, timing_names[TIMING_WALL], "present");
    return row;
}

static Build *load_build(const Loader *loader, const json_t *object) {
    Build *build = NEW(loader->arena, Build);
    build->toolchain = required_string(loader, object, "toolchain");
    build->variant = required_string(loader, object, "variant");
    build->version = optional_string(loader, object, "version");
    build->command = optional_string(loader, object, "command");
    build->environment = optional_string(loader, object, "environment");
    build->functions = load_functions(loader, object, "functions");
    return build;
}

static Thresholds load_thresholds(const Loader *loader, const json_t *object) {
    const json_t *table = member(loader, object, "thresholds", JSON_OBJECT);
    Thresholds usual = DEFAULT_THRESHOLDS;
    return (Thresholds){amount(loader, table, "allocation", usual.allocation),
                        amount(loader, table, "instructions", usual.instructions),
                        amount(loader, table, "time", usual.time)};
}

static Study *load_study(const Loader *loader, const json_t *object) {
    Study *study = NEW(loader->arena, Study);
    study->name = required_string(loader, object, "name");
    study->description = optional_string(loader, object, "description");
    study->main = optional_string(loader, object, "main");
    study->source_hash = optional_string(loader, object, "source_hash");
    study->commit = optional_string(loader, object, "commit");
    study->arguments = optional_string(loader, object, "arguments");
    study->unit = optional_string(loader, object, "unit");
    study->units_per_size = number(loader, object, "units_per_size");
    study->thresholds = load_thresholds(loader, object);
    study->machine = load_machine(loader, object);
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

// The list of workloads is optional, so a row may be the first to name one.
static void add_row(Arena *arena, Results *results, Row *row) {
    VEC_PUSH(arena, &results->rows, row);
    if (results_study(results, row->workload)) return;
    VEC_PUSH(arena, &results->studies, NEW(arena, Study));
    *VEC_LAST(results->studies) = (Study){.name = row->workload, .thresholds = DEFAULT_THRESHOLDS};
}

static Shard load_shard(const Loader *loader, const json_t *root) {
    Shard shard = {integer(loader, root, "shard", 0), integer(loader, root, "shard_count", 0)};
    if ((shard.number || shard.count) && !shard_is_valid(shard))
        reject(loader, "shard", "from 1 to \"shard_count\"");
    return shard;
}

static Results load_root(Loader *loader, const json_t *root) {
    if (integer(loader, root, "format", 0) != RESULTS_FORMAT)
        fail("%s: these are not oxlab results of format %d", loader->path, RESULTS_FORMAT);
    Results results = {.machine = load_machine(loader, root),
                       .shard = load_shard(loader, root),
                       .suite_baseline = optional_string(loader, root, "suite_baseline")};
    const json_t *studies = member(loader, root, "workloads", JSON_ARRAY);
    const json_t *rows = member(loader, root, "results", JSON_ARRAY), *value;
    if (json_array_size(rows) == 0 && !results.shard.count)
        reject(loader, "results", "a list of at least one result");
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

static Results load_file(Arena *arena, const char *path, bool needs_times) {
    if (path_is_folder(path)) path = path_join(arena, path, RESULTS_NAME);
    Slice content = file_read_text(arena, path);
    json_error_t error;
    json_t *root = json_loadb(content.data, content.length, JSON_REJECT_DUPLICATES, &error);
    if (!root) fail("%s:%d: %s", path, error.line, error.text);
    Results results = load_root(&(Loader){arena, path, "the top level", needs_times}, root);
    json_decref(root);
    return results;
}

Results results_load(Arena *arena, const char *path) {
    return load_file(arena, path, true);
}

Results results_load_counts(Arena *arena, const char *path) {
    return load_file(arena, path, false);
}
