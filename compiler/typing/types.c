// Building, walking and copying types.
#include "typing/checker.h"

bool type_all_children(Type *type, bool (*visit)(void *context, Type *child), void *context) {
    switch (type->kind) {
    case TYPE_VAR:
    case TYPE_ERROR: return true;
    case TYPE_LINK: return visit(context, type->link);
    case TYPE_ARROW:
        return visit(context, type->arrow.parameter) && visit(context, type->arrow.result);
    case TYPE_TUPLE:
    case TYPE_UNBOXED_TUPLE:
        FOR_EACH (element, type->elements)
            if (!visit(context, element)) return false;
        return true;
    case TYPE_CONSTRUCTOR:
        FOR_EACH (argument, type->constructor.arguments)
            if (!visit(context, argument)) return false;
        return true;
    case TYPE_VARIANT:
        FOR_EACH (tag, type->row.tags)
            FOR_EACH (argument, tag.arguments)
                if (!visit(context, argument)) return false;
        return true;
    case TYPE_PACKAGE:
        FOR_EACH (constraint, type->package.constraints)
            if (!visit(context, constraint.type)) return false;
        return true;
    }
    UNREACHABLE();
}

bool type_is_variable(const Type *type) {
    return type->kind == TYPE_VAR || (type->kind == TYPE_VARIANT && !row_is_static(&type->row));
}

bool type_is_rigid(const Type *type) {
    if (type->kind == TYPE_VAR) return type->var.is_rigid;
    return type->kind == TYPE_VARIANT && type->row.is_rigid;
}

void type_make_rigid(Type *variable) {
    if (variable->kind == TYPE_VAR)
        variable->var.is_rigid = true;
    else
        variable->row.is_rigid = true;
}

bool labels_equal(AstLabel a, AstLabel b) {
    return a.kind == b.kind && (a.kind == AST_LABEL_NONE || a.name == b.name);
}

const Path *type_path(const Type *type) {
    if (type->kind == TYPE_CONSTRUCTOR) return type->constructor.path;
    return type->kind == TYPE_PACKAGE ? type->package.path : NULL;
}

static bool raise_level(void *context, Type *child) {
    uint32_t *level = context;
    *level = MAX(*level, type_resolve(child)->level);
    return true;
}

uint32_t type_least_level(Type *type) {
    const Path *path = type_path(type);
    uint32_t level = path ? path->scope : 0;
    type_all_children(type, raise_level, &level);
    return level;
}

static Type *type_new(Checker *ck, Type type) {
    uint32_t least = type_least_level(&type);
    type.level = MAX(type.level, least);
    return arena_copy(ck->arena, &type, sizeof type);
}

Type *type_var(Checker *ck, Kind kind) {
    Type *var = NEW(ck->arena, Type);
    var->level = ck->unit.level;
    var->var.kind = kind;
    return var;
}

Type *type_arrow(Checker *ck, Arrow arrow) {
    if (!arrow.parameter_mode) arrow.parameter_mode = mode_legacy(ck);
    if (!arrow.result_mode) arrow.result_mode = mode_legacy(ck);
    return type_new(ck, (Type){TYPE_ARROW, .arrow = arrow});
}

Type *type_tuple(Checker *ck, TypeKind kind, Types elements) {
    return type_new(ck, (Type){kind, .elements = elements});
}

Type *type_constructor(Checker *ck, const Path *path, Types arguments) {
    return type_new(ck, (Type){TYPE_CONSTRUCTOR, .constructor = {path, arguments}});
}

Types types_of_one(Checker *ck, Type *type) {
    Type **items = NEW(ck->arena, Type *);
    *items = type;
    return (Types){items, 1, 1};
}

Type *type_constructor1(Checker *ck, const Path *path, Type *argument) {
    return type_constructor(ck, path, types_of_one(ck, argument));
}

// For tags and package constraints, which both start with their name.
static int compare_names(const void *a, const void *b) {
    return strcmp((*(const Symbol *)a)->text, (*(const Symbol *)b)->text);
}

Type *type_variant(Checker *ck, Row row) {
    if (row.tags.count > 1) qsort(row.tags.items, row.tags.count, sizeof(Tag), compare_names);
    return type_new(ck, (Type){TYPE_VARIANT, row_is_static(&row) ? 0 : ck->unit.level, .row = row});
}

Type *type_package(Checker *ck, const Path *path, PackageConstraints constraints) {
    if (constraints.count > 1)
        qsort(constraints.items, constraints.count, sizeof(PackageConstraint), compare_names);
    return type_new(ck, (Type){TYPE_PACKAGE, .package = {path, constraints}});
}

Type *type_error(Checker *ck) {
    return type_new(ck, (Type){.kind = TYPE_ERROR});
}

bool row_is_immediate(const Row *row) {
    FOR_EACH (tag, row->tags)
        if (tag.arguments.count) return false;
    return row->closed;
}

bool row_is_static(const Row *row) {
    if (!row->closed) return false;
    FOR_EACH (tag, row->tags)
        if (!tag.required) return false;
    return true;
}

const Tag *row_find(const Row *row, Symbol name) {
    if (!row->tags.count) return NULL;
    return bsearch((const void *)&name, row->tags.items, row->tags.count, sizeof(Tag),
                   compare_names);
}

// C stubs and marshalled data depend on the value: a polynomial in 223, cut to 31 signed bits.
int32_t tag_hash(Symbol name) {
    uint32_t hash = 0;
    for (uint32_t i = 0; i < name->length; i++) hash = hash * 223 + (uint8_t)name->text[i];
    return (int32_t)(hash << 1) >> 1;
}

const Tag *row_find_homonym(const Row *row, Symbol name) {
    int32_t hash = tag_hash(name);
    FOR_INDEX (i, row->tags)
        if (row->tags.items[i].name != name && tag_hash(row->tags.items[i].name) == hash)
            return &row->tags.items[i];
    return NULL;
}

Type *copier_recall(const TypeCopier *copier, const Type *original) {
    for (uint32_t i = 0; i < copier->copy_count; i++)
        if (copier->first_copies[i].a == original) return copier->first_copies[i].b;
    return copier->more_copies.count ? map_get(&copier->more_copies, original) : NULL;
}

void copier_remember(TypeCopier *copier, Type *original, Type *copy) {
    if (copier->copy_count < COUNT_OF(copier->first_copies))
        copier->first_copies[copier->copy_count++] = (TypePair){original, copy};
    else
        map_put(copier->ck->arena, &copier->more_copies, original, copy);
}

Types type_copy_all(TypeCopier *copier, Types types) {
    Types copies = {NEW_ARRAY(copier->ck->arena, Type *, types.count), types.count, types.count};
    FOR_INDEX (i, types) copies.items[i] = type_copy(copier, types.items[i]);
    return copies;
}

// The copy exists before its children do, since they may lead back to it.
Type *type_copy_variant(TypeCopier *copier, Type *variant, uint32_t level) {
    Arena *arena = copier->ck->arena;
    Type *copy = arena_copy(arena, variant, sizeof *variant);
    copy->level = level;
    copy->row.is_rigid = false;
    copy->row.tags = (Tags){0};
    copier_remember(copier, variant, copy);
    Tags tags = {0};
    FOR_EACH (tag, variant->row.tags) {
        tag.arguments = type_copy_all(copier, tag.arguments);
        VEC_PUSH(arena, &tags, tag);
    }
    copy->row.tags = tags;
    uint32_t least = type_least_level(copy);
    copy->level = row_is_static(&copy->row) ? least : MAX(level, least);
    return copy;
}

Type *type_copy_package(TypeCopier *copier, const Type *package, const Path *path) {
    PackageConstraints constraints = {0};
    FOR_EACH (constraint, package->package.constraints) {
        constraint.type = type_copy(copier, constraint.type);
        VEC_PUSH(copier->ck->arena, &constraints, constraint);
    }
    return type_package(copier->ck, path, constraints);
}

static Type *copy_node(TypeCopier *copier, Type *type) {
    Checker *ck = copier->ck;
    if (type->level != LEVEL_GENERIC && type_is_variable(type)) return type;
    switch (type->kind) {
    case TYPE_VAR: return arena_copy(ck->arena, type, sizeof *type);
    case TYPE_ARROW: {
        Arrow arrow = type->arrow;
        arrow.parameter = type_copy(copier, arrow.parameter);
        arrow.result = type_copy(copier, arrow.result);
        return type_arrow(ck, arrow);
    }
    case TYPE_TUPLE:
    case TYPE_UNBOXED_TUPLE:
        return type_tuple(ck, type->kind, type_copy_all(copier, type->elements));
    case TYPE_CONSTRUCTOR:
        return type_constructor(ck, type->constructor.path,
                                type_copy_all(copier, type->constructor.arguments));
    case TYPE_VARIANT: return type_copy_variant(copier, type, type->level);
    case TYPE_PACKAGE: return type_copy_package(copier, type, type->package.path);
    case TYPE_LINK:
    case TYPE_ERROR: return type;
    }
    UNREACHABLE();
}

Type *type_copy(TypeCopier *copier, Type *type) {
    type = type_resolve(type);
    Type *copy = copier_recall(copier, type);
    if (copy) return copy;
    if (copier->steps > STEPS_WITHOUT_MEMO && !work_spend(copier->ck, 1))
        return type_error(copier->ck);
    if (copier->replace) copy = copier->replace(copier, type);
    if (!copy) copy = copy_node(copier, type);
    bool worth_remembering =
        (copy != type && (type->kind == TYPE_VAR || type->kind == TYPE_VARIANT)) ||
        ++copier->steps > STEPS_WITHOUT_MEMO;
    if (worth_remembering) copier_remember(copier, type, copy);
    return copy;
}
