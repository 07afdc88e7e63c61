// How the values of a type are held in IR words.
//
// An unboxed number is one raw word, and an unboxed product is the words of its parts. In the boxed
// variant they are a box and a tuple instead, except in arrays and in calls to C, where every
// variant uses the flat form.
#pragma once

#include "lower/frame.h"

typedef enum { REPR_VALUE, REPR_NUMBER, REPR_PRODUCT } ReprKind;

struct Repr {
    ReprKind kind;
    IrShape shape;           // Of the value, or of the box or tuple that could hold it.
    VEC(const Repr *) parts; // REPR_PRODUCT
    IrTypes words;           // In this variant.
    IrTypes flat;
};

// Makes the representations of the predefined types.
void repr_prepare(Lowerer *lowerer);

const Repr *repr_of(Lowerer *lowerer, const Env *env, Type *type);
// The same words, with nothing known of the values among them.
const Repr *repr_without_shapes(Lowerer *lowerer, const Repr *repr);
// Of the elements of an array type.
const Repr *repr_of_elements(Lowerer *lowerer, const Env *env, Type *array);

static inline const Repr *repr_of_expr(const Frame *frame, const Expr *expr) {
    return repr_of(frame->lowerer, expr->env, expr->type);
}

// `words` are those of all the parts.
IrValues product_new(Frame *frame, IrValues words);
IrValues product_part(Frame *frame, const Repr *product, IrValues words, uint32_t index);

IrValues repr_flatten(Frame *frame, const Repr *repr, IrValues words);
IrValues repr_unflatten(Frame *frame, const Repr *repr, IrValues flat);
