#include "typing/disambiguate.h"
#include "typing/lookup.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/unify.h"

static bool has_head(Checker *ck, const Env *env, Type *type, const Type *head) {
    type = type_expand(ck, env, type);
    return type->kind == TYPE_CONSTRUCTOR &&
           type_paths_same(ck, env, type_path(type), type_path(head));
}

static void report_absent(Checker *ck, const char *what, const AstPath *name, Type *type) {
    diag_error(ck->comp, name->span, "There is no %s %s within type %s", what,
               ast_path_text(ck->arena, name), type_text(ck, type));
}

const ConstructorDecl *choose_constructor(Checker *ck, const Env *env, const AstPath *name,
                                          Type *known) {
    ConstructorDecls candidates = lookup_constructors(ck, env, name);
    Type *head = type_expand(ck, env, known);
    if (head->kind == TYPE_CONSTRUCTOR) {
        FOR_EACH (candidate, candidates)
            if (has_head(ck, env, candidate->result, head)) return candidate;
        const TypeDecl *decl = env_find_type(ck, env, type_path(head));
        if (name->kind == AST_PATH_NAME)
            FOR_EACH (constructor, decl->constructors)
                if (constructor->name == name->name) return constructor;
    }
    if (candidates.count) return candidates.items[0];
    if (head->kind != TYPE_ERROR) lookup_report_unbound(ck, env, NAMESPACE_CONSTRUCTOR, name);
    return NULL;
}

Type *record_instance(TypeCopier *copier, const TypeDecl *record) {
    return type_constructor(copier->ck, record->path, type_copy_all(copier, record->params));
}

static const FieldDecl *find_field(const TypeDecl *record, Symbol name) {
    FOR_EACH (field, record->fields)
        if (field->name == name) return field;
    return NULL;
}

static bool has_all_fields(const TypeDecl *record, FieldNames names) {
    FOR_EACH (name, names)
        if (!find_field(record, name->name)) return false;
    return true;
}

// One qualified field tells the module of all.
static const AstPath *leading_name(FieldNames names) {
    FOR_EACH (name, names)
        if (name->kind != AST_PATH_NAME) return name;
    return names.items[0];
}

static const TypeDecl *best_candidate(FieldDecls candidates, FieldUse use) {
    const TypeDecl *fitting = NULL;
    FOR_EACH (candidate, candidates) {
        const TypeDecl *record = candidate->owner;
        if (!has_all_fields(record, use.names)) continue;
        if (!use.complete || record->fields.count == use.names.count) return record;
        if (!fitting) fitting = record;
    }
    return fitting ? fitting : candidates.items[0]->owner;
}

static const TypeDecl *choose_record(Checker *ck, const Env *env, FieldUse use, Type *known) {
    const AstPath *name = leading_name(use.names);
    FieldDecls candidates = lookup_fields(ck, env, name, use.unboxed);
    Type *head = type_expand(ck, env, known);
    const TypeDecl *decl = type_head_decl(ck, env, head);
    if (decl && decl->kind == DECL_RECORD && (decl->record_form == RECORD_PRODUCT) == use.unboxed) {
        FOR_EACH (candidate, candidates) {
            const TypeDecl *record = candidate->owner;
            if (has_head(ck, env, type_constructor(ck, record->path, record->params), head))
                return record;
        }
        if (name->kind == AST_PATH_NAME) return decl;
    }
    if (candidates.count) return best_candidate(candidates, use);
    if (head->kind != TYPE_ERROR)
        lookup_report_unbound(ck, env, use.unboxed ? NAMESPACE_UNBOXED_FIELD : NAMESPACE_FIELD,
                              name);
    return NULL;
}

const FieldDecl **choose_fields(Checker *ck, const Env *env, FieldUse use, Type *known) {
    const TypeDecl *record = choose_record(ck, env, use, known);
    if (!record) return NULL;
    const FieldDecl **fields = NEW_ARRAY(ck->arena, const FieldDecl *, use.names.count);
    bool *seen = NEW_ARRAY(ck->arena, bool, record->fields.count);
    FOR_INDEX (i, use.names) {
        const AstPath *name = use.names.items[i];
        fields[i] = find_field(record, name->name);
        if (!fields[i]) {
            report_absent(ck, "field", name, type_constructor(ck, record->path, record->params));
            return NULL;
        }
        if (seen[fields[i]->position]) {
            diag_error(ck->comp, name->span, "The record field %s is defined several times",
                       name->name->text);
            return NULL;
        }
        seen[fields[i]->position] = true;
    }
    return fields;
}
