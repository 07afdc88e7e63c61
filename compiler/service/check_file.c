#include "service/check_file.h"
#include "syntax/parse.h"
#include "typing/infer_module.h"
#include "typing/predef.h"
#include "typing/translate_signature.h"
#include <errno.h>

// Lowering asks the checker questions, whose answers pile up in its arena from build to build.
enum { MOST_GROWTH = 3 };

// The checker's link to the other units. Lowering goes on using it after the round.
typedef struct {
    Workspace *workspace;
    File *file;
    Map named; // From a name's key to its Place, or to the file if it has none.
    Map imported;
} Finder;

static void add_dependency(File *file, Dependency dependency) {
    if (dependency.file) dependency.generation = dependency.file->generation;
    VEC_PUSH(&file->result.arena, &file->result.dependencies, dependency);
}

static void use_unit(void *context, const Ident *unit, Span span) {
    Finder *finder = context;
    Result *result = &finder->file->result;
    Place *place = (Place *)unit;
    if (place == finder->file->place || map_get(&finder->imported, place)) return;
    map_put(&result->comp.arena, &finder->imported, place, place);
    VEC_PUSH(&result->arena, &result->imports, {place, span});
}

// A unit in a cycle has every component, so that the cycle is reported only once.
static bool await_named(Finder *finder, Place *place, Span span) {
    Checker *ck = finder->file->result.checker;
    Text cycle = {.arena = ck->arena};
    if (round_await(finder->workspace->current, finder->file, place_typing_file(place), &cycle))
        return true;
    project_report_cycle(ck->comp, &cycle, span);
    env_declare_unit(ck, &place->ident, module_type_error());
    return false;
}

static const Ident *find_unit(void *context, Symbol name, bool library_only, Span span) {
    Finder *finder = context;
    File *file = finder->file;
    const void *key = name_key(library_only ? NAMESPACE_MODULE : NAMESPACE_VALUE, name);
    void *known = map_get(&finder->named, key);
    if (known) return known == file ? NULL : known;
    Place *place = round_search(finder->workspace->current, file, name, library_only);
    map_put(&file->result.comp.arena, &finder->named, key, place ? (void *)place : file);
    bool is_usable = place && await_named(finder, place, span);
    add_dependency(file, (Dependency){name, library_only, place,
                                      .file = is_usable ? place_typing_file(place) : NULL});
    if (is_usable) use_unit(finder, &place->ident, span);
    return place ? &place->ident : NULL;
}

static const ModuleType *type_of_unit(void *context, const Ident *unit) {
    Finder *finder = context;
    Round *round = finder->workspace->current;
    File *file = finder->file, *source = place_typing_file((const Place *)unit);
    if (round && !round_await(round, file, source, NULL)) {
        file->result.comp.error_count++;
        return module_type_error();
    }
    add_dependency(file, (Dependency){.place = (Place *)unit, .file = source});
    return interface_decode(file->result.checker, &source->result.interface);
}

static Checker *checker_new(Round *round, File *file) {
    Compilation *comp = &file->result.comp;
    *comp = (Compilation){.arena.pool = &round->workspace->pool, .parent = &round->workspace->comp};
    Finder *finder = NEW(&comp->arena, Finder);
    *finder = (Finder){round->workspace, .file = file};
    Checker *ck = file->result.checker = NEW(&comp->arena, Checker);
    *ck = (Checker){comp, &comp->arena, .modules = NEW(&comp->arena, ModuleState),
                    .unit.is_library = file->place->ident.in_library};
    ck->modules->units = (UnitFinder){finder, find_unit, use_unit, type_of_unit};
    ck->modules->stdlib = &round->stdlib->ident;
    predef_create(ck, round->workspace->predef);
    return ck;
}

static const Env *initial_env(Checker *ck, const File *file) {
    if (&file->place->ident == ck->modules->stdlib) return ck->predef->env;
    return env_open(ck, ck->predef->env, path_ident(ck, ck->modules->stdlib));
}

// The first value or exception, at any depth, that only an implementation could provide.
static const SigItem *find_code(Checker *ck, const ModuleType *type) {
    type = module_type_unfold(ck, ck->predef->env, type);
    if (type->kind != MODULE_TYPE_SIGNATURE) return NULL;
    FOR_INDEX (i, type->signature) {
        const SigItem *item = &type->signature.items[i];
        bool is_structure = item->kind == SIG_MODULE && item->module->kind != MODULE_TYPE_FUNCTOR;
        const SigItem *code = sig_item_has_field(item) ? item : NULL;
        if (is_structure) code = find_code(ck, item->module);
        if (code) return code;
    }
    return NULL;
}

static void check_interface(Round *round, Checker *ck, File *file) {
    Result *result = &file->result;
    const AstSignature *signature = parse_interface(ck->comp, &file->source);
    if (!signature) return;
    round_suggest_names(round, file);
    result->type = translate_interface(ck, initial_env(ck, file), signature);
    const SigItem *code = find_code(ck, result->type);
    if (code)
        result->needed_code =
            arena_printf(&result->arena, "%s %s", sig_item_noun(code), code->ident->name->text);
}

static void check_implementation(Round *round, Checker *ck, File *file) {
    Result *result = &file->result;
    const AstStructure *structure = parse_implementation(ck->comp, &file->source);
    if (!structure) return;
    round_suggest_names(round, file);
    const ModuleType *interface =
        result->against ? type_of_unit(ck->modules->units.context, &file->place->ident) : NULL;
    result->module = infer_unit(ck, initial_env(ck, file), structure, interface);
    result->type = result->module->type;
}

static File *interface_for(const File *file) {
    return file->is_interface ? NULL : file->place->interface;
}

static void check(Round *round, File *file) {
    Result *result = &file->result;
    result_free_checker(file);
    Arena old_arena = result->arena;
    Slice old_meaning = result->interface.meaning;
    *result = (Result){.round = round->workspace->round,
                       .against = interface_for(file),
                       .type = module_type_error()};
    Checker *ck = checker_new(round, file);
    if (file->error == EFBIG)
        diag_error(ck->comp, (Span){0}, "%s is too large: the limit is %d MB", file->source.path,
                   LARGEST_SOURCE >> 20);
    else if (file->error)
        diag_error(ck->comp, (Span){0}, "Cannot read %s: %s", file->source.path,
                   strerror(file->error));
    else
        (file->is_interface ? check_interface : check_implementation)(round, ck, file);
    if (!result->against)
        result->interface = interface_encode(ck, result->type, &file->source, &result->arena);
    file->generation += !slice_equal(old_meaning, result->interface.meaning);
    arena_free(&old_arena);
    result->checked_bytes = arena_size(ck->arena);
    bool is_needed =
        ck->comp->diags.count || ck->comp->error_count || file->source.directives.count;
    if (!is_needed && !round->options->keeps_trees) result_free_checker(file);
}

// A message that points into another file may be out of date though that file means the same.
static bool has_passing_diagnostics(const File *file) {
    FOR_EACH (diag, file->result.comp.diags) {
        if (diag->span.source != file->source.id) return true;
        FOR_EACH (note, diag->notes)
            if (note.span.source && note.span.source != file->source.id) return true;
    }
    return file->result.comp.error_count > 0;
}

static bool still_holds(Round *round, File *file, Dependency known) {
    Place *place = known.name ? round_search(round, file, known.name, known.library_only)
                              : round_find_again(round, known.place);
    if (place != known.place) return false;
    return !place ||
           (place_typing_file(place) == known.file && round_await(round, file, known.file, NULL) &&
            known.file->generation == known.generation);
}

// The dependencies are asked for in the order that checking met them, up to the first that has
// changed. So this waits for nothing that checking would not.
static bool is_current(Round *round, File *file) {
    const Result *result = &file->result;
    if (!result->round || file->changed > result->round || result->against != interface_for(file))
        return false;
    if (has_passing_diagnostics(file) || (round->options->keeps_trees && !result->checker) ||
        arena_size(&result->comp.arena) > MOST_GROWTH * result->checked_bytes)
        return false;
    FOR_EACH (dependency, result->dependencies)
        if (!still_holds(round, file, dependency)) return false;
    FOR_EACH (id, result->interface.quoted)
        if (round_has_changed(round, id, result->round)) return false;
    return true;
}

void file_update(Round *round, File *file) {
    if (!is_current(round, file)) check(round, file);
}
