#include "typing/eliminate.h"
#include "typing/include_module.h"
#include "typing/infer.h"
#include "typing/infer_structure.h"
#include "typing/library_modes.h"
#include "typing/lookup.h"
#include "typing/package.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/subst.h"
#include "typing/translate_signature.h"
#include "typing/type_cycles.h"
#include "typing/unify.h"
#include "typing/with_constraint.h"

TypedModule *typed_module_new(Checker *ck, TypedModule module) {
    return arena_copy(ck->arena, &module, sizeof module);
}

TypedModule *typed_module_coerce(Checker *ck, TypedModule *module, const ModuleType *type,
                                 const Coercion *coercion) {
    return typed_module_new(ck, (TypedModule){MODULE_COERCE, module->span, type, module->env,
                                              .coerce = {module, coercion}});
}

static TypedModule *constrain(Checker *ck, TypedModule *module, const ModuleType *type, Span span) {
    return typed_module_coerce(ck, module, type,
                               require_inclusion(ck, module->env, module->type, type, span));
}

static TypedModule *erroneous(Checker *ck, const Env *env, Span span) {
    return typed_module_new(ck,
                            (TypedModule){MODULE_STRUCTURE, span, module_type_error(), env, {0}});
}

static TypedModule *infer_path(Checker *ck, const Env *env, const AstModule *module) {
    const Path *path = lookup_module(ck, env, module->path);
    if (!path) return erroneous(ck, env, module->span);
    return typed_module_new(ck,
                            (TypedModule){MODULE_PATH, module->span,
                                          module_type_of_path(ck, env, path), env, .path = path});
}

static TypedModule *infer_functor(Checker *ck, const Env *env, const AstModule *module) {
    const Env *inner = env;
    uint32_t first_value = ck->unit.values.count;
    FunctorType functor = functor_start(ck, &inner, &module->functor.param);
    Setting setting = {.is_applicative = functor.parameter_type};
    TypedModule *body = infer_module(ck, inner, module->functor.body, setting);
    level_leave(ck);
    // What the body could not generalise must not be generalised by a later item either.
    for (uint32_t i = first_value; i < ck->unit.values.count; i++) {
        Type *type = ck->unit.values.items[i]->type;
        Types variables = type_variables(ck, type);
        FOR_EACH (variable, variables) type_lower(ck, variable);
    }
    functor.result = body->type->kind == MODULE_TYPE_ALIAS
                         ? module_type_expand(ck, inner, body->type)
                         : body->type;
    return typed_module_new(ck, (TypedModule){MODULE_FUNCTOR, module->span,
                                              module_type_functor(ck, functor), env,
                                              .functor = {functor.parameter, body}});
}

// The path that denotes the module, or NULL if it has none.
static const Path *path_of(Checker *ck, const TypedModule *module) {
    if (module->kind == MODULE_PATH) return module->path;
    if (module->kind != MODULE_APPLY || !module->apply.argument) return NULL;
    const Path *functor = path_of(ck, module->apply.functor);
    const Path *argument = path_of(ck, module->apply.argument->coerce.module);
    return functor && argument ? path_apply(ck, functor, argument) : NULL;
}

static const ModuleType *result_for(Checker *ck, const FunctorType *functor,
                                    const TypedModule *argument) {
    const Path *path = path_of(ck, argument);
    if (path) return subst_functor_result(ck, functor, path);
    const Ident *nameless = ident_new(ck, functor->parameter->name);
    const Env *env = env_add_parameter(ck, argument->env, nameless, argument->type);
    Elimination elimination = {.ck = ck};
    elimination_add(&elimination, nameless);
    const ModuleType *result = eliminate_in_module_type(
        &elimination, env, subst_functor_result(ck, functor, path_ident(ck, nameless)));
    elimination_report(&elimination, argument->span,
                       "belongs to this argument; bind the argument to a name first");
    return elimination.stuck ? module_type_error() : result;
}

static bool has_abstract_type(Checker *ck, const Env *env, const ModuleType *type) {
    type = module_type_unfold(ck, env, type);
    if (type->kind == MODULE_TYPE_FUNCTOR) return has_abstract_type(ck, env, type->functor.result);
    if (type->kind != MODULE_TYPE_SIGNATURE) return type->kind == MODULE_TYPE_NAMED;
    if (!work_spend(ck, NODES_PER_SIG_ITEM * type->signature.count)) return false;
    env = env_add_paths(ck, env, type->signature);
    FOR_EACH (item, type->signature) {
        if (item.kind == SIG_TYPE && (!item.type->manifest || item.type->is_private)) return true;
        if (item.kind == SIG_MODULE && has_abstract_type(ck, env, item.module)) return true;
        if (item.kind == SIG_MODULE_TYPE) return true;
    }
    return false;
}

// For a module whose abstract types may differ each time that it is evaluated.
static void check_fresh_types(Checker *ck, const TypedModule *module, Setting setting) {
    if (!setting.is_applicative || !has_abstract_type(ck, module->env, module->type)) return;
    diag_error(ck->comp, module->span,
               "This expression creates fresh types, so it is not allowed inside an applicative "
               "functor");
}

static const ModuleType *apply_generative(Checker *ck, const FunctorType *functor,
                                          const AstModule *argument) {
    if (argument && (argument->kind != AST_MODULE_STRUCTURE || argument->structure.items.count))
        diag_error(ck->comp, argument->span, "A generative functor can only be applied to ()");
    return subst_module_type(&(Subst){.ck = ck}, functor->result);
}

static TypedModule *infer_apply(Checker *ck, const Env *env, const AstModule *module,
                                Setting setting) {
    setting.recursive_self = NULL;
    TypedModule *functor = infer_module(ck, env, module->apply.functor, setting);
    TypedModule node = {MODULE_APPLY, module->span, NULL, env, .apply = {functor, NULL}};
    const ModuleType *type = module_type_expand(ck, env, functor->type);
    if (type->kind != MODULE_TYPE_FUNCTOR) {
        if (type->kind != MODULE_TYPE_ERROR)
            diag_error(ck->comp, functor->span,
                       "This module is not a functor, so it cannot be applied");
        return erroneous(ck, env, module->span);
    }
    if (!type->functor.parameter_type) {
        node.type = apply_generative(ck, &type->functor, module->apply.argument);
        check_fresh_types(ck, &node, setting);
        return typed_module_new(ck, node);
    }
    if (!module->apply.argument) {
        diag_error(ck->comp, module->span, "This functor takes a module, not ()");
        return erroneous(ck, env, module->span);
    }
    TypedModule *argument = infer_module(ck, env, module->apply.argument, setting);
    uint32_t errors = ck->comp->error_count;
    node.apply.argument = constrain(ck, argument, type->functor.parameter_type, argument->span);
    if (errors != ck->comp->error_count || argument->type->kind == MODULE_TYPE_ERROR)
        return erroneous(ck, env, module->span);
    node.type = functor_result_with_modes(ck, &node, result_for(ck, &type->functor, argument));
    if (!type_cycles_check_application(ck, env, node.type, module->span))
        return erroneous(ck, env, module->span);
    return typed_module_new(ck, node);
}

static TypedModule *infer_unpack(Checker *ck, const Env *env, const AstModule *module,
                                 Setting setting) {
    Type *package = type_var(ck, KIND_VALUE);
    uint32_t errors = ck->comp->error_count;
    Bindings *value = infer_unpacked(ck, env, module->unpack, package);
    if (errors != ck->comp->error_count) return erroneous(ck, env, module->span);
    TypedModule node = {MODULE_UNPACK, module->span,
                        package_contents(ck, env, package, module->span), env, .unpack = value};
    check_fresh_types(ck, &node, setting);
    return typed_module_new(ck, node);
}

TypedModule *infer_module(Checker *ck, const Env *env, const AstModule *module, Setting setting) {
    switch (module->kind) {
    case AST_MODULE_PATH: return infer_path(ck, env, module);
    case AST_MODULE_STRUCTURE: {
        TypedModule *structure = infer_structure(ck, env, &module->structure, setting);
        structure->span = module->span;
        return structure;
    }
    case AST_MODULE_FUNCTOR: return infer_functor(ck, env, module);
    case AST_MODULE_APPLY: return infer_apply(ck, env, module, setting);
    case AST_MODULE_CONSTRAINT: {
        TypedModule *inner = infer_module(ck, env, module->constraint.module, setting);
        return constrain(ck, inner, translate_module_type(ck, env, module->constraint.type),
                         inner->span);
    }
    case AST_MODULE_UNPACK: return infer_unpack(ck, env, module, setting);
    }
    UNREACHABLE();
}

// Lets a constraint such as `with type t = 'a` learn its type from the module. A type that is
// missing or differs is left for the comparison of the signatures to report.
static void learn_constraints(Checker *ck, const TypedModule *module, const Type *package) {
    const Ident *nameless = ident_new(ck, symbol_of(ck->comp, "_"));
    const Env *env = env_add_parameter(ck, module->env, nameless, module->type);
    const Path *root = path_of(ck, module);
    if (!root) root = path_ident(ck, nameless);
    FOR_EACH (constraint, package->package.constraints) {
        const Path *path = names_follow(ck, root, names_split(ck, constraint.name->text), 0);
        if (env_find_type(ck, env, path)->params.count) continue;
        Elimination elimination = {.ck = ck};
        elimination_add(&elimination, nameless);
        Type *type = eliminate_in_type(&elimination, env, type_constructor(ck, path, (Types){0}));
        if (!elimination.stuck) unify_or_undo(ck, module->env, type, constraint.type);
    }
}

TypedModule *infer_pack(Checker *ck, const Env *env, const AstModule *written, Type *expected) {
    TypedModule *module = infer_module(ck, env, written, (Setting){0});
    Type *package = type_expand(ck, env, expected);
    if (package->kind == TYPE_PACKAGE) learn_constraints(ck, module, package);
    return constrain(ck, module, package_contents(ck, env, expected, written->span), written->span);
}

// Other units could each fix such a variable differently.
static void require_generalized(Checker *ck, const ModuleType *type) {
    if (type->kind == MODULE_TYPE_FUNCTOR) require_generalized(ck, type->functor.result);
    if (type->kind != MODULE_TYPE_SIGNATURE) return;
    FOR_EACH (item, type->signature) {
        if (item.kind == SIG_MODULE) require_generalized(ck, item.module);
        if (item.kind != SIG_VALUE || !type_find_weak(ck, sig_item_value(&item)->type)) continue;
        TypePrinter printer = {.ck = ck, .marks_weak = true};
        diag_error(ck->comp, item.span,
                   "The type of %s, %s, contains type variables that cannot be generalized",
                   item.ident->name->text, print_type(&printer, sig_item_value(&item)->type));
    }
}

TypedModule *infer_unit(Checker *ck, const Env *env, const AstStructure *structure,
                        const ModuleType *interface) {
    uint32_t errors = ck->comp->error_count;
    TypedModule *module = infer_structure(ck, env, structure, (Setting){0});
    if (interface) {
        work_start_item(ck, structure->span);
        Inclusion inclusion = include_module(ck, env, module->type, interface);
        inclusion_report(ck, inclusion,
                         inclusion.actual_span.source == structure->span.source
                             ? inclusion.actual_span
                             : (Span){structure->span.source, 0, 0},
                         "The implementation does not match its interface:");
        module = typed_module_coerce(ck, module, interface, inclusion.coercion);
    } else if (errors == ck->comp->error_count) {
        require_generalized(ck, module->type);
    }
    work_finish(ck);
    infer_finish_unit(ck, interface);
    return module;
}
