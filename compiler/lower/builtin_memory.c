// Primitives on blocks, arrays, bytes and bigarrays.
#include "ir/generic.h"
#include "lower/array.h"
#include "lower/builtin.h"
#include "oxrt/abi.h"
#include "typing/predef.h"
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

// How a number is kept in bytes.
typedef struct {
    const char *bigarray_kind;
    uint32_t width;
    IrShape shape;
    bool is_signed; // Of one that is narrower than its shape.
} Scalar;

static IrValues load_scalar(PrimitiveCall *call, Scalar scalar, IrValue *base, IrValue *offset) {
    IrBuilder *b = &call->frame->b;
    IrValue *bits = ir_load(b, scalar.width, base, offset);
    if (scalar.shape == SHAPE_FLOAT)
        bits = ir_unary(b, scalar.width == 4 ? OP_WIDEN : OP_BITCAST, bits);
    if (scalar.is_signed) {
        IrValue *unused = ir_int(b->program, 64 - 8 * scalar.width);
        bits = ir_binary(b, OP_SHIFT_RIGHT, ir_binary(b, OP_SHIFT_LEFT, bits, unused), unused);
    }
    return give_number(call, scalar.shape, bits);
}

// The number is the last operand.
static IrValues store_scalar(PrimitiveCall *call, Scalar scalar, IrValue *base, IrValue *offset) {
    IrBuilder *b = &call->frame->b;
    IrValue *bits = operand_number(call, call->builtin->arity - 1, scalar.shape);
    if (scalar.shape == SHAPE_IMMEDIATE) bits = ir_unary(b, OP_UNTAG, bits);
    if (scalar.shape == SHAPE_FLOAT)
        bits = ir_unary(b, scalar.width == 4 ? OP_NARROW : OP_BITCAST, bits);
    ir_store(b, scalar.width, base, offset, bits);
    return give_unit(call);
}

// A read has one operand fewer than a write, which ends with the number.
static IrValues access_scalar(PrimitiveCall *call, uint32_t index_count, Scalar scalar,
                              IrValue *base, IrValue *offset) {
    bool is_read = call->builtin->arity == 1 + index_count;
    return (is_read ? load_scalar : store_scalar)(call, scalar, base, offset);
}

static Scalar scalar_of(const Builtin *builtin) {
    return (Scalar){.width = builtin->number, .shape = builtin->shape};
}

// `number` is the width in bytes.
IrValues expand_bytes_access(PrimitiveCall *call) {
    IrValue *bytes = operand_value(call, 0);
    IrValue *length =
        call_checks_bounds(call) ? ir_unary(&call->frame->b, OP_STRING_LENGTH, bytes) : NULL;
    IrValue *offset = operand_index(call, 1, length, call->builtin->number);
    IrBlock *block = call->frame->b.block;
    uint32_t first = block ? block->instrs.count : 0;
    IrValues result = access_scalar(call, 1, scalar_of(call->builtin), bytes, offset);
    Checker *ck = call->frame->lowerer->ck;
    if (type_is(ck, call->operands[0].env, call->operands[0].type, predef_path(ck, PREDEF_STRING)))
        for (uint32_t i = first; block && i < block->instrs.count; i++)
            block->instrs.items[i]->reads_string = block->instrs.items[i]->op == OP_LOAD;
    return result;
}

// Bytes may be lent as a string for a while and then change again, so Jtrt must not see through it.
IrValues expand_bytes_to_string(PrimitiveCall *call) {
    IrValue *bytes = operand_value(call, 0);
    FOR_EACH (unit, call->frame->lowerer->project->units)
        if (unit->in_library && symbol_is(unit->ident->name, "Jtrt"))
            return give(call,
                        ir_emit(&call->frame->b, (IrInstr){.op = OP_OPAQUE, .args = IR_LIST(bytes)},
                                &bytes->type));
    return give(call, bytes);
}

// The words of a bigarray's block, as <caml/bigarray.h> has them.
enum { BIGARRAY_DATA = 1, BIGARRAY_DIMENSIONS = 5, BIGARRAY_MAX_INLINE_RANK = 3 };

static IrValue *bigarray_dimension(PrimitiveCall *call, uint32_t dimension) {
    IrBuilder *b = &call->frame->b;
    IrLayout words[BIGARRAY_DIMENSIONS + BIGARRAY_MAX_INLINE_RANK];
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = IR_I64;
    IrForm header = {FORM_BLOCK, OXRT_TAG_CUSTOM, .fields = {words, COUNT_OF(words), 0}};
    IrValue *raw = ir_field(b, operand_value(call, 0), ir_form(b->program, header),
                            BIGARRAY_DIMENSIONS + dimension, IR_RAW(IR_I64));
    return ir_unary(b, OP_TAG, raw);
}

// It is read anew for each access, which keeps the bigarray, and so its data, alive until then.
static IrValue *bigarray_data(PrimitiveCall *call) {
    IrBuilder *b = &call->frame->b;
    return ir_load(b, 8, operand_value(call, 0), ir_int(b->program, 8 * (int64_t)BIGARRAY_DATA));
}

IrValues expand_bigstring_access(PrimitiveCall *call) {
    IrValue *offset = operand_index(call, 1, bigarray_dimension(call, 0), call->builtin->number);
    return access_scalar(call, 1, scalar_of(call->builtin), bigarray_data(call), offset);
}

IrValues expand_bigarray_dimension(PrimitiveCall *call) {
    return give(call, bigarray_dimension(call, call->builtin->number));
}

static const Scalar bigarray_elements[] = {
    {"float32_elt", 4, SHAPE_FLOAT, false},
    {"float64_elt", 8, SHAPE_FLOAT, false},
    {"int8_signed_elt", 1, SHAPE_IMMEDIATE, true},
    {"int8_unsigned_elt", 1, SHAPE_IMMEDIATE, false},
    {"int16_signed_elt", 2, SHAPE_IMMEDIATE, true},
    {"int16_unsigned_elt", 2, SHAPE_IMMEDIATE, false},
    {"int32_elt", 4, SHAPE_INT32, false},
    {"int64_elt", 8, SHAPE_INT64, false},
    {"int_elt", 8, SHAPE_IMMEDIATE, false},
    {"nativeint_elt", 8, SHAPE_NATIVEINT, false},
};

// Whether this argument of the type `('a, 'kind, 'layout) t` is Bigarray's type of that name.
static bool bigarray_has(const PrimitiveCall *call, uint32_t argument, const char *name) {
    Checker *ck = call->frame->lowerer->ck;
    const Env *env = call->operands[0].env;
    Type *type = type_expand_private(ck, env, call->operands[0].type);
    if (type->kind != TYPE_CONSTRUCTOR || type->constructor.arguments.count != 3) return false;
    type = type_expand(ck, env, type->constructor.arguments.items[argument]);
    return type->kind == TYPE_CONSTRUCTOR && symbol_is(type->constructor.path->name, name) &&
           symbol_is(path_root(type->constructor.path)->name, "Internal_bigarray_kinds");
}

// Fortran's layout counts from 1, and its first index varies fastest.
static IrValue *bigarray_offset(PrimitiveCall *call, bool is_fortran, uint32_t width) {
    IrBuilder *b = &call->frame->b;
    uint32_t rank = call->builtin->number;
    IrValue *offset = NULL;
    for (uint32_t i = 0; i < rank; i++) {
        uint32_t dimension = is_fortran ? rank - 1 - i : i;
        IrValue *size = bigarray_dimension(call, dimension);
        IrValue *origin = ir_int(b->program, is_fortran);
        IrValue *index = ir_binary(b, OP_SUB, operand_value(call, 1 + dimension), origin);
        if (call_checks_bounds(call)) ir_check_bound(b, index, size);
        offset = offset ? ir_binary(b, OP_ADD, ir_binary(b, OP_MUL, offset, size), index) : index;
    }
    return ir_binary(b, OP_MUL, offset, ir_int(b->program, width));
}

// `number` is the rank. Where the type does not tell the kind and the layout, C finds them out.
IrValues expand_bigarray_access(PrimitiveCall *call) {
    bool is_fortran = bigarray_has(call, 2, "fortran_layout");
    if (!is_fortran && !bigarray_has(call, 2, "c_layout")) return expand_runtime_call(call);
    for (size_t i = 0; i < COUNT_OF(bigarray_elements); i++) {
        Scalar scalar = bigarray_elements[i];
        if (!bigarray_has(call, 1, scalar.bigarray_kind)) continue;
        IrValue *offset = bigarray_offset(call, is_fortran, scalar.width);
        return access_scalar(call, call->builtin->number, scalar, bigarray_data(call), offset);
    }
    return expand_runtime_call(call);
}
