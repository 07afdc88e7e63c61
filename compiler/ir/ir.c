#include "ir/ir.h"

static const struct {
    const char *name;
    IrEffect effect;
} operations[] = {
#define X(name, text, effect) {text, effect},
    IR_OPS(X)
#undef X
};

const char *ir_op_name(IrOp op) {
    return operations[op].name;
}

IrEffect ir_op_effect(IrOp op) {
    return operations[op].effect;
}

IrProgram *ir_program_new(Compilation *comp) {
    IrProgram *program = NEW(&comp->arena, IrProgram);
    program->comp = comp;
    program->arena = &comp->arena;
    return program;
}

IrFunc *ir_func_new(IrProgram *program, Symbol name, Span span) {
    IrFunc *func = NEW(program->arena, IrFunc);
    *func = (IrFunc){.id = program->func_count++, .name = name, .span = span, .origin = func};
    ir_block_new(program, func);
    VEC_PUSH(program->arena, &program->funcs, func);
    return func;
}

IrFunc *ir_func_like(IrProgram *program, const IrFunc *model) {
    IrFunc *func = ir_func_new(program, model->name, model->span);
    func->origin = model->origin;
    func->inlining = model->inlining;
    func->zero_alloc = model->zero_alloc;
    func->builds_module = model->builds_module;
    func->in_library = model->in_library;
    func->is_polymorphic = model->is_polymorphic;
    func->results = ir_types_copy(program, model->results);
    return func;
}

IrBlock *ir_block_new(IrProgram *program, IrFunc *func) {
    IrBlock *block = NEW(program->arena, IrBlock);
    block->id = func->blocks.count;
    VEC_PUSH(program->arena, &func->blocks, block);
    return block;
}

IrValue *ir_var_new(IrProgram *program, IrFunc *func, IrType type) {
    IrValue *var = NEW(program->arena, IrValue);
    *var = (IrValue){.kind = IR_VAR, .type = type, .id = func->var_count++};
    return var;
}

IrValue *ir_param_add(IrProgram *program, IrFunc *func, IrBlock *block, IrType type) {
    VEC_PUSH(program->arena, &block->params, ir_var_new(program, func, type));
    return VEC_LAST(block->params);
}

uint32_t ir_successor_count(const IrExit *exit) {
    switch (exit->kind) {
    case EXIT_JUMP: return 1;
    case EXIT_SWITCH: return exit->choice.cases.count + 1;
    case EXIT_CALL: return (exit->call.next != NULL) + (exit->call.handler != NULL);
    case EXIT_UNREACHABLE:
    case EXIT_RETURN:
    case EXIT_RAISE: return 0;
    }
    UNREACHABLE();
}

IrBlock **ir_successor(IrExit *exit, uint32_t index) {
    if (exit->kind == EXIT_JUMP) return &exit->target;
    if (exit->kind == EXIT_CALL) return index == 0 ? &exit->call.next : &exit->call.handler;
    return index < exit->choice.cases.count ? &exit->choice.cases.items[index].target
                                            : &exit->choice.otherwise;
}

static uint32_t exit_size(const IrExit *exit) {
    if (exit->kind == EXIT_CALL) return 3 + exit->args.count / 2;
    return exit->kind == EXIT_SWITCH ? exit->choice.cases.count : 0;
}

uint32_t ir_func_size(const IrFunc *func) {
    uint32_t size = 0;
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs) size += instr->op == OP_ALLOC ? 2 + instr->args.count : 1;
        size += exit_size(&block->exit);
    }
    return size;
}

bool ir_values_fit(IrValues values, IrTypes types) {
    if (values.count != types.count) return false;
    FOR_INDEX (i, values)
        if (values.items[i]->type.layout != types.items[i].layout) return false;
    return true;
}

bool ir_types_agree(IrTypes a, IrTypes b) {
    if (a.count != b.count) return false;
    FOR_INDEX (i, a)
        if (a.items[i].layout != b.items[i].layout) return false;
    return true;
}

IrTypes ir_types_of(IrProgram *program, IrValues values) {
    IrTypes types = {NEW_ARRAY(program->arena, IrType, values.count), values.count, values.count};
    FOR_INDEX (i, values) types.items[i] = values.items[i]->type;
    return types;
}

IrTypes ir_types_copy(IrProgram *program, IrTypes types) {
    IrType *items = arena_copy(program->arena, types.items, types.count * sizeof(IrType));
    return (IrTypes){items, types.count, types.count};
}

IrValues ir_values_copy(IrProgram *program, IrValues values) {
    IrValue **items = arena_copy(program->arena, values.items, values.count * sizeof(IrValue *));
    return (IrValues){items, values.count, values.count};
}

IrValues ir_values_join(IrProgram *program, IrValues first, IrValues second) {
    IrValues all = ir_values_copy(program, first);
    FOR_EACH (value, second) VEC_PUSH(program->arena, &all, value);
    return all;
}

const IrExternal *ir_external(IrProgram *program, Symbol name, bool noalloc) {
    // One C function may be declared both ways, so each name has a pair.
    IrExternal *pair = map_get(&program->externals, name);
    if (!pair) {
        pair = NEW_ARRAY(program->arena, IrExternal, 2);
        pair[0] = (IrExternal){.name = name};
        pair[1] = (IrExternal){.name = name, .noalloc = true};
        map_put(program->arena, &program->externals, name, pair);
    }
    return &pair[noalloc];
}
