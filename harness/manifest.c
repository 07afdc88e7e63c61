// Reads workload.yaml. Its values are scalars or flat lists, so it is read event by event, and
// anything deeper is refused where it starts.
#include "common/files.h"
#include "workload.h"
#include <ctype.h>
#include <yaml.h>

typedef enum {
    KEY_TEXT,    // const char *
    KEY_PATH,    // const char *, which must exist
    KEY_KERNEL,  // const char *, of the form Module.function
    KEY_REAL,    // double
    KEY_TEXTS,   // Strings
    KEY_PATHS,   // Strings, which must exist
    KEY_NUMBERS, // Numbers
} KeyKind;

typedef struct {
    const char *name;
    KeyKind kind;
    size_t offset;
} Key;

#define KEY(field, kind) {#field, kind, offsetof(Workload, field)}

static const Key keys[] = {
    KEY(name, KEY_TEXT),
    KEY(description, KEY_TEXT),
    KEY(main, KEY_PATH),
    KEY(plain, KEY_PATH),
    KEY(limit, KEY_PATH),
    KEY(stubs, KEY_PATHS),
    KEY(includes, KEY_PATHS),
    KEY(flags, KEY_TEXTS),
    KEY(c_flags, KEY_TEXTS),
    KEY(link_flags, KEY_TEXTS),
    KEY(build, KEY_TEXT),
    KEY(run, KEY_TEXTS),
    KEY(args, KEY_TEXTS),
    KEY(sizes, KEY_NUMBERS),
    KEY(threads, KEY_NUMBERS),
    KEY(expected, KEY_TEXT),
    KEY(kernel, KEY_KERNEL),
    KEY(unit, KEY_TEXT),
    KEY(units_per_size, KEY_REAL),
    {"allocation_threshold", KEY_REAL, offsetof(Workload, thresholds.allocation)},
    {"instruction_threshold", KEY_REAL, offsetof(Workload, thresholds.instructions)},
    {"time_threshold", KEY_REAL, offsetof(Workload, thresholds.time)},
};

typedef struct {
    Arena *arena;
    const char *path;
    Workload *workload;
    yaml_parser_t parser;
    size_t key_lines[COUNT_OF(keys)]; // Zero until the key is met.

    // The current event.
    yaml_event_type_t type;
    size_t line;
    const char *scalar;
} Reader;

static _Noreturn PRINTF_LIKE(2) void reject(const Reader *reader, const char *format, ...) {
    Text cause = {.arena = reader->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    fail("%s:%zu: %s", reader->path, reader->line, text_string(&cause));
}

static _Noreturn void reject_syntax(Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    reader->line = parser->problem_mark.line + 1;
    // An encoding error has only an offset.
    if (parser->error == YAML_READER_ERROR)
        for (size_t i = 0; i < parser->problem_offset; i++)
            reader->line += parser->input.string.start[i] == '\n';
    if (!parser->context) reject(reader, "%s", parser->problem);
    reject(reader, "%s, %s that starts on line %zu", parser->problem, parser->context,
           parser->context_mark.line + 1);
}

static yaml_event_type_t advance(Reader *reader) {
    yaml_event_t event;
    if (!yaml_parser_parse(&reader->parser, &event)) reject_syntax(reader);
    reader->type = event.type;
    reader->line = event.start_mark.line + 1;
    if (event.type == YAML_SCALAR_EVENT)
        reader->scalar =
            string_copy(reader->arena, (char *)event.data.scalar.value, event.data.scalar.length);
    yaml_event_delete(&event);
    if (reader->type == YAML_ALIAS_EVENT) reject(reader, "aliases are not supported");
    return reader->type;
}

static const char *read_path(const Reader *reader, const Key *key) {
    const char *path = workload_path(reader->arena, reader->workload, reader->scalar);
    if (!path_is_file(path) && !path_is_folder(path))
        reject(reader, "`%s` names %s, which does not exist", key->name, reader->scalar);
    return reader->scalar;
}

// The name is written into a generated program, so it must be nothing but a name.
static const char *read_kernel(const Reader *reader) {
    const char *name = reader->scalar;
    bool is_valid = isupper((unsigned char)name[0]) && strchr(name, '.');
    for (const char *c = name; *c; c++) is_valid &= isalnum((unsigned char)*c) || strchr("._'", *c);
    if (!is_valid) reject(reader, "`kernel` must have the form Module.function, not `%s`", name);
    return name;
}

static double read_real(const Reader *reader, const Key *key) {
    double real = 0;
    if (!string_to_double(reader->scalar, &real))
        reject(reader, "`%s` takes a number, not `%s`", key->name, reader->scalar);
    return real;
}

// Digits may be grouped with underscores, as in OCaml. Commas would have split the number.
static long read_number(const Reader *reader, const Key *key) {
    const char *digits = string_replace(reader->arena, reader->scalar, "_", "");
    long number = 0;
    if (!string_to_long(digits, &number) || (digits[0] == '0' && digits[1]))
        reject(reader, "`%s` takes whole numbers such as 1000 or 1_000, not `%s`", key->name,
               reader->scalar);
    return number;
}

static void store_scalar(const Reader *reader, const Key *key) {
    Arena *arena = reader->arena;
    void *field = (char *)reader->workload + key->offset;
    switch (key->kind) {
    case KEY_TEXT: *(const char **)field = reader->scalar; break;
    case KEY_PATH: *(const char **)field = read_path(reader, key); break;
    case KEY_KERNEL: *(const char **)field = read_kernel(reader); break;
    case KEY_REAL: *(double *)field = read_real(reader, key); break;
    case KEY_TEXTS: STRINGS_ADD(arena, field, reader->scalar); break;
    case KEY_PATHS: STRINGS_ADD(arena, field, read_path(reader, key)); break;
    case KEY_NUMBERS: VEC_PUSH(arena, (Numbers *)field, read_number(reader, key)); break;
    }
}

static void read_list(Reader *reader, const Key *key) {
    while (advance(reader) == YAML_SCALAR_EVENT) store_scalar(reader, key);
    if (reader->type != YAML_SEQUENCE_END_EVENT)
        reject(reader,
               "`%s` takes a list of plain values; write \"" SIZE_PLACEHOLDER "\" in quotes",
               key->name);
}

static void read_value(Reader *reader, const Key *key) {
    bool takes_list = key->kind == KEY_TEXTS || key->kind == KEY_PATHS || key->kind == KEY_NUMBERS;
    advance(reader);
    if (reader->type == YAML_SCALAR_EVENT && !*reader->scalar)
        reject(reader, "`%s` has no value", key->name);
    if (reader->type != (takes_list ? YAML_SEQUENCE_START_EVENT : YAML_SCALAR_EVENT))
        reject(reader, "`%s` takes %s", key->name,
               takes_list ? "a list, such as [a, b]" : "a single value");
    if (takes_list)
        read_list(reader, key);
    else
        store_scalar(reader, key);
}

static size_t key_index(const Reader *reader, const char *name) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (string_equal(keys[i].name, name)) return i;
        VEC_PUSH(reader->arena, &names, keys[i].name);
    }
    reject(reader, "unknown key `%s`; the keys are %s", name,
           strings_join(reader->arena, names, ", "));
}

static void read_entries(Reader *reader) {
    while (advance(reader) == YAML_SCALAR_EVENT) {
        size_t index = key_index(reader, reader->scalar);
        if (reader->key_lines[index])
            reject(reader, "`%s` is already set on line %zu", reader->scalar,
                   reader->key_lines[index]);
        reader->key_lines[index] = reader->line;
        read_value(reader, &keys[index]);
    }
    if (reader->type != YAML_MAPPING_END_EVENT) reject(reader, "a key must be a plain word");
}

static void read_document(Reader *reader) {
    advance(reader);
    bool has_document = advance(reader) == YAML_DOCUMENT_START_EVENT;
    if (!has_document || advance(reader) != YAML_MAPPING_START_EVENT)
        reject(reader, "expected lines of the form `key: value`, such as `main: main.ml`");
    read_entries(reader);
    advance(reader);
    if (advance(reader) != YAML_STREAM_END_EVENT) reject(reader, "a manifest holds one workload");
}

static void require_with(Reader *reader, const char *name, const char *needed) {
    reader->line = reader->key_lines[key_index(reader, name)];
    if (reader->line && !reader->key_lines[key_index(reader, needed)])
        reject(reader, "`%s` needs `%s` as well", name, needed);
}

static void check_combination(Reader *reader) {
    const Workload *workload = reader->workload;
    reader->line = 1;
    if (!workload->main == !workload->run.count)
        reject(reader, "give either `main`, a source file, or `run`, a command");
    require_with(reader, "build", "run");
    require_with(reader, "plain", "main");
    require_with(reader, "kernel", "main");
    require_with(reader, "kernel", "sizes");
    require_with(reader, "units_per_size", "unit");
}

Workload *manifest_load(Arena *arena, const char *path) {
    Reader reader = {
        .arena = arena, .path = path, .workload = workload_new(arena, path_folder(arena, path))};
    if (!string_equal(path_name(path), MANIFEST_NAME))
        reader.workload->name = path_stem(arena, path);
    Slice content = file_read(arena, path);
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)content.data,
                                 content.length);
    read_document(&reader);
    yaml_parser_delete(&reader.parser);
    check_combination(&reader);
    return reader.workload;
}
