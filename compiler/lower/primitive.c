#include "ir/generic.h"
#include "lower/builtin.h"
#include "lower/exposure.h"

static IrValue *misdeclared(PrimitiveCall *call, IrLayout layout) {
    call->is_misdeclared = true;
    return ir_undefined(call->frame->b.program, IR_RAW(layout));
}

IrValue *operand_value(PrimitiveCall *call, uint32_t index) {
    IrValues words = call->operands[index].words;
    bool is_value = words.count == 1 && words.items[0]->type.layout == IR_VALUE;
    return is_value ? words.items[0] : misdeclared(call, IR_VALUE);
}

IrValue *operand_number(PrimitiveCall *call, uint32_t index, IrShape shape) {
    if (shape == SHAPE_IMMEDIATE) return operand_value(call, index);
    IrLayout layout = shape == SHAPE_FLOAT ? IR_F64 : IR_I64;
    IrValue *word = call->operands[index].words.items[0];
    if (word->type.layout == IR_VALUE) return ir_unbox(&call->frame->b, shape, word);
    return word->type.layout == layout ? word : misdeclared(call, layout);
}

const Repr *operand_repr(const PrimitiveCall *call, uint32_t index) {
    return repr_of(call->frame->lowerer, call->operands[index].env, call->operands[index].type);
}

// The library relies on its own checks, whatever the program asks for.
bool call_checks_bounds(const PrimitiveCall *call) {
    const Frame *frame = call->frame;
    return call->builtin->is_checked &&
           (!frame->lowerer->options.unsafe || frame->b.func->in_library);
}

IrValue *operand_index(PrimitiveCall *call, uint32_t index, IrValue *length, uint32_t count) {
    IrBuilder *b = &call->frame->b;
    const Repr *repr = operand_repr(call, index);
    bool is_raw = repr->kind == REPR_NUMBER && repr->shape != SHAPE_FLOAT;
    IrValue *given = operand_number(call, index, is_raw ? repr->shape : SHAPE_IMMEDIATE);
    IrValue *first = is_raw ? ir_unary(b, OP_TAG, given) : given;
    if (!call_checks_bounds(call)) return first;
    ir_check_bound(b, given, is_raw ? ir_unary(b, OP_UNTAG, length) : length);
    if (count > 1)
        ir_check_bound(b, ir_binary(b, OP_ADD, first, ir_int(b->program, count - 1)), length);
    return first;
}

IrValues give(const PrimitiveCall *call, IrValue *result) {
    return one_value(call->frame, result);
}

IrValues give_unit(const PrimitiveCall *call) {
    return give(call, unit_value(call->frame));
}

// In the boxed variant, the box of an unboxed number has no mode and so is never in a region.
IrValues give_number(const PrimitiveCall *call, IrShape shape, IrValue *number) {
    IrBuilder *b = &call->frame->b;
    if (shape == SHAPE_IMMEDIATE)
        return give(call, number->type.layout == IR_VALUE ? number : ir_unary(b, OP_TAG, number));
    if (shape == SHAPE_INT32) number = ir_unary(b, OP_WRAP32, number);
    if (call->result->words.items[0].layout != IR_VALUE) return give(call, number);
    IrPlace place = call->result->kind == REPR_VALUE ? call->place : PLACE_HEAP;
    return give(call, ir_box(b, shape, place, number));
}

static IrValues native_argument(PrimitiveCall *call, uint32_t index) {
    NativeForm form = call->decl->primitive->parameters.items[index].form;
    const Repr *repr = operand_repr(call, index);
    if (form == NATIVE_VALUE || repr->kind != REPR_VALUE)
        return repr_flatten(call->frame, repr, call->operands[index].words);
    if (form == NATIVE_UNBOXED) return give(call, operand_number(call, index, repr->shape));
    return give(call, ir_unary(&call->frame->b, OP_UNTAG, operand_value(call, index)));
}

static IrValues call_external(PrimitiveCall *call) {
    Frame *frame = call->frame;
    const Primitive *primitive = call->decl->primitive;
    const Repr *result = call->result;
    if (result->kind == REPR_PRODUCT)
        diag_error(frame->lowerer->comp, call->span,
                   "An external that returns an unboxed product is not supported");
    if (!call->decl->in_library && primitive->parameters.count)
        exposure_add(frame->lowerer, call->operands[0].env, call->decl->type);
    IrValues arguments = {0};
    FOR_INDEX (i, primitive->parameters) values_append(frame, &arguments, native_argument(call, i));
    Symbol name = primitive->native_name ? primitive->native_name : primitive->name;
    const IrExternal *external = ir_external(frame->b.program, name, primitive->noalloc);
    if (result->kind != REPR_NUMBER && primitive->result.form == NATIVE_VALUE)
        return give(call, ir_call_external(&frame->b, external, arguments, result->words.items[0]));
    IrShape shape = primitive->result.form == NATIVE_UNTAGGED ? SHAPE_IMMEDIATE : result->shape;
    IrType raw = IR_RAW(shape == SHAPE_FLOAT ? IR_F64 : IR_I64);
    return give_number(call, shape, ir_call_external(&frame->b, external, arguments, raw));
}

static IrValues expand_builtin(PrimitiveCall *call) {
    Compilation *comp = call->frame->lowerer->comp;
    const char *name = call->decl->primitive->name->text;
    if (!call->builtin) {
        diag_error(comp, call->span, "The primitive \"%s\" is not supported", name);
        return NO_VALUES;
    }
    // `__LOC_OF__` and its kin are the same primitives with an argument.
    uint32_t arity = call->decl->primitive->parameters.count;
    if (arity != call->builtin->arity &&
        !(call->builtin->expand == expand_location && arity == 1)) {
        diag_error(comp, call->span,
                   "The primitive \"%s\" takes %u arguments, but is declared with %u", name,
                   call->builtin->arity, arity);
        return NO_VALUES;
    }
    IrValues result = call->builtin->expand(call);
    bool fits = !frame_is_reachable(call->frame) || ir_values_fit(result, call->result->words);
    if (call->is_misdeclared || !fits)
        diag_error(comp, call->span, "The primitive \"%s\" is not supported at this type", name);
    return result;
}

IrValues primitive_apply(PrimitiveCall *call) {
    Frame *frame = call->frame;
    frame->b.span = call->span;
    call->builtin = builtin_find(frame->lowerer, call->decl->primitive);
    bool is_in_c = !call->builtin && call->decl->primitive->name->text[0] != '%';
    IrValues result = is_in_c ? call_external(call) : expand_builtin(call);
    if (ir_values_fit(result, call->result->words)) return result;
    return undefined_values(frame->b.program, call->result->words);
}

Connective primitive_connective(Lowerer *lowerer, const Primitive *primitive) {
    const Builtin *builtin = builtin_find(lowerer, primitive);
    if (!builtin || builtin->arity != primitive->parameters.count) return CONNECTIVE_NONE;
    return builtin->connective;
}
