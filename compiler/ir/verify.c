#include "ir/verify.h"
#include "ir/cfg.h"
#include "ir/print.h"
#include "ir/value.h"

typedef struct {
    const IrFunc *func;
    IrBlock *block;
    IrValue **vars;  // By id, those defined so far.
    IrBlock **homes; // By id, where.
    const char *problem;
    uint32_t problem_block;
} Verifier;

static void expect(Verifier *v, bool holds, const char *problem) {
    if (holds || v->problem) return;
    v->problem = problem;
    v->problem_block = v->block->id;
}

static void define(Verifier *v, IrValue *var) {
    expect(v, var->kind == IR_VAR && !v->vars[var->id], "a variable is defined twice");
    v->vars[var->id] = var;
    v->homes[var->id] = v->block;
}

static void check_uses(Verifier *v, IrValues args) {
    FOR_EACH (arg, args) {
        if (arg->kind != IR_VAR) continue;
        bool defined = arg->id < v->func->var_count && v->vars[arg->id] == arg;
        IrBlock *home = defined ? v->homes[arg->id] : NULL;
        expect(v, home && cfg_common_dominator(home, v->block) == home,
               "a use is not dominated by its definition");
    }
}

static bool fit_params(IrValues args, IrValues params) {
    if (args.count != params.count) return false;
    FOR_INDEX (i, args)
        if (args.items[i]->type.layout != params.items[i]->type.layout) return false;
    return true;
}

static void check_instr(Verifier *v, const IrInstr *instr) {
    check_uses(v, instr->args);
    if (instr->op == OP_ALLOC) {
        const IrForm *form = instr->form;
        bool fits = instr->args.count == form->fields.count;
        FOR_INDEX (i, instr->args)
            fits = fits && instr->args.items[i]->type.layout == form->fields.items[i];
        expect(v, fits, "a block's fields do not fit its form");
    }
    if (instr->op <= OP_COMPARE && (instr->op < OP_SHIFT_LEFT || instr->op >= OP_EQUAL))
        expect(v, instr->args.items[0]->type.layout == instr->args.items[1]->type.layout,
               "operands differ in layout");
    if (!instr->result) return;
    expect(v, instr->result->var.definition == instr, "a variable names the wrong definition");
    define(v, instr->result);
}

static void check_call(Verifier *v, const IrExit *exit) {
    const IrCall *call = &exit->call;
    expect(v, call->next || (!call->handler && call->kind != CALL_EXTERNAL), "a bad tail call");
    expect(v, !call->handler || call->handler->params.count == 1, "a handler takes one value");
    if (call->kind != CALL_DIRECT) return;
    expect(v, fit_params(exit->args, *ir_func_params(call->func)), "a call's arguments do not fit");
    expect(v,
           call->next ? ir_values_fit(call->next->params, call->func->results)
                      : ir_types_agree(v->func->results, call->func->results),
           "a call's results do not fit");
}

static void check_exit(Verifier *v, IrExit *exit) {
    check_uses(v, exit->args);
    if (exit->kind == EXIT_JUMP) {
        expect(v, fit_params(exit->args, exit->target->params), "a jump's arguments do not fit");
        expect(v, exit->target->id != 0, "a jump to the entry");
        return;
    }
    for (uint32_t i = 0; i < ir_successor_count(exit); i++)
        expect(v, (*ir_successor(exit, i))->predecessors.count == 1, "only jumps may meet");
    if (exit->kind == EXIT_CALL) check_call(v, exit);
    if (exit->kind == EXIT_RETURN)
        expect(v, ir_values_fit(exit->args, v->func->results), "the results do not fit");
}

static const char *verify_func(IrProgram *program, const IrFunc *func) {
    Arena scratch = {0};
    Verifier v = {.func = func,
                  .vars = NEW_ARRAY(&scratch, IrValue *, func->var_count),
                  .homes = NEW_ARRAY(&scratch, IrBlock *, func->var_count)};
    FOR_EACH (block, func->blocks) {
        v.block = block;
        FOR_EACH (param, block->params) define(&v, param);
        FOR_EACH (instr, block->instrs) check_instr(&v, instr);
        check_exit(&v, &block->exit);
    }
    arena_free(&scratch);
    if (!v.problem) return NULL;
    Text text = {.arena = program->arena};
    text_printf(&text, "%s, in b%u of\n", v.problem, v.problem_block);
    ir_print_func(func, &text);
    return text_string(&text);
}

const char *ir_verify(IrProgram *program) {
    FOR_EACH (func, program->funcs) {
        const char *problem = verify_func(program, func);
        if (problem) return problem;
    }
    return NULL;
}
