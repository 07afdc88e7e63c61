// Primitives on numbers. `shape` is the type of number, where SHAPE_IMMEDIATE stands for `int`.
#include "ir/generic.h"
#include "lower/builtin.h"

static IrValue *number_at(PrimitiveCall *call, uint32_t index) {
    return operand_number(call, index, call->builtin->shape);
}

static IrValues give_same(const PrimitiveCall *call, IrValue *number) {
    return give_number(call, call->builtin->shape, number);
}

static IrValue *constant_like(IrBuilder *b, const IrValue *model, int64_t number) {
    if (model->type.layout == IR_VALUE) return ir_int(b->program, number);
    return ir_bits(b->program, IR_I64, number);
}

IrValues expand_arithmetic(PrimitiveCall *call) {
    IrValues operands = {0};
    for (uint32_t i = 0; i < call->builtin->arity; i++)
        VEC_PUSH(call->frame->lowerer->arena, &operands, number_at(call, i));
    return give_same(call, ir_operation(&call->frame->b, call->builtin->op, operands));
}

IrValues expand_negate(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    IrValue *x = number_at(call, 0);
    return give_same(call, ir_binary(b, OP_SUB, constant_like(b, x, 0), x));
}

IrValues expand_with_constant(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    IrValue *x = number_at(call, 0);
    IrValue *constant = constant_like(b, x, call->builtin->number);
    return give_same(call, ir_binary(b, call->builtin->op, x, constant));
}

IrValues expand_shift(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    const Builtin *builtin = call->builtin;
    IrValue *x = number_at(call, 0);
    if (builtin->shape == SHAPE_INT32 && builtin->op == OP_SHIFT_RIGHT_LOGICAL)
        x = ir_binary(b, OP_AND, x, constant_like(b, x, UINT32_MAX));
    return give_same(call, ir_binary(b, builtin->op, x, operand_value(call, 1)));
}

IrValues expand_divide(PrimitiveCall *call) {
    IrValue *x = number_at(call, 0), *y = number_at(call, 1);
    return give_same(call, ir_divide(&call->frame->b, call->builtin->op, x, y));
}

IrValues expand_test(PrimitiveCall *call) {
    IrValue *x = number_at(call, 0), *y = number_at(call, 1);
    return give(call, ir_binary(&call->frame->b, call->builtin->op, x, y));
}

IrValues expand_swapped_test(PrimitiveCall *call) {
    IrValue *x = number_at(call, 0), *y = number_at(call, 1);
    return give(call, ir_binary(&call->frame->b, call->builtin->op, y, x));
}

// `number` is the IrComparison.
IrValues expand_compare(PrimitiveCall *call) {
    const Repr *repr = operand_repr(call, 0);
    bool is_number = repr->kind == REPR_NUMBER;
    IrValue *x = is_number ? operand_number(call, 0, repr->shape) : operand_value(call, 0);
    IrValue *y = is_number ? operand_number(call, 1, repr->shape) : operand_value(call, 1);
    return give(call, ir_compare(&call->frame->b, call->builtin->number, repr->shape, x, y));
}

// With equal shapes it boxes or unboxes, which in the boxed variant is nothing at all.
IrValues expand_convert(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    IrShape from = call->builtin->shape, to = call->builtin->target;
    if (from == to && call->frame->lowerer->options.boxed) return expand_identity(call);
    IrValue *x = number_at(call, 0);
    if (from == SHAPE_IMMEDIATE) x = ir_unary(b, OP_UNTAG, x);
    if ((from == SHAPE_FLOAT) != (to == SHAPE_FLOAT)) x = ir_unary(b, OP_CONVERT, x);
    return give_number(call, to, x);
}

IrValues expand_float_bits(PrimitiveCall *call) {
    IrValue *converted = ir_unary(&call->frame->b, call->builtin->op, number_at(call, 0));
    return give_number(call, call->builtin->target, converted);
}

// `number` is the width in bytes.
IrValues expand_swap_bytes(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    IrValue *x = number_at(call, 0);
    if (call->builtin->shape == SHAPE_IMMEDIATE) x = ir_unary(b, OP_UNTAG, x);
    IrValue *unused_bits = ir_int(b->program, 64 - 8 * call->builtin->number);
    x = ir_binary(b, OP_SHIFT_RIGHT_LOGICAL, ir_unary(b, OP_SWAP64, x), unused_bits);
    return give_same(call, x);
}
