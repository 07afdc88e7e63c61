#include "typing/library_modes.h"
#include "typing/env.h"
#include "typing/mode_solver.h"

bool functor_is_in_library(Checker *ck, const TypedModule *functor) {
    if (functor->kind != MODULE_PATH) return false;
    const Ident *root = path_root(env_normalize_module_path(ck, functor->env, functor->path));
    return root->in_library;
}

// The mode of the least portable value that the coerced `argument` keeps. NULL if it is unknown.
static Mode *argument_mode(Checker *ck, const TypedModule *argument) {
    const Env *env = argument->env;
    const ModuleType *wanted = module_type_expand(ck, env, argument->type);
    const ModuleType *given = module_type_expand(ck, env, argument->coerce.module->type);
    if (wanted->kind != MODULE_TYPE_SIGNATURE || given->kind != MODULE_TYPE_SIGNATURE) return NULL;
    Mode *mode = mode_annotated(
        ck, (ModeWords){.written = {[AXIS_LOCALITY] = true, [AXIS_CONTENTION] = true}});
    FOR_EACH (item, wanted->signature) {
        if (item.kind == SIG_MODULE) return NULL;
        if (item.kind != SIG_VALUE) continue;
        const SigItem *value = signature_find(given->signature, NAMESPACE_VALUE, item.ident->name);
        mode_constrain(ck, &sig_item_value(value)->mode->axes[AXIS_PORTABILITY], map_same,
                       &mode->axes[AXIS_PORTABILITY],
                       (Reason){REASON_FUNCTOR_ARGUMENT, argument->span, item.ident->name}, NULL);
    }
    return mode;
}

const ModuleType *functor_result_with_modes(Checker *ck, const TypedModule *application,
                                            const ModuleType *result) {
    if (result->kind != MODULE_TYPE_SIGNATURE ||
        !functor_is_in_library(ck, application->apply.functor))
        return result;
    Mode *mode = argument_mode(ck, application->apply.argument);
    if (!mode) return result;
    Signature signature = signature_copy(ck, result->signature);
    FOR_INDEX (i, signature) {
        if (signature.items[i].kind != SIG_VALUE) continue;
        ValueDecl *value =
            arena_copy(ck->arena, sig_item_value(&signature.items[i]), sizeof(ValueDecl));
        value->mode = mode;
        signature.items[i].stored_value = value;
    }
    return module_type_signature(ck, signature);
}

typedef struct {
    Checker *ck;
    bool keeps_modes;
} Weakening;

static Type *weaken_node(TypeCopier *copier, Type *type) {
    Checker *ck = copier->ck;
    const Weakening *weakening = copier->context;
    if (type->kind == TYPE_ARROW && !weakening->keeps_modes)
        return type_arrow(ck, (Arrow){type->arrow.label, type_copy(copier, type->arrow.parameter),
                                      .result = type_copy(copier, type->arrow.result)});
    if (type->kind != TYPE_VAR || type->level != LEVEL_GENERIC ||
        type->var.kind.layout.kind != LAYOUT_VALUE)
        return NULL;
    Type *var = arena_copy(ck->arena, type, sizeof *type);
    var->var.kind.promises |= PROMISES_VALUE;
    return var;
}

static const ValueDecl *weaken_value(Weakening *weakening, const ValueDecl *original) {
    Checker *ck = weakening->ck;
    if (!original->in_library || original->primitive) return original;
    ValueDecl *value = arena_copy(ck->arena, original, sizeof *original);
    value->type = type_copy(&(TypeCopier){.ck = ck, .replace = weaken_node, .context = weakening},
                            value->type);
    if (!weakening->keeps_modes) {
        value->modality = (ModeWords){0};
        value->mode = mode_legacy(ck);
        value->in_library = false;
    }
    return value;
}

static const ModuleType *weaken(Weakening *weakening, const ModuleType *type) {
    if (type->kind != MODULE_TYPE_SIGNATURE) return type;
    Signature signature = signature_copy(weakening->ck, type->signature);
    FOR_INDEX (i, signature) {
        SigItem *item = &signature.items[i];
        if (item->kind == SIG_VALUE)
            item->stored_value = weaken_value(weakening, sig_item_value(item));
        if (item->kind == SIG_MODULE) item->module = weaken(weakening, item->module);
    }
    return module_type_signature(weakening->ck, signature);
}

const ModuleType *module_type_with_plain_kinds(Checker *ck, const ModuleType *type) {
    return weaken(&(Weakening){ck, .keeps_modes = true}, type);
}

const ModuleType *module_type_as_plain_ocaml(Checker *ck, const ModuleType *type) {
    return weaken(&(Weakening){ck, .keeps_modes = false}, type);
}
