#include "service/loader.h"
#include "syntax/parse.h"
#include "typing/infer_module.h"
#include "typing/predef.h"
#include "typing/translate_signature.h"

// Units without interfaces are checked inside each other, on the C stack.
enum { LONGEST_CHAIN = 2000 };

static void add_import(Loader *loader, LoadedUnit *imported, Span span) {
    if (!loader->active.count) return;
    LoadedUnit *current = VEC_LAST(loader->active);
    // What only an interface names is not needed at run time.
    if (!current->is_implemented || current == imported || map_get(&current->imported, imported))
        return;
    map_put(loader->ck->arena, &current->imported, imported, imported);
    VEC_PUSH(loader->ck->arena, &current->unit.imports, {&imported->unit, span});
}

static UnitState enter_unit(Loader *loader, LoadedUnit *unit) {
    Checker *ck = loader->ck;
    UnitState outer = ck->unit;
    ck->unit = (UnitState){.is_library = unit->unit.in_library};
    VEC_PUSH(ck->arena, &loader->active, unit);
    return outer;
}

static void leave_unit(Loader *loader, UnitState outer) {
    loader->ck->unit = outer;
    loader->active.count--;
}

static const Env *initial_env(const Loader *loader, const LoadedUnit *unit) {
    return unit->unit.ident == loader->ck->modules->stdlib ? loader->ck->predef->env
                                                           : loader->initial;
}

static const ModuleType *check_interface(Loader *loader, LoadedUnit *unit) {
    const AstSignature *signature = parse_interface(loader->ck->comp, unit->files.interface);
    if (!signature) return module_type_error();
    UnitState outer = enter_unit(loader, unit);
    const ModuleType *type = translate_signature(loader->ck, initial_env(loader, unit), signature);
    leave_unit(loader, outer);
    return type;
}

static void check_implementation(Loader *loader, LoadedUnit *unit) {
    unit->is_implemented = true;
    if (!unit->files.implementation) return;
    const AstStructure *structure =
        parse_implementation(loader->ck->comp, unit->files.implementation);
    if (!structure) return;
    UnitState outer = enter_unit(loader, unit);
    unit->unit.module = infer_unit(loader->ck, initial_env(loader, unit), structure,
                                   unit->files.interface ? unit->unit.type : NULL);
    leave_unit(loader, outer);
}

static void find_type(Loader *loader, LoadedUnit *unit) {
    if (unit->typing != PROGRESS_NONE) return;
    unit->typing = PROGRESS_STARTED;
    if (unit->files.interface) {
        unit->unit.type = check_interface(loader, unit);
    } else {
        check_implementation(loader, unit);
        if (unit->unit.module) unit->unit.type = unit->unit.module->type;
    }
    env_declare_unit(loader->ck, unit->unit.ident, unit->unit.type);
    unit->typing = PROGRESS_DONE;
}

void loader_check(Loader *loader, LoadedUnit *unit) {
    find_type(loader, unit);
    if (unit->is_implemented) return;
    if (!unit->files.implementation)
        unit->files.implementation = load_path_read(loader->ck->comp, &loader->load_path,
                                                    unit->files.stem, ".ml", (Span){0});
    check_implementation(loader, unit);
}

static Symbol place_of(const Loader *loader, const char *folder, Symbol name) {
    return symbol_of(loader->ck->comp, arena_printf(loader->ck->arena, "%s%s", folder, name->text));
}

// Until its type is known, a unit has every component, so that a cycle is reported only once.
static LoadedUnit *add_unit(Loader *loader, const char *folder, Symbol name, UnitFiles files) {
    Checker *ck = loader->ck;
    Ident *ident = ident_new(ck, name);
    ident->scope = 0;
    ident->is_global = true;
    LoadedUnit *unit = NEW(ck->arena, LoadedUnit);
    unit->unit = (Unit){.ident = ident,
                        .in_library = strcmp(folder, loader->load_path.library_folder) == 0,
                        .type = module_type_error()};
    unit->files = files;
    unit->folder = folder;
    map_put(ck->arena, &loader->by_place, place_of(loader, folder, name), unit);
    map_put(ck->arena, &loader->by_ident, ident, unit);
    if (unit->unit.in_library) map_put(ck->arena, &ck->modules->library_units, ident, ident);
    env_declare_unit(ck, ident, unit->unit.type);
    return unit;
}

// A unit never means itself by its own name, so `list.ml` can build on the library's `List`.
static LoadedUnit *search_folder(Loader *loader, const char *folder, Symbol name, Span span) {
    LoadedUnit *unit = map_get(&loader->by_place, place_of(loader, folder, name));
    if (unit) return loader->active.count && unit == VEC_LAST(loader->active) ? NULL : unit;
    UnitFiles files = load_path_find(loader->ck->comp, &loader->load_path, folder, name, span);
    return files.stem ? add_unit(loader, folder, name, files) : NULL;
}

static LoadedUnit *search_user_folders(Loader *loader, Symbol name, Span span) {
    const LoadedUnit *current = VEC_LAST(loader->active);
    LoadedUnit *unit = search_folder(loader, current->folder, name, span);
    FOR_EACH (given, loader->given)
        if (!unit && given != current && given->unit.ident->name == name) unit = given;
    FOR_EACH (folder, loader->load_path.include_folders)
        if (!unit) unit = search_folder(loader, folder, name, span);
    return unit;
}

static LoadedUnit *search(Loader *loader, Symbol name, bool library_only, Span span) {
    LoadedUnit *current = VEC_LAST(loader->active);
    const void *key = name_key(library_only ? NAMESPACE_MODULE : NAMESPACE_VALUE, name);
    LoadedUnit *unit = map_get(&current->named, key);
    if (unit) return unit;
    if (!library_only && !current->unit.in_library) unit = search_user_folders(loader, name, span);
    if (!unit) unit = search_folder(loader, loader->load_path.library_folder, name, span);
    if (!unit) return NULL;
    map_put(loader->ck->arena, &current->named, key, unit);
    if (unit->typing == PROGRESS_STARTED) loader_report_cycle(loader, loader->active, unit, span);
    return unit;
}

static const Ident *find_unit(void *context, Symbol name, bool library_only, Span span) {
    Loader *loader = context;
    LoadedUnit *unit = search(loader, name, library_only, span);
    if (!unit) return NULL;
    if (unit->typing == PROGRESS_NONE && loader->active.count == LONGEST_CHAIN) {
        diag_error(loader->ck->comp, span,
                   "Chains of more than %d modules without interfaces are not supported",
                   LONGEST_CHAIN);
        unit->typing = PROGRESS_DONE;
    }
    find_type(loader, unit);
    if (unit->typing == PROGRESS_DONE) add_import(loader, unit, span);
    return unit->unit.ident;
}

static void use_unit(void *context, const Ident *ident, Span span) {
    Loader *loader = context;
    add_import(loader, map_get(&loader->by_ident, ident), span);
}

void loader_report_cycle(Loader *loader, LoadedUnits path, const LoadedUnit *first, Span span) {
    Text names = {.arena = loader->ck->arena};
    FOR_EACH (unit, path)
        if (unit == first || names.length)
            text_printf(&names, "%s -> ", unit->unit.ident->name->text);
    diag_error(loader->ck->comp, span, "These modules depend on each other in a cycle: %s%s",
               text_string(&names), first->unit.ident->name->text);
}

static Checker *checker_create(Loader *loader, Compilation *comp) {
    Checker *ck = NEW(&comp->arena, Checker);
    ck->comp = comp;
    ck->arena = &comp->arena;
    ck->modules = NEW(ck->arena, ModuleState);
    ck->modules->units = (UnitFinder){loader, find_unit, use_unit};
    predef_create(ck);
    return ck;
}

LoadedUnit *loader_start(Loader *loader, Compilation *comp, LoadPath load_path) {
    Checker *ck = checker_create(loader, comp);
    *loader = (Loader){.ck = ck, .load_path.reader = load_path.reader};
    loader->load_path.library_folder = load_path_normalize(ck->arena, load_path.library_folder);
    FOR_EACH (folder, load_path.include_folders)
        VEC_PUSH(ck->arena, &loader->load_path.include_folders,
                 load_path_normalize(ck->arena, folder));
    LoadedUnit *stdlib = search_folder(loader, loader->load_path.library_folder,
                                       symbol_of(comp, "Stdlib"), (Span){0});
    if (!stdlib) {
        diag_error(comp, (Span){0}, "There is no standard library in %s", load_path.library_folder);
        return NULL;
    }
    ck->modules->stdlib = stdlib->unit.ident;
    find_type(loader, stdlib);
    loader->initial = env_open(ck, ck->predef->env, path_ident(ck, stdlib->unit.ident));
    return stdlib;
}

void loader_add_file(Loader *loader, const char *path) {
    Checker *ck = loader->ck;
    const char *dot = strrchr(path, '.'), *extension = dot ? dot : "";
    UnitFiles files = {
        arena_printf(ck->arena, "%.*s", (int)(strlen(path) - strlen(extension)), path), NULL, NULL};
    const char *folder = load_path_normalize(ck->arena, load_path_folder_of(ck->arena, path));
    Symbol name = load_path_unit_name(ck->comp, path);
    LoadedUnit *unit = map_get(&loader->by_place, place_of(loader, folder, name));
    FOR_EACH (given, loader->given)
        if (given == unit) return;
    uint32_t errors = ck->comp->error_count;
    bool is_interface = strcmp(extension, ".mli") == 0;
    Source *source = load_path_read(ck->comp, &loader->load_path, files.stem, extension, (Span){0});
    if (!source) {
        if (errors == ck->comp->error_count)
            diag_error(ck->comp, (Span){0}, "There is no file %s", path);
        return;
    }
    files.implementation = is_interface ? NULL : source;
    files.interface =
        is_interface ? source
                     : load_path_read(ck->comp, &loader->load_path, files.stem, ".mli", (Span){0});
    VEC_PUSH(ck->arena, &loader->given, unit ? unit : add_unit(loader, folder, name, files));
}
