// Closure entries: gives each closure's function an entry point in the shared convention, which
// unpacks the closure and calls the function.
//     entry(closure, x) = tail call f(field closure 0, x)
// Afterwards every other function has only direct callers, so its convention is free to change.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/clone.h"
#include "passes/passes.h"

typedef struct {
    IrProgram *program;
    Map entry_forms; // By the form that named the function itself.
} Entries;

static const IrForm *make_entry(Entries *e, const IrForm *form) {
    IrProgram *program = e->program;
    IrFunc *entry = ir_func_like(program, form->func);
    entry->is_closure_entry = entry->is_simplified = true;
    entry->inlining = INLINE_DEFAULT;
    if (entry->zero_alloc >= ZERO_ALLOC_ASSUME) entry->zero_alloc = ZERO_ALLOC_NONE;
    IrForm description = *form;
    description.func = entry;
    const IrForm *entry_form = ir_form(program, description);
    map_put(program->arena, &e->entry_forms, form, (void *)entry_form);

    IrBuilder b = ir_builder_new(program, entry);
    IrValue *closure = ir_param_add(program, entry, b.block, (IrType){IR_VALUE, SHAPE_OTHER});
    IrValues params = *ir_func_params(form->func), args = ir_fields(&b, closure, form);
    for (uint32_t i = args.count; i < params.count; i++)
        VEC_PUSH(program->arena, &args,
                 ir_param_add(program, entry, b.block, params.items[i]->type));
    ir_tail_call(&b, form->func, args);
    cfg_normalise(program, entry);
    return entry_form;
}

static void redirect(Entries *e, const IrForm **form) {
    if (!*form || !(*form)->func || (*form)->func->is_closure_entry) return;
    const IrForm *known = map_get(&e->entry_forms, *form);
    *form = known ? known : make_entry(e, *form);
}

// Without an inliner to come, this saves LLVM a function for most closures.
static void absorb_sole_callee(IrProgram *program, IrFunc *entry) {
    IrBlock *start = entry->blocks.items[0];
    if (!ir_calls(start, CALL_DIRECT) || start->exit.call.func->call_count != 1) return;
    IrFunc *callee = start->exit.call.func;
    FOR_EACH (block, callee->blocks)
        if (ir_calls_func(block, callee)) return;
    Map copies = ir_clone_blocks(program, entry, callee->blocks);
    IrBuilder b = ir_builder_new(program, entry);
    b.block = start;
    ir_jump(&b, map_get(&copies, callee->blocks.items[0]), start->exit.args);
    cfg_normalise(program, entry);
}

void closure_entries_run(IrProgram *program, const PassOptions *options) {
    Entries e = {.program = program};
    prune_program(program, NULL, NULL);
    FOR_EACH (value, program->data)
        redirect(&e, value->kind == IR_GLOBAL ? &value->global_form : &value->block.form);
    FOR_EACH (func, program->funcs) {
        FOR_EACH (block, func->blocks) {
            FOR_EACH (param, block->params) redirect(&e, &param->var.known_form);
            FOR_EACH (instr, block->instrs) {
                if (instr->op == OP_ALLOC) redirect(&e, &instr->form);
                if (instr->result) redirect(&e, &instr->result->var.known_form);
            }
        }
    }
    prune_program(program, NULL, NULL);
    if (options->level > 0) return;
    FOR_EACH (func, program->funcs)
        if (func->is_closure_entry) absorb_sole_callee(program, func);
    prune_program(program, NULL, NULL);
}
