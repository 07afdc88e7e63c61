#include "dune.h"
#include "common/files.h"
#include "dune_stanza.h"
#include "modules.h"
#include "support/map.h"

// oxopt's own library has what these hold.
static const char built_in_libraries[] = "stdlib unix bigarray";

typedef struct {
    Stanza stanza;
    Component component;
} Part;

typedef VEC(Part) Parts;

typedef struct {
    Arena *arena;
    const char *root;
    Parts parts; // The executable, then the libraries that it needs.
} Project;

// Only a file that mentions `word` is parsed, so that one of no concern cannot be in the way.
static Sexps read_dune_file(Arena *arena, const char *folder, const char *word) {
    const char *path = path_join(arena, folder, "dune");
    const char *text = path_is_file(path) ? file_read_text(arena, path).data : "";
    if (!strstr(text, word)) return (Sexps){0};
    if (string_starts_with(text, "(* -*- tuareg"))
        fail("%s:1: the lab cannot run a dune file that is written in OCaml", path);
    return sexp_parse(arena, path, text);
}

// `kind` is what the stanza's head starts with.
static Stanzas find_stanzas(Arena *arena, Strings folders, const char *kind, const char *word) {
    Stanzas stanzas = {0};
    FOR_EACH (folder, folders) {
        Sexps all = read_dune_file(arena, folder, word);
        FOR_EACH (sexp, all)
            if (string_starts_with(sexp_head(sexp), kind))
                VEC_PUSH(arena, &stanzas, (Stanza){sexp, folder, all});
    }
    return stanzas;
}

typedef struct {
    Stanza stanza;
    const char *name;
} Executable;

// `wanted` may be NULL. A folder's own executables come before those under it.
static Executable choose_executable(Arena *arena, const char *folder, const char *wanted) {
    Stanzas stanzas =
        find_stanzas(arena, (Strings){.items = &folder, .count = 1}, "executable", "executable");
    if (!stanzas.count && !wanted)
        stanzas = find_stanzas(arena, dune_folders(arena, folder), "executable", "executable");
    Executable chosen = {0};
    Strings choices = {0};
    FOR_EACH (stanza, stanzas) {
        Strings names = stanza_names(arena, stanza);
        if (!names.count) sexp_reject(arena, stanza.sexp, "this executable has no `name`");
        FOR_EACH (name, names) {
            if (wanted && !string_equal(name, wanted)) continue;
            chosen = (Executable){stanza, name};
            VEC_PUSH(arena, &choices, arena_printf(arena, "%s/%s.exe", stanza.folder, name));
        }
    }
    if (!choices.count)
        fail("%s has no dune stanza for %s", folder,
             wanted ? arena_printf(arena, "the executable %s", wanted) : "an executable");
    if (choices.count > 1)
        fail("%s has several executables; name one of %s", folder,
             strings_join(arena, choices, ", "));
    return chosen;
}

static const char *find_root(Arena *arena, const char *folder) {
    for (const char *at = folder; !string_equal(at, "/"); at = path_folder(arena, at))
        if (path_is_file(path_join(arena, at, "dune-project"))) return at;
    return folder;
}

static bool is_library_called(Arena *arena, Stanza stanza, const char *name) {
    Sexps public = sexp_tail(sexp_field(stanza.sexp, "public_name"));
    return strings_contain(stanza_names(arena, stanza), name) ||
           (public.count && string_equal(public.items[0]->atom, name));
}

static void add_library(Project *project, Strings folders, const Sexp *wanted) {
    Arena *arena = project->arena;
    if (string_equal(sexp_head(wanted), "re_export") && wanted->items.count == 2)
        wanted = wanted->items.items[1];
    const char *name = wanted->atom;
    if (!name)
        sexp_reject(arena, wanted, "the lab cannot honour `%s` among libraries", sexp_head(wanted));
    for (uint32_t i = 1; i < project->parts.count; i++)
        if (is_library_called(arena, project->parts.items[i].stanza, name)) return;
    Stanzas stanzas = find_stanzas(arena, folders, "library", name);
    FOR_EACH (stanza, stanzas)
        if (is_library_called(arena, stanza, name)) {
            VEC_PUSH(arena, &project->parts, (Part){stanza, stanza_read(arena, stanza)});
            return;
        }
    if (!strings_contain(string_split(arena, built_in_libraries, ' '), name))
        sexp_reject(arena, wanted,
                    "the library `%s` is not in the project %s, and oxopt cannot link an installed "
                    "one; copy its sources into the project",
                    name, project->root);
}

// oxopt looks beside a file and then in every library's folder, so two libraries' modules of one
// name could be mistaken for each other.
static void require_distinct_modules(const Project *project) {
    Arena *arena = project->arena;
    Map owners = {0};
    FOR_INDEX (i, project->parts) {
        const Part *part = &project->parts.items[i];
        if (i == 0 && part->component.folders.count == 1) continue;
        FOR_EACH (source, part->component.sources) {
            Slice module = slice_of(module_of_file(arena, source));
            const Part *owner = map_get_bytes(&owners, module);
            if (owner && owner != part)
                sexp_reject(arena, part->stanza.sexp,
                            "the lab cannot tell this library's module %s from the one in %s",
                            module.data, owner->stanza.folder);
            map_put_bytes(arena, &owners, module, (void *)part);
        }
    }
}

static bool is_mentioned_outside(const Project *project, const Part *library, const char *module) {
    FOR_EACH (part, project->parts)
        if (part.stanza.sexp != library->stanza.sexp)
            FOR_EACH (source, part.component.sources)
                if (strstr(file_read(project->arena, source).data, module)) return true;
    return false;
}

// As dune does, this gives a library a module that holds its others, unless it has its own. Those
// that nothing else mentions are left out, since their effects must not run.
static void write_wrapper(const Project *project, const Part *library, Workload *workload) {
    Arena *arena = project->arena;
    const char *name = stanza_names(arena, library->stanza).items[0];
    Strings modules = {0};
    FOR_EACH (source, library->component.sources)
        strings_add_once(arena, &modules, module_of_file(arena, source));
    if (strings_contain(modules, module_of_file(arena, name))) return;
    if (!string_equal(path_safe_name(arena, name), name))
        sexp_reject(arena, library->stanza.sexp, "`%s` cannot be the name of a module", name);
    Text text = {.arena = arena};
    FOR_EACH (module, modules)
        if (is_mentioned_outside(project, library, module))
            text_printf(&text, "module %s = %s\n", module, module);
    if (!workload->generated) workload->generated = folder_make_scratch(arena);
    file_write(arena, arena_printf(arena, "%s/%s.ml", workload->generated, name),
               text_slice(&text));
    strings_add_once(arena, &workload->includes, workload->generated);
}

static const char *from_root(const Project *project, const char *path) {
    const char *rest = path + strlen(project->root);
    return *rest ? rest + 1 : ".";
}

static void add_part(const Project *project, const Part *part, Workload *workload) {
    Arena *arena = project->arena;
    Component component = part->component;
    bool is_executable = part == project->parts.items;
    if (!is_executable || component.folders.count > 1)
        FOR_EACH (folder, component.folders)
            strings_add_once(arena, &workload->includes, from_root(project, folder));
    FOR_EACH (stub, component.stubs) VEC_PUSH(arena, &workload->stubs, from_root(project, stub));
    strings_add_all(arena, &workload->flags, component.flags);
    strings_add_all(arena, &workload->c_flags, component.c_flags);
    strings_add_all(arena, &workload->link_flags, component.link_flags);
    if (component.is_wrapped) write_wrapper(project, part, workload);
}

static const char *find_main(const Project *project, Executable executable) {
    Arena *arena = project->arena;
    FOR_EACH (source, project->parts.items[0].component.sources)
        if (string_ends_with(source, ".ml") &&
            string_equal(module_of_file(arena, source), module_of_file(arena, executable.name)))
            return from_root(project, source);
    sexp_reject(arena, executable.stanza.sexp, "%s.ml is not among this executable's modules",
                executable.name);
}

// Modules are found on demand, so `modules` is honoured by checking what that finds.
static void require_listed_modules(const Project *project, const Workload *workload) {
    Arena *arena = project->arena;
    Map listed = {0};
    FOR_EACH (part, project->parts)
        FOR_EACH (source, part.component.sources)
            map_put_bytes(arena, &listed, slice_of(module_of_file(arena, source)), (void *)source);
    Program program = modules_find(arena, workload_path(arena, workload, workload->main),
                                   workload_include_folders(arena, workload));
    FOR_EACH (file, program.files)
        if (!map_get_bytes(&listed, slice_of(module_of_file(arena, file))) &&
            !string_equal(path_folder(arena, file), workload->generated))
            sexp_reject(arena, project->parts.items[0].stanza.sexp,
                        "the program names the module of %s, which `modules` leaves out", file);
}

Workload *dune_workload(Arena *arena, const char *path) {
    const char *wanted = string_ends_with(path, ".exe") ? path_stem(arena, path) : NULL;
    const char *folder = wanted ? path_folder(arena, path) : path;
    if (!path_is_file(path_join(arena, folder, "dune")) &&
        !path_is_file(path_join(arena, folder, "dune-project")))
        return NULL;
    folder = path_absolute(arena, folder);
    Executable executable = choose_executable(arena, folder, wanted);
    Project project = {.arena = arena, .root = find_root(arena, folder)};
    stanzas_check_environment(arena, read_dune_file(arena, project.root, "(env"));
    VEC_PUSH(arena, &project.parts,
             (Part){executable.stanza, stanza_read(arena, executable.stanza)});
    Strings folders = dune_folders(arena, project.root);
    FOR_EACH (part, project.parts)
        FOR_EACH (library, part.component.libraries) add_library(&project, folders, library);
    require_distinct_modules(&project);

    Workload *workload = workload_new(arena, project.root);
    workload->name = wanted ? wanted : path_name(folder);
    workload->main = find_main(&project, executable);
    workload->run_folder = path_absolute(arena, ".");
    FOR_INDEX (i, project.parts) add_part(&project, &project.parts.items[i], workload);
    require_listed_modules(&project, workload);
    return workload;
}

const char *dune_built_path(Arena *arena, const char *root) {
    root = path_absolute(arena, root);
    Executable executable = choose_executable(arena, root, NULL);
    return arena_printf(arena, "_build/default%s/%s.exe", executable.stanza.folder + strlen(root),
                        executable.name);
}
