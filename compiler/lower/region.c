#include "lower/region.h"

// The runtime releases only what a callee added. An exception that is caught in this function,
// but outside the region, therefore passes through a handler that releases the rest.
static IrBlock *releasing_handler(const Frame *frame, IrValue *mark) {
    IrBuilder b = frame->b;
    IrBlock *handler = b.block = ir_join_new(&b, IR_ONE_TYPE(IR_ANY));
    ir_region_release(&b, mark);
    ir_raise(&b, handler->params.items[0]);
    return handler;
}

void region_open(Frame *frame, OpenRegion *region, Region checked) {
    *region = (OpenRegion){.outer = frame->region, .outer_handler = frame->b.handler};
    frame->region = region;
    if (!checked.is_used || !frame->lowerer->options.regions) return;
    region->mark = ir_region_mark(&frame->b);
    if (frame->b.handler) frame->b.handler = releasing_handler(frame, region->mark);
}

void region_release(Frame *frame, const OpenRegion *region) {
    if (region && region->mark && region->is_touched) ir_region_release(&frame->b, region->mark);
}

void region_close(Frame *frame, const OpenRegion *region) {
    frame->region = region->outer;
    frame->b.handler = region->outer_handler;
}

IrPlace region_place(Frame *frame, const Expr *expr) {
    if (!expr->is_local || !frame->lowerer->options.regions) return PLACE_HEAP;
    if (frame->region) frame->region->is_touched = true;
    return expr->is_stack ? PLACE_REGION_REQUIRED : PLACE_REGION;
}

void deliver(Frame *frame, Destination to, IrValues values) {
    region_release(frame, to.region);
    if (to.join)
        join_reach(&frame->b, to.join, values);
    else
        ir_return(&frame->b, values);
}
