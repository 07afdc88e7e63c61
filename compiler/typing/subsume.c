// Using a value at a type that promises less: a function may be given stronger modes than it asks
// for, and its result may be taken at a weaker one. Signature inclusion builds on this.
#include "typing/scheme.h"
#include "typing/type_kind.h"
#include "typing/unifier.h"
#include "typing/value_instance.h"

// `from <= to`, except on those of the axes in `may_cross` that `type` crosses.
static bool submode_at(const Unifier *unifier, Mode *from, Mode *to, Type *type, unsigned may_cross,
                       ModeConflict *conflict) {
    if (from == to) return true;
    unsigned crossed = type_promises(unifier->ck, unifier->env, type, may_cross);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!(crossed & 1U << axis) && !mode_constrain(unifier->ck, &from->axes[axis], map_same,
                                                       &to->axes[axis], (Reason){0}, conflict))
            return false;
    return true;
}

bool subsume_arrow_modes(Unifier *unifier, Type *specific, Type *general) {
    Arrow sub = specific->arrow, super = general->arrow;
    // A function that returns a local allocates in its caller's region, whatever the type.
    unsigned result_crossing = KIND_CROSSES_PORTABILITY | KIND_CROSSES_CONTENTION;
    ModeConflict conflict;
    return (submode_at(unifier, super.parameter_mode, sub.parameter_mode, super.parameter,
                       PROMISES_CROSSING, &conflict) &&
            submode_at(unifier, sub.result_mode, super.result_mode, sub.result, result_crossing,
                       &conflict)) ||
           unify_fail_mode(unifier, specific, general, conflict);
}

static bool subsume(Unifier *unifier, Type *actual, Type *expected, bool covariant);

static bool subsume_arrows(Unifier *unifier, Type *actual, Type *expected, bool covariant) {
    if (!subsume(unifier, actual->arrow.parameter, expected->arrow.parameter, !covariant) ||
        !subsume(unifier, actual->arrow.result, expected->arrow.result, covariant))
        return false;
    return covariant ? subsume_arrow_modes(unifier, actual, expected)
                     : subsume_arrow_modes(unifier, expected, actual);
}

// If not `covariant`, it is `expected` that must be usable as `actual`.
static bool subsume(Unifier *unifier, Type *actual, Type *expected, bool covariant) {
    Checker *ck = unifier->ck;
    Type *a = type_resolve(actual), *b = type_resolve(expected);
    if (a == b) return true;
    if (a->kind == TYPE_VAR || b->kind == TYPE_VAR)
        return unify_types(unifier, type_loosen(ck, a, covariant), type_loosen(ck, b, !covariant));
    if (a->kind == TYPE_ARROW) b = type_expand(ck, unifier->env, b);
    if (b->kind == TYPE_ARROW) a = type_expand(ck, unifier->env, a);
    if (a->kind == TYPE_ARROW && b->kind == TYPE_ARROW &&
        labels_equal(a->arrow.label, b->arrow.label) && ++unifier->subsumed <= MOST_FLEXIBLE_ARROWS)
        return subsume_arrows(unifier, a, b, covariant);
    return unify_types(unifier, actual, expected);
}

bool type_subsumes(Checker *ck, const Env *env, Type *actual, Type *expected, Mismatch *why) {
    return subsume(&(Unifier){.ck = ck, .env = env, .why = why}, actual, expected, true);
}

// Instances are made above every level in use, so that no weak variable can take a rigid one.
static TypePair instances_to_compare(Checker *ck, const ValueDecl *general, Type *specific) {
    uint32_t level = ck->unit.level;
    ck->unit.level = LEVEL_GENERIC - 1;
    TypeCopier rigid = rigid_copier(ck);
    TypePair instances = {value_instance(ck, general), type_copy(&rigid, specific)};
    ck->unit.level = level;
    return instances;
}

// An instance has one layout where its scheme has `any`. A primitive that is exported as one is
// expanded at each use, so it need not choose yet.
static void keep_layout_polymorphism(Checker *ck, Type *instance) {
    Types variables = type_variables(ck, instance);
    FOR_EACH (variable, variables) {
        Layout *layout = &variable->var.kind.layout;
        if (variable->kind == TYPE_VAR && layout->kind == LAYOUT_UNKNOWN && !layout->shared)
            layout->kind = LAYOUT_ANY;
    }
}

bool value_more_general(Checker *ck, const Env *env, const ValueDecl *general,
                        const ValueDecl *specific, Mismatch *why) {
    Unifier unifier = {.ck = ck, .env = env, .why = why};
    TypePair pair = instances_to_compare(ck, general, specific->type);
    if (specific->primitive) keep_layout_polymorphism(ck, pair.a);
    if (!subsume(&unifier, pair.a, pair.b, true)) return false;
    ModeConflict conflict;
    return submode_at(&unifier, general->mode, specific->mode, pair.a, PROMISES_CROSSING,
                      &conflict) ||
           unify_fail_mode(&unifier, NULL, NULL, conflict);
}

static bool is_instance(Checker *ck, const Env *env, Type *general, Type *specific,
                        uint32_t parameters) {
    TypePair pair = instances_to_compare(ck, &(ValueDecl){.type = general}, specific);
    Unifier unifier = {.ck = ck, .env = env};
    FOR_INDEX (i, pair.a->elements) {
        unifier.ignores_kinds = i < parameters;
        if (!unify_types(&unifier, pair.a->elements.items[i], pair.b->elements.items[i]))
            return false;
    }
    return true;
}

bool types_equivalent(Checker *ck, const Env *env, Types a, Types b, uint32_t parameters) {
    Type *left = type_tuple(ck, TYPE_TUPLE, a), *right = type_tuple(ck, TYPE_TUPLE, b);
    return a.count == b.count && is_instance(ck, env, left, right, parameters) &&
           is_instance(ck, env, right, left, parameters);
}
