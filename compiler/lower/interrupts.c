#include "lower/interrupts.h"

static bool sets_handler(const ValueDecl *decl, Symbol name) {
    if (decl->primitive) return symbol_is(decl->primitive->name, "caml_install_signal_handler");
    return decl->in_library && (symbol_is(name, "set_signal") || symbol_is(name, "catch_break"));
}

void interrupts_note_variable(const Frame *frame, const Expr *variable) {
    frame->b.program->interrupts_loops |=
        !frame->b.func->in_library &&
        sets_handler(variable->variable.decl, variable->variable.path->name);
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
