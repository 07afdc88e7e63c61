// What a match on a GADT constructor tells about types.
//
// A locally abstract type that meets another type gains an equation. Other types that differ are
// still compatible if abstraction may hide that they are equal; the match then teaches nothing.
#include "typing/env.h"
#include "typing/scheme.h"
#include "typing/unifier.h"

// The constructor's own variables stand for types that the matched value decides, so nothing else
// may choose them.
static void reify(Unifier *unifier, Type *type) {
    Checker *ck = unifier->ck;
    Types variables = type_variables(ck, type);
    FOR_EACH (variable, variables) {
        if (variable->level < ck->unit.level || type_is_rigid(variable)) continue;
        if (variable->kind == TYPE_VAR) {
            unify_link(unifier, variable, type_declare_existential(ck, &unifier->env, variable));
        } else {
            TRAIL(ck, variable);
            type_make_rigid(variable);
        }
    }
}

static bool teach_nothing(Unifier *unifier, Type *a, Type *b) {
    reify(unifier, a);
    reify(unifier, b);
    return true;
}

static const TypeDecl *decl_of(const Unifier *unifier, const Type *type) {
    if (type->kind != TYPE_CONSTRUCTOR) return NULL;
    return env_find_type(unifier->ck, unifier->env, type->constructor.path);
}

typedef struct {
    const Unifier *unifier;
    const Path *path;
} PathSearch;

static bool lacks_path(void *context, Type *type) {
    const PathSearch *search = context;
    type = type_expand(search->unifier->ck, search->unifier->env, type);
    if (type->kind == TYPE_VARIANT) return true;
    if (type->kind == TYPE_CONSTRUCTOR &&
        type_paths_same(search->unifier->ck, search->unifier->env, type_path(type), search->path))
        return false;
    return type_all_children(type, lacks_path, context);
}

static bool add_equation(Unifier *unifier, const Type *local, Type *type) {
    reify(unifier, type);
    if (lacks_path(&(PathSearch){unifier, type_path(local)}, type))
        unifier->env = env_add_equation(unifier->ck, unifier->env, type_path(local), type);
    return true;
}

// An abstract type that is predefined, or declared in this very structure, hides nothing.
static bool may_hide(const Type *type, const TypeDecl *decl) {
    if (type->kind == TYPE_VAR) return true;
    return decl && decl->kind == DECL_ABSTRACT && type_path(type)->kind != PATH_IDENT;
}

// How ready a type is to take an equation: a local one most, then an abstract one of a module.
static int equation_rank(const Type *type, const TypeDecl *decl) {
    if (!decl || decl->manifest || decl->params.count) return 0;
    return decl->is_local_abstract ? 2 : may_hide(type, decl);
}

// Either may be a re-export of the other whose equation a signature has dropped.
static bool look_alike(const TypeDecl *a, const TypeDecl *b) {
    if (a->kind != b->kind || a->kind == DECL_ABSTRACT || a->params.count != b->params.count)
        return false;
    if (a->path->kind == PATH_IDENT && b->path->kind == PATH_IDENT) return false;
    if (a->constructors.count != b->constructors.count || a->fields.count != b->fields.count)
        return false;
    FOR_INDEX (i, a->constructors)
        if (a->constructors.items[i]->name != b->constructors.items[i]->name) return false;
    FOR_INDEX (i, a->fields)
        if (a->fields.items[i]->name != b->fields.items[i]->name) return false;
    return true;
}

bool unify_by_equation(Unifier *unifier, Type *actual, Type *expected) {
    const TypeDecl *a = decl_of(unifier, actual), *b = decl_of(unifier, expected);
    // The younger type takes the equation, so that it can be expanded where its scope ends.
    int a_rank = equation_rank(actual, a), b_rank = equation_rank(expected, b);
    if (a_rank > b_rank ||
        (a_rank && a_rank == b_rank && type_path(actual)->scope >= type_path(expected)->scope))
        return add_equation(unifier, actual, expected);
    if (b_rank) return add_equation(unifier, expected, actual);
    bool packages = actual->kind == TYPE_PACKAGE && expected->kind == TYPE_PACKAGE;
    if (packages || may_hide(actual, a) || may_hide(expected, b) || (a && b && look_alike(a, b)))
        return teach_nothing(unifier, actual, expected);
    return false;
}

bool unify_arguments_by_equation(Unifier *unifier, Type *actual, Type *expected) {
    const TypeDecl *decl = decl_of(unifier, actual);
    Types left = actual->constructor.arguments, right = expected->constructor.arguments;
    for (uint32_t i = 0; i < MIN(left.count, right.count); i++) {
        bool injective =
            !may_hide(actual, decl) ||
            (i < decl->variances.count && (decl->variances.items[i] & VARIANCE_INJECTIVE));
        if (!injective)
            teach_nothing(unifier, left.items[i], right.items[i]);
        else if (!unify_types(unifier, left.items[i], right.items[i]))
            return false;
    }
    return true;
}

bool unify_with_equations(Checker *ck, const Env **env, Type *pattern, Type *subject,
                          Mismatch *why) {
    Unifier unifier = {.ck = ck, .env = *env, .why = why, .adds_equations = true};
    bool unified = unify_types(&unifier, pattern, subject);
    *env = unifier.env;
    return unified;
}
