#include "typing/env.h"
#include "typing/package.h"
#include "typing/private_row.h"
#include "typing/scheme.h"
#include "typing/type_kind.h"
#include "typing/unifier.h"

bool unify_fail(Unifier *unifier, Mismatch why) {
    if (unifier->why) *unifier->why = why;
    return false;
}

bool unify_fail_mode(Unifier *unifier, Type *actual, Type *expected, ModeConflict conflict) {
    return unify_fail(unifier, (Mismatch){MISMATCH_MODE, actual, expected, .conflict = conflict});
}

typedef struct {
    Unifier *unifier;
    Type *variable;
    uint32_t level, mark;
} Adjustment;

// A type may be recursive only through a variant.
static bool lacks_variable(void *context, Type *type) {
    const Adjustment *adjustment = context;
    type = type_resolve(type);
    if (type == adjustment->variable) return false;
    if (type->level < adjustment->level || type->kind == TYPE_VARIANT) return true;
    if (type->mark == adjustment->mark) return true;
    type->mark = adjustment->mark;
    return type_all_children(type, lacks_variable, context);
}

static bool lower_level(void *context, Type *type) {
    const Adjustment *adjustment = context;
    type = type_resolve(type);
    uint32_t old_level = type->level;
    if (old_level <= adjustment->level) return true;
    const Path *path = type_path(type);
    if (type_is_rigid(type) || (path && path->scope > adjustment->level))
        return unify_fail(adjustment->unifier, (Mismatch){MISMATCH_ESCAPE, .actual = type});
    TRAIL(adjustment->unifier->ck, &type->level);
    type->level = adjustment->level;
    if (type_all_children(type, lower_level, context)) return true;
    type->level = old_level;
    return false;
}

bool unify_lower(Unifier *unifier, Type *type, uint32_t level) {
    return lower_level(&(Adjustment){.unifier = unifier, .level = level}, type);
}

static bool adjust(Unifier *unifier, Type *variable, Type *type) {
    Adjustment adjustment = {unifier, variable, variable->level, ++unifier->ck->last_mark};
    if (!lacks_variable(&adjustment, type))
        return unify_fail(unifier, (Mismatch){MISMATCH_OCCURS, variable, .expected = type});
    return lower_level(&adjustment, type);
}

typedef struct {
    const Env *env;
    uint32_t level;
    uint32_t variant_depth;
    TypePairs expanding; // Abbreviations, each with a variable that will stand for its copy.
} Elimination;

static bool same_application(Type *a, Type *b) {
    a = type_resolve(a);
    b = type_resolve(b);
    if (a == b) return true;
    if (a->kind != TYPE_CONSTRUCTOR || b->kind != TYPE_CONSTRUCTOR) return false;
    Types left = a->constructor.arguments, right = b->constructor.arguments;
    if (left.count != right.count || !path_equal(type_path(a), type_path(b))) return false;
    FOR_INDEX (i, left)
        if (type_resolve(left.items[i]) != type_resolve(right.items[i])) return false;
    return true;
}

static Type *copy_expansion(TypeCopier *copier, Type *type, Type *expansion) {
    Elimination *elimination = copier->context;
    FOR_EACH (pair, elimination->expanding)
        if (same_application(pair.a, type)) return pair.b;
    Type *knot = type_var(copier->ck, KIND_ANY);
    VEC_PUSH(copier->ck->arena, &elimination->expanding, (TypePair){type, knot});
    Type *copy = type_copy(copier, expansion);
    *knot = (Type){TYPE_LINK, .link = copy};
    return copy;
}

// Expands the abbreviations that may be out of scope, or may hide that a variable does not occur.
static Type *eliminate(TypeCopier *copier, Type *type) {
    Checker *ck = copier->ck;
    Elimination *elimination = copier->context;
    if (type->level < elimination->level || type_is_variable(type)) return type;
    if (type->kind == TYPE_VARIANT) {
        elimination->variant_depth++;
        Type *copy = type_copy_variant(copier, type, MAX(type->level, ck->unit.level));
        elimination->variant_depth--;
        return copy;
    }
    if (type->kind != TYPE_CONSTRUCTOR) return NULL;
    bool escapes = type->constructor.path->scope > elimination->level;
    if (!escapes && (elimination->variant_depth || !type->constructor.arguments.count)) return NULL;
    Type *expansion = type_expand_once(ck, elimination->env, type);
    if (expansion) return copy_expansion(copier, type, expansion);
    const Path *path = env_normalize_type_path(ck, elimination->env, type->constructor.path);
    return type_constructor(ck, path, type_copy_all(copier, type->constructor.arguments));
}

bool unify_link(Unifier *unifier, Type *variable, Type *type) {
    Checker *ck = unifier->ck;
    if (!adjust(unifier, variable, type)) {
        Elimination elimination = {.env = unifier->env, .level = variable->level};
        TypeCopier copier = {.ck = ck, .replace = eliminate, .context = &elimination};
        type = type_resolve(type_copy(&copier, type));
        if (type == variable) return true;
        if (!adjust(unifier, variable, type)) return false;
    }
    if (variable->kind == TYPE_VAR && !unifier->ignores_kinds &&
        !type_constrain_kind(ck, unifier->env, type, variable->var.kind, unifier->why))
        return false;
    TRAIL(ck, variable);
    if (variable->kind == TYPE_VAR && type->kind == TYPE_VAR && !type->var.name) {
        TRAIL(ck, type);
        type->var.name = variable->var.name;
    }
    variable->kind = TYPE_LINK;
    variable->link = type;
    return true;
}

bool type_pair_revisited(Checker *ck, TypePairs *pairs, Type *a, Type *b) {
    FOR_EACH (pair, *pairs)
        if (same_application(pair.a, a) && same_application(pair.b, b)) return true;
    VEC_PUSH(ck->arena, pairs, (TypePair){a, b});
    return false;
}

bool unify_lists(Unifier *unifier, Types actual, Types expected) {
    for (uint32_t i = 0; i < MIN(actual.count, expected.count); i++)
        if (!unify_types(unifier, actual.items[i], expected.items[i])) return false;
    return true;
}

static bool equate_modes(Checker *ck, Mode *a, Mode *b, ModeConflict *conflict) {
    return mode_submode(ck, a, b, (Reason){0}, conflict) &&
           mode_submode(ck, b, a, (Reason){0}, conflict);
}

static bool unify_arrows(Unifier *unifier, Type *actual, Type *expected) {
    Arrow a = actual->arrow, b = expected->arrow;
    if (!unify_types(unifier, a.parameter, b.parameter) ||
        !unify_types(unifier, a.result, b.result))
        return false;
    ModeConflict conflict;
    return (equate_modes(unifier->ck, a.parameter_mode, b.parameter_mode, &conflict) &&
            equate_modes(unifier->ck, a.result_mode, b.result_mode, &conflict)) ||
           unify_fail_mode(unifier, actual, expected, conflict);
}

static bool same_package(const Unifier *unifier, const Type *a, const Type *b) {
    if (a->package.constraints.count != b->package.constraints.count) return false;
    FOR_INDEX (i, a->package.constraints)
        if (a->package.constraints.items[i].name != b->package.constraints.items[i].name)
            return false;
    return path_equal(type_path(a), type_path(b)) ||
           package_paths_agree(unifier->ck, unifier->env, type_path(a), type_path(b));
}

bool type_paths_same(Checker *ck, const Env *env, const Path *a, const Path *b) {
    return path_equal(a, b) ||
           (a->name == b->name &&
            path_equal(env_normalize_type_path(ck, env, a), env_normalize_type_path(ck, env, b)));
}

static bool same_shape(const Unifier *unifier, const Type *a, const Type *b) {
    if (a->kind != b->kind) return false;
    switch (a->kind) {
    case TYPE_VAR:
    case TYPE_LINK: return false;
    case TYPE_ARROW: return labels_equal(a->arrow.label, b->arrow.label);
    case TYPE_TUPLE:
    case TYPE_UNBOXED_TUPLE: return a->elements.count == b->elements.count;
    case TYPE_CONSTRUCTOR:
        return type_paths_same(unifier->ck, unifier->env, type_path(a), type_path(b));
    case TYPE_PACKAGE: return same_package(unifier, a, b);
    case TYPE_VARIANT:
    case TYPE_ERROR: return true;
    }
    UNREACHABLE();
}

static bool unify_children(Unifier *unifier, TypePair written, Type *a, Type *b) {
    switch (a->kind) {
    case TYPE_ARROW: return unify_arrows(unifier, a, b);
    case TYPE_TUPLE:
    case TYPE_UNBOXED_TUPLE: return unify_lists(unifier, a->elements, b->elements);
    case TYPE_CONSTRUCTOR:
        if (unifier->adds_equations) return unify_arguments_by_equation(unifier, a, b);
        return unify_lists(unifier, a->constructor.arguments, b->constructor.arguments);
    case TYPE_VARIANT: return unify_variants(unifier, written, (TypePair){a, b});
    case TYPE_PACKAGE:
        FOR_INDEX (i, a->package.constraints)
            if (!unify_types(unifier, a->package.constraints.items[i].type,
                             b->package.constraints.items[i].type))
                return false;
        return true;
    case TYPE_VAR:
    case TYPE_LINK:
    case TYPE_ERROR: return true;
    }
    UNREACHABLE();
}

static bool is_flexible(const Unifier *unifier, const Type *type) {
    return type->kind == TYPE_VAR && !type->var.is_rigid && !unifier->binds_nothing;
}

// A variant, or a private row that meets one.
static Type *as_row(const Unifier *unifier, Type *type, const Type *other) {
    if (type->kind == TYPE_VARIANT) return type;
    return other->kind == TYPE_VARIANT ? private_row_of(unifier->ck, unifier->env, type) : NULL;
}

static bool join_variables(Unifier *unifier, Type *a, Type *b) {
    if (a->var.rank > b->var.rank) return unify_link(unifier, b, a);
    b->var.rank += a->var.rank == b->var.rank;
    return unify_link(unifier, a, b);
}

// A variable takes the other type as it is written, so that messages keep its name.
bool unify_types(Unifier *unifier, Type *actual, Type *expected) {
    actual = type_resolve(actual);
    expected = type_resolve(expected);
    if (same_application(actual, expected)) return true;
    bool binds_actual = is_flexible(unifier, actual),
         binds_expected = is_flexible(unifier, expected);
    if (binds_actual && binds_expected) return join_variables(unifier, actual, expected);
    if (binds_actual) return unify_link(unifier, actual, expected);
    if (binds_expected) return unify_link(unifier, expected, actual);
    if (memo_revisits(unifier->ck, &unifier->memo, actual, expected)) return true;
    Type *a = type_expand(unifier->ck, unifier->env, actual);
    Type *b = type_expand(unifier->ck, unifier->env, expected);
    if (a == b || a->kind == TYPE_ERROR || b->kind == TYPE_ERROR) return true;
    if (is_flexible(unifier, a) || is_flexible(unifier, b)) return unify_types(unifier, a, b);
    if (same_shape(unifier, a, b))
        return unify_children(unifier, (TypePair){actual, expected}, a, b);
    TypePair rows = {as_row(unifier, a, b), as_row(unifier, b, a)};
    if (rows.a && rows.b) return unify_variants(unifier, (TypePair){actual, expected}, rows);
    if (unifier->adds_equations && unify_by_equation(unifier, a, b)) return true;
    return unify_fail(unifier, (Mismatch){MISMATCH_TYPES, actual, .expected = expected});
}

bool unify(Checker *ck, const Env *env, Type *actual, Type *expected, Mismatch *why) {
    return unify_types(&(Unifier){.ck = ck, .env = env, .why = why}, actual, expected);
}

bool unify_or_undo(Checker *ck, const Env *env, Type *actual, Type *expected) {
    Snapshot snapshot = snapshot_take(ck);
    bool unified = unify(ck, env, actual, expected, NULL);
    if (unified)
        snapshot_keep(ck);
    else
        snapshot_undo(ck, snapshot);
    return unified;
}

bool type_equal(Checker *ck, const Env *env, Type *a, Type *b) {
    Snapshot snapshot = snapshot_take(ck);
    bool equal = unify_types(&(Unifier){.ck = ck, .env = env, .binds_nothing = true}, a, b);
    snapshot_undo(ck, snapshot);
    return equal;
}
