#include "typing/scheme.h"
#include "typing/env.h"

static bool generalize(void *context, Type *type) {
    Checker *ck = context;
    type = type_resolve(type);
    if (type->level <= ck->unit.level || type->level == LEVEL_GENERIC) return true;
    TRAIL(ck, type);
    type->level = LEVEL_GENERIC;
    type_all_children(type, generalize, ck);
    if (type->kind == TYPE_VAR) {
        type->var.kind.layout = layout_share(ck, type->var.kind.layout);
        type->var.is_rigid = false;
    } else if (type_is_variable(type)) {
        type->row.is_rigid = false;
    } else {
        type->level = type_least_level(type); // Instances share what has no generic part.
    }
    return true;
}

void type_generalize(Checker *ck, Type *type) {
    generalize(ck, type);
}

typedef struct {
    Checker *ck;
    const Env *env;
    uint32_t mark;
    bool met_rigid;
} Restriction;

static bool lower_all(void *context, Type *type) {
    Restriction *restriction = context;
    Checker *ck = restriction->ck;
    type = type_resolve(type);
    if (type->level <= ck->unit.level || type->level == LEVEL_GENERIC) return true;
    restriction->met_rigid |= type_is_rigid(type);
    TRAIL(ck, &type->level);
    type->level = ck->unit.level;
    return type_all_children(type, lower_all, restriction);
}

static bool lower_contravariant(void *context, Type *type) {
    Restriction *restriction = context;
    type = type_resolve(type);
    if (type->level <= restriction->ck->unit.level || type->mark == restriction->mark) return true;
    type->mark = restriction->mark;
    if (type->kind == TYPE_PACKAGE) return lower_all(restriction, type);
    if (type->kind == TYPE_ARROW) lower_all(restriction, type->arrow.parameter);
    if (type->kind == TYPE_CONSTRUCTOR && type->constructor.arguments.count) {
        const TypeDecl *decl = env_find_type(restriction->ck, restriction->env, type_path(type));
        FOR_INDEX (i, type->constructor.arguments)
            if (i >= decl->variances.count || (decl->variances.items[i] & VARIANCE_NEGATIVE))
                lower_all(restriction, type->constructor.arguments.items[i]);
    }
    return type_all_children(type, lower_contravariant, restriction);
}

bool type_restrict(Checker *ck, const Env *env, Type *type) {
    Restriction restriction = {ck, env, ++ck->last_mark, false};
    lower_contravariant(&restriction, type);
    return !restriction.met_rigid;
}

void type_lower(Checker *ck, Type *type) {
    lower_all(&(Restriction){.ck = ck}, type);
}

typedef struct {
    Checker *ck;
    uint32_t mark;
    Types found;
} VariableSearch;

static bool collect_variables(void *context, Type *type) {
    VariableSearch *search = context;
    type = type_resolve(type);
    if (type->mark == search->mark) return true;
    type->mark = search->mark;
    if (type_is_variable(type)) VEC_PUSH(search->ck->arena, &search->found, type);
    return type_all_children(type, collect_variables, search);
}

Types type_variables(Checker *ck, Type *type) {
    VariableSearch search = {.ck = ck, .mark = ++ck->last_mark};
    collect_variables(&search, type);
    return search.found;
}

Type *type_find_weak(Checker *ck, Type *type) {
    Types variables = type_variables(ck, type);
    FOR_EACH (variable, variables)
        if (variable->level != LEVEL_GENERIC) return variable;
    return NULL;
}

static Type *replace_with_fresh(TypeCopier *copier, Type *type) {
    if (type->level != LEVEL_GENERIC) return type;
    if (type->kind == TYPE_VARIANT) return type_copy_variant(copier, type, copier->ck->unit.level);
    if (type->kind != TYPE_VAR) return NULL;
    // Each use chooses one layout.
    Kind kind = type->var.kind;
    if (kind.layout.kind == LAYOUT_ANY) kind.layout.kind = LAYOUT_UNKNOWN;
    return type_var(copier->ck, kind);
}

static Type *replace_with_rigid(TypeCopier *copier, Type *type) {
    Type *copy = replace_with_fresh(copier, type);
    if (copy == type || !type_is_variable(type)) return copy;
    if (type->kind == TYPE_VAR) copy->var = type->var;
    type_make_rigid(copy);
    return copy;
}

TypeCopier instance_copier(Checker *ck) {
    return (TypeCopier){.ck = ck, .replace = replace_with_fresh};
}

TypeCopier rigid_copier(Checker *ck) {
    return (TypeCopier){.ck = ck, .replace = replace_with_rigid};
}

Type *type_instance(Checker *ck, Type *scheme) {
    TypeCopier copier = instance_copier(ck);
    return type_copy(&copier, scheme);
}

static bool collect_child(void *context, Type *child) {
    VariableSearch *search = context;
    VEC_PUSH(search->ck->arena, &search->found, child);
    return true;
}

static Types children_of(Checker *ck, Type *type) {
    VariableSearch search = {.ck = ck};
    type_all_children(type, collect_child, &search);
    return search.found;
}

// A `constraint` makes a parameter a pattern, whose variables stand for parts of the argument.
static void match_parameter(TypeCopier *copier, const Env *env, Type *parameter, Type *argument) {
    Checker *ck = copier->ck;
    parameter = type_resolve(parameter);
    if (parameter->level != LEVEL_GENERIC || copier_recall(copier, parameter)) return;
    copier_remember(copier, parameter, argument);
    if (parameter->kind == TYPE_VAR) return;
    parameter = type_expand(ck, env, parameter);
    argument = type_expand(ck, env, argument);
    if (parameter->kind != argument->kind) return;
    if (parameter->kind == TYPE_VARIANT) {
        FOR_EACH (tag, parameter->row.tags) {
            const Tag *given = row_find(&argument->row, tag.name);
            if (given && given->arguments.count && tag.arguments.count)
                match_parameter(copier, env, tag.arguments.items[0], given->arguments.items[0]);
        }
        return;
    }
    Types patterns = children_of(ck, parameter), parts = children_of(ck, argument);
    for (uint32_t i = 0; i < MIN(patterns.count, parts.count); i++)
        match_parameter(copier, env, patterns.items[i], parts.items[i]);
}

// A recursive variant is copied before its children are known, at a level that is enough for all.
static Type *replace_in_body(TypeCopier *copier, Type *type) {
    const uint32_t *level = copier->context;
    if (type->level == LEVEL_GENERIC && type->kind == TYPE_VARIANT)
        return type_copy_variant(copier, type, *level);
    return replace_with_fresh(copier, type);
}

Type *type_apply(Checker *ck, const Env *env, Types params, Type *body, Types arguments) {
    if (!params.count) return body;
    uint32_t level = ck->unit.level;
    TypeCopier copier = {.ck = ck, .replace = replace_in_body, .context = &level};
    for (uint32_t i = 0; i < MIN(params.count, arguments.count); i++) {
        level = MAX(level, type_resolve(arguments.items[i])->level);
        match_parameter(&copier, env, params.items[i], arguments.items[i]);
    }
    Type *applied = type_copy(&copier, body);
    work_spend(ck, MIN(copier.steps, STEPS_WITHOUT_MEMO));
    return applied;
}

static Type *expand_step(Checker *ck, const Env *env, Type *type, bool through_private) {
    if (type->kind != TYPE_CONSTRUCTOR) return NULL;
    const TypeDecl *decl = env_find_type(ck, env, type->constructor.path);
    bool hidden = decl->is_private && decl->kind == DECL_ABSTRACT && !through_private;
    if (!decl->manifest || hidden) return NULL;
    if (!work_spend(ck, 1)) return type_error(ck);
    return type_resolve(
        type_apply(ck, env, decl->params, decl->manifest, type->constructor.arguments));
}

Type *type_expand_once(Checker *ck, const Env *env, Type *type) {
    return expand_step(ck, env, type_resolve(type), false);
}

static Type *expand_head(Checker *ck, const Env *env, Type *type, bool through_private) {
    type = type_resolve(type);
    for (Type *next; (next = expand_step(ck, env, type, through_private));) type = next;
    return type;
}

Type *type_expand(Checker *ck, const Env *env, Type *type) {
    return expand_head(ck, env, type, false);
}

Type *type_expand_private(Checker *ck, const Env *env, Type *type) {
    return expand_head(ck, env, type, true);
}

bool type_is(Checker *ck, const Env *env, Type *type, const Path *path) {
    type = type_expand(ck, env, type);
    return type->kind == TYPE_CONSTRUCTOR && path_equal(type->constructor.path, path);
}

const TypeDecl *type_head_decl(Checker *ck, const Env *env, Type *type) {
    type = type_expand(ck, env, type);
    return type->kind == TYPE_CONSTRUCTOR ? env_find_type(ck, env, type->constructor.path) : NULL;
}

Type *type_declare_local(Checker *ck, const Env **env, Symbol name, Kind kind, Span span) {
    const Ident *ident = ident_new(ck, name);
    TypeDecl *decl = NEW(ck->arena, TypeDecl);
    kind.layout = layout_share(ck, kind.layout);
    *decl = (TypeDecl){.kind = DECL_ABSTRACT,
                       .path = path_ident(ck, ident),
                       .span = span,
                       .is_local_abstract = true,
                       .declared_kind = kind};
    *env = env_add_type(ck, *env, ident, decl);
    return type_constructor(ck, decl->path, (Types){0});
}

Type *type_declare_existential(Checker *ck, const Env **env, const Type *var) {
    const char *name = var->var.name ? arena_printf(ck->arena, "$%s", var->var.name->text) : "$";
    return type_declare_local(ck, env, symbol_of(ck->comp, name), var->var.kind, (Span){0});
}
