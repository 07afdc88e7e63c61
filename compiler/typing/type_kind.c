// Layouts, and the promises that depend only on the outermost shape of a type. Mode crossing, which
// depends on all that a value can reach, is in crossing.c.
#include "typing/type_kind.h"
#include "typing/crossing.h"
#include "typing/env.h"
#include "typing/predef.h"
#include "typing/scheme.h"

// An unboxed type that contains itself has no layout. Walks give up at this depth.
enum { UNBOXED_DEPTH_LIMIT = 100 };

typedef struct {
    Checker *ck;
    const Env *env;
    bool narrows; // Whether flexible variables take on what is asked of them.
    uint32_t depth;
} KindQuery;

// A type as it is represented.
typedef struct {
    Type *type;
    const TypeDecl *decl; // NULL unless it is a constructor.
    bool is_product;
    Types factors;
} Shape;

// The field that is the whole of an [@@unboxed] type, or NULL.
static const FieldDecl *transparent_field(const TypeDecl *decl) {
    if (decl->kind == DECL_RECORD)
        return decl->record_form == RECORD_TRANSPARENT ? decl->fields.items[0] : NULL;
    if (decl->constructors.count != 1) return NULL;
    const ConstructorDecl *only = decl->constructors.items[0];
    if (only->form != CONSTRUCTOR_UNBOXED) return NULL;
    return only->inline_record ? only->inline_record->fields.items[0] : only->arguments.items[0];
}

static Type *field_type(const KindQuery *query, const Shape *shape, const FieldDecl *field) {
    Types params = shape->decl->params;
    if (shape->decl->kind == DECL_VARIANT) {
        Type *result = type_resolve(shape->decl->constructors.items[0]->result);
        if (result->kind == TYPE_CONSTRUCTOR) params = result->constructor.arguments;
    }
    return type_apply(query->ck, query->env, params, field->type,
                      shape->type->constructor.arguments);
}

static Shape shape_of(const KindQuery *query, Type *type) {
    Shape shape = {0};
    if (query->depth > 1 && !work_spend(query->ck, 1)) type = type_error(query->ck);
    for (int depth = 0; depth < UNBOXED_DEPTH_LIMIT; depth++) {
        shape = (Shape){.type = type_expand_private(query->ck, query->env, type)};
        if (shape.type->kind == TYPE_UNBOXED_TUPLE) {
            shape.is_product = true;
            shape.factors = shape.type->elements;
        }
        if (shape.type->kind != TYPE_CONSTRUCTOR) break;
        shape.decl = env_find_type(query->ck, query->env, type_path(shape.type));
        const FieldDecl *whole = transparent_field(shape.decl);
        bool is_product =
            shape.decl->kind == DECL_RECORD && shape.decl->record_form == RECORD_PRODUCT;
        if (is_product && shape.decl->fields.count == 1) whole = shape.decl->fields.items[0];
        if (whole) {
            type = field_type(query, &shape, whole);
            continue;
        }
        shape.is_product = is_product;
        if (is_product)
            FOR_EACH (field, shape.decl->fields)
                VEC_PUSH(query->ck->arena, &shape.factors, field_type(query, &shape, field));
        break;
    }
    return shape;
}

Type *type_representation(Checker *ck, const Env *env, Type *type) {
    return shape_of(&(KindQuery){.ck = ck, .env = env}, type).type;
}

bool type_is_boxed_number(Checker *ck, const Env *env, Type *type) {
    static const PredefType numbers[] = {PREDEF_FLOAT, PREDEF_INT32, PREDEF_INT64,
                                         PREDEF_NATIVEINT};
    type = type_expand_private(ck, env, type);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (type_is(ck, env, type, predef_path(ck, numbers[i]))) return true;
    return false;
}

// The layout of a shape that is not a product.
static Layout stated_layout(const Shape *shape) {
    if (shape->type->kind == TYPE_VAR) return shape->type->var.kind.layout;
    if (shape->decl && shape->decl->kind == DECL_ABSTRACT) return shape->decl->declared_kind.layout;
    return (Layout){.kind = LAYOUT_VALUE};
}

static Layout layout_of(KindQuery query, Type *type) {
    Shape shape = shape_of(&query, type);
    if (!shape.is_product) return layout_or_default(query.ck, stated_layout(&shape));
    if (++query.depth > UNBOXED_DEPTH_LIMIT) return (Layout){.kind = LAYOUT_ANY};
    Layout *factors = NEW_ARRAY(query.ck->arena, Layout, shape.factors.count);
    FOR_INDEX (i, shape.factors) {
        factors[i] = layout_of(query, shape.factors.items[i]);
        if (factors[i].kind == LAYOUT_ANY) return factors[i];
    }
    return (Layout){LAYOUT_PRODUCT, shape.factors.count, .factors = factors};
}

Layout type_layout(Checker *ck, const Env *env, Type *type) {
    return layout_of((KindQuery){.ck = ck, .env = env}, type);
}

// For a layout that is given: only shared parts can still be decided.
static bool layout_fits(Checker *ck, Layout given, Layout wanted) {
    Layout both;
    return layout_intersect(ck, given, wanted, &both) && layout_is_sublayout(given, wanted);
}

bool type_var_narrow(Checker *ck, Type *var, Kind kind) {
    Kind *own = &var->var.kind;
    if (var->var.is_rigid || var->level == LEVEL_GENERIC)
        return !(kind.promises & ~own->promises) && layout_fits(ck, own->layout, kind.layout);
    Kind both = {.promises = own->promises | kind.promises};
    if (!layout_intersect(ck, own->layout, kind.layout, &both.layout)) return false;
    TRAIL(ck, own);
    *own = both;
    return true;
}

static Layout unknown_product(Checker *ck, uint32_t count) {
    Layout *factors = NEW_ARRAY(ck->arena, Layout, count);
    for (uint32_t i = 0; i < count; i++) factors[i].kind = LAYOUT_UNKNOWN;
    return (Layout){LAYOUT_PRODUCT, count, .factors = factors};
}

static bool constrain_layout(KindQuery query, Type *type, Layout layout) {
    Checker *ck = query.ck;
    bool is_trivial = layout.kind == LAYOUT_UNKNOWN && !layout.shared && !ck->saw_layout_any;
    if (is_trivial || layout.kind == LAYOUT_ANY) return true;
    Shape shape = shape_of(&query, type);
    if (shape.type->kind == TYPE_ERROR) return true;
    if (shape.type->kind == TYPE_VAR) return type_var_narrow(ck, shape.type, (Kind){layout, 0});
    if (!shape.is_product) return layout_fits(ck, stated_layout(&shape), layout);
    if (++query.depth > UNBOXED_DEPTH_LIMIT ||
        !layout_intersect(ck, unknown_product(ck, shape.factors.count), layout, &layout))
        return false;
    layout = layout_resolve(layout);
    FOR_INDEX (i, shape.factors)
        if (!constrain_layout(query, shape.factors.items[i], layout.factors[i])) return false;
    return true;
}

static unsigned shape_promises(KindQuery query, Type *type, unsigned wanted);

// Null is no float and no pointer, but beside it a payload is separable only if it is never a
// float.
static unsigned or_null_promises(KindQuery query, Type *payload, unsigned wanted) {
    unsigned kept = shape_promises(query, payload, wanted & KIND_EXTERNAL);
    if ((wanted & (KIND_SEPARABLE | KIND_NON_FLOAT)) &&
        shape_promises(query, payload, KIND_NON_FLOAT))
        kept |= KIND_SEPARABLE | KIND_NON_FLOAT;
    return kept;
}

static unsigned decl_promises(KindQuery query, const Shape *shape, unsigned wanted) {
    const TypeDecl *decl = shape->decl;
    if (decl->kind == DECL_ABSTRACT) return decl->declared_kind.promises;
    if (decl->kind != DECL_VARIANT) return PROMISES_BLOCK;
    if (decl->constructors.count && decl->constructors.items[0]->form == CONSTRUCTOR_NULL)
        return or_null_promises(query, shape->type->constructor.arguments.items[0], wanted);
    return decl->block_count ? PROMISES_BLOCK : PROMISES_ALL;
}

static unsigned shape_promises(KindQuery query, Type *type, unsigned wanted) {
    if (!wanted || ++query.depth > UNBOXED_DEPTH_LIMIT) return 0;
    Shape shape = shape_of(&query, type);
    if (shape.is_product) {
        FOR_EACH (factor, shape.factors) wanted = shape_promises(query, factor, wanted);
        return wanted;
    }
    switch (shape.type->kind) {
    case TYPE_VAR:
        if (query.narrows) type_var_narrow(query.ck, shape.type, KIND_OF(LAYOUT_ANY, wanted));
        return wanted & shape.type->var.kind.promises;
    case TYPE_CONSTRUCTOR: return wanted & decl_promises(query, &shape, wanted);
    case TYPE_VARIANT: return row_is_immediate(&shape.type->row) ? wanted : wanted & PROMISES_BLOCK;
    case TYPE_ARROW:
    case TYPE_TUPLE:
    case TYPE_PACKAGE: return wanted & PROMISES_BLOCK;
    case TYPE_UNBOXED_TUPLE:
    case TYPE_LINK:
    case TYPE_ERROR: return wanted;
    }
    UNREACHABLE();
}

unsigned type_promises(Checker *ck, const Env *env, Type *type, unsigned wanted) {
    return shape_promises((KindQuery){.ck = ck, .env = env}, type, wanted & ~PROMISES_CROSSING) |
           type_crossing(&(CrossingQuery){.ck = ck, .env = env}, type, wanted & PROMISES_CROSSING);
}

static bool has_kind(CrossingQuery *crossing, Type *type, Kind kind, Mismatch *why) {
    KindQuery query = {crossing->ck, crossing->env, .narrows = true};
    unsigned of_shape = kind.promises & ~PROMISES_CROSSING,
             of_modes = kind.promises & PROMISES_CROSSING;
    if (constrain_layout(query, type, kind.layout) &&
        shape_promises(query, type, of_shape) == of_shape &&
        type_crossing(crossing, type, of_modes) == of_modes)
        return true;
    if (why) *why = (Mismatch){MISMATCH_KIND, type, .wanted = kind};
    return false;
}

bool type_constrain_kind(Checker *ck, const Env *env, Type *type, Kind kind, Mismatch *why) {
    return has_kind(&(CrossingQuery){.ck = ck, .env = env, .narrows = true}, type, kind, why);
}

bool type_require_kind(Checker *ck, const Env *env, Type *type, Kind kind, Span span) {
    Mismatch why;
    if (type_constrain_kind(ck, env, type, kind, &why)) return true;
    diag_error(ck->comp, span, "This type has the wrong kind.%s",
               mismatch_explain(ck, env, &why, NULL, NULL));
    return false;
}

bool type_has_declared_kind(Checker *ck, const Env *env, Type *type, const TypeDecl *decl,
                            Mismatch *why) {
    CrossingQuery query = {.ck = ck, .env = env, .assuming = decl->kind_bounds.count ? decl : NULL};
    return has_kind(&query, type, decl->declared_kind, why);
}
