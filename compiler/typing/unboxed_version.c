#include "typing/unboxed_version.h"

const Path *path_unboxed_version(Checker *ck, const Path *record) {
    return path_dot(ck, record, symbol_of(ck->comp, "#"));
}

bool path_is_unboxed_version(const Path *path) {
    return path->kind == PATH_DOT && path->name->text[0] == '#';
}

static Type *unboxed_manifest(Checker *ck, const Env *env, Type *manifest) {
    manifest = type_resolve(manifest);
    if (manifest->kind != TYPE_CONSTRUCTOR ||
        !unboxed_version(ck, env, env_find_type(ck, env, type_path(manifest))))
        return NULL;
    return type_constructor(ck, path_unboxed_version(ck, type_path(manifest)),
                            manifest->constructor.arguments);
}

// A mutable field becomes immutable, and still holds only global values.
static FieldDecl *unboxed_field(Checker *ck, const FieldDecl *field, const TypeDecl *owner) {
    FieldDecl *copy = arena_copy(ck->arena, field, sizeof *field);
    if (field->is_mutable)
        copy->modality =
            mode_words_merge((ModeWords){.written[AXIS_LOCALITY] = true}, field->modality);
    copy->is_mutable = false;
    copy->owner = owner;
    return copy;
}

const TypeDecl *unboxed_version(Checker *ck, const Env *env, const TypeDecl *decl) {
    bool is_record = decl->kind == DECL_RECORD && decl->record_form == RECORD_BOXED;
    Type *manifest = decl->manifest ? unboxed_manifest(ck, env, decl->manifest) : NULL;
    if (!is_record && !manifest) return NULL;
    TypeDecl *unboxed = map_get(&ck->unboxed_versions, decl);
    if (unboxed) return unboxed;
    unboxed = arena_copy(ck->arena, decl, sizeof *decl);
    unboxed->path = path_unboxed_version(ck, decl->path);
    unboxed->manifest = manifest;
    if (is_record) unboxed->record_form = RECORD_PRODUCT;
    unboxed->fields = (FieldDecls){0};
    FOR_EACH (field, decl->fields)
        VEC_PUSH(ck->arena, &unboxed->fields, unboxed_field(ck, field, unboxed));
    map_put(ck->arena, &ck->unboxed_versions, decl, unboxed);
    return unboxed;
}
