#include "lower/repr.h"
#include "typing/predef.h"
#include "typing/scheme.h"
#include "typing/type_kind.h"

// Arrays and [@@unboxed] types may be recursive. Past this depth only a type's kind is asked for.
enum { MAX_DEPTH = 8 };

static const struct {
    PredefType type;
    IrShape shape;
    bool is_unboxed;
} predefined[] = {
    {PREDEF_INT, SHAPE_IMMEDIATE, false},
    {PREDEF_CHAR, SHAPE_IMMEDIATE, false},
    {PREDEF_BOOL, SHAPE_IMMEDIATE, false},
    {PREDEF_UNIT, SHAPE_IMMEDIATE, false},
    {PREDEF_STRING, SHAPE_STRING, false},
    {PREDEF_BYTES, SHAPE_STRING, false},
    {PREDEF_FLOAT, SHAPE_FLOAT, false},
    {PREDEF_INT32, SHAPE_INT32, false},
    {PREDEF_INT64, SHAPE_INT64, false},
    {PREDEF_NATIVEINT, SHAPE_NATIVEINT, false},
    {PREDEF_UNBOXED_FLOAT, SHAPE_FLOAT, true},
    {PREDEF_UNBOXED_INT32, SHAPE_INT32, true},
    {PREDEF_UNBOXED_INT64, SHAPE_INT64, true},
    {PREDEF_UNBOXED_NATIVEINT, SHAPE_NATIVEINT, true},
    {PREDEF_FLOATARRAY, SHAPE_FLOAT_ARRAY, false},
    {PREDEF_EXN, SHAPE_OTHER, false},
    {PREDEF_LIST, SHAPE_OTHER, false},
    {PREDEF_OPTION, SHAPE_OTHER, false},
    {PREDEF_LAZY, SHAPE_OTHER, false},
};

static Repr *repr_new(Lowerer *lowerer, ReprKind kind, IrShape shape) {
    Repr *repr = NEW(lowerer->arena, Repr);
    *repr = (Repr){.kind = kind, .shape = shape};
    if (kind == REPR_VALUE || lowerer->options.boxed)
        VEC_PUSH(lowerer->arena, &repr->words, (IrType){IR_VALUE, shape});
    if (kind == REPR_VALUE) repr->flat = repr->words;
    return repr;
}

static const Repr *number_repr(Lowerer *lowerer, IrShape box) {
    Repr *repr = repr_new(lowerer, REPR_NUMBER, box);
    VEC_PUSH(lowerer->arena, &repr->flat, IR_RAW(box == SHAPE_FLOAT ? IR_F64 : IR_I64));
    if (!lowerer->options.boxed) repr->words = repr->flat;
    return repr;
}

static void product_add(Lowerer *lowerer, Repr *product, const Repr *part) {
    VEC_PUSH(lowerer->arena, &product->parts, part);
    FOR_EACH (type, part->flat) VEC_PUSH(lowerer->arena, &product->flat, type);
    if (!lowerer->options.boxed) product->words = product->flat;
}

void repr_prepare(Lowerer *lowerer) {
    for (IrShape shape = SHAPE_ANY; shape <= SHAPE_OTHER; shape++)
        lowerer->value_reprs[shape] = repr_new(lowerer, REPR_VALUE, shape);
    for (size_t i = 0; i < COUNT_OF(predefined); i++) {
        IrShape shape = predefined[i].shape;
        const Repr *repr =
            predefined[i].is_unboxed ? number_repr(lowerer, shape) : lowerer->value_reprs[shape];
        const Ident *ident = predef_path(lowerer->ck, predefined[i].type)->ident;
        map_put(lowerer->arena, &lowerer->reprs, ident, (Repr *)repr);
    }
}

static const Repr *repr_of_layout(Lowerer *lowerer, Layout layout) {
    switch (layout.kind) {
    case LAYOUT_VALUE:
    case LAYOUT_UNKNOWN:
    case LAYOUT_ANY: return lowerer->value_reprs[SHAPE_ANY];
    case LAYOUT_FLOAT64: return number_repr(lowerer, SHAPE_FLOAT);
    case LAYOUT_BITS64: return number_repr(lowerer, SHAPE_INT64);
    case LAYOUT_BITS32: return number_repr(lowerer, SHAPE_INT32);
    case LAYOUT_WORD: return number_repr(lowerer, SHAPE_NATIVEINT);
    case LAYOUT_PRODUCT: break;
    }
    Repr *product = repr_new(lowerer, REPR_PRODUCT, SHAPE_OTHER);
    for (uint32_t i = 0; i < layout.count; i++)
        product_add(lowerer, product, repr_of_layout(lowerer, layout.factors[i]));
    return product;
}

static const Repr *repr_of_kind(Lowerer *lowerer, const Env *env, Type *type) {
    Layout layout = type_layout(lowerer->ck, env, type);
    if (layout.kind != LAYOUT_VALUE) return repr_of_layout(lowerer, layout);
    const unsigned immediate = KIND_EXTERNAL | KIND_NON_NULL;
    unsigned promises = type_promises(lowerer->ck, env, type, immediate | KIND_NON_FLOAT);
    if ((promises & immediate) == immediate) return lowerer->value_reprs[SHAPE_IMMEDIATE];
    return lowerer->value_reprs[promises & KIND_NON_FLOAT ? SHAPE_OTHER : SHAPE_ANY];
}

static const Repr *repr_at_depth(Lowerer *lowerer, const Env *env, Type *type, uint32_t depth);

static const Repr *repr_of_field(Lowerer *lowerer, const Env *env, const Type *instance,
                                 Types params, const FieldDecl *field, uint32_t depth) {
    Type *type = type_apply(lowerer->ck, env, params, field->type, instance->constructor.arguments);
    return repr_at_depth(lowerer, env, type, depth + 1);
}

static const Repr *repr_of_record(Lowerer *lowerer, const Env *env, Type *type,
                                  const TypeDecl *decl, uint32_t depth) {
    if (decl->record_form == RECORD_TRANSPARENT)
        return repr_of_field(lowerer, env, type, decl->params, decl->fields.items[0], depth);
    if (decl->record_form == RECORD_INLINE) return repr_of_kind(lowerer, env, type);
    if (decl->record_form != RECORD_PRODUCT) return lowerer->value_reprs[SHAPE_OTHER];
    Repr *product = repr_new(lowerer, REPR_PRODUCT, SHAPE_OTHER);
    FOR_EACH (field, decl->fields)
        product_add(lowerer, product,
                    repr_of_field(lowerer, env, type, decl->params, field, depth));
    return product;
}

static const Repr *repr_of_variant(Lowerer *lowerer, const Env *env, Type *type,
                                   const TypeDecl *decl, uint32_t depth) {
    const ConstructorDecl *first = decl->constructors.count ? decl->constructors.items[0] : NULL;
    if (!first || first->form == CONSTRUCTOR_CONSTANT || first->form == CONSTRUCTOR_BLOCK)
        return lowerer->value_reprs[decl->block_count ? SHAPE_OTHER : SHAPE_IMMEDIATE];
    if (first->form == CONSTRUCTOR_NULL || first->is_gadt) return repr_of_kind(lowerer, env, type);
    return repr_of_field(lowerer, env, type, decl->params, first->arguments.items[0], depth);
}

static const Repr *repr_of_array(Lowerer *lowerer, const Env *env, Type *type, uint32_t depth) {
    const Repr *element =
        repr_at_depth(lowerer, env, type->constructor.arguments.items[0], depth + 1);
    IrShape shape = element->kind == REPR_VALUE ? ir_array_shape(element->shape) : SHAPE_OTHER;
    return lowerer->value_reprs[shape];
}

static const Repr *repr_of_named(Lowerer *lowerer, const Env *env, Type *type, uint32_t depth) {
    const Path *path = type->constructor.path;
    if (path_equal(path, predef_path(lowerer->ck, PREDEF_ARRAY)))
        return repr_of_array(lowerer, env, type, depth);
    const TypeDecl *decl = env_find_type(lowerer->ck, env, path);
    switch (decl->kind) {
    case DECL_RECORD: return repr_of_record(lowerer, env, type, decl, depth);
    case DECL_VARIANT: return repr_of_variant(lowerer, env, type, decl, depth);
    case DECL_OPEN: return lowerer->value_reprs[SHAPE_OTHER];
    case DECL_ABSTRACT: return repr_of_kind(lowerer, env, type);
    }
    UNREACHABLE();
}

static const Repr *predefined_repr(const Lowerer *lowerer, const Type *type) {
    if (type->kind != TYPE_CONSTRUCTOR || type->constructor.path->kind != PATH_IDENT) return NULL;
    return map_get(&lowerer->reprs, type->constructor.path->ident);
}

static const Repr *repr_at_depth(Lowerer *lowerer, const Env *env, Type *type, uint32_t depth) {
    const Repr *known = predefined_repr(lowerer, type_resolve(type));
    if (known) return known;
    type = type_expand_private(lowerer->ck, env, type);
    if ((known = predefined_repr(lowerer, type))) return known;
    if (type->kind == TYPE_ARROW || type->kind == TYPE_TUPLE || type->kind == TYPE_PACKAGE)
        return lowerer->value_reprs[SHAPE_OTHER];
    if (type->kind == TYPE_CONSTRUCTOR && depth < MAX_DEPTH)
        return repr_of_named(lowerer, env, type, depth);
    if (type->kind != TYPE_UNBOXED_TUPLE) return repr_of_kind(lowerer, env, type);
    Repr *product = repr_new(lowerer, REPR_PRODUCT, SHAPE_OTHER);
    FOR_EACH (element, type->elements)
        product_add(lowerer, product, repr_at_depth(lowerer, env, element, depth));
    return product;
}

const Repr *repr_of(Lowerer *lowerer, const Env *env, Type *type) {
    return repr_at_depth(lowerer, env, type, 0);
}

const Repr *repr_without_shapes(Lowerer *lowerer, const Repr *repr) {
    if (repr->kind == REPR_VALUE) return lowerer->value_reprs[SHAPE_ANY];
    if (repr->kind == REPR_NUMBER) return repr;
    Repr *product = repr_new(lowerer, REPR_PRODUCT, SHAPE_OTHER);
    FOR_EACH (part, repr->parts) product_add(lowerer, product, repr_without_shapes(lowerer, part));
    return product;
}

const Repr *repr_of_elements(Lowerer *lowerer, const Env *env, Type *array) {
    array = type_expand_private(lowerer->ck, env, array);
    if (type_is(lowerer->ck, env, array, predef_path(lowerer->ck, PREDEF_ARRAY)))
        return repr_of(lowerer, env, array->constructor.arguments.items[0]);
    return lowerer->value_reprs[ir_element_shape(repr_of(lowerer, env, array)->shape)];
}

IrValues product_new(Frame *frame, IrValues words) {
    return frame->lowerer->options.boxed ? one_value(frame, alloc_tuple(frame, words)) : words;
}

IrValues product_part(Frame *frame, const Repr *product, IrValues words, uint32_t index) {
    IrTypes types = product->parts.items[index]->words;
    if (frame->lowerer->options.boxed)
        return one_value(frame, ir_field(&frame->b, words.items[0], NULL, index, types.items[0]));
    uint32_t start = 0;
    for (uint32_t i = 0; i < index; i++) start += product->parts.items[i]->words.count;
    return ir_values_slice(words, start, start + types.count);
}

IrValues repr_flatten(Frame *frame, const Repr *repr, IrValues words) {
    if (!frame->lowerer->options.boxed || repr->kind == REPR_VALUE) return words;
    if (repr->kind == REPR_NUMBER)
        return one_value(frame, ir_unbox(&frame->b, repr->shape, words.items[0]));
    IrValues flat = {0};
    FOR_INDEX (i, repr->parts) {
        IrValues part = product_part(frame, repr, words, i);
        values_append(frame, &flat, repr_flatten(frame, repr->parts.items[i], part));
    }
    return flat;
}

IrValues repr_unflatten(Frame *frame, const Repr *repr, IrValues flat) {
    if (!frame->lowerer->options.boxed || repr->kind == REPR_VALUE) return flat;
    if (repr->kind == REPR_NUMBER)
        return one_value(frame, ir_box(&frame->b, repr->shape, PLACE_HEAP, flat.items[0]));
    IrValues words = {0};
    uint32_t start = 0;
    FOR_EACH (part, repr->parts) {
        IrValues own = ir_values_slice(flat, start, start + part->flat.count);
        values_append(frame, &words, repr_unflatten(frame, part, own));
        start += part->flat.count;
    }
    return product_new(frame, words);
}
