#include "typing/private_row.h"
#include "typing/env.h"
#include "typing/scheme.h"
#include "typing/unify.h"

Type *private_row_declared(const TypeDecl *decl) {
    if (!decl->is_private || !decl->manifest) return NULL;
    Type *row = type_resolve(decl->manifest);
    return row->kind == TYPE_VARIANT && !row_is_static(&row->row) ? row : NULL;
}

Type *private_row_of(Checker *ck, const Env *env, Type *type) {
    if (type->kind != TYPE_CONSTRUCTOR) return NULL;
    const TypeDecl *decl = env_find_type(ck, env, type->constructor.path);
    Type *declared = private_row_declared(decl);
    if (!declared) return NULL;
    TypeCopier copier = instance_copier(ck);
    copier_remember(&copier, declared, type);
    FOR_INDEX (i, decl->params)
        copier_remember(&copier, type_resolve(decl->params.items[i]),
                        type->constructor.arguments.items[i]);
    Row row = {.closed = declared->row.closed, .is_rigid = true};
    FOR_EACH (tag, declared->row.tags) {
        tag.arguments = type_copy_all(&copier, tag.arguments);
        VEC_PUSH(ck->arena, &row.tags, tag);
    }
    return type_variant(ck, row);
}

bool private_row_admits(Checker *ck, const Env *env, const TypeDecl *wanted, const Path *path) {
    TypeCopier rigid = rigid_copier(ck);
    Types params = type_copy_all(&rigid, wanted->params);
    Type *row = type_instance(ck, type_apply(ck, env, wanted->params, wanted->manifest, params));
    return unify_or_undo(ck, env, row, type_constructor(ck, path, params));
}
