#include "lower/exposure.h"
#include "lower/repr.h"
#include "typing/env.h"

typedef struct {
    Lowerer *lowerer;
    const Env *env;
    Map visited; // Types and declarations.
} Walk;

// A letter for the layout of each flat word. It is empty if every field is a value.
static Slice mixed_words(Lowerer *lowerer, const Env *env, FieldDecls fields) {
    Text letters = {.arena = lowerer->arena};
    bool is_mixed = false;
    FOR_EACH (field, fields) {
        const Repr *repr = repr_of(lowerer, env, field->type);
        is_mixed |= repr->kind != REPR_VALUE;
        FOR_EACH (type, repr->flat) text_add_char(&letters, (char)('a' + type.layout));
    }
    return is_mixed ? text_slice(&letters) : (Slice){0};
}

bool exposure_covers(Lowerer *lowerer, const Env *env, FieldDecls fields) {
    return lowerer->exposed->count &&
           map_get_bytes(lowerer->exposed, mixed_words(lowerer, env, fields));
}

static bool is_first_visit(Walk *walk, const void *node) {
    if (map_get(&walk->visited, node)) return false;
    map_put(walk->lowerer->arena, &walk->visited, node, walk);
    return true;
}

static bool visit_type(void *context, Type *type);

static void visit_fields(Walk *walk, FieldDecls fields) {
    Lowerer *lowerer = walk->lowerer;
    Slice words = mixed_words(lowerer, walk->env, fields);
    if (words.length) map_put_bytes(lowerer->arena, lowerer->exposed, words, lowerer->exposed);
    FOR_EACH (field, fields) visit_type(walk, field->type);
}

static void visit_declaration(Walk *walk, const TypeDecl *decl) {
    if (!is_first_visit(walk, decl)) return;
    if (decl->manifest) visit_type(walk, decl->manifest);
    visit_fields(walk, decl->fields);
    FOR_EACH (constructor, decl->constructors) {
        const TypeDecl *record = constructor->inline_record;
        visit_fields(walk, record ? record->fields : constructor->arguments);
    }
}

static bool visit_type(void *context, Type *type) {
    Walk *walk = context;
    type = type_resolve(type);
    if (!is_first_visit(walk, type)) return true;
    if (type->kind == TYPE_CONSTRUCTOR)
        visit_declaration(walk,
                          env_find_type(walk->lowerer->ck, walk->env, type->constructor.path));
    return type_all_children(type, visit_type, walk);
}

void exposure_add(Lowerer *lowerer, const Env *env, Type *type) {
    if (lowerer->options.boxed) visit_type(&(Walk){lowerer, env, {0}}, type);
}
