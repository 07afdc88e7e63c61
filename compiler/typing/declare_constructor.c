#include "typing/declare_constructor.h"
#include "typing/lookup.h"
#include "typing/predef.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/unify.h"
#include "typing/variance.h"

static bool contains_type(Types types, Type *type) {
    FOR_EACH (candidate, types)
        if (type_resolve(candidate) == type) return true;
    return false;
}

Types declare_params(Checker *ck, const Env *env, AstTypeParams written) {
    Types params = {0};
    FOR_EACH (param, written) {
        Type *var = translate_type_var(ck, env, param.var);
        if (contains_type(params, var))
            diag_error(ck->comp, param.var.name.span, "The type parameter '%s occurs several times",
                       param.var.name.symbol->text);
        VEC_PUSH(ck->arena, &params, var);
    }
    return params;
}

FieldDecls declare_fields(Checker *ck, const Env *env, AstFieldDecls written,
                          const TypeDecl *record) {
    FieldDecls fields = {0};
    Map seen = {0};
    FOR_EACH (source, written) {
        FieldDecl *field = NEW(ck->arena, FieldDecl);
        *field = (FieldDecl){.name = source.name.symbol,
                             .span = source.span,
                             .is_mutable = source.is_mutable,
                             .modality = mode_words_read(ck, source.modalities),
                             .position = fields.count,
                             .owner = record};
        field->type = translate_poly_type(ck, env, source.type, &field->quantified);
        translate_require_kind(ck, env, field->type, KIND_UNKNOWN, source.type->span);
        VEC_PUSH(ck->arena, &fields, field);
        if (!field->name) continue;
        if (map_get(&seen, field->name))
            diag_error(ck->comp, source.name.span, "Two fields are named %s", field->name->text);
        map_put(ck->arena, &seen, field->name, field);
    }
    return fields;
}

// The record's parameters are the variables of its fields, the existential ones too.
static void declare_inline_record(Checker *ck, const Env *env, const AstConstructorDecl *written,
                                  ConstructorDecl *constructor, const Path *path) {
    TypeDecl *record = NEW(ck->arena, TypeDecl);
    *record = (TypeDecl){DECL_RECORD,
                         path,
                         written->span,
                         .is_private = constructor->is_private,
                         .record_form = RECORD_INLINE,
                         .inlined_in = constructor};
    record->fields = declare_fields(ck, env, written->arguments, record);
    FOR_EACH (field, record->fields) {
        Types variables = type_variables(ck, field->type);
        FOR_EACH (var, variables) {
            if (contains_type(field->quantified, var) || contains_type(record->params, var))
                continue;
            VEC_PUSH(ck->arena, &record->params, var);
            VEC_PUSH(ck->arena, &record->variances,
                     VARIANCE_POSITIVE | VARIANCE_NEGATIVE | VARIANCE_INJECTIVE);
        }
    }
    FieldDecl argument = {.span = written->span,
                          .type = type_constructor(ck, path, record->params)};
    VEC_PUSH(ck->arena, &constructor->arguments, arena_copy(ck->arena, &argument, sizeof argument));
    constructor->inline_record = record;
}

static Type *declare_result(Checker *ck, const Env *env, const AstType *written,
                            const TypeDecl *owner) {
    Type *result = type_resolve(translate_type(ck, env, written));
    if (result->kind == TYPE_CONSTRUCTOR &&
        path_equal(env_normalize_type_path(ck, env, result->constructor.path), owner->path))
        return result;
    if (result->kind != TYPE_ERROR)
        diag_error(ck->comp, written->span, "The result of this constructor must be the type %s",
                   path_text(ck, owner->path));
    Types unknown = {0};
    FOR_INDEX (i, owner->params) VEC_PUSH(ck->arena, &unknown, type_error(ck));
    return type_constructor(ck, owner->path, unknown);
}

ConstructorDecl *declare_constructor(Checker *ck, const Env *env, const AstConstructorDecl *written,
                                     const TypeDecl *owner, const Path *extension,
                                     Requirements *postponed) {
    ConstructorDecl *constructor = NEW(ck->arena, ConstructorDecl);
    *constructor = (ConstructorDecl){.name = written->name.symbol,
                                     .span = written->span,
                                     .is_gadt = written->result,
                                     .is_private = owner->is_private,
                                     .form = CONSTRUCTOR_EXTENSION,
                                     .extension = extension};
    TypeVarScope *outer = written->result ? declaration_vars_open(ck, postponed) : NULL;
    FOR_EACH (var, written->vars) translate_type_var(ck, env, var);
    if (!written->inline_record)
        constructor->arguments = declare_fields(ck, env, written->arguments, NULL);
    else
        declare_inline_record(ck, env, written, constructor,
                              extension ? path_inline_record(ck, extension, NULL)
                                        : path_inline_record(ck, owner->path, constructor->name));
    if (!written->result) {
        constructor->result = type_constructor(ck, owner->path, owner->params);
        return constructor;
    }
    constructor->result = declare_result(ck, env, written->result, owner);
    declaration_vars_close(ck, outer, PROMISES_VALUE);
    constructor_generalize(ck, constructor);
    return constructor;
}

void variant_add_constructor(Checker *ck, TypeDecl *variant, ConstructorDecl *constructor) {
    bool is_block = constructor->arguments.count;
    constructor->form = is_block ? CONSTRUCTOR_BLOCK : CONSTRUCTOR_CONSTANT;
    constructor->tag = is_block ? variant->block_count++ : variant->constant_count++;
    constructor->owner = variant;
    VEC_PUSH(ck->arena, &variant->constructors, constructor);
}

FieldDecls constructor_fields(const ConstructorDecl *constructor) {
    return constructor->inline_record ? constructor->inline_record->fields : constructor->arguments;
}

void constructor_generalize(Checker *ck, const ConstructorDecl *constructor) {
    type_generalize(ck, constructor->result);
    FOR_EACH (argument, constructor->arguments) type_generalize(ck, argument->type);
    if (!constructor->inline_record) return;
    FOR_EACH (field, constructor->inline_record->fields) type_generalize(ck, field->type);
}

bool require_bound_variables(Checker *ck, Types params, Types quantified, Type *type, Span span) {
    Types variables = type_variables(ck, type);
    Types bound = variables.count ? type_variables(ck, type_tuple(ck, TYPE_TUPLE, params)) : params;
    FOR_EACH (var, variables) {
        if (contains_type(bound, var) || contains_type(quantified, var)) continue;
        bool is_anonymous = var->kind == TYPE_VAR && !var->var.name;
        diag_error(ck->comp, span, "The %s %s is unbound in this declaration",
                   var->kind == TYPE_VAR ? "type variable" : "row variable of",
                   is_anonymous ? "_" : type_text(ck, var));
        return false;
    }
    return true;
}

// `A = M.B`: the same constructor under another name.
static ConstructorDecl *rebind_constructor(Checker *ck, const Env *env,
                                           const AstConstructorDecl *written,
                                           const TypeDecl *extended) {
    Overloads overloads = lookup_overloads(ck, env, NAMESPACE_CONSTRUCTOR, written->rebind);
    const ConstructorDecl *original = next_constructor(&overloads);
    if (!original) {
        lookup_report_unbound(ck, env, NAMESPACE_CONSTRUCTOR, written->rebind);
        return NULL;
    }
    const char *name = ast_path_text(ck->arena, written->rebind);
    Type *result = type_constructor(ck, extended->path, extended->params);
    if (!original->extension ||
        !unify_or_undo(ck, env, type_instance(ck, original->result), result)) {
        diag_error(ck->comp, written->rebind->span,
                   "The constructor %s does not extend the type %s", name,
                   path_text(ck, extended->path));
        return NULL;
    }
    if (original->is_private && !extended->is_private)
        diag_error(ck->comp, written->rebind->span, "The constructor %s is private", name);
    ConstructorDecl *copy = arena_copy(ck->arena, original, sizeof *original);
    copy->name = written->name.symbol;
    copy->span = written->span;
    copy->is_private = extended->is_private;
    return copy;
}

// `extended` gives the type's path, and whether the new constructor is private.
static void add_extension(Checker *ck, const Env *env, const AstConstructorDecl *written,
                          TypeDecl extended, AstTypeParams params, ExtensionBindings *bindings) {
    ExtensionBinding binding = {.ident = ident_new(ck, written->name.symbol)};
    const Path *path = path_ident(ck, binding.ident);
    TypeVarScope *outer = declaration_vars_open(ck, NULL);
    extended.params = declare_params(ck, env, params);
    ConstructorDecl *decl = written->rebind
                                ? rebind_constructor(ck, env, written, &extended)
                                : declare_constructor(ck, env, written, &extended, path, NULL);
    declaration_vars_close(ck, outer, PROMISES_VALUE);
    if (!decl) return;
    if (written->rebind) {
        binding.rebind = decl->extension;
        decl->extension = path;
    } else if (!decl->is_gadt) {
        FieldDecls fields = constructor_fields(decl);
        FOR_EACH (field, fields)
            require_bound_variables(ck, extended.params, field->quantified, field->type,
                                    field->span);
        constructor_generalize(ck, decl);
    }
    binding.decl = decl;
    VEC_PUSH(ck->arena, bindings, binding);
}

ExtensionBindings declare_exception(Checker *ck, const Env *env,
                                    const AstConstructorDecl *written) {
    ExtensionBindings bindings = {0};
    add_extension(ck, env, written, *ck->predef->decls[PREDEF_EXN], (AstTypeParams){0}, &bindings);
    return bindings;
}

static bool can_extend(Checker *ck, const TypeDecl *decl, const AstTypeExtension *written,
                       bool in_signature) {
    const char *name = ast_path_text(ck->arena, written->path);
    Span span = written->path->span;
    bool creates = false;
    FOR_EACH (constructor, written->constructors) creates |= !constructor.rebind && !in_signature;
    if (decl->kind != DECL_OPEN)
        diag_error(ck->comp, span, "The type %s is not extensible", name);
    else if (decl->is_private && creates)
        diag_error(ck->comp, span, "The type %s is private, so it cannot be extended", name);
    else if (decl->params.count != written->params.count)
        diag_error(ck->comp, span, "The type %s has %u parameter(s), but this extension has %u",
                   name, decl->params.count, written->params.count);
    else
        return true;
    return false;
}

ExtensionBindings declare_extension(Checker *ck, const Env *env, const AstTypeExtension *written,
                                    bool in_signature) {
    ExtensionBindings bindings = {0};
    TypeDecl extended = {.kind = DECL_OPEN, .is_private = written->is_private};
    const TypeDecl *decl = lookup_type(ck, env, written->path, &extended.path);
    if (!decl || !can_extend(ck, decl, written, in_signature)) return bindings;
    FOR_INDEX (i, written->constructors)
        add_extension(ck, env, &written->constructors.items[i], extended, written->params,
                      &bindings);
    FOR_EACH (binding, bindings) variances_check_extension(ck, env, decl, binding.decl);
    return bindings;
}
