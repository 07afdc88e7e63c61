// What `external` declares: the `%` primitives, which become instructions, and functions in C.
#pragma once

#include "lower/repr.h"

typedef struct Builtin Builtin;

typedef struct {
    IrValues words;
    const Env *env;
    Type *type;
} Operand;

typedef struct {
    Frame *frame;
    const ValueDecl *decl;   // Of the external.
    const Operand *operands; // One for each of its parameters.
    const Repr *result;
    Type *result_type;
    IrPlace place; // For a block or a box that it makes.
    Span span;
    bool is_tail; // The function returns its result, and has no region.

    // These belong to `primitive_apply`.
    const Builtin *builtin;
    bool is_misdeclared; // The layouts of the declaration do not suit the primitive.
} PrimitiveCall;

typedef enum { CONNECTIVE_NONE, CONNECTIVE_NOT, CONNECTIVE_AND, CONNECTIVE_OR } Connective;

void primitive_prepare(Lowerer *lowerer);
Connective primitive_connective(Lowerer *lowerer, const Primitive *primitive);
IrValues primitive_apply(PrimitiveCall *call);
