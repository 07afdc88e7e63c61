#include "assembly.h"
#include "common/files.h"
#include "support/map.h"
#include <ctype.h>

typedef struct {
    Arena *arena;
    const Subject *subject;
    Map files;     // From the number in a .file directive to the source's name.
    Map functions; // By name.
    Functions all;
    const char *symbol; // Of the function being read, or NULL between functions.
    CodeLines lines;
    CodeLine place; // Of the next instruction.
} Reader;

// A function's labels, numbered in the order in which its instructions mention them.
typedef struct {
    Map names;
    unsigned count;
} Labels;

static bool is_symbol_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '\'';
}

// The length of `name` without a last part that is `separator` and digits.
static size_t without_number(const char *name, size_t length, char separator) {
    size_t end = length;
    while (end > 0 && isdigit((unsigned char)name[end - 1])) end--;
    return end > 1 && end < length && name[end - 1] == separator ? end - 1 : length;
}

static const char *ocamlopt_function_name(Arena *arena, const char *symbol) {
    const char *name = symbol + strlen("caml");
    size_t length = strlen(name);
    // Flambda 2 writes two stamps, and then this.
    bool has_two_stamps = string_ends_with(name, "_code");
    if (has_two_stamps) length = without_number(name, length - strlen("_code"), '_');
    name = string_copy(arena, name, without_number(name, length, '_'));
    if (string_starts_with(name, "Stdlib__")) name += strlen("Stdlib__");
    return strchr(name, '.') ? name : string_replace(arena, name, "__", ".");
}

const char *assembly_function_name(Arena *arena, const char *symbol) {
    if (string_starts_with(symbol, "caml") && isupper((unsigned char)symbol[strlen("caml")]))
        return ocamlopt_function_name(arena, symbol);
    // A C compiler's copies are called "build.constprop.0" and the like.
    if (!isupper((unsigned char)*symbol))
        return string_copy(arena, symbol, 1 + strcspn(symbol + (*symbol != 0), "."));
    size_t length = strlen(symbol);
    for (size_t shorter; (shorter = without_number(symbol, length, '.')) < length;)
        length = shorter;
    return string_copy(arena, symbol, length);
}

static const char *rename_symbol(Arena *arena, Labels *labels, const char *symbol) {
    if (!string_starts_with(symbol, ".L")) return assembly_function_name(arena, symbol);
    char *name = map_get_bytes(&labels->names, slice_of(symbol));
    if (name) return name;
    name = (char *)arena_printf(arena, ".L%u", ++labels->count);
    map_put_bytes(arena, &labels->names, slice_of(symbol), name);
    return name;
}

static const char *normalise_instruction(Arena *arena, Labels *labels, const char *instruction) {
    size_t mnemonic = strcspn(instruction, " \t");
    const char *at = instruction + mnemonic + strspn(instruction + mnemonic, " \t");
    Text text = {.arena = arena};
    text_printf(&text, "%-*.*s%s", *at ? 7 : 0, (int)mnemonic, instruction, *at ? " " : "");
    while (*at) {
        const char *end = at;
        while (is_symbol_character(*end)) end++;
        if (end > at && !isdigit((unsigned char)*at))
            text_add(&text, rename_symbol(arena, labels, string_copy(arena, at, end - at)));
        else if (end > at)
            text_add_slice(&text, (Slice){at, end - at});
        else if (*at != '"')
            text_add_char(&text, isspace((unsigned char)*at) ? ' ' : *at);
        at = MAX(end, at + 1);
    }
    return text_string(&text);
}

static bool is_label(const char *text) {
    return string_ends_with(text, ":");
}

static Function *function_named(Reader *reader, const char *name) {
    Function *function = map_get_bytes(&reader->functions, slice_of(name));
    if (function) {
        VEC_PUSH(reader->arena, &function->lines, (CodeLine){.text = "another copy:"});
        return function;
    }
    function = NEW(reader->arena, Function);
    function->name = name;
    map_put_bytes(reader->arena, &reader->functions, slice_of(name), function);
    VEC_PUSH(reader->arena, &reader->all, function);
    return function;
}

// A label that no instruction mentions is dropped. A symbol with no instructions was data.
static void end_function(Reader *reader) {
    Arena *arena = reader->arena;
    Labels labels = {0};
    bool has_code = false;
    FOR_INDEX (i, reader->lines) {
        CodeLine *line = &reader->lines.items[i];
        if (is_label(line->text)) continue;
        line->text = normalise_instruction(arena, &labels, line->text);
        has_code = true;
    }
    if (has_code) {
        Function *function = function_named(reader, assembly_function_name(arena, reader->symbol));
        FOR_EACH (line, reader->lines) {
            if (is_label(line.text)) {
                const char *name =
                    map_get_bytes(&labels.names, (Slice){line.text, strlen(line.text) - 1});
                if (!name) continue;
                line = (CodeLine){.text = arena_printf(arena, "%s:", name)};
            }
            VEC_PUSH(arena, &function->lines, line);
        }
    }
    reader->symbol = NULL;
    reader->lines.count = 0;
    reader->place = (CodeLine){0};
}

// .file NUMBER ["FOLDER"] "NAME"
static void read_file_directive(Reader *reader, const char *operands) {
    const char *last = strrchr(operands, '"');
    const char *first = last ? memrchr(operands, '"', last - operands) : NULL;
    if (!first) return;
    const char *path = string_copy(reader->arena, first + 1, last - first - 1);
    map_put_bytes(reader->arena, &reader->files, (Slice){operands, strcspn(operands, " \t")},
                  (void *)subject_source_name(reader->subject, path));
}

// .loc FILE LINE ...
static void read_location(Reader *reader, const char *operands) {
    size_t digits = strcspn(operands, " \t");
    long line = strtol(operands + digits, NULL, 10);
    const char *file = map_get_bytes(&reader->files, (Slice){operands, digits});
    reader->place = (CodeLine){.file = line > 0 ? file : NULL, .line = line};
}

static void read_directive(Reader *reader, const char *line) {
    Slice name = {line, strcspn(line, " \t")};
    const char *operands = line + name.length + strspn(line + name.length, " \t");
    if (slice_equal(name, slice_of(".file"))) read_file_directive(reader, operands);
    if (slice_equal(name, slice_of(".loc"))) read_location(reader, operands);
    if (slice_equal(name, slice_of(".size"))) end_function(reader);
}

static const char *without_comment(Arena *arena, const char *line) {
    bool is_quoted = false;
    size_t length = 0;
    for (; line[length] && (is_quoted || line[length] != '#'); length++)
        is_quoted ^= line[length] == '"';
    return string_trim(arena, string_copy(arena, line, length));
}

static void read_line(Reader *reader, const char *line) {
    if (is_label(line) && !string_starts_with(line, ".L")) {
        end_function(reader);
        const char *label = string_copy(reader->arena, line, strlen(line) - 1);
        reader->symbol = string_replace(reader->arena, label, "\"", "");
    } else if (line[0] == '.' && !is_label(line)) {
        read_directive(reader, line);
    } else if (*line && reader->symbol) {
        VEC_PUSH(reader->arena, &reader->lines,
                 (CodeLine){line, reader->place.file, reader->place.line});
    }
}

Functions assembly_read(Arena *arena, const Subject *subject, const char *text) {
    Reader reader = {.arena = arena, .subject = subject};
    Strings lines = string_split(arena, text, '\n');
    FOR_EACH (line, lines) read_line(&reader, without_comment(arena, line));
    end_function(&reader);
    return reader.all;
}

static bool is_profiled(const Function *function, Rows rows) {
    FOR_EACH (row, rows)
        if (counters_find(row->profile, function->name)) return true;
    return false;
}

static bool has_line_from(const Function *function, const Map *sources) {
    FOR_EACH (line, function->lines)
        if (line.file && map_get_bytes(sources, slice_of(line.file))) return true;
    return false;
}

void assembly_keep_relevant(Arena *arena, const Subject *subject, Rows rows) {
    Map sources = {0};
    FOR_EACH (file, subject->program.files)
        map_put_bytes(arena, &sources, slice_of(subject_source_name(subject, file)), (void *)file);
    Build *build = subject->build;
    uint32_t kept = 0;
    FOR_EACH (function, build->functions)
        if (has_line_from(function, &sources) || is_profiled(function, rows))
            build->functions.items[kept++] = function;
    build->functions.count = kept;
}
