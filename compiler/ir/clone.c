#include "ir/clone.h"
#include "ir/cfg.h"

typedef struct {
    IrProgram *program;
    IrFunc *into;
    Map copies;
} Cloner;

static void *copy_of(const Cloner *c, void *original) {
    void *copy = map_get(&c->copies, original);
    return copy ? copy : original;
}

static IrValue *clone_var(Cloner *c, const IrValue *var, IrInstr *definition) {
    IrValue *copy = ir_var_new(c->program, c->into, var->type);
    copy->var.definition = definition;
    copy->var.known_form = var->var.known_form;
    map_put(c->program->arena, &c->copies, var, copy);
    return copy;
}

static IrValues clone_uses(const Cloner *c, IrValues uses) {
    IrValues copy = ir_values_copy(c->program, uses);
    FOR_INDEX (i, copy) copy.items[i] = copy_of(c, copy.items[i]);
    return copy;
}

static void clone_block(Cloner *c, const IrBlock *old, IrBlock *block) {
    Arena *arena = c->program->arena;
    FOR_EACH (param, old->params) VEC_PUSH(arena, &block->params, clone_var(c, param, NULL));
    FOR_EACH (old_instr, old->instrs) {
        IrInstr *instr = arena_copy(arena, old_instr, sizeof *instr);
        instr->args = clone_uses(c, instr->args);
        if (instr->result) instr->result = clone_var(c, instr->result, instr);
        VEC_PUSH(arena, &block->instrs, instr);
    }
    IrExit *exit = &block->exit;
    *exit = old->exit;
    exit->args = clone_uses(c, exit->args);
    if (exit->kind == EXIT_SWITCH) {
        exit->choice.cases = (IrCases){0};
        FOR_EACH (arm, old->exit.choice.cases) VEC_PUSH(arena, &exit->choice.cases, arm);
    }
    for (uint32_t i = 0; i < ir_successor_count(exit); i++)
        *ir_successor(exit, i) = copy_of(c, *ir_successor(exit, i));
}

Map ir_clone_blocks(IrProgram *program, IrFunc *into, IrBlocks blocks) {
    Cloner c = {program, into, {0}};
    FOR_EACH (block, blocks) map_put(program->arena, &c.copies, block, ir_block_new(program, into));
    FOR_EACH (block, blocks) clone_block(&c, block, copy_of(&c, block));
    return c.copies;
}

IrFunc *ir_clone(IrProgram *program, const IrFunc *func) {
    IrFunc *copy = ir_func_like(program, func);
    copy->is_simplified = func->is_simplified;
    copy->never_returns = func->never_returns;
    copy->blocks.count = 0;
    ir_clone_blocks(program, copy, func->blocks);
    cfg_normalise(program, copy);
    return copy;
}
