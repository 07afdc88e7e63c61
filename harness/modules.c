#include "modules.h"
#include "common/files.h"
#include "support/map.h"
#include <ctype.h>

typedef struct {
    Arena *arena;
    Strings folders;
    Map visited; // By folder and name, since two folders may each have a module of one name.
    Program program;
} Search;

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '\'';
}

static const char *skip_string(const char *at) {
    for (at++; *at && *at != '"'; at++)
        if (*at == '\\' && at[1]) at++;
    return *at ? at + 1 : at;
}

// {id|...|id}, or just the brace if it opens something else.
static const char *skip_quoted_string(const char *at) {
    size_t length = strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_");
    if (at[length + 1] != '|') return at + 1;
    for (const char *bar = at + length + 1; (bar = strchr(bar + 1, '|'));)
        if (strncmp(bar + 1, at + 1, length) == 0 && bar[length + 1] == '}')
            return bar + length + 2;
    return strchr(at, 0);
}

// Moves past one word, literal or other character.
static const char *skip_token(const char *at) {
    if (*at == '"') return skip_string(at);
    if (*at == '{') return skip_quoted_string(at);
    if (string_starts_with(at, "'\\\"'")) return at + 4;
    if (at[0] == '\'' && at[1] && at[2] == '\'') return at + 3;
    if (!is_word_character(*at)) return at + 1;
    while (is_word_character(*at)) at++;
    return at;
}

static bool word_is_among(Slice word, const char *first, const char *second, const char *third) {
    return slice_equal(word, slice_of(first)) || slice_equal(word, slice_of(second)) ||
           slice_equal(word, slice_of(third));
}

// A capitalised word is a module, not a constructor, if a dot follows it, or if it comes after
// `open`, `include` or `module` with no other keyword between. After a dot it is no file's name.
static Strings named_modules(Arena *arena, const char *text) {
    Strings names = {0};
    bool in_module_phrase = false;
    int comment_depth = 0;
    for (const char *at = text, *end; *at; at = end) {
        int change = string_starts_with(at, "(*") - (comment_depth && string_starts_with(at, "*)"));
        comment_depth += change;
        end = change ? at + 2 : skip_token(at);
        if (comment_depth) continue;
        Slice word = {at, end - at};
        if (islower((unsigned char)*at) && !word_is_among(word, "rec", "type", "of"))
            in_module_phrase = word_is_among(word, "open", "include", "module");
        bool starts_path = isupper((unsigned char)*at) && (at == text || at[-1] != '.');
        if (starts_path && (*end == '.' || in_module_phrase))
            strings_add_once(arena, &names, string_copy(arena, at, word.length));
    }
    return names;
}

const char *module_of_file(Arena *arena, const char *path) {
    const char *stem = path_stem(arena, path);
    return *stem ? arena_printf(arena, "%c%s", toupper((unsigned char)*stem), stem + 1) : stem;
}

// The path of the module's files without their suffix, or NULL.
static const char *locate(const Search *search, const char *beside, const char *module) {
    Arena *arena = search->arena;
    Strings folders = {0}, stems = {0};
    STRINGS_ADD(arena, &folders, beside);
    strings_add_all(arena, &folders, search->folders);
    STRINGS_ADD(arena, &stems, arena_printf(arena, "%c%s", tolower(*module), module + 1), module);
    FOR_EACH (folder, folders)
        FOR_EACH (stem, stems) {
            const char *base = path_join(arena, folder, stem);
            if (path_is_file(arena_printf(arena, "%s.ml", base)) ||
                path_is_file(arena_printf(arena, "%s.mli", base)))
                return base;
        }
    return NULL;
}

static void visit_module(Search *search, const char *module, const char *base);

static void visit_file(Search *search, const char *path) {
    Arena *arena = search->arena;
    if (!path_is_file(path)) return;
    Strings modules = named_modules(arena, file_read(arena, path).data);
    FOR_EACH (module, modules)
        visit_module(search, module, locate(search, path_folder(arena, path), module));
    VEC_PUSH(arena, &search->program.files, path);
}

static void visit_module(Search *search, const char *module, const char *base) {
    Arena *arena = search->arena;
    Slice key = slice_of(
        base ? path_join(arena, path_absolute(arena, path_folder(arena, base)), module) : module);
    if (map_get_bytes(&search->visited, key)) return;
    map_put_bytes(arena, &search->visited, key, search);
    if (!base) {
        VEC_PUSH(arena, &search->program.outside, module);
        return;
    }
    visit_file(search, arena_printf(arena, "%s.mli", base));
    visit_file(search, arena_printf(arena, "%s.ml", base));
}

Program modules_find(Arena *arena, const char *main, Strings folders) {
    Search search = {.arena = arena, .folders = folders};
    const char *base = path_join(arena, path_folder(arena, main), path_stem(arena, main));
    visit_module(&search, module_of_file(arena, main), base);
    return search.program;
}
