#include "typing/translate_signature.h"
#include "typing/declare_constructor.h"
#include "typing/declare_type.h"
#include "typing/declare_value.h"
#include "typing/infer_structure.h"
#include "typing/library_modes.h"
#include "typing/lookup.h"
#include "typing/recursive_modules.h"
#include "typing/signature_builder.h"
#include "typing/with_constraint.h"

const Ident *module_ident_new(Checker *ck, AstName name) {
    return ident_new(ck, name.symbol ? name.symbol : symbol_of(ck->comp, "_"));
}

FunctorType functor_start(Checker *ck, const Env **env, const AstFunctorParam *param) {
    level_enter(ck);
    FunctorType functor = {.parameter = module_ident_new(ck, param->name)};
    if (!param->type) return functor;
    functor.parameter_type = translate_module_type(ck, *env, param->type);
    *env = env_add_parameter(ck, *env, functor.parameter, functor.parameter_type);
    return functor;
}

// Gives `words` to every value of `type`, on the axes where it has no modality of its own. They do
// not reach into functors.
static const ModuleType *apply_modalities(Checker *ck, const Env *env, const ModuleType *type,
                                          ModeWords words) {
    if (modality_equal(words, (ModeWords){0})) return type;
    const ModuleType *unfolded = module_type_unfold(ck, env, type);
    if (unfolded->kind != MODULE_TYPE_SIGNATURE ||
        !work_spend(ck, NODES_PER_SIG_ITEM * unfolded->signature.count))
        return type;
    Signature items = signature_copy(ck, unfolded->signature);
    const Env *inner = env_add_paths(ck, env, items);
    FOR_INDEX (i, items) {
        SigItem *item = &items.items[i];
        if (item->kind == SIG_MODULE)
            item->module = apply_modalities(ck, inner, item->module, words);
        if (item->kind != SIG_VALUE) continue;
        ValueDecl *value = arena_copy(ck->arena, sig_item_value(item), sizeof *value);
        value->modality = mode_words_merge(value->modality, words);
        value->mode = mode_of_words(ck, value->modality);
        item->stored_value = value;
    }
    return module_type_signature(ck, items);
}

static const ModuleType *translate_with_modalities(SignatureBuilder *builder,
                                                   const AstModuleType *written,
                                                   AstModes modalities, ModeWords defaults) {
    Checker *ck = builder->ck;
    const ModuleType *type = translate_module_type(ck, builder->env, written);
    ModeWords words = mode_words_merge(mode_words_read(ck, modalities), defaults);
    return apply_modalities(ck, builder->env, type, words);
}

static void add_module(SignatureBuilder *builder, AstName name, const ModuleType *type,
                       Origin origin) {
    SigItem item = {SIG_MODULE, .ident = module_ident_new(builder->ck, name), .span = name.span,
                    .module = type};
    builder_add(builder, item, origin);
}

static void add_module_substitution(SignatureBuilder *builder, const AstSigItem *item) {
    Checker *ck = builder->ck;
    const Path *path = lookup_module(ck, builder->env, item->module_substitution.path);
    add_module(builder, item->module_substitution.name,
               path ? module_type_at(ck, MODULE_TYPE_ALIAS, path) : module_type_error(),
               ORIGIN_HIDDEN);
}

SigItem declare_module_type(Checker *ck, const Env *env, const AstModuleTypeDecl *written) {
    const ModuleType *type = written->type ? translate_module_type(ck, env, written->type) : NULL;
    if (type && ck->unit.is_library) type = module_type_with_plain_kinds(ck, type);
    return (SigItem){SIG_MODULE_TYPE, .ident = ident_new(ck, written->name.symbol),
                     .span = written->name.span, .module = type};
}

static void add_recursive_modules(SignatureBuilder *builder, const AstSigItem *item) {
    RecursiveModules modules = {0};
    FOR_EACH (decl, item->recursive_modules)
        VEC_PUSH(builder->ck->arena, &modules, {decl.name, decl.type, NULL});
    builder_add_all(builder, recursive_modules_declare(builder->ck, builder->env, modules),
                    ORIGIN_DEFINED);
}

static void add_item(SignatureBuilder *builder, const AstSigItem *item, ModeWords defaults) {
    Checker *ck = builder->ck;
    const Env *env = builder->env;
    bool is_substitution =
        item->kind == AST_SIG_TYPE_SUBSTITUTION || item->kind == AST_SIG_MODULE_TYPE_SUBSTITUTION;
    Origin origin = is_substitution ? ORIGIN_HIDDEN : ORIGIN_DEFINED;
    switch (item->kind) {
    case AST_SIG_VALUE:
        builder_add(builder, declare_value(ck, env, &item->value, defaults), origin);
        break;
    case AST_SIG_TYPES:
    case AST_SIG_TYPE_SUBSTITUTION:
        builder_add_all(builder, declare_types(ck, env, &item->types), origin);
        break;
    case AST_SIG_TYPE_EXTENSION:
        builder_add_extensions(builder, declare_extension(ck, env, &item->type_extension, true));
        break;
    case AST_SIG_EXCEPTION:
        builder_add_extensions(builder, declare_exception(ck, env, item->exception));
        break;
    case AST_SIG_MODULE:
        add_module(builder, item->module.name,
                   translate_with_modalities(builder, item->module.type, item->module.modalities,
                                             defaults),
                   origin);
        break;
    case AST_SIG_MODULE_SUBSTITUTION: add_module_substitution(builder, item); break;
    case AST_SIG_RECURSIVE_MODULES: add_recursive_modules(builder, item); break;
    case AST_SIG_MODULE_TYPE:
    case AST_SIG_MODULE_TYPE_SUBSTITUTION:
        builder_add(builder, declare_module_type(ck, env, &item->module_type), origin);
        break;
    case AST_SIG_OPEN: builder->env = lookup_open(ck, env, item->open); break;
    case AST_SIG_INCLUDE:
        builder_include(builder,
                        translate_with_modalities(builder, item->include.type,
                                                  item->include.modalities, defaults),
                        ORIGIN_INCLUDED, item->span);
        break;
    case AST_SIG_ATTRIBUTE: break;
    }
}

static const ModuleType *translate_signature(Checker *ck, const Env *env,
                                             const AstSignature *signature) {
    SignatureBuilder builder = {.ck = ck, .env = env};
    ModeWords defaults = mode_words_read(ck, signature->modalities);
    FOR_EACH (item, signature->items)
        if (work_start_item(ck, item->span)) add_item(&builder, item, defaults);
    return builder_finish(&builder);
}

const ModuleType *translate_interface(Checker *ck, const Env *env, const AstSignature *signature) {
    const ModuleType *type = translate_signature(ck, env, signature);
    work_finish(ck);
    return type;
}

static const ModuleType *translate_functor(Checker *ck, const Env *env, const AstModuleType *type) {
    FunctorType functor = functor_start(ck, &env, &type->functor.param);
    functor.result = translate_module_type(ck, env, type->functor.result);
    level_leave(ck);
    return module_type_functor(ck, functor);
}

static const ModuleType *translate_alias(Checker *ck, const Env *env, const AstPath *name) {
    const Path *path = lookup_module(ck, env, name);
    if (!path) return module_type_error();
    if (env_can_alias(ck, env, path)) return module_type_at(ck, MODULE_TYPE_ALIAS, path);
    diag_error(ck->comp, name->span,
               "There can be no alias of %s, which is a functor's parameter or a recursive module",
               ast_path_text(ck->arena, name));
    return module_type_error();
}

// The type of a module that is named is the declared one, so its abstract types are new. Through an
// alias they stay the module's own; and in OCaml each module of the library is an alias.
static const ModuleType *translate_type_of(Checker *ck, const Env *env, const AstModule *module) {
    if (module->kind != AST_MODULE_PATH) return infer_module(ck, env, module, (Setting){0})->type;
    const Path *path = lookup_module(ck, env, module->path);
    if (!path) return module_type_error();
    const ModuleType *declared = env_find_module(ck, env, path);
    bool is_library_unit = path->kind == PATH_IDENT && path->ident->in_library;
    if (declared->kind != MODULE_TYPE_ALIAS && (!is_library_unit || ck->unit.is_library))
        return declared;
    path = env_normalize_module_path(ck, env, path);
    return module_type_strengthen(ck, env, env_find_module(ck, env, path), path, false);
}

const ModuleType *translate_module_type(Checker *ck, const Env *env, const AstModuleType *type) {
    switch (type->kind) {
    case AST_MODULE_TYPE_PATH: {
        const Path *path = lookup_module_type(ck, env, type->path);
        return path ? module_type_at(ck, MODULE_TYPE_NAMED, path) : module_type_error();
    }
    case AST_MODULE_TYPE_SIGNATURE: return translate_signature(ck, env, &type->signature);
    case AST_MODULE_TYPE_FUNCTOR: return translate_functor(ck, env, type);
    case AST_MODULE_TYPE_WITH: {
        const ModuleType *result = translate_module_type(ck, env, type->with.base);
        FOR_EACH (constraint, type->with.constraints)
            result = with_constraint_apply(ck, env, result, &constraint);
        return result;
    }
    case AST_MODULE_TYPE_OF: {
        const ModuleType *result = translate_type_of(ck, env, type->of);
        return ck->unit.is_library ? result : module_type_as_plain_ocaml(ck, result);
    }
    case AST_MODULE_TYPE_ALIAS: return translate_alias(ck, env, type->path);
    }
    UNREACHABLE();
}
