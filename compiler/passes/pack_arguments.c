// Packing arguments: a function with more parameters than a call can carry, as one that captures
// hundreds of variables has, takes the last of them in a block.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "oxrt/abi.h"
#include "passes/passes.h"

enum { FIRST_PACKED = OXRT_MAX_ARGUMENTS - 1 };

static void pack(IrBuilder *b, IrValues *args) {
    IrValues rest = ir_values_slice(*args, FIRST_PACKED, args->count);
    args->items[FIRST_PACKED] =
        ir_alloc(b, ir_block_form(b->program, 0, false, rest), PLACE_HEAP, rest);
    args->count = FIRST_PACKED + 1;
}

static void unpack(IrBuilder *b, IrBlock *entry) {
    IrValues rest = ir_values_copy(
        b->program, ir_values_slice(entry->params, FIRST_PACKED, entry->params.count));
    const IrForm *form = ir_block_form(b->program, 0, false, rest);
    IrBlock *body = ir_block_new(b->program, b->func);
    body->params = rest;
    body->instrs = entry->instrs;
    body->exit = entry->exit;
    entry->params.count = FIRST_PACKED;
    entry->instrs = (IrInstrs){0};
    b->block = entry;
    ir_jump(b, body, ir_fields(b, ir_param_add(b->program, b->func, entry, IR_ANY), form));
}

void pack_arguments_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    FOR_EACH (func, program->funcs) {
        IrBuilder b = ir_builder_new(program, func);
        uint32_t var_count = func->var_count;
        FOR_EACH (block, func->blocks) {
            b.block = block;
            if (ir_calls(block, CALL_DIRECT) && block->exit.args.count > OXRT_MAX_ARGUMENTS)
                pack(&b, &block->exit.args);
        }
        if (ir_func_params(func)->count > OXRT_MAX_ARGUMENTS) unpack(&b, func->blocks.items[0]);
        if (func->var_count != var_count) cfg_normalise(program, func);
    }
}
