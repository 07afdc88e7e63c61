// Arithmetic, comparisons and conversions. Floats are strict IEEE: no fast-math flag is ever set.

#include "backend/emitter.h"

// How LLVM spells each operation that has a direct counterpart.
static const struct {
    LLVMOpcode on_integers, on_floats;
    LLVMIntPredicate integer_test;
    LLVMRealPredicate float_test;
    const char *intrinsic;
} counterparts[] = {
    [OP_ADD] = {LLVMAdd, LLVMFAdd},
    [OP_SUB] = {LLVMSub, LLVMFSub},
    [OP_MUL] = {LLVMMul, LLVMFMul},
    [OP_DIV] = {LLVMSDiv, LLVMFDiv},
    [OP_MOD] = {LLVMSRem, LLVMFRem},
    [OP_AND] = {LLVMAnd},
    [OP_OR] = {LLVMOr},
    [OP_XOR] = {LLVMXor},
    [OP_SHIFT_LEFT] = {LLVMShl},
    [OP_SHIFT_RIGHT] = {LLVMAShr},
    [OP_SHIFT_RIGHT_LOGICAL] = {LLVMLShr},
    [OP_EQUAL] = {.integer_test = LLVMIntEQ, .float_test = LLVMRealOEQ},
    [OP_NOT_EQUAL] = {.integer_test = LLVMIntNE, .float_test = LLVMRealUNE},
    [OP_LESS] = {.integer_test = LLVMIntSLT, .float_test = LLVMRealOLT},
    [OP_LESS_EQUAL] = {.integer_test = LLVMIntSLE, .float_test = LLVMRealOLE},
    [OP_BELOW] = {.integer_test = LLVMIntULT},
    [OP_ABS] = {.intrinsic = "llvm.fabs.f64"},
    [OP_SQRT] = {.intrinsic = "llvm.sqrt.f64"},
    [OP_FLOOR] = {.intrinsic = "llvm.floor.f64"},
    [OP_CEIL] = {.intrinsic = "llvm.ceil.f64"},
    [OP_TRUNC] = {.intrinsic = "llvm.trunc.f64"},
    [OP_COPYSIGN] = {.intrinsic = "llvm.copysign.f64"},
    [OP_FMA] = {.intrinsic = "llvm.fma.f64"},
    [OP_SWAP64] = {.intrinsic = "llvm.bswap.i64"},
    [OP_IS_INT] = {0},
};

static bool is_shift(IrOp op) {
    return op >= OP_SHIFT_LEFT && op <= OP_SHIFT_RIGHT_LOGICAL;
}

static LLVMValueRef integer_op(Emitter *e, IrOp op, LLVMValueRef x, LLVMValueRef y) {
    // The machine looks at six bits of a count, where LLVM would make the result poison.
    if (is_shift(op)) y = LLVMBuildAnd(e->builder, emit_untag(e, y), emit_int(e, 63), "");
    return LLVMBuildBinOp(e->builder, counterparts[op].on_integers, x, y, "");
}

static LLVMValueRef tagged_op(Emitter *e, IrOp op, LLVMValueRef x, LLVMValueRef y) {
    LLVMValueRef one = emit_int(e, 1);
    if (op == OP_AND || op == OP_OR) return integer_op(e, op, x, y);
    if (op == OP_ADD || op == OP_SUB)
        return integer_op(e, op, x, LLVMBuildSub(e->builder, y, one, ""));
    if (op == OP_DIV || op == OP_MOD)
        return emit_tag(e, integer_op(e, op, emit_untag(e, x), emit_untag(e, y)));
    if (op != OP_MUL && op != OP_SHIFT_LEFT)
        return LLVMBuildOr(e->builder, integer_op(e, op, x, y), one, "");
    if (op == OP_MUL && LLVMIsAConstantInt(x) && !LLVMIsAConstantInt(y))
        return tagged_op(e, op, y, x);
    LLVMValueRef doubled = LLVMBuildSub(e->builder, x, one, "");
    return LLVMBuildAdd(e->builder, integer_op(e, op, doubled, op == OP_MUL ? emit_untag(e, y) : y),
                        one, "");
}

// The smallest integer divided by -1 would trap, so -1 never reaches the instruction.
static LLVMValueRef raw_division(Emitter *e, IrOp op, LLVMValueRef x, LLVMValueRef y) {
    LLVMBuilderRef b = e->builder;
    LLVMValueRef negates = LLVMBuildICmp(b, LLVMIntEQ, y, emit_int(e, -1), "");
    LLVMValueRef result = integer_op(e, op, x, LLVMBuildSelect(b, negates, emit_int(e, 1), y, ""));
    return op == OP_MOD ? result : LLVMBuildSelect(b, negates, LLVMBuildNeg(b, x, ""), result, "");
}

static LLVMValueRef test(Emitter *e, IrOp op, LLVMValueRef x, LLVMValueRef y) {
    return LLVMTypeOf(x) == e->f64
               ? LLVMBuildFCmp(e->builder, counterparts[op].float_test, x, y, "")
               : LLVMBuildICmp(e->builder, counterparts[op].integer_test, x, y, "");
}

static LLVMValueRef three_way(Emitter *e, LLVMValueRef x, LLVMValueRef y) {
    LLVMBuilderRef b = e->builder;
    LLVMValueRef less = test(e, OP_LESS, x, y), equal = test(e, OP_EQUAL, x, y);
    if (LLVMTypeOf(x) == e->f64) {
        LLVMValueRef x_nan = test(e, OP_NOT_EQUAL, x, x), y_nan = test(e, OP_NOT_EQUAL, y, y);
        less = LLVMBuildOr(b, less, LLVMBuildICmp(b, LLVMIntUGT, x_nan, y_nan, ""), "");
        equal = LLVMBuildOr(b, equal, LLVMBuildAnd(b, x_nan, y_nan, ""), "");
    }
    // In this shape, LLVM turns a test of the result back into a test of the operands.
    LLVMValueRef unequal = LLVMBuildSelect(b, less, emit_int(e, -1), emit_int(e, 3), "");
    return LLVMBuildSelect(b, equal, emit_int(e, 1), unequal, "");
}

static LLVMValueRef binary(Emitter *e, IrOp op, IrLayout layout, LLVMValueRef x, LLVMValueRef y) {
    if (op == OP_COMPARE) return three_way(e, x, y);
    if (op >= OP_EQUAL) return emit_condition(e, test(e, op, x, y));
    if (layout == IR_F64) return LLVMBuildBinOp(e->builder, counterparts[op].on_floats, x, y, "");
    if (layout == IR_VALUE) return tagged_op(e, op, x, y);
    return (op == OP_DIV || op == OP_MOD ? raw_division : integer_op)(e, op, x, y);
}

// Out of range, LLVM's own conversion is poison. OCaml programs see what the instruction gives.
static LLVMValueRef float_to_integer(Emitter *e, LLVMValueRef x) {
    LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(e->f64, 2));
    vector = LLVMBuildInsertElement(e->builder, vector, x, emit_int(e, 0), "");
    return emit_named_call(e, "llvm.x86.sse2.cvttsd2si64", LLVMCCallConv, e->i64, &vector, 1);
}

static LLVMValueRef unary(Emitter *e, IrOp op, LLVMValueRef x, LLVMTypeRef result) {
    LLVMBuilderRef b = e->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(e->context), f32 = LLVMFloatTypeInContext(e->context);
    if (op == OP_NEGATE) return LLVMBuildFNeg(b, x, "");
    if (op == OP_TAG) return emit_tag(e, x);
    if (op == OP_UNTAG) return emit_untag(e, x);
    if (op == OP_BITCAST) return LLVMBuildBitCast(b, x, result, "");
    if (op == OP_CONVERT)
        return result == e->f64 ? LLVMBuildSIToFP(b, x, result, "") : float_to_integer(e, x);
    if (op == OP_IS_INT)
        return emit_condition(e, LLVMBuildTrunc(b, x, LLVMInt1TypeInContext(e->context), ""));
    LLVMValueRef half =
        op == OP_NARROW ? LLVMBuildFPTrunc(b, x, f32, "") : LLVMBuildTrunc(b, x, i32, "");
    if (op == OP_WIDEN) return LLVMBuildFPExt(b, LLVMBuildBitCast(b, half, f32, ""), result, "");
    return LLVMBuildSExt(b, LLVMBuildBitCast(b, half, i32, ""), result, "");
}

static LLVMValueRef low_half(Emitter *e, const IrValue *word) {
    return LLVMBuildTrunc(e->builder, emit_value(e, word), LLVMInt32TypeInContext(e->context), "");
}

// Whether the low half of the result follows from the low halves of the operands.
static bool works_on_low_halves(const IrInstr *instr) {
    IrOp op = instr->op;
    if (op <= OP_MUL || (op >= OP_AND && op <= OP_XOR)) return true;
    if (op != OP_SHIFT_LEFT && op != OP_SHIFT_RIGHT_LOGICAL) return false;
    const IrValue *count = instr->args.items[1];
    if (count->kind != IR_BITS || (uint64_t)count->bits >> 1 >= 32) return false;
    const IrInstr *mask = ir_defined_by(instr->args.items[0], OP_AND);
    return op == OP_SHIFT_LEFT || (mask && mask->args.items[1]->kind == IR_BITS &&
                                   mask->args.items[1]->bits == UINT32_MAX);
}

// LLVM finds an int32's rotations only if its arithmetic is spelt in 32 bits.
static LLVMValueRef wrap_in_32_bits(Emitter *e, const IrInstr *instr) {
    LLVMValueRef x = low_half(e, instr->args.items[0]), y = low_half(e, instr->args.items[1]);
    if (is_shift(instr->op))
        y = LLVMConstInt(LLVMTypeOf(x), (uint64_t)instr->args.items[1]->bits >> 1, false);
    LLVMValueRef half = LLVMBuildBinOp(e->builder, counterparts[instr->op].on_integers, x, y, "");
    return LLVMBuildSExt(e->builder, half, e->i64, "");
}

LLVMValueRef emit_arithmetic(Emitter *e, const IrInstr *instr) {
    const IrValue *first = instr->args.items[0];
    if (instr->op == OP_WRAP32 && first->kind == IR_VAR && first->var.definition &&
        works_on_low_halves(first->var.definition))
        return wrap_in_32_bits(e, first->var.definition);
    LLVMValueRef args[3] = {0};
    FOR_INDEX (i, instr->args) args[i] = emit_value(e, instr->args.items[i]);
    LLVMTypeRef result = emit_type(e, instr->result->type.layout);
    const char *intrinsic = counterparts[instr->op].intrinsic;
    if (intrinsic)
        return emit_named_call(e, intrinsic, LLVMCCallConv, result, args, instr->args.count);
    if (instr->op > OP_COMPARE) return unary(e, instr->op, args[0], result);
    return binary(e, instr->op, instr->args.items[0]->type.layout, args[0], args[1]);
}
