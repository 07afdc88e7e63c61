#include "typing/env.h"
#include "typing/interface.h"

const char *namespace_noun(Namespace space) {
    switch (space) {
    case NAMESPACE_VALUE: return "value";
    case NAMESPACE_TYPE: return "type constructor";
    case NAMESPACE_CONSTRUCTOR: return "constructor";
    case NAMESPACE_FIELD: return "record field";
    case NAMESPACE_UNBOXED_FIELD: return "unboxed record field";
    case NAMESPACE_MODULE: return "module";
    case NAMESPACE_MODULE_TYPE: return "module type";
    }
    UNREACHABLE();
}

Namespace sig_item_namespace(const SigItem *item) {
    switch (item->kind) {
    case SIG_VALUE: return NAMESPACE_VALUE;
    case SIG_TYPE: return NAMESPACE_TYPE;
    case SIG_EXTENSION: return NAMESPACE_CONSTRUCTOR;
    case SIG_MODULE: return NAMESPACE_MODULE;
    case SIG_MODULE_TYPE: return NAMESPACE_MODULE_TYPE;
    }
    UNREACHABLE();
}

const char *sig_item_noun(const SigItem *item) {
    if (item->kind == SIG_TYPE) return "type";
    if (item->kind == SIG_EXTENSION) return "extension constructor";
    return namespace_noun(sig_item_namespace(item));
}

const ValueDecl *sig_item_value(const SigItem *item) {
    if (item->stored_value->deferred) interface_decode_value(item->stored_value->deferred);
    return item->stored_value;
}

bool sig_item_has_field(const SigItem *item) {
    if (item->kind == SIG_VALUE) return !item->stored_value->primitive;
    return item->kind == SIG_EXTENSION || item->kind == SIG_MODULE;
}

Idents signature_fields(Checker *ck, Signature signature) {
    Idents fields = {0};
    FOR_EACH (item, signature)
        if (sig_item_has_field(&item)) VEC_PUSH(ck->arena, &fields, item.ident);
    return fields;
}

Signature signature_copy(Checker *ck, Signature signature) {
    SigItem *items = arena_copy(ck->arena, signature.items, signature.count * sizeof(SigItem));
    return (Signature){items, signature.count, signature.count};
}

SigItem *signature_find(Signature signature, Namespace space, Symbol name) {
    FOR_INDEX (i, signature) {
        SigItem *item = &signature.items[i];
        if (item->ident->name == name && sig_item_namespace(item) == space) return item;
    }
    return NULL;
}

static const ModuleType *module_type_new(Checker *ck, ModuleType type) {
    return arena_copy(ck->arena, &type, sizeof type);
}

const ModuleType *module_type_at(Checker *ck, ModuleTypeKind kind, const Path *path) {
    return module_type_new(ck, (ModuleType){kind, .path = path});
}

const ModuleType *module_type_signature(Checker *ck, Signature signature) {
    return module_type_new(ck, (ModuleType){MODULE_TYPE_SIGNATURE, .signature = signature});
}

const ModuleType *module_type_functor(Checker *ck, FunctorType functor) {
    return module_type_new(ck, (ModuleType){MODULE_TYPE_FUNCTOR, .functor = functor});
}

const ModuleType *module_type_error(void) {
    static const ModuleType error = {.kind = MODULE_TYPE_ERROR};
    return &error;
}

const ModuleType *module_type_unfold(Checker *ck, const Env *env, const ModuleType *type) {
    while (type->kind == MODULE_TYPE_NAMED) {
        const ModuleType *definition = env_find_module_type(ck, env, type->path);
        if (!definition) break;
        type = definition;
    }
    return type;
}

const ModuleType *module_type_expand(Checker *ck, const Env *env, const ModuleType *type) {
    type = module_type_unfold(ck, env, type);
    if (type->kind != MODULE_TYPE_ALIAS) return type;
    const Path *path = env_normalize_module_path(ck, env, type->path);
    const ModuleType *declared = env_find_module(ck, env, path);
    if (declared->kind == MODULE_TYPE_ALIAS) return module_type_error(); // Its target is lost.
    return module_type_strengthen(ck, env, declared, path, env_can_alias(ck, env, path));
}

static const TypeDecl *strengthen_type(Checker *ck, const TypeDecl *decl, const Path *path) {
    bool is_private_abbreviation = decl->kind == DECL_ABSTRACT && decl->is_private;
    if (decl->manifest && !is_private_abbreviation) return decl;
    TypeDecl *strong = arena_copy(ck->arena, decl, sizeof *decl);
    strong->manifest = type_constructor(ck, path, decl->params);
    if (is_private_abbreviation) strong->is_private = false;
    return strong;
}

static Signature strengthen_signature(Checker *ck, const Env *env, Signature signature,
                                      const Path *module, bool as_aliases) {
    Signature strong = signature_copy(ck, signature);
    const Env *inner = NULL;
    FOR_INDEX (i, strong) {
        SigItem *item = &strong.items[i];
        if (item->kind == SIG_VALUE || item->kind == SIG_EXTENSION) continue;
        const Path *path = path_dot(ck, module, item->ident->name);
        if (item->kind == SIG_TYPE) {
            item->type = strengthen_type(ck, item->type, path);
        } else if (item->kind == SIG_MODULE_TYPE) {
            // In a recursive module the definition says more than the path does.
            if (as_aliases || !item->module)
                item->module = module_type_at(ck, MODULE_TYPE_NAMED, path);
        } else if (item->module->kind == MODULE_TYPE_ALIAS) {
            continue;
        } else if (as_aliases) {
            item->module = module_type_at(ck, MODULE_TYPE_ALIAS, path);
        } else {
            if (!inner) inner = env_add_paths(ck, env, signature);
            item->module = module_type_strengthen(ck, inner, item->module, path, false);
        }
    }
    return strong;
}

const ModuleType *module_type_strengthen(Checker *ck, const Env *env, const ModuleType *type,
                                         const Path *path, bool as_aliases) {
    type = module_type_unfold(ck, env, type);
    if (type->kind == MODULE_TYPE_SIGNATURE &&
        !work_spend(ck, NODES_PER_SIG_ITEM * type->signature.count))
        return module_type_error();
    if (type->kind == MODULE_TYPE_SIGNATURE)
        return module_type_signature(
            ck, strengthen_signature(ck, env, type->signature, path, as_aliases));
    if (type->kind != MODULE_TYPE_FUNCTOR || !type->functor.parameter_type) return type;
    FunctorType functor = type->functor;
    const Env *inner = env_add_parameter(ck, env, functor.parameter, functor.parameter_type);
    const Path *applied = path_apply(ck, path, path_ident(ck, functor.parameter));
    functor.result = module_type_strengthen(ck, inner, functor.result, applied, false);
    return module_type_functor(ck, functor);
}

const ModuleType *module_type_of_path(Checker *ck, const Env *env, const Path *path) {
    if (env_can_alias(ck, env, path)) return module_type_at(ck, MODULE_TYPE_ALIAS, path);
    return module_type_strengthen(ck, env, env_find_module(ck, env, path), path, false);
}
