// Primitives on blocks and arrays.
#include "ir/generic.h"
#include "lower/array.h"
#include "lower/builtin.h"
#include "typing/scheme.h"

// `number` says whether it is mutable.
IrValues expand_make_block(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    IrValues fields = give(call, operand_value(call, 0));
    const IrForm *form = ir_block_form(b->program, 0, call->builtin->number, fields);
    return give(call, ir_alloc(b, form, call->place, fields));
}

// `fst` and `!` are one primitive, so only the type tells that the field is immutable.
IrValues expand_field(PrimitiveCall *call) {
    const Operand *block = &call->operands[0];
    bool is_tuple =
        type_expand(call->frame->lowerer->ck, block->env, block->type)->kind == TYPE_TUPLE;
    IrType type = {IR_VALUE, call->result->shape};
    return give(call,
                (is_tuple ? ir_field : ir_mutable_field)(&call->frame->b, operand_value(call, 0),
                                                         NULL, call->builtin->number, type));
}

IrValues expand_set_field(PrimitiveCall *call) {
    IrValue *block = operand_value(call, 0), *value = operand_value(call, 1);
    ir_set_field(&call->frame->b, block, NULL, call->builtin->number, value);
    return give_unit(call);
}

IrValues expand_step_field(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    IrValue *block = operand_value(call, 0);
    IrValue *old = ir_mutable_field(b, block, NULL, 0, IR_INT);
    IrValue *step = ir_int(b->program, call->builtin->number);
    ir_set_field(b, block, NULL, 0, ir_binary(b, OP_ADD, old, step));
    return give_unit(call);
}

// A `floatarray` has floats, whatever its declared type.
static const Repr *elements_of(const PrimitiveCall *call) {
    Lowerer *lowerer = call->frame->lowerer;
    if (call->builtin->shape == SHAPE_FLOAT) return lowerer->value_reprs[SHAPE_FLOAT];
    return repr_of_elements(lowerer, call->operands[0].env, call->operands[0].type);
}

IrValues expand_array_length(PrimitiveCall *call) {
    return give(call, array_length(call->frame, elements_of(call), operand_value(call, 0)));
}

static IrValue *array_index(PrimitiveCall *call, const Repr *element) {
    IrValue *array = operand_value(call, 0);
    IrValue *length = call_checks_bounds(call) ? array_length(call->frame, element, array) : NULL;
    return operand_index(call, 1, length, 1);
}

IrValues expand_array_get(PrimitiveCall *call) {
    Frame *frame = call->frame;
    const Repr *element = elements_of(call);
    IrValue *array = operand_value(call, 0), *index = array_index(call, element);
    if (element->shape != SHAPE_FLOAT) return array_get(frame, element, array, index);
    return give_number(call, SHAPE_FLOAT, ir_element(&frame->b, array, index, IR_RAW(IR_F64)));
}

static IrValues through_obj(PrimitiveCall *call, IrValues (*access)(PrimitiveCall *)) {
    call->frame->b.through_obj = true;
    IrValues results = access(call);
    call->frame->b.through_obj = false;
    return results;
}

IrValues expand_obj_field(PrimitiveCall *call) {
    return through_obj(call, expand_array_get);
}

IrValues expand_obj_set_field(PrimitiveCall *call) {
    return through_obj(call, expand_array_set);
}

IrValues expand_array_set(PrimitiveCall *call) {
    Frame *frame = call->frame;
    const Repr *element = elements_of(call);
    IrValue *array = operand_value(call, 0), *index = array_index(call, element);
    IrValues words = call->operands[2].words;
    if (element->shape == SHAPE_FLOAT)
        ir_set_element(&frame->b, array, index, operand_number(call, 2, SHAPE_FLOAT));
    else if (ir_values_fit(words, element->words))
        array_set(frame, element, array, index, words);
    else
        call->is_misdeclared = true;
    return give_unit(call);
}

IrValues expand_array_make(PrimitiveCall *call) {
    IrValue *length = operand_value(call, 0);
    return give(call,
                array_make(call->frame, operand_repr(call, 1), length, call->operands[1].words));
}

IrValues expand_array_create(PrimitiveCall *call) {
    const Operand *length = &call->operands[0];
    const Repr *element = repr_of_elements(call->frame->lowerer, length->env, call->result_type);
    FOR_EACH (word, element->flat)
        call->is_misdeclared |= word.layout == IR_VALUE && word.shape != SHAPE_IMMEDIATE;
    return give(call, array_create(call->frame, element, operand_value(call, 0)));
}

IrValues expand_array_blit(PrimitiveCall *call) {
    IrValues operands = {0};
    for (uint32_t i = 0; i < call->builtin->arity; i++)
        VEC_PUSH(call->frame->lowerer->arena, &operands, operand_value(call, i));
    array_blit(call->frame, elements_of(call), operands);
    return give_unit(call);
}
