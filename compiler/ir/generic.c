#include "ir/generic.h"
#include "oxrt/abi.h"

void ir_require(IrBuilder *b, IrValue *condition, const char *exception, const char *message) {
    IrProgram *program = b->program;
    IrBranch holds = ir_branch(b, condition);
    b->block = holds.no;
    IrValue *raised = ir_predefined_exception(program, exception);
    if (message) {
        IrValues fields = IR_LIST(raised, ir_shared_string(program, message));
        raised = ir_static(program, ir_block_form(program, 0, false, fields), fields);
    }
    ir_raise(b, raised);
    b->block = holds.yes;
}

void ir_check_bound(IrBuilder *b, IrValue *index, IrValue *length) {
    ir_require(b, ir_binary(b, OP_BELOW, index, length), "Invalid_argument", "index out of bounds");
}

IrValue *ir_divide(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    IrValue *zero = ir_bits(b->program, y->type.layout, y->type.layout == IR_VALUE);
    ir_require(b, ir_binary(b, OP_NOT_EQUAL, y, zero), "Division_by_zero", NULL);
    return ir_binary(b, op, x, y);
}

static const struct {
    const char *external;
    IrOp op;
    bool swapped;
} comparisons[] = {
    [COMPARISON_EQUAL] = {"caml_equal", OP_EQUAL, false},
    [COMPARISON_NOT_EQUAL] = {"caml_notequal", OP_NOT_EQUAL, false},
    [COMPARISON_LESS] = {"caml_lessthan", OP_LESS, false},
    [COMPARISON_LESS_EQUAL] = {"caml_lessequal", OP_LESS_EQUAL, false},
    [COMPARISON_GREATER] = {"caml_greaterthan", OP_LESS, true},
    [COMPARISON_GREATER_EQUAL] = {"caml_greaterequal", OP_LESS_EQUAL, true},
    [COMPARISON_THREE_WAY] = {"caml_compare", OP_COMPARE, false},
};

IrComparison ir_comparison_of(const IrExternal *external) {
    for (IrComparison c = COMPARISON_EQUAL; c <= COMPARISON_THREE_WAY; c++)
        if (symbol_is(external->name, comparisons[c].external)) return c;
    return COMPARISON_NONE;
}

static IrValue *compare_words(IrBuilder *b, IrComparison comparison, IrValue *x, IrValue *y) {
    IrOp op = comparisons[comparison].op;
    return comparisons[comparison].swapped ? ir_binary(b, op, y, x) : ir_binary(b, op, x, y);
}

static IrValue *call_runtime(IrBuilder *b, const char *name, bool noalloc, IrValues args,
                             IrType result) {
    Symbol symbol = symbol_of(b->program->comp, name);
    return ir_call_external(b, ir_external(b->program, symbol, noalloc), args, result);
}

static bool tests_equality(IrComparison comparison) {
    return comparison == COMPARISON_EQUAL || comparison == COMPARISON_NOT_EQUAL;
}

static IrValue *compare_strings(IrBuilder *b, IrComparison comparison, IrValue *x, IrValue *y) {
    bool equality = tests_equality(comparison);
    const char *name = equality ? "caml_string_equal" : "caml_string_compare";
    IrValue *answer = call_runtime(b, name, true, IR_LIST(x, y), IR_INT);
    if (comparison == COMPARISON_EQUAL || comparison == COMPARISON_THREE_WAY) return answer;
    return compare_words(b, equality ? COMPARISON_EQUAL : comparison, answer,
                         ir_int(b->program, 0));
}

static IrValue *compare_leaves(IrBuilder *b, IrComparison comparison, IrShape shape, IrValue *x,
                               IrValue *y) {
    if (shape == SHAPE_STRING) return compare_strings(b, comparison, x, y);
    if (shape == SHAPE_IMMEDIATE) return compare_words(b, comparison, x, y);
    IrValue *left = ir_unbox(b, shape, x), *right = ir_unbox(b, shape, y);
    return compare_words(b, comparison, left, right);
}

static void answer_in(IrBuilder *b, IrBlock *block, IrBlock *join, IrComparison comparison,
                      int order) {
    b->block = block;
    ir_jump(
        b, join,
        IR_LIST(compare_words(b, comparison, ir_int(b->program, order), ir_int(b->program, 0))));
}

// Only one side is known to have the shape. The other may be Null, which comes first, and beside a
// constant constructor it may be a block, which comes later.
static IrValue *compare_with_leaf(IrBuilder *b, IrComparison comparison, IrShape shape, IrValue *x,
                                  IrValue *y) {
    int order_if_less = x->type.shape == shape ? 1 : -1;
    IrValue *other = x->type.shape == shape ? y : x;
    IrBlock *join = ir_join_new(b, IR_ONE_TYPE(IR_INT));
    IrBranch null = ir_branch(b, ir_binary(b, OP_EQUAL, other, ir_bits(b->program, IR_VALUE, 0)));
    answer_in(b, null.yes, join, comparison, order_if_less);
    b->block = null.no;
    if (shape == SHAPE_IMMEDIATE) {
        IrBranch both = ir_branch(b, ir_unary(b, OP_IS_INT, other));
        answer_in(b, both.no, join, comparison, -order_if_less);
        b->block = both.yes;
    }
    ir_jump(b, join, IR_LIST(compare_leaves(b, comparison, shape, x, y)));
    b->block = join;
    return join->params.items[0];
}

IrValue *ir_compare(IrBuilder *b, IrComparison comparison, IrShape shape, IrValue *x, IrValue *y) {
    if (x->type.layout != IR_VALUE || !b->block) return compare_words(b, comparison, x, y);
    if (ir_is_leaf((IrType){IR_VALUE, shape})) return compare_leaves(b, comparison, shape, x, y);
    if (!ir_is_leaf(x->type) && !ir_is_leaf(y->type))
        return call_runtime(b, comparisons[comparison].external, false, IR_LIST(x, y), IR_INT);
    shape = ir_is_leaf(x->type) && y->type.shape != SHAPE_IMMEDIATE ? x->type.shape : y->type.shape;
    bool is_plain =
        x->type.shape == y->type.shape || (shape == SHAPE_IMMEDIATE && tests_equality(comparison));
    return (is_plain ? compare_leaves : compare_with_leaf)(b, comparison, shape, x, y);
}

IrValue *ir_element(IrBuilder *b, IrValue *array, IrValue *index, IrType type) {
    return ir_emit(b, (IrInstr){.op = OP_ELEMENT, .args = IR_LIST(array, index)}, &type);
}

void ir_set_element(IrBuilder *b, IrValue *array, IrValue *index, IrValue *value) {
    ir_emit(b, (IrInstr){.op = OP_SET_ELEMENT, .args = IR_LIST(array, index, value)}, NULL);
}

IrValue *ir_array_get(IrBuilder *b, IrShape element, IrValue *array, IrValue *index) {
    element = ir_shape_both(element, ir_element_shape(array->type.shape));
    if (element == SHAPE_ANY)
        return ir_emit(b, (IrInstr){.op = OP_ANY_ELEMENT, .args = IR_LIST(array, index)}, &IR_ANY);
    if (element != SHAPE_FLOAT) return ir_element(b, array, index, (IrType){IR_VALUE, element});
    return ir_box(b, SHAPE_FLOAT, PLACE_HEAP, ir_element(b, array, index, IR_RAW(IR_F64)));
}

void ir_array_set(IrBuilder *b, IrShape element, IrValue *array, IrValue *index, IrValue *value) {
    element = ir_shape_both(element, ir_element_shape(array->type.shape));
    element = ir_shape_both(element, ir_flatness_from(value->type.shape));
    if (element == SHAPE_FLOAT) value = ir_unbox(b, SHAPE_FLOAT, value);
    IrInstr store = {.op = element == SHAPE_ANY ? OP_SET_ANY_ELEMENT : OP_SET_ELEMENT,
                     .args = IR_LIST(array, index, value),
                     .stores_immediate = element == SHAPE_IMMEDIATE};
    ir_emit(b, store, NULL);
}

IrValue *ir_array_literal(IrBuilder *b, IrShape element, IrPlace place, IrValues elements) {
    IrValues fields = ir_values_copy(b->program, elements);
    bool flat = element == SHAPE_FLOAT && fields.count;
    for (uint32_t i = 0; flat && i < fields.count; i++)
        fields.items[i] = ir_unbox(b, SHAPE_FLOAT, fields.items[i]);
    const IrForm *form = ir_block_form(b->program, flat ? OXRT_TAG_DOUBLE_ARRAY : 0, true, fields);
    IrType type = {IR_VALUE, ir_array_shape(element)};
    IrValue *array =
        ir_emit(b, (IrInstr){.op = OP_ALLOC, .args = fields, .form = form, .place = place}, &type);
    if (element != SHAPE_ANY || !fields.count) return array;
    return call_runtime(b, "caml_make_array", false, IR_LIST(array), type);
}

IrValue *ir_load(IrBuilder *b, uint32_t width, IrValue *base, IrValue *offset) {
    IrInstr load = {.op = OP_LOAD, .args = IR_LIST(base, offset), .index = width};
    return ir_emit(b, load, &IR_RAW(IR_I64));
}

void ir_store(IrBuilder *b, uint32_t width, IrValue *base, IrValue *offset, IrValue *bits) {
    ir_emit(b, (IrInstr){.op = OP_STORE, .args = IR_LIST(base, offset, bits), .index = width},
            NULL);
}
