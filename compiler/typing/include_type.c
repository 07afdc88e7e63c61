#include "typing/include_type.h"
#include "typing/declare_constructor.h"
#include "typing/env.h"
#include "typing/print_type.h"
#include "typing/private_row.h"
#include "typing/scheme.h"
#include "typing/type_kind.h"
#include "typing/variance.h"
#include "typing/zero_alloc_claim.h"

static Types with_type(Checker *ck, Types types, Type *last) {
    types.capacity = types.count; // The push then copies.
    VEC_PUSH(ck->arena, &types, last);
    return types;
}

static const char *explain(Checker *ck, const Env *env, const Mismatch *why, Type *actual,
                           Type *expected) {
    const char *sentence = mismatch_explain(ck, env, why, actual, expected);
    return sentence + strspn(sentence, " \n");
}

// `actual_context` and `wanted_context` hold what binds the variables of the fields.
static const char *fields_mismatch(Checker *ck, const Env *env, FieldDecls actual,
                                   FieldDecls wanted, Types actual_context, Types wanted_context) {
    FOR_INDEX (i, actual) {
        if (i == wanted.count) break;
        const FieldDecl *a = actual.items[i], *b = wanted.items[i];
        const char *difference = NULL;
        if (a->name != b->name)
            return arena_printf(ck->arena, "Field %u is named %s in one and %s in the other.",
                                i + 1, a->name->text, b->name->text);
        if (a->is_mutable != b->is_mutable)
            difference = "mutability";
        else if (!modality_equal(a->modality, b->modality))
            difference = "modality";
        else if (!types_equivalent(ck, env, with_type(ck, actual_context, a->type),
                                   with_type(ck, wanted_context, b->type), actual_context.count))
            difference = "type";
        if (difference && a->name)
            return arena_printf(ck->arena, "They differ in the %s of the field %s.", difference,
                                a->name->text);
        if (difference)
            return arena_printf(ck->arena, "They differ in the %s of argument %u.", difference,
                                i + 1);
    }
    return actual.count == wanted.count ? NULL
                                        : "They have different numbers of fields or arguments.";
}

// The result, then the whole argument: together they bind every variable, existentials too.
static Types constructor_context(Checker *ck, const ConstructorDecl *constructor) {
    Types context = with_type(ck, (Types){0}, constructor->result);
    FieldDecls fields = constructor->is_gadt ? constructor_fields(constructor) : (FieldDecls){0};
    FOR_EACH (field, fields) VEC_PUSH(ck->arena, &context, field->type);
    return context;
}

const char *constructor_mismatch(Checker *ck, const Env *env, const ConstructorDecl *actual,
                                 const ConstructorDecl *wanted) {
    if (actual->is_private && !wanted->is_private)
        return "A private constructor would be revealed.";
    if (actual->is_gadt != wanted->is_gadt) return "Only one of them states its result type.";
    if (!actual->inline_record != !wanted->inline_record)
        return "Only one of them has an inline record.";
    Types actual_context = constructor_context(ck, actual);
    Types wanted_context = constructor_context(ck, wanted);
    if (!types_equivalent(ck, env, actual_context, wanted_context, !actual->is_gadt))
        return "Their types differ, or the kinds of their variables do.";
    const char *reason =
        fields_mismatch(ck, env, constructor_fields(actual), constructor_fields(wanted),
                        actual_context, wanted_context);
    if (reason) return reason;
    return actual->form == wanted->form ? NULL : "Only one of them is unboxed.";
}

static const char *variant_mismatch(Checker *ck, const Env *env, ConstructorDecls actual,
                                    ConstructorDecls wanted) {
    for (uint32_t i = 0; i < MIN(actual.count, wanted.count); i++) {
        const ConstructorDecl *a = actual.items[i], *b = wanted.items[i];
        if (a->name != b->name)
            return arena_printf(ck->arena, "Constructor %u is named %s in one and %s in the other.",
                                i + 1, a->name->text, b->name->text);
        const char *reason = constructor_mismatch(ck, env, a, b);
        if (reason)
            return arena_printf(ck->arena, "The constructors %s differ. %s", a->name->text, reason);
    }
    if (actual.count == wanted.count) return NULL;
    const ConstructorDecl *extra =
        actual.count > wanted.count ? actual.items[wanted.count] : wanted.items[actual.count];
    return arena_printf(ck->arena, "Only one of them has the constructor %s.", extra->name->text);
}

const char *definition_mismatch(Checker *ck, const Env *env, const TypeDecl *actual,
                                const TypeDecl *wanted) {
    if (wanted->kind == DECL_ABSTRACT) return NULL;
    if (actual->kind != wanted->kind) return "They are different sorts of type.";
    if (actual->is_private && !wanted->is_private) return "A private type would be revealed.";
    const char *reason = variant_mismatch(ck, env, actual->constructors, wanted->constructors);
    if (!reason)
        reason = fields_mismatch(ck, env, actual->fields, wanted->fields, actual->params,
                                 wanted->params);
    if (reason || actual->record_form == wanted->record_form) return reason;
    return "Their representations differ: only one is unboxed, or stores its floats flat.";
}

// What a private abbreviation hides, or NULL if `type` is not one.
static Type *reveal_once(Checker *ck, const Env *env, Type *type) {
    type = type_expand(ck, env, type);
    if (type->kind != TYPE_CONSTRUCTOR) return NULL;
    const TypeDecl *decl = env_find_type(ck, env, type->constructor.path);
    if (!decl->manifest) return NULL;
    return type_apply(ck, env, decl->params, decl->manifest, type->constructor.arguments);
}

static bool has_manifest(Checker *ck, const Env *env, const Path *path, const TypeDecl *wanted) {
    if (private_row_declared(wanted)) return private_row_admits(ck, env, wanted, path);
    Type *type = type_constructor(ck, path, wanted->params);
    bool may_reveal = wanted->is_private && wanted->kind == DECL_ABSTRACT;
    for (; type; type = may_reveal ? reveal_once(ck, env, type) : NULL)
        if (type_equal(ck, env, type, wanted->manifest)) return true;
    return false;
}

static const char *params_mismatch(Checker *ck, const Env *env, const TypeDecl *actual,
                                   const TypeDecl *wanted) {
    if (actual->params.count != wanted->params.count)
        return "They have different numbers of parameters.";
    if (!types_equivalent(ck, env, actual->params, wanted->params, actual->params.count))
        return "The constraints on their parameters differ.";
    FOR_INDEX (i, actual->params) {
        Type *a = type_resolve(actual->params.items[i]), *b = type_resolve(wanted->params.items[i]);
        if (a->kind == TYPE_VAR && b->kind == TYPE_VAR &&
            !kind_is_subkind(b->var.kind, a->var.kind))
            return arena_printf(ck->arena, "The kinds of parameter %u differ.", i + 1);
    }
    return NULL;
}

const char *kind_mismatch(Checker *ck, const Env *env, const Path *path, const TypeDecl *wanted) {
    Type *type = type_constructor(ck, path, wanted->params);
    Mismatch why = {0};
    if (type_has_declared_kind(ck, env, type, wanted, &why)) return NULL;
    return explain(ck, env, &why, NULL, NULL);
}

static const char *variance_mismatch(Checker *ck, const TypeDecl *actual, const TypeDecl *wanted) {
    FOR_INDEX (i, wanted->variances) {
        bool is_constrained = type_resolve(wanted->params.items[i])->kind != TYPE_VAR;
        unsigned claimed = wanted->variances.items[i];
        if (wanted->manifest) claimed &= ~VARIANCE_INJECTIVE; // It follows from the manifest.
        if (!is_constrained && !variance_satisfies(actual->variances.items[i], claimed))
            return arena_printf(ck->arena, "The variances of parameter %u differ.", i + 1);
    }
    return NULL;
}

const char *type_decl_mismatch(Checker *ck, const Env *env, const Path *path,
                               const TypeDecl *actual, const TypeDecl *wanted) {
    const char *reason = params_mismatch(ck, env, actual, wanted);
    if (reason) return reason;
    if (wanted->manifest && !has_manifest(ck, env, path, wanted))
        return arena_printf(ck->arena, "The type %s is not equal to %s.", path_text(ck, path),
                            type_text(ck, wanted->manifest));
    reason = definition_mismatch(ck, env, actual, wanted);
    if (reason) return reason;
    bool is_abstract = wanted->kind == DECL_ABSTRACT && !wanted->manifest;
    bool states_variance = is_abstract || wanted->is_private || wanted->kind == DECL_OPEN;
    if (states_variance) reason = variance_mismatch(ck, actual, wanted);
    return is_abstract && !reason ? kind_mismatch(ck, env, path, wanted) : reason;
}

static bool same_slot(PrimitiveSlot a, PrimitiveSlot b) {
    return a.form == b.form && (a.local_opt || !b.local_opt);
}

static bool same_primitive(const Primitive *a, const Primitive *b) {
    if (a->name != b->name || a->native_name != b->native_name || a->noalloc != b->noalloc ||
        a->parameters.count != b->parameters.count)
        return false;
    FOR_INDEX (i, a->parameters) {
        if (!same_slot(a->parameters.items[i], b->parameters.items[i])) return false;
        // A local argument would come back as a global result.
        if (b->parameters.items[i].local_opt && a->result.local_opt && !b->result.local_opt)
            return false;
    }
    return same_slot(a->result, b->result);
}

const char *value_mismatch(Checker *ck, const Env *env, const ValueDecl *actual,
                           const ValueDecl *wanted, Mismatch *why) {
    if (wanted->primitive && !actual->primitive) return "The implementation is not a primitive.";
    if (wanted->primitive && !same_primitive(actual->primitive, wanted->primitive))
        return "They are different primitives.";
    if (value_more_general(ck, env, actual, wanted, why))
        return zero_alloc_claim_require(actual, wanted->zero_alloc);
    return explain(ck, env, why, actual->type, wanted->type);
}
