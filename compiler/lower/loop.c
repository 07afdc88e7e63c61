#include "lower/loop.h"
#include "lower/expr.h"
#include "lower/interrupts.h"

static IrBlock *begin_loop(Frame *frame, IrValues initial) {
    IrBuilder *b = &frame->b;
    IrBlock *header = ir_join_new(b, ir_types_of(b->program, initial));
    bool is_reachable = b->block != NULL;
    ir_jump(b, header, initial);
    b->block = is_reachable ? header : NULL;
    interrupts_poll(frame);
    return header;
}

void lower_while(Frame *frame, const Expr *expr) {
    IrBuilder *b = &frame->b;
    IrBlock *header = begin_loop(frame, NO_VALUES);
    const Expr *condition = expr->while_loop.condition;
    Region condition_region = expr->while_loop.condition_region;
    Join again = {0}, done = {0};
    if (condition_region.is_used)
        join_branch(b, lower_in_region(frame, condition, condition_region).items[0], &again, &done);
    else
        lower_condition(frame, condition, &again, &done);
    join_enter(b, &again, NO_TYPES);
    lower_in_region(frame, expr->while_loop.body, expr->while_loop.body_region);
    ir_jump(b, header, NO_VALUES);
    join_enter(b, &done, NO_TYPES);
}

// The index is compared before it steps, so it never passes max_int.
void lower_for(Frame *frame, const Expr *expr) {
    IrBuilder *b = &frame->b;
    bool downward = expr->for_loop.downward;
    IrValue *first = lower_word(frame, expr->for_loop.first);
    IrValue *last = lower_word(frame, expr->for_loop.last);
    b->span = expr->span;
    Join starts = {0}, again = {0}, done = {0};
    IrValue *low = downward ? last : first, *high = downward ? first : last;
    join_branch(b, ir_binary(b, OP_LESS_EQUAL, low, high), &starts, &done);

    join_enter(b, &starts, NO_TYPES);
    IrBlock *header = begin_loop(frame, IR_LIST(first));
    IrValue *index = header->params.items[0];
    index->type = IR_INT;
    local_bind(frame, expr->for_loop.index.ident, IR_LIST(index));
    lower_in_region(frame, expr->for_loop.body, expr->for_loop.region);
    b->span = expr->span;
    join_branch(b, ir_binary(b, OP_EQUAL, index, last), &done, &again);

    join_enter(b, &again, NO_TYPES);
    IrValue *step = ir_int(b->program, downward ? -1 : 1);
    ir_jump(b, header, IR_LIST(ir_binary(b, OP_ADD, index, step)));
    join_enter(b, &done, NO_TYPES);
}
