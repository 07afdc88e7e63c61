// Subtyping, for `(e :> t)`. It never changes a value: variants gain tags, private abbreviations
// open, and packages forget what they need not show.
#include "typing/infer_expr.h"
#include "typing/package.h"
#include "typing/private_row.h"
#include "typing/translate_type.h"
#include "typing/unifier.h"

static bool subtype(Unifier *unifier, Type *specific, Type *general);

// The row that allows the tags of `row`. Those that `known` has keep their arguments.
static Type *at_most(Checker *ck, const Row *row, const Row *known) {
    Row allowed = {.closed = true};
    FOR_EACH (tag, row->tags) {
        const Tag *own = known ? row_find(known, tag.name) : NULL;
        if (own) tag = *own;
        tag.required = false;
        VEC_PUSH(ck->arena, &allowed.tags, tag);
    }
    return type_variant(ck, allowed);
}

// The row that requires the tags of `row`, with arguments yet unknown.
static Type *at_least(Checker *ck, const Row *row) {
    Row required = {0};
    FOR_EACH (tag, row->tags) {
        tag.required = true;
        if (tag.arguments.count) tag.arguments = types_of_one(ck, type_unknown(ck));
        VEC_PUSH(ck->arena, &required.tags, tag);
    }
    return type_variant(ck, required);
}

static bool subtype_variants(Unifier *unifier, Type *specific, Type *general) {
    Checker *ck = unifier->ck;
    if (!specific->row.closed && !general->row.closed)
        return unify_types(unifier, specific, general);
    bool can_narrow = type_is_variable(specific) && !specific->row.is_rigid && general->row.closed;
    if (can_narrow || !specific->row.closed) {
        if (!unify_types(unifier, at_most(ck, &general->row, &specific->row), specific))
            return false;
        specific = type_expand(ck, unifier->env, specific);
    }
    if (!unify_types(unifier, at_least(ck, &specific->row), general)) return false;
    general = type_expand(ck, unifier->env, general);
    FOR_EACH (tag, specific->row.tags)
        if (tag.arguments.count && !subtype(unifier, tag.arguments.items[0],
                                            row_find(&general->row, tag.name)->arguments.items[0]))
            return false;
    return true;
}

static bool subtype_arguments(Unifier *unifier, const Type *specific, const Type *general) {
    const TypeDecl *decl = env_find_type(unifier->ck, unifier->env, type_path(specific));
    FOR_INDEX (i, decl->variances) {
        Type *a = specific->constructor.arguments.items[i],
             *b = general->constructor.arguments.items[i];
        bool positive = decl->variances.items[i] & VARIANCE_POSITIVE;
        bool negative = decl->variances.items[i] & VARIANCE_NEGATIVE;
        bool related = positive && negative ? unify_types(unifier, a, b)
                       : positive           ? subtype(unifier, a, b)
                                            : !negative || subtype(unifier, b, a);
        if (!related) return false;
    }
    return true;
}

static bool subtype_arrows(Unifier *unifier, Type *specific, Type *general) {
    return subtype(unifier, general->arrow.parameter, specific->arrow.parameter) &&
           subtype(unifier, specific->arrow.result, general->arrow.result) &&
           subsume_arrow_modes(unifier, specific, general);
}

static bool subtype_elements(Unifier *unifier, Types specific, Types general) {
    FOR_INDEX (i, specific)
        if (!subtype(unifier, specific.items[i], general.items[i])) return false;
    return true;
}

static bool subtype_constructor(Unifier *unifier, Type *a, Type *b) {
    Checker *ck = unifier->ck;
    if (b->kind == TYPE_CONSTRUCTOR &&
        type_paths_same(ck, unifier->env, type_path(a), type_path(b)))
        return subtype_arguments(unifier, a, b);
    const TypeDecl *decl = env_find_type(ck, unifier->env, type_path(a));
    Type *row = private_row_of(ck, unifier->env, a);
    if (row && row->row.closed && b->kind == TYPE_VARIANT) return subtype_variants(unifier, row, b);
    if (row || !decl->manifest) return unify_types(unifier, a, b);
    return subtype(
        unifier,
        type_apply(ck, unifier->env, decl->params, decl->manifest, a->constructor.arguments), b);
}

static bool subtype(Unifier *unifier, Type *specific, Type *general) {
    Checker *ck = unifier->ck;
    Type *a = type_expand(ck, unifier->env, specific), *b = type_expand(ck, unifier->env, general);
    if (a == b || memo_revisits(ck, &unifier->coercion_memo, a, b)) return true;
    if (a->kind == TYPE_VAR && b->kind == TYPE_VARIANT && row_is_static(&b->row))
        return unify_types(unifier, a, at_most(ck, &b->row, NULL));
    if (a->kind == TYPE_CONSTRUCTOR && b->kind != TYPE_VAR)
        return subtype_constructor(unifier, a, b);
    if (a->kind != b->kind) return unify_types(unifier, specific, general);
    if (a->kind == TYPE_VARIANT)
        return type_pair_revisited(ck, &unifier->coerced, specific, general) ||
               subtype_variants(unifier, a, b);
    if (a->kind == TYPE_ARROW && labels_equal(a->arrow.label, b->arrow.label))
        return subtype_arrows(unifier, a, b);
    if (a->kind == TYPE_TUPLE && a->elements.count == b->elements.count)
        return subtype_elements(unifier, a->elements, b->elements);
    if (a->kind == TYPE_PACKAGE && package_is_subtype(ck, unifier->env, a, b)) return true;
    return unify_types(unifier, specific, general);
}

Expr *expr_coerce(Checker *ck, Expr *expr, const AstType *target) {
    Type *type = translate_type(ck, expr->env, target);
    Mismatch why;
    if (!subtype(&(Unifier){.ck = ck, .env = expr->env, .why = &why}, expr->type, type))
        report_mismatch(ck, expr->env, expr->span, "Type", expr->type, "is not a subtype of", type,
                        &why);
    expr->type = type;
    return expr;
}
