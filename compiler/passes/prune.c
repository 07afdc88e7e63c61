// Pruning: finds what the program can reach from `main`, and forgets the rest.
// A global that nothing reads loses its store, which may leave more unreachable in turn.

#include "ir/value.h"
#include "passes/passes.h"

typedef struct {
    IrProgram *program;
    Arena scratch;
    Map seen;
    IrFuncs funcs;
    IrValues data;
} Pruner;

static bool first_visit(Pruner *p, void *thing) {
    if (map_get(&p->seen, thing)) return false;
    map_put(&p->scratch, &p->seen, thing, thing);
    return true;
}

static void reach_func(Pruner *p, IrFunc *func) {
    if (!first_visit(p, func)) return;
    VEC_PUSH(p->program->arena, &p->funcs, func);
}

static void reach_form(Pruner *p, const IrForm *form) {
    if (form->kind == FORM_CLOSURE) reach_func(p, form->func);
}

static void reach_values(Pruner *p, IrValues values) {
    FOR_EACH (value, values) {
        if ((value->kind != IR_STATIC && value->kind != IR_GLOBAL) || !first_visit(p, value))
            continue;
        VEC_PUSH(p->program->arena, &p->data, value);
        if (value->kind == IR_GLOBAL) continue;
        reach_form(p, value->block.form);
        reach_values(p, value->block.fields);
    }
}

static void reach_body(Pruner *p, const IrFunc *func) {
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs) {
            if (instr->op == OP_ALLOC) reach_form(p, instr->form);
            reach_values(
                p, ir_values_slice(instr->args, instr->op == OP_SET_GLOBAL, instr->args.count));
        }
        if (ir_calls(block, CALL_DIRECT)) reach_func(p, block->exit.call.func);
        reach_values(p, block->exit.args);
    }
}

static bool drop_unread_globals(const Pruner *p) {
    bool dropped = false;
    FOR_EACH (block, p->program->main->blocks) {
        uint32_t kept = 0;
        FOR_EACH (instr, block->instrs)
            if (instr->op != OP_SET_GLOBAL || map_get(&p->seen, instr->args.items[0]))
                block->instrs.items[kept++] = instr;
        dropped |= kept < block->instrs.count;
        block->instrs.count = kept;
    }
    return dropped;
}

static void count_closure(const IrForm *form) {
    if (form->kind == FORM_CLOSURE) form->func->has_closure = true;
}

static bool has_prefix(const IrExternal *external, const char *prefix) {
    return strncmp(external->name->text, prefix, strlen(prefix)) == 0;
}

static void note_external(IrProgram *program, const IrExternal *external) {
    program->handles_signals |= has_prefix(external, "caml_install_signal_handler");
    // A signal handler interrupts the program as another thread would.
    program->has_threads |= has_prefix(external, "oxrt_thread_") || program->handles_signals;
    program->numbers_have_identity |= has_prefix(external, "oxrt_ephemeron_set") ||
                                      has_prefix(external, "oxrt_finalise_register") ||
                                      has_prefix(external, "caml_output_value");
}

static void note_instr(IrProgram *program, const IrInstr *instr) {
    if (instr->op == OP_ALLOC) count_closure(instr->form);
    if (instr->op != OP_EQUAL && instr->op != OP_NOT_EQUAL) return;
    if (ir_is_null(instr->args.items[1])) return;
    FOR_EACH (arg, instr->args)
        program->numbers_have_identity |= ir_shape_is_number(arg->type.shape);
}

static void count_uses(IrProgram *program) {
    if (!program->is_fragment) program->has_threads = program->handles_signals = false;
    FOR_EACH (func, program->funcs) func->call_count = func->has_closure = 0;
    FOR_EACH (value, program->data)
        if (value->kind == IR_STATIC) count_closure(value->block.form);
    FOR_EACH (func, program->funcs) {
        FOR_EACH (block, func->blocks) {
            FOR_EACH (instr, block->instrs) note_instr(program, instr);
            if (ir_calls(block, CALL_EXTERNAL)) note_external(program, block->exit.call.external);
            if (ir_calls(block, CALL_DIRECT) && block->exit.call.func != func)
                block->exit.call.func->call_count++;
        }
    }
}

// Once no closure of a function is made, its signature may change, so nothing may still name it.
static void forget_if_unmade(const Pruner *p, const IrForm **form) {
    if (!*form || (*form)->kind != FORM_CLOSURE) return;
    if (!map_get(&p->seen, (*form)->func) || !(*form)->func->has_closure) *form = NULL;
}

static void forget_unmade_closures(const Pruner *p) {
    FOR_EACH (value, p->data)
        if (value->kind == IR_GLOBAL) forget_if_unmade(p, &value->global_form);
    FOR_EACH (func, p->funcs) {
        FOR_EACH (block, func->blocks) {
            FOR_EACH (param, block->params) forget_if_unmade(p, &param->var.known_form);
            FOR_EACH (instr, block->instrs)
                if (instr->result) forget_if_unmade(p, &instr->result->var.known_form);
        }
    }
}

void prune_program(IrProgram *program, void (*prepare)(void *context, IrFunc *func),
                   void *context) {
    for (bool again = true; again;) {
        Pruner p = {.program = program};
        reach_func(&p, program->main);
        uint32_t checked = 0;
        FOR_EACH (func, p.funcs) {
            if (prepare) prepare(context, func);
            reach_body(&p, func);
            // Preparing a function may add to this list.
            reach_values(&p, ir_values_slice(program->checked, checked, program->checked.count));
            checked = program->checked.count;
        }
        program->funcs = p.funcs;
        program->data = p.data;
        again = drop_unread_globals(&p);
        if (again) {
            tidy_func(program, program->main);
        } else {
            count_uses(program);
            forget_unmade_closures(&p);
        }
        arena_free(&p.scratch);
    }
}
