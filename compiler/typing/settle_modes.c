// Fixes the modes that a unit left open. Any point in a variable's range is consistent with all the
// constraints, so the order here only says which wish comes first.
#include "typing/infer.h"
#include "typing/mode_flow.h"

typedef struct {
    Checker *ck;
    uint32_t mark;
} Walk;

static bool settle_arrows(void *context, Type *type) {
    const Walk *walk = context;
    type = type_resolve(type);
    if (type->mark == walk->mark) return true;
    type->mark = walk->mark;
    for (int axis = 0; type->kind == TYPE_ARROW && axis < AXIS_COUNT; axis++) {
        mode_settle(walk->ck, &type->arrow.parameter_mode->axes[axis], mode_axes[axis].legacy);
        mode_settle(walk->ck, &type->arrow.result_mode->axes[axis], mode_axes[axis].legacy);
    }
    return type_all_children(type, settle_arrows, context);
}

// Other units get functions that plain OCaml can call, and values that are as portable as can be.
static void settle_exports(Checker *ck) {
    Walk walk = {ck, ++ck->last_mark};
    FOR_EACH (value, ck->unit.values) settle_arrows(&walk, value->type);
    FOR_EACH (value, ck->unit.values)
        for (int axis = 0; axis < AXIS_COUNT; axis++) mode_settle(ck, &value->mode->axes[axis], 0);
}

void infer_finish_unit(Checker *ck, bool has_interface) {
    layouts_settle(ck);
    if (!has_interface) settle_exports(ck);
    FOR_EACH (allocation, ck->unit.allocations)
        if (allocation->is_chosen && allocation->locality->upper == MODE_LOCAL)
            mode_settle(ck, allocation->locality, MODE_LOCAL);
    FOR_EACH (allocation, ck->unit.allocations) {
        if (allocation->locality->lower == MODE_GLOBAL) continue;
        allocation->expr->is_local = true;
        if (allocation->region) allocation->region->is_used = true;
    }
}
