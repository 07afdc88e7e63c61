#include "typing/infer_structure.h"
#include "typing/declare_constructor.h"
#include "typing/declare_type.h"
#include "typing/declare_value.h"
#include "typing/infer.h"
#include "typing/lookup.h"
#include "typing/recursive_modules.h"
#include "typing/signature_builder.h"
#include "typing/translate_signature.h"
#include "typing/zero_alloc_claim.h"

static TypedItem *item_new(const SignatureBuilder *builder, TypedItem item) {
    item.env = builder->env;
    return arena_copy(builder->ck->arena, &item, sizeof item);
}

static TypedItem *infer_let(SignatureBuilder *builder, const AstItem *item) {
    Bindings *bindings = infer_structure_let(builder->ck, &builder->env, &item->let);
    FOR_EACH (binding, bindings->bindings) zero_alloc_claim_default(builder->ck, &binding);
    FOR_EACH (variable, bindings->variables) {
        SigItem value = {SIG_VALUE, .ident = variable.ident, .span = variable.decl->span,
                         .stored_value = variable.decl};
        builder_record(builder, value, ORIGIN_DEFINED, value.span);
    }
    return item_new(builder, (TypedItem){ITEM_LET, item->span, .let = bindings});
}

// A primitive closes over nothing.
static void add_external(SignatureBuilder *builder, const AstValueDecl *written) {
    ModeWords portable = {.written[AXIS_PORTABILITY] = true,
                          .points[AXIS_PORTABILITY] = MODE_PORTABLE};
    builder_add(builder, declare_value(builder->ck, builder->env, written, portable),
                ORIGIN_DEFINED);
}

static void add_types(SignatureBuilder *builder, const AstTypeGroup *group, Setting setting) {
    Checker *ck = builder->ck;
    Signature items = declare_types(ck, builder->env, group);
    FOR_EACH (item, items) builder_record(builder, item, ORIGIN_DEFINED, item.span);
    // Of the fields and constructors that share a name in one group, the first is the default.
    for (uint32_t i = items.count; i-- > 0;) {
        SigItem item = items.items[i];
        if (setting.recursive_self)
            item.type =
                recursive_type_identify(ck, builder->env, setting.recursive_self, item.type);
        builder->env = env_add_item(ck, builder->env, &item);
    }
}

static TypedItem *add_extensions(SignatureBuilder *builder, ExtensionBindings extensions,
                                 Span span) {
    builder_add_extensions(builder, extensions);
    return item_new(builder, (TypedItem){ITEM_EXTENSIONS, span, .extensions = extensions});
}

static TypedItem *bind_module(SignatureBuilder *builder, AstName name, const AstModule *written,
                              Setting setting) {
    Checker *ck = builder->ck;
    const Ident *ident = module_ident_new(ck, name);
    if (setting.recursive_self)
        setting.recursive_self = path_dot(ck, setting.recursive_self, ident->name);
    TypedModule *module = infer_module(ck, builder->env, written, setting);
    SigItem item = {SIG_MODULE, .ident = ident, .span = name.span, .module = module->type};
    builder_add(builder, item, ORIGIN_DEFINED);
    return item_new(builder, (TypedItem){ITEM_MODULE, written->span, .module = {ident, module}});
}

static TypedItem *bind_recursive_modules(SignatureBuilder *builder, const AstItem *item,
                                         Setting setting) {
    Checker *ck = builder->ck;
    RecursiveModules modules = {0};
    FOR_EACH (binding, item->recursive_modules) {
        const AstModule *module = binding.module;
        if (module->kind == AST_MODULE_CONSTRAINT)
            VEC_PUSH(ck->arena, &modules,
                     {binding.name, module->constraint.type, module->constraint.module});
        else
            diag_error(ck->comp, binding.span, "A recursive module needs an explicit module type");
    }
    Signature items = recursive_modules_declare(ck, builder->env, modules);
    ModuleBindings bindings = recursive_modules_define(ck, builder->env, modules, items, setting);
    builder_add_all(builder, items, ORIGIN_DEFINED);
    return item_new(builder,
                    (TypedItem){ITEM_RECURSIVE_MODULES, item->span, .recursive_modules = bindings});
}

static TypedItem *include_items(SignatureBuilder *builder, const AstModule *written, Origin origin,
                                Setting setting) {
    setting.recursive_self = NULL;
    TypedModule *module = infer_module(builder->ck, builder->env, written, setting);
    Signature items = builder_include(builder, module->type, origin, written->span);
    Idents fields = signature_fields(builder->ck, items);
    return item_new(builder, (TypedItem){ITEM_INCLUDE, written->span, .include = {module, fields}});
}

static TypedItem *open_module(SignatureBuilder *builder, const AstModule *written,
                              Setting setting) {
    if (written->kind != AST_MODULE_PATH)
        return include_items(builder, written, ORIGIN_HIDDEN, setting);
    builder->env = lookup_open(builder->ck, builder->env, written->path);
    return NULL;
}

// Returns NULL for an item that leaves nothing at run time.
static TypedItem *infer_item(SignatureBuilder *builder, const AstItem *item, Setting setting) {
    Checker *ck = builder->ck;
    const Env *env = builder->env;
    switch (item->kind) {
    case AST_ITEM_EXPR:
        return item_new(builder, (TypedItem){ITEM_LET, item->span,
                                             .let = infer_structure_expr(ck, env, item->expr)});
    case AST_ITEM_LET: return infer_let(builder, item);
    case AST_ITEM_EXTERNAL: add_external(builder, &item->external); return NULL;
    case AST_ITEM_TYPES: add_types(builder, &item->types, setting); return NULL;
    case AST_ITEM_TYPE_EXTENSION:
        return add_extensions(builder, declare_extension(ck, env, &item->type_extension, false),
                              item->span);
    case AST_ITEM_EXCEPTION:
        return add_extensions(builder, declare_exception(ck, env, item->exception), item->span);
    case AST_ITEM_MODULE:
        return bind_module(builder, item->module.name, item->module.module, setting);
    case AST_ITEM_RECURSIVE_MODULES: return bind_recursive_modules(builder, item, setting);
    case AST_ITEM_MODULE_TYPE:
        builder_add(builder, declare_module_type(ck, env, &item->module_type), ORIGIN_DEFINED);
        return NULL;
    case AST_ITEM_OPEN: return open_module(builder, item->open, setting);
    case AST_ITEM_INCLUDE: return include_items(builder, item->include, ORIGIN_INCLUDED, setting);
    case AST_ITEM_ATTRIBUTE: zero_alloc_claim_floating(ck, &item->attribute); return NULL;
    }
    UNREACHABLE();
}

TypedModule *infer_structure(Checker *ck, const Env *env, const AstStructure *structure,
                             Setting setting) {
    SignatureBuilder builder = {.ck = ck, .env = env};
    TypedModule module = {MODULE_STRUCTURE, structure->span, .env = env};
    FOR_EACH (written, structure->items) {
        if (!work_start_item(ck, written->span)) break;
        TypedItem *item = infer_item(&builder, written, setting);
        if (item) VEC_PUSH(ck->arena, &module.structure.items, item);
    }
    module.type = builder_finish(&builder);
    if (module.type->kind == MODULE_TYPE_SIGNATURE)
        module.structure.fields = signature_fields(ck, module.type->signature);
    return typed_module_new(ck, module);
}

TypedItem *infer_local_module(Checker *ck, const Env **env, AstName name, const AstModule *module) {
    SignatureBuilder builder = {.ck = ck, .env = *env};
    TypedItem *item = bind_module(&builder, name, module, (Setting){0});
    *env = builder.env;
    return item;
}

TypedItem *infer_local_exception(Checker *ck, const Env **env, const AstConstructorDecl *decl) {
    SignatureBuilder builder = {.ck = ck, .env = *env};
    TypedItem *item = add_extensions(&builder, declare_exception(ck, *env, decl), decl->span);
    *env = builder.env;
    return item;
}

TypedItem *infer_local_open(Checker *ck, const Env **env, const AstModule *module) {
    SignatureBuilder builder = {.ck = ck, .env = *env};
    TypedItem *item = open_module(&builder, module, (Setting){0});
    *env = builder.env;
    return item;
}
