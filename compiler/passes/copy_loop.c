#include "passes/copy_loop.h"
#include "ir/clone.h"

typedef struct {
    IrBuilder *b;
    IrBlock *before;
    Map inside; // Its blocks and variables.
    Map cells;  // By variable.
} Copier;

static IrValue *cell_for(Copier *c, IrValue *var) {
    IrValue *cell = map_get(&c->cells, var);
    if (cell) return cell;
    IrBuilder b = *c->b;
    b.block = c->before;
    IrValues unset = IR_LIST(ir_undefined(b.program, var->type));
    cell = ir_alloc(&b, ir_block_form(b.program, 0, true, unset), PLACE_HEAP, unset);
    map_put(b.program->arena, &c->cells, var, cell);
    return cell;
}

static void read_from_cells(Copier *c, IrValues uses) {
    FOR_INDEX (i, uses)
        if (map_get(&c->inside, uses.items[i]))
            uses.items[i] =
                ir_mutable_field(c->b, cell_for(c, uses.items[i]), NULL, 0, uses.items[i]->type);
}

static void write_to_cell(const Copier *c, IrValue *var) {
    IrValue *cell = var ? map_get(&c->cells, var) : NULL;
    if (cell) ir_set_field(c->b, cell, NULL, 0, var);
}

static void reroute(Copier *c, IrBlock *block) {
    IrInstrs instrs = block->instrs;
    block->instrs = (IrInstrs){0};
    c->b->block = block;
    bool is_inside = map_get(&c->inside, block) != NULL;
    FOR_EACH (param, block->params) write_to_cell(c, param);
    FOR_EACH (instr, instrs) {
        if (!is_inside) read_from_cells(c, instr->args);
        VEC_PUSH(c->b->program->arena, &block->instrs, instr);
        write_to_cell(c, instr->result);
    }
    if (!is_inside) read_from_cells(c, block->exit.args);
}

// Only jumps may meet, so each way out gets a block of its own.
static void split_exits(const Copier *c, IrBlock *block, IrBlock *twin) {
    for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++) {
        IrBlock *outside = *ir_successor(&block->exit, i);
        if (map_get(&c->inside, outside)) continue;
        for (int side = 0; side < 2; side++) {
            c->b->block = *ir_successor(&(side ? twin : block)->exit, i) =
                ir_block_new(c->b->program, c->b->func);
            ir_jump(c->b, outside, (IrValues){0});
        }
    }
}

Map copy_loop(IrBuilder *b, IrBlocks loop) {
    Arena *arena = b->program->arena;
    Copier c = {.b = b, .before = b->block};
    FOR_EACH (block, loop) {
        map_put(arena, &c.inside, block, block);
        FOR_EACH (param, block->params) map_put(arena, &c.inside, param, param);
        FOR_EACH (instr, block->instrs)
            if (instr->result) map_put(arena, &c.inside, instr->result, instr);
    }
    FOR_EACH (block, b->func->blocks)
        if (block != c.before && !map_get(&c.inside, block)) reroute(&c, block);
    FOR_EACH (block, loop) reroute(&c, block);
    Map copies = ir_clone_blocks(b->program, b->func, loop);
    FOR_EACH (block, loop) split_exits(&c, block, map_get(&copies, block));
    b->block = c.before;
    return copies;
}
