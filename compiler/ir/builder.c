#include "ir/builder.h"
#include "ir/fold.h"

IrBuilder ir_builder_new(IrProgram *program, IrFunc *func) {
    return (IrBuilder){program, func, func->blocks.items[0], NULL, func->span, false};
}

IrBlock *ir_join_new(IrBuilder *b, IrTypes params) {
    IrBlock *block = ir_block_new(b->program, b->func);
    FOR_EACH (type, params) ir_param_add(b->program, b->func, block, type);
    return block;
}

IrValue *ir_emit(IrBuilder *b, IrInstr description, const IrType *result) {
    IrProgram *program = b->program;
    if (!b->block) return result ? ir_undefined(program, *result) : NULL;
    IrValue *folded = result ? ir_fold(program, &description, *result) : NULL;
    if (folded) return folded;

    IrInstr *instr = arena_copy(program->arena, &description, sizeof description);
    instr->span = b->span;
    instr->through_obj |= b->through_obj;
    instr->args = ir_values_copy(program, description.args);
    if (instr->op == OP_SET_FIELD || instr->op == OP_SET_ELEMENT)
        instr->stores_immediate |= VEC_LAST(instr->args)->type.shape == SHAPE_IMMEDIATE;
    instr->result = result ? ir_var_new(program, b->func, *result) : NULL;
    if (instr->result) instr->result->var.definition = instr;
    VEC_PUSH(program->arena, &b->block->instrs, instr);
    return instr->result;
}

void ir_insert(IrProgram *program, IrBlock *block, uint32_t position, IrOp op, IrValues args) {
    IrInstr *instr = NEW(program->arena, IrInstr);
    *instr = (IrInstr){.op = op, .span = block->exit.span, .args = ir_values_copy(program, args)};
    VEC_PUSH(program->arena, &block->instrs, instr);
    IrInstr **place = block->instrs.items + position;
    memmove(place + 1, place, (block->instrs.count - 1 - position) * sizeof(IrInstr *));
    *place = instr;
}

static IrType result_type(IrOp op, const IrValue *first) {
    IrLayout layout = first->type.layout;
    if (op == OP_OPAQUE || op == OP_ATOMIC_LOAD) return IR_RAW(layout);
    if (op == OP_MODULE_VALUE) return first->type;
    if (op == OP_NEW_CONSTRUCTOR) return (IrType){IR_VALUE, SHAPE_OTHER};
    if (op == OP_CONVERT || op == OP_BITCAST) return IR_RAW(layout == IR_F64 ? IR_I64 : IR_F64);
    if (op == OP_UNTAG || op == OP_WRAP32 || op == OP_SWAP64 || op == OP_NARROW)
        return IR_RAW(IR_I64);
    if (op == OP_WIDEN || (op >= OP_NEGATE && op <= OP_FMA)) return IR_RAW(IR_F64);
    return op < OP_EQUAL && layout != IR_VALUE ? IR_RAW(layout) : IR_INT;
}

IrValue *ir_operation(IrBuilder *b, IrOp op, IrValues args) {
    IrType result = result_type(op, args.items[0]);
    return ir_emit(b, (IrInstr){.op = op, .args = args}, &result);
}

IrValue *ir_unary(IrBuilder *b, IrOp op, IrValue *x) {
    return ir_operation(b, op, IR_LIST(x));
}

IrValue *ir_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    return ir_operation(b, op, IR_LIST(x, y));
}

IrValue *ir_alloc(IrBuilder *b, const IrForm *form, IrPlace place, IrValues fields) {
    IrInstr alloc = {.op = OP_ALLOC, .args = fields, .form = form, .place = place};
    return ir_emit(b, alloc, &(IrType){IR_VALUE, ir_form_shape(form)});
}

IrValue *ir_closure(IrBuilder *b, IrFunc *func, IrPlace place, IrValues captures) {
    func->capture_count = captures.count;
    return ir_alloc(b, ir_closure_form(b->program, func, captures), place, captures);
}

IrValue *ir_field(IrBuilder *b, IrValue *block, const IrForm *form, uint32_t index, IrType type) {
    IrInstr load = {.op = OP_FIELD, .args = IR_LIST(block), .form = form, .index = index};
    return ir_emit(b, load, &type);
}

IrValue *ir_mutable_field(IrBuilder *b, IrValue *block, const IrForm *form, uint32_t index,
                          IrType type) {
    IrInstr load = {.op = OP_MUTABLE_FIELD, .args = IR_LIST(block), .form = form, .index = index};
    return ir_emit(b, load, &type);
}

void ir_set_field(IrBuilder *b, IrValue *block, const IrForm *form, uint32_t index,
                  IrValue *value) {
    IrValues args = IR_LIST(block, value);
    ir_emit(b, (IrInstr){.op = OP_SET_FIELD, .args = args, .form = form, .index = index}, NULL);
}

IrValues ir_fields(IrBuilder *b, IrValue *block, const IrForm *form) {
    IrValues fields = {0};
    FOR_INDEX (i, form->fields) {
        const IrValue *param = ir_captured_param(form, i);
        IrValue *field =
            ir_field(b, block, form, i, param ? param->type : IR_RAW(form->fields.items[i]));
        if (param) ir_learn_form(field, param->var.known_form);
        VEC_PUSH(b->program->arena, &fields, field);
    }
    return fields;
}

IrValue *ir_box(IrBuilder *b, IrShape number, IrPlace place, IrValue *raw) {
    return ir_alloc(b, ir_box_form(b->program, number), place, IR_LIST(raw));
}

IrValue *ir_unbox(IrBuilder *b, IrShape number, IrValue *boxed) {
    const IrForm *form = ir_box_form(b->program, number);
    return ir_field(b, boxed, form, 0, IR_RAW(form->fields.items[0]));
}

IrValue *ir_region_mark(IrBuilder *b) {
    return ir_emit(b, (IrInstr){.op = OP_REGION_MARK}, &IR_RAW(IR_I64));
}

IrValue *ir_region_mark_first(IrBuilder *b) {
    IrInstrs rest = b->block->instrs;
    b->block->instrs = (IrInstrs){0};
    IrValue *mark = ir_region_mark(b);
    FOR_EACH (instr, rest) VEC_PUSH(b->program->arena, &b->block->instrs, instr);
    return mark;
}

void ir_region_release(IrBuilder *b, IrValue *mark) {
    ir_emit(b, (IrInstr){.op = OP_REGION_RELEASE, .args = IR_LIST(mark)}, NULL);
}

static void finish_block(IrBuilder *b, IrExit exit) {
    if (!b->block) return;
    exit.span = b->span;
    exit.args = ir_values_copy(b->program, exit.args);
    b->block->exit = exit;
    b->block = NULL;
}

// A call's handler has no other predecessor, so each call gets a block that jumps to the real one.
static IrBlock *landing_block(const IrBuilder *b) {
    IrBuilder landing = *b;
    IrBlock *block = landing.block = ir_join_new(&landing, IR_ONE_TYPE(IR_ANY));
    ir_jump(&landing, b->handler, block->params);
    return block;
}

IrValues ir_emit_call(IrBuilder *b, IrCall description, IrValues args, const IrTypes *results) {
    IrValues values = {0};
    if (!b->block) {
        for (uint32_t i = 0; results && i < results->count; i++)
            VEC_PUSH(b->program->arena, &values, ir_undefined(b->program, results->items[i]));
        return values;
    }
    assert(results || !b->handler);
    description.next = results ? ir_join_new(b, *results) : NULL;
    description.handler = b->handler && ir_may_raise(&description) ? landing_block(b) : NULL;
    finish_block(b, (IrExit){.kind = EXIT_CALL, .args = args, .call = description});
    b->block = description.next;
    return b->block ? ir_values_copy(b->program, b->block->params) : values;
}

IrValues ir_call(IrBuilder *b, IrFunc *func, IrValues args) {
    return ir_emit_call(b, (IrCall){.kind = CALL_DIRECT, .func = func}, args, &func->results);
}

void ir_tail_call(IrBuilder *b, IrFunc *func, IrValues args) {
    ir_emit_call(b, (IrCall){.kind = CALL_DIRECT, .func = func}, args, NULL);
}

IrValues ir_apply(IrBuilder *b, IrValue *closure, IrValues args, IrTypes results) {
    IrValues all = ir_values_join(b->program, IR_LIST(closure), args);
    return ir_emit_call(b, (IrCall){.kind = CALL_CLOSURE}, all, &results);
}

void ir_tail_apply(IrBuilder *b, IrValue *closure, IrValues args) {
    IrValues all = ir_values_join(b->program, IR_LIST(closure), args);
    ir_emit_call(b, (IrCall){.kind = CALL_CLOSURE}, all, NULL);
}

// The C library's functions that are single instructions.
static const struct {
    const char *name;
    IrOp op;
    uint32_t arity;
} float_instructions[] = {
    {"sqrt", OP_SQRT, 1},         {"fabs", OP_ABS, 1}, {"floor", OP_FLOOR, 1}, {"ceil", OP_CEIL, 1},
    {"copysign", OP_COPYSIGN, 2}, {"fma", OP_FMA, 3},  {"trunc", OP_TRUNC, 1},
};

IrValue *ir_call_external(IrBuilder *b, const IrExternal *external, IrValues args, IrType result) {
    for (size_t i = 0; result.layout == IR_F64 && i < COUNT_OF(float_instructions); i++)
        if (symbol_is(external->name, float_instructions[i].name) &&
            args.count == float_instructions[i].arity)
            return ir_operation(b, float_instructions[i].op, args);
    IrCall call = {.kind = CALL_EXTERNAL, .external = external};
    IrValues results = ir_emit_call(b, call, args, &IR_ONE_TYPE(result));
    assert(results.count == 1);
    return results.items[0];
}

void ir_jump(IrBuilder *b, IrBlock *target, IrValues args) {
    finish_block(b, (IrExit){.kind = EXIT_JUMP, .args = args, .target = target});
}

void ir_return(IrBuilder *b, IrValues results) {
    finish_block(b, (IrExit){.kind = EXIT_RETURN, .args = results});
}

void ir_note_raise(IrBuilder *b, IrValue *exception) {
    if (!b->program->traces_raises || ir_may_be_caught(exception)) return;
    // Passing only the constructor lets the exception itself be optimised away as usual.
    const IrInstr *alloc = ir_defined_by(exception, OP_ALLOC);
    if (alloc && alloc->form->tag == 0) exception = alloc->args.items[0];
    Symbol name = symbol_of(b->program->comp, "oxrt_backtrace_note_jump");
    ir_call_external(b, ir_external(b->program, name, true), IR_LIST(exception), IR_INT);
}

void ir_raise(IrBuilder *b, IrValue *exception) {
    if (b->handler) ir_note_raise(b, exception);
    if (b->handler)
        ir_jump(b, b->handler, IR_LIST(exception));
    else
        finish_block(b, (IrExit){.kind = EXIT_RAISE, .args = IR_LIST(exception)});
}

void ir_unreachable(IrBuilder *b) {
    finish_block(b, (IrExit){.kind = EXIT_UNREACHABLE});
}

// Where the word is known, code goes on in the current block as the one live target.
static IrBlock *switch_on_known(IrBuilder *b, const IrValue *word, IrCases *cases) {
    IrBlock *otherwise = b->block;
    FOR_INDEX (i, *cases) {
        bool taken = word->kind == IR_BITS && cases->items[i].bits == word->bits;
        cases->items[i].target = taken ? otherwise : NULL;
        if (taken) otherwise = NULL;
    }
    b->block = NULL;
    return otherwise;
}

IrBlock *ir_switch(IrBuilder *b, IrValue *word, IrCases *cases) {
    if (word->kind == IR_UNDEFINED) ir_unreachable(b);
    if (!b->block || !cases->count || word->kind == IR_BITS || ir_known_form(word))
        return switch_on_known(b, word, cases);
    IrExit exit = {.kind = EXIT_SWITCH, .args = IR_LIST(word)};
    FOR_INDEX (i, *cases) {
        cases->items[i].target = ir_block_new(b->program, b->func);
        VEC_PUSH(b->program->arena, &exit.choice.cases, cases->items[i]);
    }
    exit.choice.otherwise = ir_block_new(b->program, b->func);
    finish_block(b, exit);
    return exit.choice.otherwise;
}

IrBranch ir_branch(IrBuilder *b, IrValue *condition) {
    IrCase is_false = {.bits = 1};
    IrBlock *yes = ir_switch(b, condition, &(IrCases){&is_false, 1, 0});
    return (IrBranch){yes, is_false.target};
}
