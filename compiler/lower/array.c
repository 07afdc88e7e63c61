#include "lower/array.h"
#include "ir/generic.h"
#include "oxrt/abi.h"

// The collector scans either all of an array or none of it.
static uint8_t flat_tag(Frame *frame, const Repr *element) {
    bool has_raw = false, has_pointers = false, only_floats = true;
    FOR_EACH (type, element->flat) {
        has_raw |= type.layout != IR_VALUE;
        has_pointers |= type.layout == IR_VALUE && type.shape != SHAPE_IMMEDIATE;
        only_floats &= type.layout == IR_F64;
    }
    if (has_raw && has_pointers)
        diag_error(frame->lowerer->comp, frame->b.span,
                   "An array whose elements hold both pointers and unboxed numbers is not "
                   "supported");
    return only_floats ? OXRT_TAG_DOUBLE_ARRAY : has_raw ? OXRT_TAG_ABSTRACT : 0;
}

// A block's raw words come after its values, so a mixed element is made all raw.
static IrValue *as_stored(Frame *frame, uint8_t tag, IrValue *word) {
    if (tag != OXRT_TAG_ABSTRACT || word->type.layout != IR_VALUE) return word;
    return ir_unary(&frame->b, OP_UNTAG, word);
}

static IrValue *word_index(Frame *frame, const Repr *element, IrValue *index, uint32_t word) {
    IrBuilder *b = &frame->b;
    IrValue *first = ir_binary(b, OP_MUL, index, ir_int(b->program, element->flat.count));
    return ir_binary(b, OP_ADD, first, ir_int(b->program, word));
}

IrValue *array_new(Frame *frame, const Repr *element, IrPlace place, IrValues words) {
    if (element->kind == REPR_VALUE)
        return ir_array_literal(&frame->b, element->shape, place, words);
    uint8_t tag = words.count ? flat_tag(frame, element) : 0;
    IrValues fields = {0};
    for (uint32_t at = 0; at < words.count; at += element->words.count) {
        IrValues one = ir_values_slice(words, at, at + element->words.count);
        IrValues flat = repr_flatten(frame, element, one);
        FOR_EACH (word, flat) VEC_PUSH(frame->lowerer->arena, &fields, as_stored(frame, tag, word));
    }
    return ir_alloc(&frame->b, ir_block_form(frame->b.program, tag, true, fields), place, fields);
}

IrValue *array_create(Frame *frame, const Repr *element, IrValue *length) {
    IrValue *stride = ir_int(frame->b.program, element->flat.count);
    IrValue *tag = ir_int(frame->b.program, flat_tag(frame, element));
    return call_runtime(frame, "oxrt_array_create", IR_LIST(length, stride, tag),
                        (IrType){IR_VALUE, SHAPE_OTHER});
}

IrValue *array_make(Frame *frame, const Repr *element, IrValue *length, IrValues initial) {
    IrBuilder *b = &frame->b;
    IrType type = {IR_VALUE, SHAPE_OTHER};
    if (element->kind == REPR_VALUE)
        return call_runtime(frame, "caml_array_make", IR_LIST(length, initial.items[0]), type);
    IrValue *array = array_create(frame, element, length);

    IrBlock *loop = ir_join_new(b, IR_ONE_TYPE(IR_INT));
    IrValue *index = loop->params.items[0];
    ir_jump(b, loop, IR_LIST(ir_int(b->program, 0)));
    b->block = loop;
    IrBranch unfilled = ir_branch(b, ir_binary(b, OP_LESS, index, length));
    b->block = unfilled.yes;
    array_set(frame, element, array, index, initial);
    ir_jump(b, loop, IR_LIST(ir_binary(b, OP_ADD, index, ir_int(b->program, 1))));
    b->block = unfilled.no;
    return array;
}

void array_blit(Frame *frame, const Repr *element, IrValues operands) {
    IrValue **at = operands.items;
    IrValues in_words =
        IR_LIST(at[0], word_index(frame, element, at[1], 0), at[2],
                word_index(frame, element, at[3], 0), word_index(frame, element, at[4], 0));
    call_runtime(frame, "caml_array_blit", in_words, IR_INT);
}

IrValue *array_length(Frame *frame, const Repr *element, IrValue *array) {
    IrBuilder *b = &frame->b;
    IrValue *size = ir_unary(b, OP_SIZE, array);
    return ir_binary(b, OP_DIV, size, ir_int(b->program, element->flat.count));
}

IrValues array_get(Frame *frame, const Repr *element, IrValue *array, IrValue *index) {
    IrBuilder *b = &frame->b;
    if (element->kind == REPR_VALUE)
        return one_value(frame, ir_array_get(b, element->shape, array, index));
    bool is_raw = flat_tag(frame, element) != 0;
    IrValues flat = {0};
    FOR_INDEX (i, element->flat) {
        IrType type = element->flat.items[i];
        bool untagged = is_raw && type.layout == IR_VALUE;
        IrValue *at = word_index(frame, element, index, i);
        IrValue *word = ir_element(b, array, at, untagged ? IR_RAW(IR_I64) : type);
        VEC_PUSH(frame->lowerer->arena, &flat, untagged ? ir_unary(b, OP_TAG, word) : word);
    }
    return repr_unflatten(frame, element, flat);
}

void array_set(Frame *frame, const Repr *element, IrValue *array, IrValue *index, IrValues words) {
    if (element->kind == REPR_VALUE) {
        ir_array_set(&frame->b, element->shape, array, index, words.items[0]);
        return;
    }
    uint8_t tag = flat_tag(frame, element);
    IrValues flat = repr_flatten(frame, element, words);
    FOR_INDEX (i, flat) {
        IrValue *word = as_stored(frame, tag, flat.items[i]);
        ir_set_element(&frame->b, array, word_index(frame, element, index, i), word);
    }
}
