// The items of the actual signature go into the environment, and those of the wanted one are
// rewritten, one at a time, to refer to them.
#include "typing/include_module.h"
#include "typing/env.h"
#include "typing/include_type.h"
#include "typing/print_signature.h"
#include "typing/print_type.h"
#include "typing/subst.h"

typedef struct {
    Checker *ck;
    const Env *env;        // Binds the identifiers of the actual type.
    const Env *wanted_env; // Binds those of the wanted type.
    const Subst *pairing;  // From the second to the first.
} Comparison;

static Inclusion include(Comparison comparison, const ModuleType *actual, const ModuleType *wanted);

static Inclusion failure(const char *reason) {
    return (Inclusion){.reason = reason};
}

static Inclusion within(Checker *ck, const char *place, const char *name, Inclusion inner) {
    if (inner.reason)
        inner.reason = arena_printf(ck->arena, "In %s %s:\n       %s", place, name, inner.reason);
    return inner;
}

static Inclusion success(Checker *ck, Coercion coercion) {
    return (Inclusion){.coercion = arena_copy(ck->arena, &coercion, sizeof coercion)};
}

Inclusion declarations_differ(Checker *ck, const SigItem *actual, const SigItem *wanted,
                              const char *why) {
    if (!why) return (Inclusion){0};
    const char *given = print_sig_item(ck, actual);
    return failure(arena_printf(
        ck->arena,
        "The %s %s does not match:\n         %s\n       is not included in\n         %s%s%s",
        sig_item_noun(actual), actual->ident->name->text, given, print_sig_item(ck, wanted),
        *why ? "\n       " : "", why));
}

static Inclusion include_module_type_item(Comparison comparison, const SigItem *actual,
                                          const SigItem *wanted) {
    Checker *ck = comparison.ck;
    if (!wanted->module) return (Inclusion){0};
    const ModuleType *named = module_type_at(ck, MODULE_TYPE_NAMED, path_ident(ck, actual->ident));
    return within(ck, "module type", actual->ident->name->text,
                  module_types_equivalent(ck, comparison.env, named, wanted->module));
}

static Inclusion include_submodule(Comparison comparison, const SigItem *actual,
                                   const SigItem *wanted) {
    Checker *ck = comparison.ck;
    const ModuleType *type = module_type_strengthen(ck, comparison.env, actual->module,
                                                    path_ident(ck, actual->ident), true);
    return within(ck, "module", actual->ident->name->text,
                  include(comparison, type, wanted->module));
}

static Inclusion include_item(Comparison comparison, const SigItem *actual, SigItem wanted,
                              FieldCoercion *field) {
    Checker *ck = comparison.ck;
    const Env *env = comparison.env;
    if (wanted.kind == SIG_MODULE) return include_submodule(comparison, actual, &wanted);
    wanted = subst_item(comparison.pairing, wanted);
    const char *why = NULL;
    Mismatch mismatch = {0};
    switch (wanted.kind) {
    case SIG_VALUE:
        why = value_mismatch(ck, env, sig_item_value(actual), sig_item_value(&wanted), &mismatch);
        if (sig_item_value(actual)->primitive)
            *field = (FieldCoercion){
                .primitive = sig_item_value(actual), sig_item_value(&wanted)->type, env};
        break;
    case SIG_TYPE:
        why = type_decl_mismatch(ck, env, path_ident(ck, actual->ident), actual->type, wanted.type);
        break;
    case SIG_EXTENSION:
        why = constructor_mismatch(ck, env, actual->extension, wanted.extension);
        break;
    case SIG_MODULE_TYPE: return include_module_type_item(comparison, actual, &wanted);
    case SIG_MODULE: UNREACHABLE();
    }
    Inclusion inclusion = declarations_differ(ck, actual, &wanted, why);
    if (why) inclusion.mismatch = arena_copy(ck->arena, &mismatch, sizeof mismatch);
    return inclusion;
}

// An item of the actual signature.
typedef struct {
    const SigItem *item;
    uint32_t position;
} Provider;

static const void *item_key(const SigItem *item) {
    return name_key(sig_item_namespace(item), item->ident->name);
}

static Map index_providers(Checker *ck, Signature actual, uint32_t *field_count) {
    Map by_name = {0};
    Provider *providers = NEW_ARRAY(ck->arena, Provider, actual.count);
    FOR_INDEX (i, actual) {
        providers[i] = (Provider){&actual.items[i], *field_count};
        *field_count += sig_item_has_field(&actual.items[i]);
        map_put(ck->arena, &by_name, item_key(&actual.items[i]), &providers[i]);
    }
    return by_name;
}

// Lists every item that is missing.
static Inclusion pair_items(Checker *ck, const Map *providers, Signature wanted, Subst *pairing) {
    Text missing = {.arena = ck->arena};
    Span first = {0};
    FOR_EACH (item, wanted) {
        const Provider *provider = map_get(providers, item_key(&item));
        if (provider) {
            if (item.kind != SIG_VALUE)
                subst_add(pairing, item.ident, path_ident(ck, provider->item->ident));
            continue;
        }
        if (!missing.length) first = item.span;
        text_printf(&missing, "%sThe %s %s is required but not provided",
                    missing.length ? "\n       " : "", sig_item_noun(&item),
                    item.ident->name->text);
    }
    return (Inclusion){missing.length ? text_string(&missing) : NULL, .wanted_span = first};
}

static bool changes_nothing(const Coercion *coercion, uint32_t field_count) {
    FOR_INDEX (i, coercion->fields) {
        FieldCoercion field = coercion->fields.items[i];
        if (field.primitive || field.coercion || field.position != i) return false;
    }
    return coercion->fields.count == field_count;
}

static Inclusion include_signature(Comparison outer, Signature actual, Signature wanted) {
    Checker *ck = outer.ck;
    if (!work_spend(ck, NODES_PER_SIG_ITEM * (actual.count + wanted.count))) return (Inclusion){0};
    uint32_t field_count = 0;
    Map providers = index_providers(ck, actual, &field_count);
    Subst pairing = {.ck = ck, .parent = outer.pairing};
    Inclusion paired = pair_items(ck, &providers, wanted, &pairing);
    if (paired.reason) return paired;
    Comparison inner = {ck, env_add_paths(ck, outer.env, actual),
                        env_add_paths(ck, outer.wanted_env, wanted), &pairing};
    Coercion coercion = {.kind = COERCION_STRUCTURE};
    FOR_EACH (item, wanted) {
        const Provider *provider = map_get(&providers, item_key(&item));
        FieldCoercion field = {.position = provider->position};
        Inclusion result = include_item(inner, provider->item, item, &field);
        if (result.reason) {
            if (!result.actual_span.source) result.actual_span = provider->item->span;
            if (!result.wanted_span.source) result.wanted_span = item.span;
            return result;
        }
        field.coercion = result.coercion;
        if (sig_item_has_field(&item)) VEC_PUSH(ck->arena, &coercion.fields, field);
    }
    return changes_nothing(&coercion, field_count) ? (Inclusion){0} : success(ck, coercion);
}

static Inclusion include_functor(Comparison outer, FunctorType actual, FunctorType wanted) {
    Checker *ck = outer.ck;
    if (!actual.parameter_type != !wanted.parameter_type)
        return failure("One functor is generative, and the other takes a module");
    Subst pairing = {.ck = ck, .parent = outer.pairing};
    Comparison inner = {ck, outer.env, outer.wanted_env, &pairing};
    Inclusion argument = {0};
    if (wanted.parameter_type) {
        const ModuleType *given = subst_module_type(outer.pairing, wanted.parameter_type);
        argument = include_module(ck, outer.env, given, actual.parameter_type);
        if (argument.reason) return within(ck, "the", "functor's parameter", argument);
        subst_add(&pairing, wanted.parameter, path_ident(ck, actual.parameter));
        inner.env = env_add_parameter(ck, outer.env, actual.parameter, given);
        inner.wanted_env =
            env_add_parameter(ck, outer.wanted_env, wanted.parameter, wanted.parameter_type);
    }
    Inclusion result = include(inner, actual.result, wanted.result);
    if (result.reason || (!argument.coercion && !result.coercion)) return result;
    return success(ck,
                   (Coercion){COERCION_FUNCTOR, .functor = {argument.coercion, result.coercion}});
}

static Inclusion include_alias(Comparison comparison, const ModuleType *actual,
                               const ModuleType *wanted) {
    Checker *ck = comparison.ck;
    const Env *env = comparison.env;
    const Path *target = subst_path(comparison.pairing, wanted->path);
    if (actual->kind != MODULE_TYPE_ALIAS ||
        !path_equal(env_normalize_module_path(ck, env, actual->path),
                    env_normalize_module_path(ck, env, target)))
        return failure(arena_printf(ck->arena, "It is not an alias of %s", path_text(ck, target)));
    if (target == wanted->path) return (Inclusion){0};
    // The target is being coerced too, and the alias's own field must keep the same shape.
    return include(comparison, actual, module_type_expand(ck, comparison.wanted_env, wanted));
}

static bool same_name(Checker *ck, const Env *env, const ModuleType *type, const Path *path) {
    return type->kind == MODULE_TYPE_NAMED &&
           path_equal(env_normalize_type_path(ck, env, type->path),
                      env_normalize_type_path(ck, env, path));
}

static Inclusion shapes_differ(Checker *ck, const ModuleType *actual, const ModuleType *wanted) {
    const ModuleType *types[] = {actual, wanted};
    const char *shapes[2];
    for (int i = 0; i < 2; i++) {
        shapes[i] = types[i]->kind == MODULE_TYPE_FUNCTOR ? "a functor" : "a structure";
        if (types[i]->kind == MODULE_TYPE_NAMED)
            shapes[i] =
                arena_printf(ck->arena, "of the abstract type %s", path_text(ck, types[i]->path));
    }
    return failure(arena_printf(ck->arena, "The module is %s, but is expected to be %s", shapes[0],
                                shapes[1]));
}

static Inclusion include_named(Comparison comparison, const ModuleType *actual,
                               const ModuleType *wanted) {
    Checker *ck = comparison.ck;
    const Env *env = comparison.env;
    const Path *path = subst_path(comparison.pairing, wanted->path);
    if (same_name(ck, env, actual, path)) return (Inclusion){0};
    const ModuleType *definition = env_find_module_type(ck, env, path);
    if (definition) return include_module(ck, env, actual, definition);
    actual = module_type_expand(ck, env, actual);
    if (actual->kind == MODULE_TYPE_ERROR || same_name(ck, env, actual, path))
        return (Inclusion){0};
    return shapes_differ(ck, actual, wanted);
}

static Inclusion include(Comparison comparison, const ModuleType *actual,
                         const ModuleType *wanted) {
    if (actual->kind == MODULE_TYPE_ERROR || wanted->kind == MODULE_TYPE_ERROR)
        return (Inclusion){0};
    if (wanted->kind == MODULE_TYPE_ALIAS) return include_alias(comparison, actual, wanted);
    if (wanted->kind == MODULE_TYPE_NAMED) return include_named(comparison, actual, wanted);
    actual = module_type_expand(comparison.ck, comparison.env, actual);
    if (actual->kind == MODULE_TYPE_ERROR) return (Inclusion){0};
    if (actual->kind != wanted->kind) return shapes_differ(comparison.ck, actual, wanted);
    return wanted->kind == MODULE_TYPE_FUNCTOR
               ? include_functor(comparison, actual->functor, wanted->functor)
               : include_signature(comparison, actual->signature, wanted->signature);
}

Inclusion include_module(Checker *ck, const Env *env, const ModuleType *actual,
                         const ModuleType *wanted) {
    return include((Comparison){ck, env, env, &(Subst){.ck = ck}}, actual, wanted);
}

Inclusion module_types_equivalent(Checker *ck, const Env *env, const ModuleType *a,
                                  const ModuleType *b) {
    Inclusion forward = include_module(ck, env, a, b);
    if (forward.reason) return forward;
    Inclusion backward = include_module(ck, env, b, a);
    if (backward.reason)
        return (Inclusion){backward.reason, NULL, backward.wanted_span, backward.actual_span, NULL};
    return forward.coercion ? failure("The two have their items in different orders") : forward;
}

void inclusion_report(Checker *ck, Inclusion inclusion, Span span, const char *headline) {
    if (!inclusion.reason) return;
    Diag *diag = diag_error(ck->comp, span, "%s\n       %s", headline, inclusion.reason);
    if (inclusion.wanted_span.source)
        diag_note(ck->comp, diag, inclusion.wanted_span, "Expected declaration");
    if (inclusion.actual_span.source && memcmp(&inclusion.actual_span, &span, sizeof span) != 0)
        diag_note(ck->comp, diag, inclusion.actual_span, "Actual declaration");
    if (inclusion.mismatch) mismatch_add_notes(ck, diag, inclusion.mismatch);
}

const Coercion *require_inclusion(Checker *ck, const Env *env, const ModuleType *actual,
                                  const ModuleType *wanted, Span span) {
    Inclusion inclusion = include_module(ck, env, actual, wanted);
    inclusion_report(ck, inclusion, span, "Signature mismatch:");
    return inclusion.coercion;
}
