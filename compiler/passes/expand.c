// Expansion: rewrites what the back end has no single form for.
// - An array access whose element type is still unknown tests the array's tag.
// - An extension constructor that is made at run time takes a fresh number.
// - A string comparison looks at the first word itself, which mostly settles it.
// - A C call under a handler moves into a function, as only those can be called catching.

#include "ir/generic.h"
#include "oxrt/abi.h"
#include "passes/passes.h"
#include "support/text.h"

static void access_as(IrBuilder *b, IrShape element, const IrInstr *access, IrBlock *join) {
    IrValue **args = access->args.items;
    IrValue *content = access->result ? ir_array_get(b, element, args[0], args[1]) : NULL;
    if (!content) ir_array_set(b, element, args[0], args[1], args[2]);
    ir_jump(b, join, content ? IR_LIST(content) : (IrValues){0});
}

static void expand_access(IrBuilder *b, const IrInstr *access) {
    IrBlock *join = ir_block_new(b->program, b->func);
    if (access->result) {
        access->result->var.definition = NULL;
        VEC_PUSH(b->program->arena, &join->params, access->result);
    }
    IrValue *tag = ir_unary(b, OP_TAG_OF, access->args.items[0]);
    IrBranch flat =
        ir_branch(b, ir_binary(b, OP_EQUAL, tag, ir_int(b->program, OXRT_TAG_DOUBLE_ARRAY)));
    b->block = flat.yes;
    access_as(b, SHAPE_FLOAT, access, join);
    b->block = flat.no;
    access_as(b, SHAPE_OTHER, access, join);
    b->block = join;
}

static void expand_constructor(IrBuilder *b, IrInstr *instr) {
    IrProgram *program = b->program;
    const IrExternal *fresh = ir_external(program, symbol_of(program->comp, "oxrt_fresh_id"), true);
    VEC_PUSH(program->arena, &instr->args,
             ir_call_external(b, fresh, IR_LIST(ir_int(program, 0)), IR_INT));
    instr->op = OP_ALLOC;
    instr->form = ir_block_form(program, OXRT_TAG_OBJECT, false, instr->args);
}

static void wrap_external(IrProgram *program, IrExit *exit) {
    const char *name = arena_printf(program->arena, "External.%s", exit->call.external->name->text);
    IrFunc *wrapper = ir_func_new(program, symbol_of(program->comp, name), exit->span);
    wrapper->results = ir_types_of(program, exit->call.next->params);
    IrBuilder b = ir_builder_new(program, wrapper);
    FOR_EACH (arg, exit->args) ir_param_add(program, wrapper, b.block, arg->type);
    ir_return(&b, ir_emit_call(&b, exit->call, *ir_func_params(wrapper), &wrapper->results));
    exit->call.kind = CALL_DIRECT;
    exit->call.func = wrapper;
}

static IrValue *first_word(IrBuilder *b, IrValue *string) {
    return ir_load(b, sizeof(uint64_t), string, ir_int(b->program, 0));
}

static void answer_if(IrBuilder *b, IrValue *condition, IrBlock *join, IrValue *answer) {
    IrBranch branch = ir_branch(b, condition);
    b->block = branch.yes;
    ir_jump(b, join, IR_LIST(answer));
    b->block = branch.no;
}

static void shortcut_string_equal(IrBuilder *b, IrValue *x, IrValue *y, IrBlock *join) {
    IrValue *left = first_word(b, x), *right = first_word(b, y), *one = ir_int(b->program, 1);
    answer_if(b, ir_binary(b, OP_NOT_EQUAL, left, right), join, ir_int(b->program, false));
    left = ir_unary(b, OP_SIZE, x);
    right = ir_unary(b, OP_SIZE, y);
    answer_if(b, ir_binary(b, OP_EQUAL, ir_binary(b, OP_OR, left, right), one), join, one);
}

// Padding is zeros, which order as they should, but for the last byte of a word.
static IrValue *leading_bytes(IrBuilder *b, IrValue *string) {
    IrValue *in_order = ir_unary(b, OP_SWAP64, first_word(b, string));
    return ir_binary(b, OP_SHIFT_RIGHT_LOGICAL, in_order, ir_int(b->program, 8));
}

static void shortcut_string_compare(IrBuilder *b, IrValue *x, IrValue *y, IrBlock *join) {
    IrValue *left = leading_bytes(b, x), *right = leading_bytes(b, y);
    IrValue *differ = ir_binary(b, OP_NOT_EQUAL, left, right);
    answer_if(b, differ, join, ir_binary(b, OP_COMPARE, left, right));
}

static void expand_external(IrBuilder *b, IrExit exit) {
    Symbol name = exit.call.external->name;
    bool is_equal = symbol_is(name, "caml_string_equal") || symbol_is(name, "caml_bytes_equal");
    bool is_compare =
        symbol_is(name, "caml_string_compare") || symbol_is(name, "caml_bytes_compare");
    if (exit.call.handler) wrap_external(b->program, &b->block->exit);
    if (exit.call.handler || exit.args.count != 2 || (!is_equal && !is_compare)) return;
    b->span = exit.span;
    (is_equal ? shortcut_string_equal
              : shortcut_string_compare)(b, exit.args.items[0], exit.args.items[1], exit.call.next);
    ir_jump(b, exit.call.next, IR_LIST(ir_call_external(b, exit.call.external, exit.args, IR_INT)));
}

static void expand_block(IrBuilder *b, IrBlock *block) {
    IrBlock old = *block;
    block->instrs = (IrInstrs){0};
    b->block = block;
    FOR_EACH (instr, old.instrs) {
        b->span = instr->span;
        b->through_obj = instr->through_obj;
        if (instr->op == OP_NEW_CONSTRUCTOR) expand_constructor(b, instr);
        if (instr->op == OP_ANY_ELEMENT || instr->op == OP_SET_ANY_ELEMENT)
            expand_access(b, instr);
        else
            VEC_PUSH(b->program->arena, &b->block->instrs, instr);
    }
    b->block->exit = old.exit;
    if (ir_calls(b->block, CALL_EXTERNAL)) expand_external(b, old.exit);
}

void expand_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    FOR_EACH (func, program->funcs) {
        IrBuilder b = ir_builder_new(program, func);
        for (uint32_t i = func->blocks.count; i-- > 0;) expand_block(&b, func->blocks.items[i]);
        tidy_func(program, func);
    }
}
