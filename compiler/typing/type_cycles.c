#include "typing/type_cycles.h"
#include "typing/env.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/unify.h"

enum { DEEPEST_UNBOXED_NESTING = 200 };

// What is known about an abbreviation.
typedef struct {
    bool is_finished;
    Map exposed; // The nodes of its manifest that lie under no variant.
} Abbreviation;

typedef struct {
    Checker *ck;
    const Env *env;
    Map abbreviations;
    Abbreviation *current;
} CycleSearch;

static bool is_finite(void *context, Type *type);

// NULL if it reaches a cycle.
static const Abbreviation *explore(CycleSearch *search, const TypeDecl *decl) {
    Abbreviation *known = map_get(&search->abbreviations, decl);
    if (known) return known->is_finished ? known : NULL;
    Abbreviation *outer = search->current, *fresh = NEW(search->ck->arena, Abbreviation);
    map_put(search->ck->arena, &search->abbreviations, decl, fresh);
    search->current = fresh;
    fresh->is_finished = is_finite(search, decl->manifest);
    search->current = outer;
    return fresh->is_finished ? fresh : NULL;
}

static bool is_finite(void *context, Type *type) {
    CycleSearch *search = context;
    type = type_resolve(type);
    if (map_get(&search->current->exposed, type)) return true;
    map_put(search->ck->arena, &search->current->exposed, type, type);
    if (type->kind == TYPE_VARIANT) return true;
    const TypeDecl *decl = type->kind == TYPE_CONSTRUCTOR
                               ? env_find_type(search->ck, search->env, type->constructor.path)
                               : NULL;
    if (!decl || !decl->manifest) return type_all_children(type, is_finite, search);
    const Abbreviation *abbreviation = explore(search, decl);
    if (!abbreviation) return false;
    FOR_INDEX (i, decl->params) {
        bool is_exposed = map_get(&abbreviation->exposed, type_resolve(decl->params.items[i]));
        if (is_exposed && !is_finite(search, type->constructor.arguments.items[i])) return false;
    }
    return true;
}

static bool require_finite(CycleSearch *search, const TypeDecl *decl, Span span) {
    if (!decl->manifest || explore(search, decl)) return true;
    diag_error(search->ck->comp, span, "The type abbreviation %s is cyclic",
               path_text(search->ck, decl->path));
    return false;
}

// Looks through the abbreviations of a group for uses of one of them, `decl`.
typedef struct {
    Checker *ck;
    const Env *env;
    const Map *group;
    const TypeDecl *decl;
    Map visited; // Nodes, and the declarations that are being expanded.
} GroupSearch;

static bool is_regular(void *context, Type *type) {
    GroupSearch *search = context;
    Checker *ck = search->ck;
    type = type_resolve(type);
    if (map_get(&search->visited, type)) return true;
    map_put(ck->arena, &search->visited, type, type);
    if (!type_all_children(type, is_regular, search)) return false;
    if (type->kind != TYPE_CONSTRUCTOR || type->constructor.path->kind != PATH_IDENT) return true;
    const TypeDecl *decl = map_get(search->group, type->constructor.path->ident);
    if (!decl || !decl->manifest || map_get(&search->visited, decl)) return true;
    Types arguments = type->constructor.arguments;
    if (decl == search->decl) {
        FOR_INDEX (i, arguments)
            if (type_resolve(arguments.items[i]) != type_resolve(decl->params.items[i]))
                return false;
        return true;
    }
    map_put(ck->arena, &search->visited, decl, type);
    bool result =
        is_regular(search, type_apply(ck, search->env, decl->params, decl->manifest, arguments));
    map_put(ck->arena, &search->visited, decl, NULL);
    return result;
}

static bool require_regular(Checker *ck, const Env *env, const Map *group, const TypeDecl *decl) {
    if (!decl->params.count) return true;
    GroupSearch search = {ck, env, group, decl, {0}};
    if (is_regular(&search, decl->manifest) &&
        is_regular(&search, type_tuple(ck, TYPE_TUPLE, decl->params)))
        return true;
    diag_error(ck->comp, decl->span,
               "The recursive abbreviation %s is not regular: it is used with other arguments than "
               "its own parameters",
               path_text(ck, decl->path));
    return false;
}

static bool has_finite_size(Checker *ck, const Env *env, Type *type, uint32_t depth) {
    if (depth > DEEPEST_UNBOXED_NESTING) return false;
    type = type_expand_private(ck, env, type);
    Types parts = type->kind == TYPE_UNBOXED_TUPLE ? type->elements : (Types){0};
    if (type->kind == TYPE_CONSTRUCTOR) {
        const TypeDecl *decl = env_find_type(ck, env, type->constructor.path);
        bool is_flat =
            decl->record_form == RECORD_PRODUCT || decl->record_form == RECORD_TRANSPARENT;
        FieldDecls fields = is_flat ? decl->fields : (FieldDecls){0};
        if (decl->constructors.count == 1 &&
            decl->constructors.items[0]->form == CONSTRUCTOR_UNBOXED)
            fields = decl->constructors.items[0]->arguments;
        FOR_EACH (field, fields)
            VEC_PUSH(ck->arena, &parts,
                     type_apply(ck, env, decl->params, field->type, type->constructor.arguments));
    }
    FOR_EACH (part, parts)
        if (!has_finite_size(ck, env, part, depth + 1)) return false;
    return true;
}

static bool require_finite_size(Checker *ck, const Env *env, const TypeDecl *decl) {
    if (decl->record_form != RECORD_PRODUCT ||
        has_finite_size(ck, env, type_constructor(ck, decl->path, decl->params), 0))
        return true;
    diag_error(ck->comp, decl->span, "The unboxed record %s is recursive without boxing",
               path_text(ck, decl->path));
    FOR_EACH (field, decl->fields) field->type = type_error(ck);
    return false;
}

static bool is_outside(void *context, Type *type) {
    GroupSearch *search = context;
    type = type_resolve(type);
    if (map_get(&search->visited, type)) return true;
    map_put(search->ck->arena, &search->visited, type, type);
    if (type->kind == TYPE_CONSTRUCTOR && map_get(search->group, path_root(type->constructor.path)))
        return false;
    return type_all_children(type, is_outside, search);
}

// Most abbreviations mention none of their group. They are not followed, which keeps the cost of a
// long chain linear.
static bool may_recur(Checker *ck, const Map *group, const TypeDecl *decl) {
    GroupSearch search = {.ck = ck, .group = group};
    return decl->manifest && !(is_outside(&search, decl->manifest) &&
                               is_outside(&search, type_tuple(ck, TYPE_TUPLE, decl->params)));
}

bool type_cycles_check(Checker *ck, const Env *env, TypeDecl *const *decls, uint32_t count) {
    CycleSearch search = {.ck = ck, .env = env};
    Map group = {0};
    for (uint32_t i = 0; i < count; i++)
        if (decls[i]->manifest) map_put(ck->arena, &group, decls[i]->path->ident, decls[i]);
    bool is_sound = true;
    for (uint32_t i = 0; i < count && is_sound; i++)
        if (may_recur(ck, &group, decls[i]))
            is_sound = require_finite(&search, decls[i], decls[i]->span) &&
                       require_regular(ck, env, &group, decls[i]);
    for (uint32_t i = 0; i < count && !is_sound; i++)
        if (decls[i]->manifest) decls[i]->manifest = type_error(ck);
    for (uint32_t i = 0; i < count; i++) is_sound &= require_finite_size(ck, env, decls[i]);
    return is_sound;
}

bool type_cycles_check_module(Checker *ck, const Env *env, const Path *module, Span span) {
    const ModuleType *type = module_type_unfold(ck, env, env_find_module(ck, env, module));
    if (type->kind != MODULE_TYPE_SIGNATURE) return true;
    CycleSearch search = {.ck = ck, .env = env};
    FOR_EACH (item, type->signature) {
        const Path *path = path_dot(ck, module, item.ident->name);
        if (item.kind == SIG_TYPE && !require_finite(&search, env_find_type(ck, env, path), span))
            return false;
        if (item.kind == SIG_MODULE && !type_cycles_check_module(ck, env, path, span)) return false;
    }
    return true;
}

bool type_cycles_check_application(Checker *ck, const Env *env, const ModuleType *result,
                                   Span span) {
    if (result->kind != MODULE_TYPE_SIGNATURE) return true;
    FOR_EACH (item, result->signature) {
        if (!item.is_recursive) continue;
        const Env *inner = env_add_paths(ck, env, result->signature);
        if (!type_cycles_check_module(ck, inner, path_ident(ck, item.ident), span)) return false;
    }
    return true;
}
