#include "ir/fold.h"
#include "oxrt/abi.h"
#include <math.h>

static IrValue *fold_floats(IrProgram *program, IrOp op, double x, double y) {
    if (op == OP_ADD) return ir_float(program, x + y);
    if (op == OP_SUB) return ir_float(program, x - y);
    if (op == OP_MUL) return ir_float(program, x * y);
    if (op == OP_DIV) return ir_float(program, x / y);
    if (op == OP_EQUAL) return ir_int(program, x == y);
    if (op == OP_NOT_EQUAL) return ir_int(program, x != y);
    if (op == OP_LESS) return ir_int(program, x < y);
    if (op == OP_LESS_EQUAL) return ir_int(program, x <= y);
    return NULL;
}

static IrValue *fold_integer_test(IrProgram *program, IrOp op, int64_t x, int64_t y) {
    if (op == OP_EQUAL) return ir_int(program, x == y);
    if (op == OP_NOT_EQUAL) return ir_int(program, x != y);
    if (op == OP_LESS) return ir_int(program, x < y);
    if (op == OP_LESS_EQUAL) return ir_int(program, x <= y);
    if (op == OP_BELOW) return ir_int(program, (uint64_t)x < (uint64_t)y);
    return ir_int(program, (x > y) - (x < y));
}

static int64_t number_of(const IrValue *constant) {
    return constant->type.layout == IR_VALUE ? constant->bits >> 1 : constant->bits;
}

static IrValue *number_like(IrProgram *program, const IrValue *model, uint64_t number) {
    return model->type.layout == IR_VALUE ? ir_int(program, (int64_t)number)
                                          : ir_bits(program, IR_I64, (int64_t)number);
}

static IrValue *fold_integers(IrProgram *program, IrOp op, const IrValue *a, const IrValue *b) {
    if (op >= OP_EQUAL) return fold_integer_test(program, op, a->bits, b->bits);
    int64_t x = number_of(a), y = number_of(b);
    uint64_t left = (uint64_t)x, right = (uint64_t)y, shift = right & 63;
    if (op == OP_ADD) return number_like(program, a, left + right);
    if (op == OP_SUB) return number_like(program, a, left - right);
    if (op == OP_MUL) return number_like(program, a, left * right);
    if (op == OP_AND) return number_like(program, a, left & right);
    if (op == OP_OR) return number_like(program, a, left | right);
    if (op == OP_XOR) return number_like(program, a, left ^ right);
    if (op == OP_SHIFT_LEFT) return number_like(program, a, left << shift);
    if (op == OP_SHIFT_RIGHT) return number_like(program, a, (uint64_t)(x >> shift));
    if (op == OP_SHIFT_RIGHT_LOGICAL)
        return ir_bits(program, a->type.layout,
                       (int64_t)((uint64_t)a->bits >> shift) | (a->type.layout == IR_VALUE));
    if (y == 0) return NULL;
    if (y == -1) return number_like(program, a, op == OP_DIV ? -left : 0);
    return number_like(program, a, (uint64_t)(op == OP_DIV ? x / y : x % y));
}

static bool is_pointer(const IrValue *value) {
    return value->kind == IR_STRING || value->kind == IR_SYMBOL || ir_known_form(value);
}

// Whether the value is an object that no other such value can be.
static bool is_unique(const IrValue *value) {
    return value->kind == IR_STRING || value->kind == IR_SYMBOL || value->kind == IR_STATIC ||
           ir_defined_by(value, OP_ALLOC);
}

static IrValue *fold_identity_test(IrProgram *program, bool wants_equal, const IrValue *x,
                                   const IrValue *y) {
    if (x->type.layout == IR_F64) return NULL;
    if (x == y) return ir_int(program, wants_equal);
    bool differ = (is_unique(x) && is_unique(y)) || (is_pointer(x) && y->kind == IR_BITS) ||
                  (x->kind == IR_BITS && is_pointer(y)) || (ir_is_leaf(x->type) && ir_is_null(y));
    return differ ? ir_int(program, !wants_equal) : NULL;
}

static IrValue *fold_binary(IrProgram *program, IrOp op, IrValue *x, IrValue *y) {
    bool is_float = x->type.layout == IR_F64;
    if (x->kind == IR_BITS && y->kind == IR_BITS)
        return is_float ? fold_floats(program, op, ir_float_of(x), ir_float_of(y))
                        : fold_integers(program, op, x, y);
    if (op == OP_EQUAL || op == OP_NOT_EQUAL)
        return fold_identity_test(program, op == OP_EQUAL, x, y);
    if (is_float || y->kind != IR_BITS) return NULL;
    if ((op == OP_ADD || op == OP_SUB) && number_of(y) == 0) return x;
    return (op == OP_MUL || op == OP_DIV) && number_of(y) == 1 ? x : NULL;
}

static IrValue *fold_conversion(IrProgram *program, IrOp op, IrValue *x, IrType result) {
    if (op == OP_TAG && ir_defined_by(x, OP_UNTAG)) return x->var.definition->args.items[0];
    if (x->kind != IR_BITS) return NULL;
    if (op == OP_TAG) return ir_int(program, x->bits);
    if (op == OP_UNTAG) return ir_bits(program, IR_I64, x->bits >> 1);
    if (op == OP_WRAP32) return ir_bits(program, IR_I64, (int32_t)x->bits);
    if (op == OP_BITCAST) return ir_bits(program, result.layout, x->bits);
    if (op == OP_CONVERT && result.layout == IR_F64) return ir_float(program, (double)x->bits);
    if (op == OP_NEGATE) return ir_float(program, -ir_float_of(x));
    return op == OP_SQRT ? ir_float(program, sqrt(ir_float_of(x))) : NULL;
}

static IrValue *fold_inspection(IrProgram *program, IrOp op, const IrValue *x) {
    const IrForm *form = ir_known_form(x);
    if (op == OP_IS_INT && x->kind == IR_BITS) return ir_int(program, x->bits & 1);
    if (op == OP_IS_INT && x->type.shape == SHAPE_IMMEDIATE) return ir_int(program, true);
    if (op == OP_IS_INT && is_pointer(x)) return ir_int(program, false);
    if (op == OP_STRING_LENGTH && x->kind == IR_STRING)
        return ir_int(program, (int64_t)x->string.length);
    if (op == OP_SIZE && x->kind == IR_STRING)
        return ir_int(program, (int64_t)(x->string.length / sizeof(int64_t) + 1));
    if (op == OP_TAG_OF && x->kind == IR_SYMBOL) return ir_int(program, OXRT_TAG_OBJECT);
    if (op == OP_TAG_OF && form) return ir_int(program, form->tag);
    if (op == OP_SIZE && form && form->kind == FORM_BLOCK)
        return ir_int(program, form->fields.count);
    return NULL;
}

static IrValue *fold_field(const IrInstr *instr, IrType result) {
    const IrValue *block = instr->args.items[0];
    const IrValues *fields = ir_known_fields(block);
    if (!fields || instr->index >= fields->count) return NULL;
    const IrForm *form = ir_known_form(block);
    // Obj reads a closure or a boxed integer by machine word, not by field.
    if (form->is_mutable || form->kind != (instr->form ? instr->form->kind : FORM_BLOCK))
        return NULL;
    IrValue *field = fields->items[instr->index];
    return field->type.layout == result.layout ? field : NULL;
}

static IrValue *fold_alloc(IrProgram *program, const IrInstr *instr) {
    if (instr->stays_fresh || (instr->form->is_mutable && instr->args.count)) return NULL;
    FOR_EACH (field, instr->args)
        if (!ir_is_constant(field)) return NULL;
    return ir_static(program, instr->form, instr->args);
}

static IrValue *fold_first_word(IrProgram *program, const IrInstr *load) {
    const IrValue *base = load->args.items[0];
    uint8_t bytes[sizeof(int64_t)] = {0};
    if (base->kind != IR_STRING || load->index != sizeof bytes ||
        load->args.items[1] != ir_int(program, 0))
        return NULL;
    size_t length = MIN(base->string.length, sizeof bytes);
    bytes[sizeof bytes - 1] = (uint8_t)(sizeof bytes - 1 - length);
    memcpy(bytes, base->string.data, length);
    int64_t word;
    memcpy(&word, bytes, sizeof word);
    return ir_bits(program, IR_I64, word);
}

IrValue *ir_fold(IrProgram *program, const IrInstr *instr, IrType result) {
    IrOp op = instr->op;
    if (op == OP_ALLOC) return fold_alloc(program, instr);
    if (op == OP_LOAD) return fold_first_word(program, instr);
    if (ir_op_effect(op) != IR_PURE) return NULL;
    FOR_EACH (arg, instr->args)
        if (arg->kind == IR_UNDEFINED) return ir_undefined(program, result);
    IrValue *x = instr->args.items[0];
    if (op <= OP_COMPARE) return fold_binary(program, op, x, instr->args.items[1]);
    if (op <= OP_NARROW) return fold_conversion(program, op, x, result);
    if (op == OP_FIELD) return fold_field(instr, result);
    if (op == OP_MODULE_VALUE) return ir_is_constant(x) ? x : NULL;
    return fold_inspection(program, op, x);
}
