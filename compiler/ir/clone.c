#include "ir/clone.h"
#include "ir/cfg.h"
#include "ir/value.h"

typedef struct {
    IrProgram *program;
    IrFunc *copy;
    IrValue **vars;
} Cloner;

static IrValue *clone_var(const Cloner *c, const IrValue *var, IrInstr *definition) {
    IrValue *copy = c->vars[var->id] = arena_copy(c->program->arena, var, sizeof *var);
    copy->var.definition = definition;
    return copy;
}

static IrValues clone_uses(const Cloner *c, IrValues uses) {
    IrValues copy = ir_values_copy(c->program, uses);
    FOR_INDEX (i, copy)
        if (!ir_is_constant(copy.items[i])) copy.items[i] = c->vars[copy.items[i]->id];
    return copy;
}

static void clone_block(const Cloner *c, const IrBlock *old, IrBlock *block) {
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
        *ir_successor(exit, i) = c->copy->blocks.items[(*ir_successor(exit, i))->id];
}

IrFunc *ir_clone(IrProgram *program, const IrFunc *func) {
    Cloner c = {program, ir_func_like(program, func),
                NEW_ARRAY(program->arena, IrValue *, func->var_count)};
    c.copy->is_simplified = func->is_simplified;
    c.copy->never_returns = func->never_returns;
    while (c.copy->blocks.count < func->blocks.count) ir_block_new(program, c.copy);
    FOR_EACH (block, func->blocks) clone_block(&c, block, c.copy->blocks.items[block->id]);
    cfg_normalise(program, c.copy);
    return c.copy;
}
