#include "typing/eliminate.h"
#include "typing/env.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/subst.h"
#include "typing/type_kind.h"

// An abbreviation that is being replaced. Met again inside its own expansion, it closes a cycle.
typedef struct Expansion Expansion;
struct Expansion {
    Type *type;
    Type *knot; // Stands for the result until that is known.
    Expansion *outer;
};

typedef struct {
    Elimination *elimination;
    const Env *env;
    bool may_weaken; // False in a functor's parameter and in the definition of a module type.
    Expansion *expansions;
} Rewriter;

void elimination_add(Elimination *elimination, const Ident *ident) {
    map_put(elimination->ck->arena, &elimination->idents, ident, (void *)ident);
}

static bool must_go(const Elimination *elimination, const Path *path) {
    if (elimination->path && path_equal(elimination->path, path)) return true;
    if (path->kind == PATH_IDENT) return map_get(&elimination->idents, path->ident);
    return must_go(elimination, path->prefix) ||
           (path->kind == PATH_APPLY && must_go(elimination, path->argument));
}

static Type *give_up(Elimination *elimination, const Path *path) {
    if (!elimination->stuck) elimination->stuck = path;
    return type_error(elimination->ck);
}

static Type *expand_and_copy(TypeCopier *copier, Type *type) {
    Rewriter *rewriter = copier->context;
    Checker *ck = copier->ck;
    Type *expanded = type_expand_once(ck, rewriter->env, type);
    if (!expanded) return give_up(rewriter->elimination, type->constructor.path);
    for (Expansion *open = rewriter->expansions; open; open = open->outer) {
        if (!path_equal(open->type->constructor.path, type->constructor.path) ||
            !type_equal(ck, rewriter->env, open->type, type))
            continue;
        if (!open->knot) open->knot = type_var(ck, KIND_VALUE);
        open->knot->level = LEVEL_GENERIC;
        return open->knot;
    }
    Expansion expansion = {type, NULL, rewriter->expansions};
    rewriter->expansions = &expansion;
    Type *copy = type_copy(copier, expanded);
    rewriter->expansions = expansion.outer;
    if (expansion.knot) *expansion.knot = (Type){TYPE_LINK, LEVEL_GENERIC, .link = copy};
    return copy;
}

// Follows aliases and synonyms of a module type, as far as needed to avoid what must go.
static const Path *rename_module_type(const Rewriter *rewriter, const Path *path) {
    Checker *ck = rewriter->elimination->ck;
    while (must_go(rewriter->elimination, path)) {
        path = env_normalize_type_path(ck, rewriter->env, path);
        if (!must_go(rewriter->elimination, path)) break;
        const ModuleType *definition = env_find_module_type(ck, rewriter->env, path);
        if (!definition || definition->kind != MODULE_TYPE_NAMED) break;
        path = definition->path;
    }
    return path;
}

static Type *replace_type(TypeCopier *copier, Type *type) {
    const Rewriter *rewriter = copier->context;
    Elimination *elimination = rewriter->elimination;
    if (type->kind == TYPE_PACKAGE) {
        const Path *path = rename_module_type(rewriter, type->package.path);
        return must_go(elimination, path) ? give_up(elimination, path)
                                          : type_copy_package(copier, type, path);
    }
    if (type->kind != TYPE_CONSTRUCTOR || !must_go(elimination, type->constructor.path))
        return NULL;
    const Path *path = env_normalize_type_path(copier->ck, rewriter->env, type->constructor.path);
    if (must_go(elimination, path)) return expand_and_copy(copier, type);
    return type_constructor(copier->ck, path, type_copy_all(copier, type->constructor.arguments));
}

static TypeCopier rewriter_copier(Rewriter *rewriter) {
    return (TypeCopier){
        .ck = rewriter->elimination->ck, .replace = replace_type, .context = rewriter};
}

Type *eliminate_in_type(Elimination *elimination, const Env *env, Type *type) {
    Rewriter rewriter = {elimination, env, false, NULL};
    TypeCopier copier = rewriter_copier(&rewriter);
    return type_copy(&copier, type);
}

static SigItem rewrite_declaration(Rewriter rewriter, SigItem item) {
    TypeCopier copier = rewriter_copier(&rewriter);
    return sig_item_copy(&copier, &(Subst){.ck = copier.ck}, item);
}

// The declaration without its equation. It keeps its kind, and stays a private abbreviation if it
// was one before it was strengthened.
static const TypeDecl *weaken_type(Checker *ck, const Env *env, const TypeDecl *decl) {
    TypeDecl *weak = arena_copy(ck->arena, decl, sizeof *decl);
    weak->manifest = NULL;
    if (decl->kind != DECL_ABSTRACT) return weak;
    Type *hidden = type_expand_private(ck, env, decl->manifest);
    weak->is_private = !decl->is_private && !type_equal(ck, env, hidden, decl->manifest);
    if (weak->is_private) weak->manifest = hidden;
    weak->declared_kind = (Kind){type_layout(ck, env, decl->manifest),
                                 type_promises(ck, env, decl->manifest, PROMISES_ALL)};
    weak->kind_bounds.count = 0;
    return weak;
}

// A record or variant without its definition. It keeps its kind.
static const TypeDecl *hide_definition(Checker *ck, const Env *env, const SigItem *item) {
    const TypeDecl *decl = item->type;
    Type *type = type_constructor(ck, path_ident(ck, item->ident), decl->params);
    TypeDecl hidden = {
        DECL_ABSTRACT,
        decl->path,
        decl->span,
        decl->params,
        decl->variances,
        .declared_kind = {type_layout(ck, env, type), type_promises(ck, env, type, PROMISES_ALL)}};
    return arena_copy(ck->arena, &hidden, sizeof hidden);
}

static SigItem rewrite_type(Rewriter rewriter, SigItem item) {
    Elimination *elimination = rewriter.elimination;
    while (true) {
        SigItem rewritten = rewrite_declaration(rewriter, item);
        bool can_weaken = item.type->manifest || item.type->kind != DECL_ABSTRACT;
        if (!elimination->stuck || !rewriter.may_weaken || !can_weaken) return rewritten;
        elimination->stuck = NULL;
        item.type = item.type->manifest ? weaken_type(elimination->ck, rewriter.env, item.type)
                                        : hide_definition(elimination->ck, rewriter.env, &item);
    }
}

static const ModuleType *rewrite_module_type(Rewriter rewriter, const ModuleType *type);

static SigItem rewrite_item(Rewriter rewriter, SigItem item) {
    switch (item.kind) {
    case SIG_VALUE:
    case SIG_EXTENSION: return rewrite_declaration(rewriter, item);
    case SIG_TYPE: return rewrite_type(rewriter, item);
    case SIG_MODULE: item.module = rewrite_module_type(rewriter, item.module); return item;
    case SIG_MODULE_TYPE:
        rewriter.may_weaken = false;
        if (item.module) item.module = rewrite_module_type(rewriter, item.module);
        return item;
    }
    UNREACHABLE();
}

static Signature rewrite_signature(Rewriter rewriter, Signature signature) {
    Elimination *elimination = rewriter.elimination;
    Signature copy = signature_copy(elimination->ck, signature);
    for (uint32_t i = 0; i < copy.count && !elimination->stuck; i++) {
        copy.items[i] = rewrite_item(rewriter, copy.items[i]);
        if (elimination->stuck && !elimination->needed_by) elimination->needed_by = &copy.items[i];
    }
    return copy;
}

static FunctorType rewrite_functor(Rewriter rewriter, FunctorType functor) {
    if (functor.parameter_type) {
        Rewriter exact = {rewriter.elimination, rewriter.env, false, NULL};
        rewriter.env = env_add_parameter(rewriter.elimination->ck, rewriter.env, functor.parameter,
                                         functor.parameter_type);
        functor.parameter_type = rewrite_module_type(exact, functor.parameter_type);
    }
    functor.result = rewrite_module_type(rewriter, functor.result);
    return functor;
}

static const ModuleType *rewrite_named(Rewriter rewriter, const Path *path) {
    Checker *ck = rewriter.elimination->ck;
    path = rename_module_type(&rewriter, path);
    if (!must_go(rewriter.elimination, path)) return module_type_at(ck, MODULE_TYPE_NAMED, path);
    const ModuleType *definition = env_find_module_type(ck, rewriter.env, path);
    if (definition) return rewrite_module_type(rewriter, definition);
    give_up(rewriter.elimination, path);
    return module_type_error();
}

static const ModuleType *rewrite_alias(Rewriter rewriter, const ModuleType *alias) {
    Checker *ck = rewriter.elimination->ck;
    if (!must_go(rewriter.elimination, alias->path)) return alias;
    const Path *path = env_normalize_module_path(ck, rewriter.env, alias->path);
    if (!must_go(rewriter.elimination, path)) return module_type_of_path(ck, rewriter.env, path);
    return rewrite_module_type(rewriter, env_find_module(ck, rewriter.env, path));
}

static const ModuleType *rewrite_module_type(Rewriter rewriter, const ModuleType *type) {
    Checker *ck = rewriter.elimination->ck;
    switch (type->kind) {
    case MODULE_TYPE_NAMED: return rewrite_named(rewriter, type->path);
    case MODULE_TYPE_ALIAS: return rewrite_alias(rewriter, type);
    case MODULE_TYPE_SIGNATURE:
        rewriter.env = env_add_paths(ck, rewriter.env, type->signature);
        return module_type_signature(ck, rewrite_signature(rewriter, type->signature));
    case MODULE_TYPE_FUNCTOR:
        return module_type_functor(ck, rewrite_functor(rewriter, type->functor));
    case MODULE_TYPE_ERROR: return type;
    }
    UNREACHABLE();
}

const ModuleType *eliminate_in_module_type(Elimination *elimination, const Env *env,
                                           const ModuleType *type) {
    return rewrite_module_type((Rewriter){elimination, env, true, NULL}, type);
}

Signature eliminate_in_signature(Elimination *elimination, const Env *env, Signature signature) {
    return rewrite_signature((Rewriter){elimination, env, true, NULL}, signature);
}

void elimination_report(const Elimination *elimination, Span span, const char *leaving) {
    if (!elimination->stuck) return;
    Checker *ck = elimination->ck;
    const SigItem *item = elimination->needed_by;
    const char *subject =
        item ? arena_printf(ck->arena, "The %s %s", sig_item_noun(item), item->ident->name->text)
             : "The type of this module";
    diag_error(ck->comp, span, "%s cannot be described without %s, which %s", subject,
               path_text(ck, elimination->stuck), leaving);
}
