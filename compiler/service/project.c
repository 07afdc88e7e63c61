#include "service/round.h"
#include "typing/print_signature.h"

typedef VEC(Place *) Places;

// A depth-first walk of the imports. It alone decides what is reported and in what order, so
// neither depends on what other threads did first.
typedef struct {
    Round *round;
    Compilation *comp;
    uint32_t first_round;
    Places roots, path;
    Map units; // By place.
    Project project;
} Walk;

void project_report_cycle(Compilation *comp, const Text *names, Span span) {
    diag_error(comp, span, "These modules depend on each other in a cycle: %s", text_string(names));
}

static void report_cycle(const Walk *walk, const Place *first, Span span) {
    Text names = {.arena = &walk->comp->arena};
    FOR_EACH (place, walk->path)
        if (place == first || names.length) text_printf(&names, "%s -> ", place->ident.name->text);
    text_add(&names, first->ident.name->text);
    project_report_cycle(walk->comp, &names, span);
}

// A file's diagnostics come after those of the files that it used.
static void report(Walk *walk, File *file) {
    if (!file || file->is_reported) return;
    file->is_reported = true;
    round_await(walk->round, NULL, file, NULL);
    walk->project.file_count++;
    walk->project.checked_count += file->result.round >= walk->first_round;
    FOR_EACH (dependency, file->result.dependencies) report(walk, dependency.file);
    FOR_EACH (diag, file->result.comp.diags) diag_add(walk->comp, diag);
}

static void require_implementation(const Walk *walk, const Place *place, Span span) {
    if (place->implementation || !span.source || !place->interface->result.needed_code) return;
    if (place->ident.in_library && walk->round->options->trusts_library) return;
    const char *path = place->interface->source.path;
    diag_error(walk->comp, span, "The module %s declares the %s, but there is no file %.*s",
               place->ident.name->text, place->interface->result.needed_code, (int)strlen(path) - 1,
               path);
}

static void add_unit(Walk *walk, const Place *place) {
    Arena *arena = &walk->comp->arena;
    const Result *result =
        &(place->implementation ? place->implementation : place->interface)->result;
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){&place->ident, place->ident.in_library, result->checker, result->type,
                   result->module};
    VEC_PUSH(arena, &walk->project.units, unit);
    map_put(arena, &walk->units, place, unit);
}

static void visit(Walk *walk, Place *place, Span span) {
    if (place->ordering == PROGRESS_STARTED) report_cycle(walk, place, span);
    if (place->ordering != PROGRESS_NONE) return;
    place->ordering = PROGRESS_STARTED;
    report(walk, place->interface);
    report(walk, place->implementation);
    require_implementation(walk, place, span);
    VEC_PUSH(&walk->comp->arena, &walk->path, place);
    if (place->implementation)
        FOR_EACH (import, place->implementation->result.imports)
            visit(walk, import.place, import.span);
    walk->path.count--;
    place->ordering = PROGRESS_DONE;
    add_unit(walk, place);
}

static void visit_roots(void *context) {
    Walk *walk = context;
    FOR_EACH (root, walk->roots) round_suggest(walk->round, root);
    visit(walk, walk->round->stdlib, (Span){0});
    FOR_EACH (root, walk->roots) {
        visit(walk, root, (Span){0});
        VEC_PUSH(&walk->comp->arena, &walk->project.roots, map_get(&walk->units, root));
    }
}

static void add_roots(Walk *walk) {
    Round *round = walk->round;
    Map seen = {0};
    FOR_EACH (path, round->options->roots) {
        Place *place = workspace_find_file(round->workspace, path);
        if (!place) diag_error(walk->comp, (Span){0}, "There is no file %s", path);
        if (!place || map_get(&seen, place)) continue;
        map_put(round->arena, &seen, place, place);
        VEC_PUSH(round->arena, &walk->roots, place);
        if (!map_get(&round->given, place->ident.name))
            map_put(round->arena, &round->given, place->ident.name, place);
    }
}

static Project check_once(Round *round, uint32_t first_round) {
    Compilation *comp = round->comp;
    Workspace *workspace = round->workspace;
    const LoadPath *load_path = &round->options->load_path;
    Arena scratch = {0};
    round->arena = &scratch;
    workspace->current = round;
    workspace->round++;
    round->library = workspace_folder(workspace, load_path->library_folder);
    FOR_EACH (path, load_path->include_folders)
        VEC_PUSH(&scratch, &round->include_folders, workspace_folder(workspace, path));
    Walk walk = {round, comp, .first_round = first_round};
    add_roots(&walk);
    round->stdlib = workspace_find(workspace, round->library, symbol_of(comp, "Stdlib"));
    if (round->stdlib)
        round_run(round, visit_roots, &walk);
    else
        diag_error(comp, (Span){0}, "There is no standard library in %s",
                   load_path->library_folder);
    workspace->current = NULL;
    arena_free(&scratch);
    return walk.project;
}

Project project_check(Workspace *workspace, Compilation *comp, const ProjectOptions *options) {
    *comp = (Compilation){.arena.pool = &workspace->pool, .parent = &workspace->comp};
    Round round = {workspace, options, comp, .jobs = options->jobs};
    uint32_t first_round = workspace->round + 1;
    Project project = check_once(&round, first_round);
    // Threads may close a cycle anywhere. One thread always closes it at the same place.
    if (round.met_cycle && options->jobs > 1) {
        comp->diags.count = comp->error_count = 0;
        project = check_once(&(Round){workspace, options, comp, .jobs = 1}, first_round);
    }
    // A mistake can hide most of the program for a moment.
    if (!comp->error_count) workspace_sweep(workspace);
    FOR_EACH (source, workspace->comp.sources) VEC_PUSH(&comp->arena, &comp->sources, source);
    return project;
}

void project_print_signatures(const Project *project, Text *out) {
    FOR_EACH (root, project->roots) {
        const TypedModule *module = root->module;
        if (module && module->kind == MODULE_COERCE) module = module->coerce.module;
        const ModuleType *type = module ? module->type : root->type;
        if (type->kind == MODULE_TYPE_SIGNATURE)
            print_signature(root->checker, type->signature, out);
    }
}
