#include "typing/disambiguate.h"
#include "typing/lookup.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/unboxed_version.h"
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
    Overloads overloads = lookup_overloads(ck, env, NAMESPACE_CONSTRUCTOR, name);
    const ConstructorDecl *newest = next_constructor(&overloads);
    Type *head = type_expand(ck, env, known);
    if (head->kind == TYPE_CONSTRUCTOR) {
        for (const ConstructorDecl *each = newest; each; each = next_constructor(&overloads))
            if (has_head(ck, env, each->result, head)) return each;
        const TypeDecl *decl = env_find_type(ck, env, type_path(head));
        if (name->kind == AST_PATH_NAME)
            FOR_EACH (constructor, decl->constructors)
                if (constructor->name == name->name) return constructor;
    }
    if (newest) return newest;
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

// The records that have a field. For an unboxed one, each boxed record's `t#` comes last.
typedef struct {
    const Env *env;
    Overloads written, implied;
} Candidates;

static Candidates candidates_of(Checker *ck, const Env *env, const AstPath *name, bool unboxed) {
    Overloads boxed = lookup_overloads(ck, env, NAMESPACE_FIELD, name);
    if (!unboxed) return (Candidates){env, .written = boxed};
    return (Candidates){env, lookup_overloads(ck, env, NAMESPACE_UNBOXED_FIELD, name), boxed};
}

static const TypeDecl *next_candidate(Candidates *candidates) {
    const TypeDecl *record = next_record(&candidates->written), *boxed;
    while (!record && (boxed = next_record(&candidates->implied)))
        record = unboxed_version(candidates->implied.ck, candidates->env, boxed);
    return record;
}

static const TypeDecl *best_candidate(Candidates candidates, FieldUse use) {
    const TypeDecl *newest = next_candidate(&candidates), *fitting = NULL;
    for (const TypeDecl *record = newest; record; record = next_candidate(&candidates)) {
        if (use.names.count > 1 && !has_all_fields(record, use.names)) continue;
        if (!use.complete || record->fields.count == use.names.count) return record;
        if (!fitting) fitting = record;
    }
    return fitting ? fitting : newest;
}

static const TypeDecl *choose_record(Checker *ck, const Env *env, FieldUse use, Type *known) {
    const AstPath *name = leading_name(use.names);
    Candidates candidates = candidates_of(ck, env, name, use.unboxed), rest = candidates;
    Type *head = type_expand(ck, env, known);
    const TypeDecl *decl = type_head_decl(ck, env, head);
    if (decl && decl->kind == DECL_RECORD && (decl->record_form == RECORD_PRODUCT) == use.unboxed) {
        for (const TypeDecl *record; (record = next_candidate(&rest));) {
            Type applied = {TYPE_CONSTRUCTOR, .constructor = {record->path, record->params}};
            if (has_head(ck, env, &applied, head)) return record;
        }
        if (name->kind == AST_PATH_NAME) return decl;
    }
    const TypeDecl *best = best_candidate(candidates, use);
    if (best) return best;
    if (head->kind != TYPE_ERROR)
        lookup_report_unbound(ck, env, use.unboxed ? NAMESPACE_UNBOXED_FIELD : NAMESPACE_FIELD,
                              name);
    return NULL;
}

const FieldDecl **choose_fields(Checker *ck, const Env *env, FieldUse use, Type *known) {
    const TypeDecl *record = choose_record(ck, env, use, known);
    if (!record) return NULL;
    const FieldDecl **fields = NEW_ARRAY(ck->arena, const FieldDecl *, use.names.count);
    bool *seen = use.names.count > 1 ? NEW_ARRAY(ck->arena, bool, record->fields.count) : NULL;
    FOR_INDEX (i, use.names) {
        const AstPath *name = use.names.items[i];
        fields[i] = find_field(record, name->name);
        if (!fields[i]) {
            report_absent(ck, "field", name, type_constructor(ck, record->path, record->params));
            return NULL;
        }
        if (seen && seen[fields[i]->position]) {
            diag_error(ck->comp, name->span, "The record field %s is defined several times",
                       name->name->text);
            return NULL;
        }
        if (seen) seen[fields[i]->position] = true;
    }
    return fields;
}
