#include "lower/join.h"

void join_reach(IrBuilder *b, Join *join, IrValues values) {
    if (!b->block) return;
    JoinEdge edge = {b->block, ir_values_copy(b->program, values)};
    VEC_PUSH(b->program->arena, &join->edges, edge);
    b->block = NULL;
}

void join_reach_from(IrBuilder *b, IrBlock *block, Join *join) {
    b->block = block;
    join_reach(b, join, NO_VALUES);
}

void join_branch(IrBuilder *b, IrValue *condition, Join *yes, Join *no) {
    IrBranch branch = ir_branch(b, condition);
    join_reach_from(b, branch.yes, yes);
    join_reach_from(b, branch.no, no);
}

IrValues undefined_values(IrProgram *program, IrTypes types) {
    IrValues values = {0};
    FOR_EACH (type, types) VEC_PUSH(program->arena, &values, ir_undefined(program, type));
    return values;
}

static IrTypes common_types(IrProgram *program, const Join *join) {
    IrTypes types = {0};
    FOR_EACH (value, join->edges.items[0].values) VEC_PUSH(program->arena, &types, value->type);
    FOR_EACH (edge, join->edges) {
        FOR_INDEX (i, types) {
            IrShape *shape = &types.items[i].shape;
            *shape = ir_shape_either(*shape, edge.values.items[i]->type.shape);
        }
    }
    return types;
}

IrValues join_enter(IrBuilder *b, Join *join, IrTypes types) {
    if (join->edges.count == 0) {
        b->block = NULL;
        return undefined_values(b->program, types);
    }
    if (join->edges.count == 1) {
        b->block = join->edges.items[0].block;
        return join->edges.items[0].values;
    }
    IrBlock *meeting = ir_join_new(b, types.count ? types : common_types(b->program, join));
    FOR_EACH (edge, join->edges) {
        b->block = edge.block;
        ir_jump(b, meeting, edge.values);
    }
    b->block = meeting;
    return meeting->params;
}
