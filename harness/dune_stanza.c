#include "dune_stanza.h"
#include "common/files.h"
#include "modules.h"

#define ADVICE "give the project a workload.yaml with `build` and `run`"

// What is read below, and what has no bearing on the native program.
static const char known_fields[] =
    "name names modules libraries foreign_stubs flags ocamlopt_flags link_flags c_library_flags "
    "wrapped preprocess public_name public_names package synopsis modes promote optional "
    "ocamlc_flags modules_without_implementation private_modules install_c_headers "
    "instrumentation lint inline_tests js_of_ocaml";

// Flags that only choose warnings, or tune ocamlopt's own optimiser.
static const char idle_flags[] =
    "-g -O2 -O3 -Oclassic -unbox-closures -strict-sequence -strict-formats -short-paths "
    "-keep-locs -safe-string -principal -bin-annot -opaque -S";
static const char idle_flags_with_values[] = "-w -warn-error -alert -inline -rounds -color";

static bool is_among(Arena *arena, const char *word, const char *words) {
    return strings_contain(string_split(arena, words, ' '), word);
}

static _Noreturn void refuse(Arena *arena, const Sexp *sexp, const char *what) {
    sexp_reject(arena, sexp, "the lab cannot honour `%s`; " ADVICE, what);
}

// Dune's ordered sets: words, lists, `:standard`, and `\` for what is left out.
static Strings evaluate_set(Arena *arena, Sexps items, Strings standard) {
    Strings kept = {0}, removed = {0}, *target = &kept;
    FOR_EACH (item, items) {
        const char *word = item->atom;
        if (!word)
            strings_add_all(arena, target, evaluate_set(arena, item->items, standard));
        else if (string_equal(word, "\\"))
            target = &removed;
        else if (string_equal(word, ":standard"))
            strings_add_all(arena, target, standard);
        else if (word[0] == ':' || strstr(word, "%{"))
            refuse(arena, item, word);
        else
            VEC_PUSH(arena, target, word);
    }
    Strings set = {0};
    FOR_EACH (word, kept)
        if (!strings_contain(removed, word)) VEC_PUSH(arena, &set, word);
    return set;
}

static Strings field_set(Arena *arena, const Sexp *sexp, const char *name, Strings standard) {
    const Sexp *field = sexp_field(sexp, name);
    return field ? evaluate_set(arena, sexp_tail(field), standard) : standard;
}

static Strings field_words(Arena *arena, const Sexp *sexp, const char *name) {
    return field_set(arena, sexp, name, (Strings){0});
}

// Whether the field is absent, or holds just that word.
static bool has_only(const Sexp *field, const char *word) {
    Sexps values = sexp_tail(field);
    return !field || (values.count == 1 && string_equal(values.items[0]->atom, word));
}

Strings stanza_names(Arena *arena, Stanza stanza) {
    Strings names = field_words(arena, stanza.sexp, "name");
    strings_add_all(arena, &names, field_words(arena, stanza.sexp, "names"));
    return names.count ? names : field_words(arena, stanza.sexp, "public_name");
}

Strings dune_folders(Arena *arena, const char *folder) {
    Strings folders = {0};
    VEC_PUSH(arena, &folders, folder);
    FOR_EACH (parent, folders) {
        Strings children = folder_match(arena, parent, "[!_]*");
        // A link could lead round in a circle.
        FOR_EACH (child, children)
            if (path_is_folder(child) && string_equal(path_absolute(arena, child), child))
                VEC_PUSH(arena, &folders, child);
    }
    return folders;
}

static void add_flags(Arena *arena, Component *component, const Sexp *field, bool is_executable) {
    Strings words = evaluate_set(arena, sexp_tail(field), (Strings){0});
    for (uint32_t i = 0; i < words.count; i++) {
        const char *flag = words.items[i];
        bool has_value = i + 1 < words.count;
        if (has_value && is_among(arena, flag, idle_flags_with_values))
            i++;
        else if (is_among(arena, flag, idle_flags))
            continue;
        else if (component && has_value && string_equal(flag, "-cclib"))
            VEC_PUSH(arena, &component->link_flags, words.items[++i]);
        else if (component && has_value && string_equal(flag, "-ccopt"))
            VEC_PUSH(arena, &component->c_flags, words.items[++i]);
        // oxopt's flags hold for the whole program, so a library may not set this one.
        else if (is_executable && string_equal(flag, "-unsafe"))
            VEC_PUSH(arena, &component->flags, flag);
        else
            refuse(arena, field, flag);
    }
}

void stanzas_check_environment(Arena *arena, Sexps stanzas) {
    FOR_EACH (stanza, stanzas) {
        if (!string_equal(sexp_head(stanza), "env")) continue;
        const Sexp *profile = sexp_field(stanza, "release");
        Sexps settings = sexp_tail(profile ? profile : sexp_field(stanza, "_"));
        FOR_EACH (setting, settings)
            if (is_among(arena, sexp_head(setting), "flags ocamlopt_flags link_flags"))
                add_flags(arena, NULL, setting, false);
            else if (string_equal(sexp_head(setting), "c_flags"))
                refuse(arena, setting, "c_flags");
    }
}

// The name of a source file that the rule mentions and that does not exist, or NULL.
static const char *generated_source(Arena *arena, const Sexp *rule, const char *folder) {
    const char *suffix = rule->atom ? strrchr(rule->atom, '.') : NULL;
    if (suffix && is_among(arena, suffix, ".ml .mli .c .h") &&
        !path_is_file(path_join(arena, folder, rule->atom)))
        return rule->atom;
    FOR_EACH (item, rule->items) {
        const char *source = generated_source(arena, item, folder);
        if (source) return source;
    }
    return NULL;
}

// Returns the folders that the file's stanzas take their sources from.
static Strings read_neighbours(Arena *arena, Stanza stanza) {
    Strings folders = {0};
    VEC_PUSH(arena, &folders, stanza.folder);
    stanzas_check_environment(arena, stanza.neighbours);
    FOR_EACH (other, stanza.neighbours) {
        const char *kind = sexp_head(other);
        if (is_among(arena, kind, "ocamllex ocamlyacc menhir copy_files copy_files# include"))
            refuse(arena, other, kind);
        const char *source =
            string_equal(kind, "rule") ? generated_source(arena, other, stanza.folder) : NULL;
        if (source)
            sexp_reject(arena, other, "the lab cannot run the rule for %s; " ADVICE, source);
        if (!string_equal(kind, "include_subdirs") || has_only(other, "no")) continue;
        if (!has_only(other, "unqualified")) refuse(arena, other, "include_subdirs qualified");
        folders = dune_folders(arena, stanza.folder);
    }
    return folders;
}

static Strings files_in(Arena *arena, Strings folders, const char *pattern) {
    Strings files = {0};
    FOR_EACH (folder, folders) strings_add_all(arena, &files, folder_match(arena, folder, pattern));
    return files;
}

// A module may be named with either case of its first letter.
static const Sexp *with_module_names(Arena *arena, const Sexp *sexp) {
    Sexp *copy = arena_copy(arena, sexp, sizeof *sexp);
    if (sexp->atom && !strpbrk(sexp->atom, "%:")) copy->atom = module_of_file(arena, sexp->atom);
    copy->items = (Sexps){0};
    FOR_EACH (item, sexp->items) VEC_PUSH(arena, &copy->items, with_module_names(arena, item));
    return copy;
}

static Strings read_sources(Arena *arena, const Sexp *stanza, Strings folders) {
    Strings files = files_in(arena, folders, "*.ml"), present = {0}, sources = {0};
    strings_add_all(arena, &files, files_in(arena, folders, "*.mli"));
    const Sexp *field = sexp_field(stanza, "modules");
    if (!field) return files;
    FOR_EACH (file, files) VEC_PUSH(arena, &present, module_of_file(arena, file));
    Strings chosen = evaluate_set(arena, sexp_tail(with_module_names(arena, field)), present);
    FOR_EACH (module, chosen)
        if (!strings_contain(present, module))
            sexp_reject(arena, field, "the module %s has no source file", module);
    FOR_INDEX (i, files)
        if (strings_contain(chosen, present.items[i])) VEC_PUSH(arena, &sources, files.items[i]);
    return sources;
}

static void read_stubs(Arena *arena, Component *component, const Sexp *field, const char *folder) {
    Sexps parts = sexp_tail(field);
    FOR_EACH (part, parts)
        if (!is_among(arena, sexp_head(part), "language names flags include_dirs extra_deps"))
            refuse(arena, part, part->atom ? part->atom : sexp_head(part));
    if (!has_only(sexp_field(field, "language"), "c"))
        refuse(arena, field, "a language other than c");
    Strings files = files_in(arena, component->folders, "*.c"), stems = {0};
    FOR_EACH (file, files) VEC_PUSH(arena, &stems, path_stem(arena, file));
    Strings names = field_set(arena, field, "names", stems);
    FOR_EACH (name, names)
        if (!strings_contain(stems, name)) sexp_reject(arena, field, "there is no file %s.c", name);
    FOR_INDEX (i, files)
        if (strings_contain(names, stems.items[i]))
            VEC_PUSH(arena, &component->stubs, files.items[i]);
    // Dune compiles them in the stanza's folder, and the lab does not.
    Strings flags = field_words(arena, field, "flags");
    Strings includes = field_words(arena, field, "include_dirs");
    bool names_folder = false;
    FOR_EACH (flag, flags) {
        if (names_folder)
            VEC_PUSH(arena, &includes, flag);
        else if (!string_starts_with(flag, "-I"))
            VEC_PUSH(arena, &component->c_flags, flag);
        else if (flag[strlen("-I")])
            VEC_PUSH(arena, &includes, flag + strlen("-I"));
        names_folder = string_equal(flag, "-I");
    }
    FOR_EACH (include, includes)
        VEC_PUSH(arena, &component->c_flags,
                 arena_printf(arena, "-I%s", path_join(arena, folder, include)));
}

Component stanza_read(Arena *arena, Stanza stanza) {
    const Sexp *sexp = stanza.sexp;
    Component component = {.folders = read_neighbours(arena, stanza),
                           .link_flags = field_words(arena, sexp, "c_library_flags"),
                           .libraries = sexp_tail(sexp_field(sexp, "libraries"))};
    bool is_library = string_equal(sexp_head(sexp), "library");
    const Sexp *wrapped = sexp_field(sexp, "wrapped");
    component.is_wrapped = is_library && !(wrapped && has_only(wrapped, "false"));
    Sexps fields = sexp_tail(sexp);
    FOR_EACH (field, fields) {
        const char *name = sexp_head(field);
        if (!is_among(arena, name, known_fields))
            refuse(arena, field, field->atom ? field->atom : name);
        if (string_equal(name, "preprocess") && !has_only(field, "no_preprocessing"))
            refuse(arena, field, name);
        if (string_equal(name, "foreign_stubs"))
            read_stubs(arena, &component, field, stanza.folder);
        if (is_among(arena, name, "flags ocamlopt_flags link_flags"))
            add_flags(arena, &component, field, !is_library);
    }
    component.sources = read_sources(arena, sexp, component.folders);
    return component;
}
