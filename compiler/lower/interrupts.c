#include "lower/interrupts.h"

void interrupts_note_variable(const Frame *frame, const Expr *variable) {
    if (frame->b.func->in_library || !variable->variable.decl->in_library) return;
    Symbol name = variable->variable.path->name;
    const Primitive *primitive = variable->variable.decl->primitive;
    frame->b.program->interrupts_loops |=
        primitive ? symbol_is(primitive->name, "caml_install_signal_handler")
                  : symbol_is(name, "set_signal") || symbol_is(name, "catch_break");
}

void interrupts_poll(Frame *frame) {
    IrBuilder *b = &frame->b;
    if (!b->program->interrupts_loops || !b->handler) return;
    Join polled = {0};
    IrBranch is_due = ir_branch(b, ir_emit(b, (IrInstr){.op = OP_POLL_IS_DUE}, &IR_INT));
    b->block = is_due.yes;
    call_runtime(frame, "oxrt_handle_stack_check", NO_VALUES, IR_INT);
    join_reach(b, &polled, NO_VALUES);
    b->block = is_due.no;
    join_reach(b, &polled, NO_VALUES);
    join_enter(b, &polled, NO_TYPES);
}
