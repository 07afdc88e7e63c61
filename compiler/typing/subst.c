#include "typing/subst.h"

void subst_add(Subst *subst, const Ident *ident, const Path *path) {
    map_put(subst->ck->arena, &subst->paths, ident, (void *)path);
}

const Path *subst_path(const Subst *subst, const Path *path) {
    switch (path->kind) {
    case PATH_IDENT:
        for (; subst && !path->ident->is_global; subst = subst->parent) {
            const Path *replacement = map_get(&subst->paths, path->ident);
            if (replacement) return replacement;
        }
        return path;
    case PATH_DOT: {
        const Path *prefix = subst_path(subst, path->prefix);
        return prefix == path->prefix ? path : path_dot(subst->ck, prefix, path->name);
    }
    case PATH_APPLY: {
        const Path *functor = subst_path(subst, path->prefix);
        const Path *argument = subst_path(subst, path->argument);
        bool same = functor == path->prefix && argument == path->argument;
        return same ? path : path_apply(subst->ck, functor, argument);
    }
    }
    UNREACHABLE();
}

static FieldDecls copy_fields(TypeCopier *copier, FieldDecls fields, const TypeDecl *owner) {
    FieldDecls copies = {0};
    FOR_EACH (field, fields) {
        FieldDecl *copy = arena_copy(copier->ck->arena, field, sizeof *field);
        copy->quantified = type_copy_all(copier, field->quantified);
        copy->type = type_copy(copier, field->type);
        copy->owner = owner;
        VEC_PUSH(copier->ck->arena, &copies, copy);
    }
    return copies;
}

static TypeDecl *copy_type_decl(TypeCopier *copier, const Subst *subst, const TypeDecl *decl);

static ConstructorDecl *copy_constructor(TypeCopier *copier, const Subst *subst,
                                         const ConstructorDecl *constructor,
                                         const TypeDecl *owner) {
    ConstructorDecl *copy = arena_copy(copier->ck->arena, constructor, sizeof *constructor);
    copy->arguments = copy_fields(copier, constructor->arguments, NULL);
    copy->result = type_copy(copier, constructor->result);
    copy->owner = owner;
    if (constructor->extension) copy->extension = subst_path(subst, constructor->extension);
    if (constructor->inline_record) {
        TypeDecl *record = copy_type_decl(copier, subst, constructor->inline_record);
        record->inlined_in = copy;
        copy->inline_record = record;
    }
    return copy;
}

static TypeDecl *copy_type_decl(TypeCopier *copier, const Subst *subst, const TypeDecl *decl) {
    Arena *arena = copier->ck->arena;
    TypeDecl *copy = arena_copy(arena, decl, sizeof *decl);
    copy->path = subst_path(subst, decl->path);
    copy->params = type_copy_all(copier, decl->params);
    if (decl->manifest) copy->manifest = type_copy(copier, decl->manifest);
    copy->fields = copy_fields(copier, decl->fields, copy);
    copy->constructors = (ConstructorDecls){0};
    FOR_EACH (constructor, decl->constructors)
        VEC_PUSH(arena, &copy->constructors, copy_constructor(copier, subst, constructor, copy));
    copy->kind_bounds = (__typeof__(copy->kind_bounds)){0};
    FOR_EACH (bound, decl->kind_bounds)
        VEC_PUSH(arena, &copy->kind_bounds, {type_copy(copier, bound.type), bound.modality});
    copy->crossing = NULL;
    return copy;
}

SigItem sig_item_copy(TypeCopier *copier, const Subst *subst, SigItem item) {
    switch (item.kind) {
    case SIG_VALUE: {
        ValueDecl *value = arena_copy(copier->ck->arena, sig_item_value(&item), sizeof *value);
        value->type = type_copy(copier, value->type);
        item.stored_value = value;
        return item;
    }
    case SIG_TYPE: item.type = copy_type_decl(copier, subst, item.type); return item;
    case SIG_EXTENSION:
        item.extension = copy_constructor(copier, subst, item.extension, NULL);
        return item;
    case SIG_MODULE:
    case SIG_MODULE_TYPE: break;
    }
    UNREACHABLE();
}

static Type *replace_paths(TypeCopier *copier, Type *type) {
    if (type->kind == TYPE_PACKAGE)
        return type_copy_package(copier, type, subst_path(copier->context, type->package.path));
    if (type->kind != TYPE_CONSTRUCTOR) return NULL;
    const Path *path = subst_path(copier->context, type->constructor.path);
    if (path == type->constructor.path) return type->constructor.arguments.count ? NULL : type;
    return type_constructor(copier->ck, path, type_copy_all(copier, type->constructor.arguments));
}

SigItem subst_item(const Subst *subst, SigItem item) {
    if (item.kind == SIG_MODULE || item.kind == SIG_MODULE_TYPE) {
        if (item.module) item.module = subst_module_type(subst, item.module);
        return item;
    }
    TypeCopier copier = {.ck = subst->ck, .replace = replace_paths, .context = (void *)subst};
    return sig_item_copy(&copier, subst, item);
}

static const Ident *rename_ident(Subst *subst, const Ident *ident) {
    const Ident *fresh = ident_new(subst->ck, ident->name);
    subst_add(subst, ident, path_ident(subst->ck, fresh));
    return fresh;
}

Signature subst_signature(const Subst *subst, Signature signature) {
    Checker *ck = subst->ck;
    Subst inner = {.ck = ck, .parent = subst};
    Signature copy = signature_copy(ck, signature);
    FOR_INDEX (i, copy) {
        SigItem *item = &copy.items[i];
        item->ident = item->kind == SIG_VALUE ? ident_new(ck, item->ident->name)
                                              : rename_ident(&inner, item->ident);
    }
    FOR_INDEX (i, copy) copy.items[i] = subst_item(&inner, copy.items[i]);
    return copy;
}

static FunctorType subst_functor(const Subst *subst, FunctorType functor) {
    Subst inner = {.ck = subst->ck, .parent = subst};
    if (functor.parameter_type)
        functor.parameter_type = subst_module_type(subst, functor.parameter_type);
    functor.parameter = rename_ident(&inner, functor.parameter);
    functor.result = subst_module_type(&inner, functor.result);
    return functor;
}

const ModuleType *subst_module_type(const Subst *subst, const ModuleType *type) {
    Checker *ck = subst->ck;
    switch (type->kind) {
    case MODULE_TYPE_NAMED:
    case MODULE_TYPE_ALIAS: return module_type_at(ck, type->kind, subst_path(subst, type->path));
    case MODULE_TYPE_SIGNATURE:
        if (!work_spend(ck, NODES_PER_SIG_ITEM * type->signature.count)) return module_type_error();
        return module_type_signature(ck, subst_signature(subst, type->signature));
    case MODULE_TYPE_FUNCTOR: return module_type_functor(ck, subst_functor(subst, type->functor));
    case MODULE_TYPE_ERROR: return type;
    }
    UNREACHABLE();
}

const ModuleType *subst_functor_result(Checker *ck, const FunctorType *functor,
                                       const Path *argument) {
    Subst subst = {.ck = ck};
    subst_add(&subst, functor->parameter, argument);
    return subst_module_type(&subst, functor->result);
}
