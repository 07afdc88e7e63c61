// Primitives on numbers that are kept in bytes: in strings and in bigarrays.
#include "ir/generic.h"
#include "lower/builtin.h"
#include "lower/join.h"
#include "oxrt/abi.h"
#include "typing/predef.h"
#include "typing/scheme.h"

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

// The words of a bigarray's block, and its flags, as <caml/bigarray.h> has them.
enum {
    BIGARRAY_DATA = 1,
    BIGARRAY_FLAGS = 3,
    BIGARRAY_DIMENSIONS = 5,
    BIGARRAY_MAX_INLINE_RANK = 3
};
enum { BIGARRAY_KIND_AND_LAYOUT = 0x1FF, BIGARRAY_FORTRAN = 0x100 };

static IrValue *bigarray_word(PrimitiveCall *call, uint32_t index) {
    IrBuilder *b = &call->frame->b;
    IrLayout words[BIGARRAY_DIMENSIONS + BIGARRAY_MAX_INLINE_RANK];
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = IR_I64;
    IrForm header = {FORM_BLOCK, OXRT_TAG_CUSTOM, .fields = {words, COUNT_OF(words), 0}};
    // The data's address is read anew after any call, which keeps the bigarray alive until then.
    return (index == BIGARRAY_DATA ? ir_mutable_field : ir_field)(
        b, operand_value(call, 0), ir_form(b->program, header), index, IR_RAW(IR_I64));
}

static IrValue *bigarray_dimension(PrimitiveCall *call, uint32_t dimension) {
    return ir_unary(&call->frame->b, OP_TAG, bigarray_word(call, BIGARRAY_DIMENSIONS + dimension));
}

IrValues expand_bigstring_access(PrimitiveCall *call) {
    IrValue *offset = operand_index(call, 1, bigarray_dimension(call, 0), call->builtin->number);
    return access_scalar(call, 1, scalar_of(call->builtin), bigarray_word(call, BIGARRAY_DATA),
                         offset);
}

IrValues expand_bigarray_dimension(PrimitiveCall *call) {
    return give(call, bigarray_dimension(call, call->builtin->number));
}

// In the order of their numbers in the flags.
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

static IrValues access_bigarray(PrimitiveCall *call, Scalar scalar, bool is_fortran) {
    IrValue *offset = bigarray_offset(call, is_fortran, scalar.width);
    return access_scalar(call, call->builtin->number, scalar, bigarray_word(call, BIGARRAY_DATA),
                         offset);
}

// The kind that the type names, or else the widest that holds such elements, or else -1.
static int likely_kind(const PrimitiveCall *call) {
    uint32_t last = call->builtin->arity - 1;
    IrShape shape =
        last > call->builtin->number ? operand_repr(call, last)->shape : call->result->shape;
    int widest = -1;
    for (int kind = 0; kind < (int)COUNT_OF(bigarray_elements); kind++) {
        if (bigarray_has(call, 1, bigarray_elements[kind].bigarray_kind)) return kind;
        if (bigarray_elements[kind].shape == shape) widest = kind;
    }
    return widest;
}

// `number` is the rank. What the type does not tell is guessed, and C handles a wrong guess.
IrValues expand_bigarray_access(PrimitiveCall *call) {
    int kind = likely_kind(call);
    if (kind < 0) return expand_runtime_call(call);
    Scalar scalar = bigarray_elements[kind];
    bool is_fortran = bigarray_has(call, 2, "fortran_layout");
    if ((is_fortran || bigarray_has(call, 2, "c_layout")) &&
        bigarray_has(call, 1, scalar.bigarray_kind))
        return access_bigarray(call, scalar, is_fortran);

    IrBuilder *b = &call->frame->b;
    IrValue *flags = ir_binary(b, OP_AND, bigarray_word(call, BIGARRAY_FLAGS),
                               ir_bits(b->program, IR_I64, BIGARRAY_KIND_AND_LAYOUT));
    IrValue *guess = ir_bits(b->program, IR_I64, kind | (is_fortran ? BIGARRAY_FORTRAN : 0));
    IrBranch is_right = ir_branch(b, ir_binary(b, OP_EQUAL, flags, guess));
    Join done = {0};
    b->block = is_right.yes;
    join_reach(b, &done, access_bigarray(call, scalar, is_fortran));
    b->block = is_right.no;
    join_reach(b, &done, expand_runtime_call(call));
    return join_enter(b, &done, call->result->words);
}
