#include "typing/functor_modes.h"
#include "typing/env.h"
#include "typing/mode_solver.h"

static bool is_in_library(Checker *ck, const TypedModule *functor) {
    if (functor->kind != MODULE_PATH) return false;
    const Ident *root = path_root(env_normalize_module_path(ck, functor->env, functor->path));
    const UnitFinder *units = &ck->modules->units;
    return root->is_global && units->find(units->context, root->name, true, functor->span) == root;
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
        mode_constrain(ck, &value->value->mode->axes[AXIS_PORTABILITY], map_same,
                       &mode->axes[AXIS_PORTABILITY],
                       (Reason){REASON_FUNCTOR_ARGUMENT, argument->span, item.ident->name}, NULL);
    }
    return mode;
}

const ModuleType *functor_result_with_modes(Checker *ck, const TypedModule *application,
                                            const ModuleType *result) {
    if (result->kind != MODULE_TYPE_SIGNATURE || !is_in_library(ck, application->apply.functor))
        return result;
    Mode *mode = argument_mode(ck, application->apply.argument);
    if (!mode) return result;
    Signature signature = signature_copy(ck, result->signature);
    FOR_INDEX (i, signature) {
        if (signature.items[i].kind != SIG_VALUE) continue;
        ValueDecl *value = arena_copy(ck->arena, signature.items[i].value, sizeof(ValueDecl));
        value->mode = mode;
        signature.items[i].value = value;
    }
    return module_type_signature(ck, signature);
}
