#include "typing/recursive_modules.h"
#include "typing/declare_type.h"
#include "typing/env_entry.h"
#include "typing/include_module.h"
#include "typing/lookup.h"
#include "typing/signature_builder.h"
#include "typing/translate_signature.h"
#include "typing/type_cycles.h"

// The outline of a module type has its modules and its types, all abstract. That is enough to
// translate the type expressions that mention them.
static const ModuleType *outline(Checker *ck, const Env *env, const AstModuleType *type);

static void outline_module(SignatureBuilder *builder, SigItemKind kind, AstName name,
                           const AstModuleType *type) {
    SigItem item = {kind, .ident = module_ident_new(builder->ck, name), .span = name.span,
                    .module = type ? outline(builder->ck, builder->env, type) : NULL};
    builder_add(builder, item, ORIGIN_INCLUDED);
}

static void outline_item(SignatureBuilder *builder, const AstSigItem *item) {
    Checker *ck = builder->ck;
    switch (item->kind) {
    case AST_SIG_TYPES:
        FOR_EACH (decl, item->types.decls)
            builder_add(builder, declare_abstract_type(ck, builder->env, decl), ORIGIN_INCLUDED);
        break;
    case AST_SIG_MODULE:
        outline_module(builder, SIG_MODULE, item->module.name, item->module.type);
        break;
    case AST_SIG_RECURSIVE_MODULES:
        FOR_EACH (decl, item->recursive_modules)
            outline_module(builder, SIG_MODULE, decl.name, decl.type);
        break;
    case AST_SIG_MODULE_TYPE:
    case AST_SIG_MODULE_TYPE_SUBSTITUTION:
        outline_module(builder, SIG_MODULE_TYPE, item->module_type.name, item->module_type.type);
        break;
    case AST_SIG_MODULE_SUBSTITUTION: {
        AstModuleType alias = {AST_MODULE_TYPE_ALIAS, .path = item->module_substitution.path};
        outline_module(builder, SIG_MODULE, item->module_substitution.name, &alias);
        break;
    }
    case AST_SIG_OPEN: builder->env = lookup_open(ck, builder->env, item->open); break;
    case AST_SIG_INCLUDE:
        builder_include(builder, outline(ck, builder->env, item->include.type), ORIGIN_INCLUDED,
                        item->span);
        break;
    case AST_SIG_VALUE:
    case AST_SIG_TYPE_SUBSTITUTION:
    case AST_SIG_TYPE_EXTENSION:
    case AST_SIG_EXCEPTION:
    case AST_SIG_ATTRIBUTE: break;
    }
}

static const ModuleType *outline(Checker *ck, const Env *env, const AstModuleType *type) {
    switch (type->kind) {
    case AST_MODULE_TYPE_SIGNATURE: {
        SignatureBuilder builder = {.ck = ck, .env = env};
        FOR_EACH (item, type->signature.items) outline_item(&builder, item);
        return module_type_signature(ck, builder.items);
    }
    case AST_MODULE_TYPE_FUNCTOR: {
        const AstFunctorParam *param = &type->functor.param;
        FunctorType functor = {.parameter = module_ident_new(ck, param->name)};
        if (param->type) {
            functor.parameter_type = outline(ck, env, param->type);
            env = env_add_parameter(ck, env, functor.parameter, functor.parameter_type);
        }
        functor.result = outline(ck, env, type->functor.result);
        return module_type_functor(ck, functor);
    }
    case AST_MODULE_TYPE_WITH: return outline(ck, env, type->with.base);
    case AST_MODULE_TYPE_PATH:
    case AST_MODULE_TYPE_OF:
    case AST_MODULE_TYPE_ALIAS: return translate_module_type(ck, env, type);
    }
    UNREACHABLE();
}

static const Env *bind_all(Checker *ck, const Env *env, Signature items) {
    FOR_EACH (item, items) env = env_add_parameter(ck, env, item.ident, item.module);
    return env;
}

static void check_cycles(Checker *ck, const Env *env, Signature items) {
    env = bind_all(ck, env, items);
    FOR_EACH (item, items)
        if (!type_cycles_check_module(ck, env, path_ident(ck, item.ident), item.span)) return;
}

// The types are translated twice: knowing only outlines, and then knowing the first translation,
// against which `with` constraints and applications in paths are truly checked.
Signature recursive_modules_declare(Checker *ck, const Env *env, RecursiveModules modules) {
    uint32_t errors = ck->comp->error_count;
    Signature items = {0};
    FOR_EACH (module, modules) {
        SigItem item = {SIG_MODULE,
                        items.count > 0,
                        true,
                        module_ident_new(ck, module.name),
                        module.name.span,
                        .module = outline(ck, env, module.type)};
        VEC_PUSH(ck->arena, &items, item);
    }
    for (int round = 0; round < 2 && errors == ck->comp->error_count; round++) {
        const Env *inner = bind_all(ck, env, items);
        if (round == 0) inner = env_trust_applications(ck, inner);
        FOR_INDEX (i, items)
            items.items[i].module = translate_module_type(ck, inner, modules.items[i].type);
        if (errors == ck->comp->error_count) check_cycles(ck, env, items);
    }
    if (errors != ck->comp->error_count)
        FOR_INDEX (i, items) items.items[i].module = module_type_error();
    return items;
}

const TypeDecl *recursive_type_identify(Checker *ck, const Env *env, const Path *self,
                                        const TypeDecl *decl) {
    if (decl->manifest) return decl;
    const Entry *declared =
        entry_find(ck, env, NAMESPACE_TYPE, path_dot(ck, self, decl->path->name));
    if (!declared || declared->item.type->params.count != decl->params.count) return decl;
    TypeDecl *known = arena_copy(ck->arena, decl, sizeof *decl);
    known->manifest = type_constructor(ck, declared->path, decl->params);
    return known;
}

// One unrolling of the recursion: binds a new module of each body's type, in which the recursive
// names mean what `*names` says, and makes them mean these new modules from now on.
static const Env *unroll(Checker *ck, const Env *env, Signature items, const ModuleType **bodies,
                         Subst *names) {
    Subst next = {.ck = ck};
    const Env *extended = env;
    FOR_INDEX (i, items) {
        const Ident *ident = items.items[i].ident, *fresh = ident_new(ck, ident->name);
        const ModuleType *type = subst_module_type(names, bodies[i]);
        // The types that a body defines are the same ones at every depth.
        const Path *previous = subst_path(names, path_ident(ck, ident));
        if (names->paths.count) type = module_type_strengthen(ck, env, type, previous, false);
        extended = env_add_parameter(ck, extended, fresh, type);
        subst_add(&next, ident, path_ident(ck, fresh));
    }
    *names = next;
    return extended;
}

// To see that a body's `t = B.u` matches, what the bodies say of each other must be known. One
// unrolling for each module lets an equation travel along the longest chain.
ModuleBindings recursive_modules_define(Checker *ck, const Env *env, RecursiveModules modules,
                                        Signature items, Setting setting) {
    env = bind_all(ck, env, items);
    ModuleBindings bindings = {0};
    const ModuleType **bodies = NEW_ARRAY(ck->arena, const ModuleType *, items.count);
    FOR_INDEX (i, items) {
        setting.recursive_self = path_ident(ck, items.items[i].ident);
        TypedModule *body = infer_module(ck, env, modules.items[i].body, setting);
        bodies[i] = module_type_expand(ck, env, body->type);
        VEC_PUSH(ck->arena, &bindings, {items.items[i].ident, body});
    }
    Subst names = {.ck = ck};
    FOR_INDEX (i, items) env = unroll(ck, env, items, bodies, &names);
    FOR_INDEX (i, items) {
        ModuleBinding *binding = &bindings.items[i];
        const ModuleType *declared = items.items[i].module;
        const ModuleType *actual =
            module_type_strengthen(ck, env, subst_module_type(&names, bodies[i]),
                                   subst_path(&names, path_ident(ck, binding->ident)), false);
        const Coercion *coercion = require_inclusion(
            ck, env, actual, subst_module_type(&names, declared), binding->module->span);
        binding->module = typed_module_coerce(ck, binding->module, declared, coercion);
    }
    return bindings;
}
