#include "passes/lanes.h"

LaneKind lanes_kind_of_result(const Lanes *lanes, const IrInstr *instr) {
    IrOp op = instr->op;
    bool computes = ir_op_effect(op) == IR_PURE || op == OP_ELEMENT || op == OP_MUTABLE_FIELD;
    if (!computes || instr->through_obj) return LANES_UNKNOWN;
    LaneKind kind = LANES_SAME;
    FOR_EACH (arg, instr->args) kind = MAX(kind, lanes_kind(lanes, arg));
    if (kind != LANES_COUNTED) return kind;
    if (op != OP_ADD && op != OP_SUB) return LANES_VARIED;
    bool adds_same = lanes_kind(lanes, instr->args.items[1]) <= LANES_SAME ||
                     (op == OP_ADD && lanes_kind(lanes, instr->args.items[0]) <= LANES_SAME);
    return adds_same ? LANES_COUNTED : LANES_VARIED;
}

IrValue **lanes_slot(const Lanes *lanes, const IrValue *var, uint32_t lane) {
    size_t first = (size_t)var->id * lanes->count;
    return &lanes->values[first + (lanes_kind(lanes, var) == LANES_SAME ? 0 : lane)];
}

void lanes_require(Lanes *lanes, IrValue *condition) {
    IrBranch holds = ir_branch(&lanes->b, condition);
    lanes->b.block = holds.no;
    ir_jump(&lanes->b, lanes->give_up, (IrValues){0});
    lanes->b.block = holds.yes;
}

// Counted indices are in bounds if the first and the last are.
static bool is_settled_by_ends(const Lanes *lanes, const IrValue *index, const IrValue *limit) {
    return lanes_kind(lanes, index) == LANES_COUNTED && lanes_kind(lanes, limit) <= LANES_SAME;
}

// The source may have left the check out, knowing that this turn would not come.
static void guard_element(Lanes *lanes, const IrInstr *load, uint32_t lane) {
    IrValue **args = load->args.items;
    bool by_ends = is_settled_by_ends(lanes, args[1], args[0]);
    if (by_ends && lane) {
        lanes_value(lanes, load->result, 0);
        return;
    }
    IrBuilder *b = &lanes->b;
    IrValue *array = lanes_value(lanes, args[0], lane), *size = ir_unary(b, OP_SIZE, array);
    lanes_require(lanes, ir_binary(b, OP_BELOW, lanes_value(lanes, args[1], lane), size));
    if (by_ends)
        lanes_require(lanes,
                      ir_binary(b, OP_BELOW, lanes_value(lanes, args[1], lanes->count - 1), size));
    if (load->result->type.layout != lanes->written_layout) return;
    FOR_EACH (written, lanes->written)
        lanes_require(lanes, ir_binary(b, OP_NOT_EQUAL, array, written));
}

// A growable array may fill its spare elements with an integer, whatever their type.
static void guard_block(Lanes *lanes, const IrInstr *instr, uint32_t lane) {
    IrValue *block = instr->args.items[0];
    bool looks_inside = instr->op >= OP_TAG_OF && instr->op <= OP_ELEMENT;
    if (!lane || !looks_inside || lanes_kind(lanes, block) != LANES_VARIED) return;
    IrValue *is_int = ir_unary(&lanes->b, OP_IS_INT, lanes_value(lanes, block, lane));
    lanes_require(lanes, ir_binary(&lanes->b, OP_EQUAL, is_int, ir_int(lanes->b.program, false)));
}

IrValue *lanes_value(Lanes *lanes, IrValue *value, uint32_t lane) {
    LaneKind kind = lanes_kind(lanes, value);
    if (kind == LANES_OUTSIDE) return value;
    IrValue **slot = lanes_slot(lanes, value, lane);
    if (*slot) return *slot;
    IrBuilder *b = &lanes->b;
    // In this form, LLVM sees that the lanes read neighbouring elements.
    if (kind == LANES_COUNTED && lane) {
        IrValue *first = lanes_value(lanes, value, 0);
        return *slot = ir_binary(b, OP_ADD, first, ir_int(b->program, lane * lanes->step));
    }
    IrInstr instr = *value->var.definition;
    guard_block(lanes, &instr, lane);
    if (instr.op == OP_ELEMENT) guard_element(lanes, &instr, lane);
    instr.args = ir_values_copy(b->program, instr.args);
    FOR_INDEX (i, instr.args) instr.args.items[i] = lanes_value(lanes, instr.args.items[i], lane);
    b->span = instr.span;
    return *slot = ir_emit(b, instr, &value->type);
}

void lanes_follow(Lanes *lanes, const IrExit *choice, IrValue *word, const IrBlock *target,
                  IrBlock *otherwise) {
    IrBuilder *b = &lanes->b;
    IrExit copy = *choice;
    IrCases *cases = &copy.choice.cases;
    cases->items = arena_copy(b->program->arena, cases->items, cases->count * sizeof(IrCase));
    copy.choice.otherwise = ir_switch(b, word, cases);
    IrBlock *onward = NULL;
    for (uint32_t i = 0; i < ir_successor_count(&copy); i++) {
        b->block = *ir_successor(&copy, i);
        if (*ir_successor((IrExit *)choice, i) == target)
            onward = b->block;
        else
            ir_jump(b, otherwise, (IrValues){0});
    }
    b->block = onward;
}

void lanes_require_path(Lanes *lanes, const IrExit *choice, const IrBlock *target, uint32_t count) {
    IrValue *word = choice->args.items[0];
    const IrInstr *below = ir_defined_by(word, OP_BELOW);
    bool by_ends = below && target == choice->choice.otherwise &&
                   choice->choice.cases.items[0].bits == 1 &&
                   is_settled_by_ends(lanes, below->args.items[0], below->args.items[1]);
    if (lanes_kind(lanes, word) <= LANES_SAME) count = 1;
    for (uint32_t lane = 0; lane < count; lane++)
        if (!by_ends || !lane || lane == count - 1)
            lanes_follow(lanes, choice, lanes_value(lanes, word, lane), target, lanes->give_up);
}
