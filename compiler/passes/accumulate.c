// Accumulation: a recursive call whose result is only added to becomes a loop that carries the sum.
// Integers wrap around, so the order of the additions does not matter.
//     sum l = ... head + sum rest   ==>   go l total = ... go rest (head + total)
// The original stays as the first turn, so its other tail calls stay tail calls.

#include "ir/builder.h"
#include "ir/clone.h"
#include "passes/chains.h"
#include "passes/passes.h"

static uint32_t count_uses(const IrBlock *block, const IrValue *value) {
    uint32_t uses = 0;
    FOR_EACH (instr, block->instrs)
        FOR_EACH (arg, instr->args) uses += arg == value;
    return uses + (block->exit.args.items[0] == value);
}

static bool only_adds_to_result(const IrBlock *block, const IrFunc *self) {
    if (!chain_goes_on(block, self)) return false;
    const IrBlock *next = block->exit.call.next;
    const IrValue *sum = next->params.items[0];
    FOR_EACH (instr, next->instrs) {
        if (ir_op_effect(instr->op) != IR_PURE) return false;
        bool adds = (instr->op == OP_ADD && instr->args.items[1] == sum) ||
                    (instr->op <= OP_SUB && instr->args.items[0] == sum);
        if (!adds) continue;
        if (count_uses(next, sum) != 1) return false;
        sum = instr->result;
    }
    return sum != next->params.items[0] && sum == next->exit.args.items[0];
}

// A copy that adds one more argument to its result.
static IrFunc *make_adder(IrProgram *program, const IrFunc *func, IrType type) {
    IrFunc *adder = ir_clone(program, func);
    IrBuilder b = ir_builder_new(program, adder);
    IrValue *total = ir_param_add(program, adder, b.block, type);
    for (uint32_t i = 0, count = adder->blocks.count; i < count; i++) {
        IrExit exit = (b.block = adder->blocks.items[i])->exit;
        b.span = exit.span;
        if (only_adds_to_result(b.block, func)) {
            ir_jump(&b, exit.call.next, IR_LIST(total));
            b.block = exit.call.next;
            ir_tail_call(&b, adder, ir_values_join(program, exit.args, b.block->exit.args));
        } else if (!ir_calls_func(b.block, adder)) {
            IrValue *result = chain_take_result(&b, func->results);
            if (result) ir_return(&b, IR_LIST(ir_binary(&b, OP_ADD, total, result)));
        }
    }
    tidy_func(program, adder);
    return adder;
}

static void transform(IrProgram *program, IrFunc *func) {
    if (!chain_may_loop(func) || func->results.items[0].layout == IR_F64) return;
    IrLayout layout = func->results.items[0].layout;
    IrValue *zero = ir_bits(program, layout, layout == IR_VALUE);
    IrFunc *adder = NULL;
    FOR_EACH (block, func->blocks) {
        if (!only_adds_to_result(block, func)) continue;
        if (!adder) adder = make_adder(program, func, zero->type);
        block->exit.call.func = adder;
        block->exit.args = ir_values_join(program, block->exit.args, IR_LIST(zero));
    }
}

void accumulate_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    for (uint32_t i = program->funcs.count; i-- > 0;) transform(program, program->funcs.items[i]);
    prune_program(program, NULL, NULL);
}
