#include "service/loader.h"
#include "typing/print_signature.h"

// A depth-first walk of the imports, which checks implementations as it comes to them.
typedef struct {
    Loader *loader;
    bool trusts_library;
    LoadedUnits path;
    Project project;
} Ordering;

// The first value or exception, at any depth, that only an implementation could provide.
static const SigItem *find_code(Checker *ck, const Env *env, const ModuleType *type) {
    type = module_type_unfold(ck, env, type);
    if (type->kind != MODULE_TYPE_SIGNATURE) return NULL;
    FOR_INDEX (i, type->signature) {
        const SigItem *item = &type->signature.items[i];
        bool is_structure = item->kind == SIG_MODULE && item->module->kind != MODULE_TYPE_FUNCTOR;
        const SigItem *code = sig_item_has_field(item) ? item : NULL;
        if (is_structure) code = find_code(ck, env, item->module);
        if (code) return code;
    }
    return NULL;
}

static void require_implementation(const Ordering *ordering, const LoadedUnit *unit, Span span) {
    Checker *ck = ordering->loader->ck;
    if (unit->files.implementation || !span.source) return;
    const SigItem *code = find_code(ck, ordering->project.env, unit->unit.type);
    if (code)
        diag_error(ck->comp, span, "The module %s declares the %s %s, but there is no file %s.ml",
                   unit->unit.ident->name->text, sig_item_noun(code), code->ident->name->text,
                   unit->files.stem);
}

static void visit(Ordering *ordering, LoadedUnit *unit, Span span) {
    Arena *arena = ordering->loader->ck->arena;
    if (unit->ordering == PROGRESS_STARTED)
        loader_report_cycle(ordering->loader, ordering->path, unit, span);
    if (unit->ordering != PROGRESS_NONE) return;
    unit->ordering = PROGRESS_STARTED;
    if (!ordering->trusts_library || !unit->unit.in_library) {
        loader_check(ordering->loader, unit);
        require_implementation(ordering, unit, span);
    }
    VEC_PUSH(arena, &ordering->path, unit);
    FOR_EACH (import, unit->unit.imports) visit(ordering, (LoadedUnit *)import.unit, import.span);
    ordering->path.count--;
    unit->ordering = PROGRESS_DONE;
    VEC_PUSH(arena, &ordering->project.units, &unit->unit);
}

Project project_check(Compilation *comp, const ProjectOptions *options) {
    Loader *loader = NEW(&comp->arena, Loader);
    LoadedUnit *stdlib = loader_start(loader, comp, options->load_path);
    Ordering ordering = {loader, options->trusts_library,
                         .project = {.checker = loader->ck, .env = loader->initial}};
    if (!stdlib) return ordering.project;
    FOR_EACH (path, options->roots) loader_add_file(loader, path);
    visit(&ordering, stdlib, (Span){0});
    FOR_EACH (root, loader->given) {
        loader_check(loader, root);
        visit(&ordering, root, (Span){0});
        VEC_PUSH(&comp->arena, &ordering.project.roots, &root->unit);
    }
    return ordering.project;
}

void project_print_signatures(const Project *project, Text *out) {
    FOR_EACH (root, project->roots) {
        const TypedModule *module = root->module;
        if (module && module->kind == MODULE_COERCE) module = module->coerce.module;
        const ModuleType *type = module ? module->type : root->type;
        if (type->kind == MODULE_TYPE_SIGNATURE)
            print_signature(project->checker, type->signature, out);
    }
}
