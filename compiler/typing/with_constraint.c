// A destructive constraint is the ordinary one, after which the item is eliminated.
#include "typing/with_constraint.h"
#include "typing/declare_type.h"
#include "typing/eliminate.h"
#include "typing/include_module.h"
#include "typing/include_type.h"
#include "typing/lookup.h"
#include "typing/scheme.h"
#include "typing/subst.h"
#include "typing/translate_signature.h"

typedef struct {
    Checker *ck;
    Span span;
    Namespace space;
    Names names;
    bool is_destructive;
    union { // The right side.
        const TypeDecl *type;
        const Path *module;
        const ModuleType *module_type;
    };
} Constraint;

static const char *const MISMATCH =
    "In this `with` constraint, the new definition does not match the original one:";

Names names_split(Checker *ck, const char *dotted) {
    Names names = {0};
    while (true) {
        size_t length = strcspn(dotted, ".");
        VEC_PUSH(ck->arena, &names, symbol_intern(ck->comp, (Slice){dotted, length}));
        if (!dotted[length]) return names;
        dotted += length + 1;
    }
}

const Path *names_follow(Checker *ck, const Path *root, Names names, uint32_t first) {
    for (uint32_t i = first; i < names.count; i++) root = path_dot(ck, root, names.items[i]);
    return root;
}

// A variant or a record keeps its definition, which the right side must then share.
static TypeDecl *add_manifest(Checker *ck, const Env *env, const TypeDecl *old,
                              const TypeDecl *right) {
    bool keeps_definition = old->kind != DECL_ABSTRACT && old->params.count == right->params.count;
    TypeDecl *decl = arena_copy(ck->arena, keeps_definition ? old : right, sizeof *decl);
    decl->path = old->path;
    decl->crossing = NULL;
    if (keeps_definition)
        decl->manifest = type_apply(ck, env, right->params, right->manifest, old->params);
    return decl;
}

static bool refine_type(const Constraint *constraint, const Env *env, SigItem *item) {
    Checker *ck = constraint->ck;
    SigItem old = *item;
    item->type = add_manifest(ck, env, old.type, constraint->type);
    env = env_add_paths(ck, env, (Signature){item, 1, 1});
    uint32_t errors = ck->comp->error_count;
    require_same_definition(ck, env, item->type, constraint->span);
    const char *why =
        type_decl_mismatch(ck, env, path_ident(ck, item->ident), item->type, old.type);
    if (errors == ck->comp->error_count)
        inclusion_report(ck, declarations_differ(ck, item, &old, why), constraint->span, MISMATCH);
    return errors == ck->comp->error_count;
}

static bool refine_module(const Constraint *constraint, const Env *env, SigItem *item) {
    Checker *ck = constraint->ck;
    const Path *path = constraint->module;
    const ModuleType *alias = module_type_at(ck, MODULE_TYPE_ALIAS, path);
    Inclusion inclusion = include_module(ck, env, alias, item->module);
    inclusion_report(ck, inclusion, constraint->span, MISMATCH);
    if (constraint->is_destructive || item->module->kind == MODULE_TYPE_ALIAS) {
        item->module = alias;
    } else {
        path = env_normalize_module_path(ck, env, path);
        item->module = module_type_strengthen(ck, env, env_find_module(ck, env, path), path, false);
    }
    return !inclusion.reason;
}

static bool refine_module_type(const Constraint *constraint, const Env *env, SigItem *item) {
    Inclusion inclusion = {0};
    if (item->module)
        inclusion =
            module_types_equivalent(constraint->ck, env, constraint->module_type, item->module);
    inclusion_report(constraint->ck, inclusion, constraint->span, MISMATCH);
    item->module = constraint->module_type;
    return !inclusion.reason;
}

// A signature on the way to the constrained item, and its item that leads there.
typedef struct {
    Signature items; // A copy.
    const Env *env;  // Binds the originals.
    SigItem *item;   // NULL after a mistake.
    bool is_last;
} Step;

static Step take_step(const Constraint *constraint, const Env *env, const ModuleType *type,
                      uint32_t depth) {
    Checker *ck = constraint->ck;
    Step step = {.is_last = depth + 1 == constraint->names.count};
    Namespace space = step.is_last ? constraint->space : NAMESPACE_MODULE;
    Symbol name = constraint->names.items[depth];
    type = module_type_expand(ck, env, type);
    if (type->kind == MODULE_TYPE_SIGNATURE) {
        step.items = signature_copy(ck, type->signature);
        step.env = env_add_paths(ck, env, step.items);
        step.item = signature_find(step.items, space, name);
    }
    if (!step.item && type->kind != MODULE_TYPE_ERROR)
        diag_error(ck->comp, constraint->span, "The constrained signature has no %s named %s",
                   namespace_noun(space), name->text);
    return step;
}

static const ModuleType *refine(const Constraint *constraint, const Env *env,
                                const ModuleType *type, uint32_t depth) {
    Step step = take_step(constraint, env, type, depth);
    if (!step.item) return module_type_error();
    bool is_valid = false;
    if (!step.is_last) {
        step.item->module = refine(constraint, step.env, step.item->module, depth + 1);
        is_valid = step.item->module->kind != MODULE_TYPE_ERROR;
    } else if (step.item->kind == SIG_TYPE) {
        is_valid = refine_type(constraint, step.env, step.item);
    } else if (step.item->kind == SIG_MODULE) {
        is_valid = refine_module(constraint, step.env, step.item);
    } else {
        is_valid = refine_module_type(constraint, step.env, step.item);
    }
    return is_valid ? module_type_signature(constraint->ck, step.items) : module_type_error();
}

static const ModuleType *remove_item(const Constraint *constraint, const Env *env,
                                     const ModuleType *type, uint32_t depth) {
    Checker *ck = constraint->ck;
    Step step = take_step(constraint, env, type, depth);
    if (!step.item) return module_type_error();
    const Path *root = path_ident(ck, step.item->ident);
    Elimination elimination = {.ck = ck,
                               .path = names_follow(ck, root, constraint->names, depth + 1)};
    if (step.is_last) {
        const SigItem *end = &step.items.items[--step.items.count];
        memmove(step.item, step.item + 1, (end - step.item) * sizeof(SigItem));
    } else {
        step.item->module = remove_item(constraint, step.env, step.item->module, depth + 1);
    }
    Signature items = eliminate_in_signature(&elimination, step.env, step.items);
    elimination_report(&elimination, constraint->span, "this substitution removes");
    return elimination.stuck ? module_type_error() : module_type_signature(ck, items);
}

// The right side may hold a copy of the signature itself, so the two must not share identifiers.
static const ModuleType *apply(const Constraint *constraint, const Env *env,
                               const ModuleType *base) {
    Checker *ck = constraint->ck;
    if (constraint->space != NAMESPACE_TYPE)
        base = subst_module_type(&(Subst){.ck = ck}, module_type_expand(ck, env, base));
    const ModuleType *refined = refine(constraint, env, base, 0);
    return constraint->is_destructive ? remove_item(constraint, env, refined, 0) : refined;
}

const ModuleType *with_constraint_apply(Checker *ck, const Env *env, const ModuleType *base,
                                        const AstWith *written) {
    Constraint constraint = {.ck = ck,
                             .span = written->span,
                             .names = names_split(ck, ast_path_text(ck->arena, written->path)),
                             .is_destructive = written->destructive};
    switch (written->kind) {
    case AST_WITH_TYPE: {
        AstTypeDecl *decl = written->type;
        constraint.space = NAMESPACE_TYPE;
        constraint.type =
            declare_types(ck, env, &(AstTypeGroup){false, {&decl, 1, 1}}).items[0].type;
        break;
    }
    case AST_WITH_MODULE:
        constraint.space = NAMESPACE_MODULE;
        constraint.module = lookup_module(ck, env, written->module);
        if (!constraint.module) return module_type_error();
        break;
    case AST_WITH_MODULE_TYPE:
        constraint.space = NAMESPACE_MODULE_TYPE;
        constraint.module_type = translate_module_type(ck, env, written->module_type);
        break;
    }
    return apply(&constraint, env, base);
}

const ModuleType *with_package_constraint(Checker *ck, const Env *env, const ModuleType *base,
                                          PackageConstraint written, Span span) {
    TypeDecl right = {.span = span, .manifest = written.type, .declared_kind = KIND_VALUE};
    Constraint constraint = {ck, span, NAMESPACE_TYPE, names_split(ck, written.name->text),
                             .type = &right};
    return apply(&constraint, env, base);
}
