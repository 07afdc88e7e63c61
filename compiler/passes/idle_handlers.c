// Idle handlers: a call loses its handler if all that it can throw is a fault, and the handler
// would only raise that again. This is the usual case once exceptions are returned.

#include "ir/faults.h"
#include "passes/families.h"
#include "passes/passes.h"

enum { MOST_FOLLOWED_BLOCKS = 100 };

static bool call_throws_more(const bool *throws_more, const IrExit *exit) {
    const IrCall *call = &exit->call;
    if (call->kind == CALL_DIRECT) return throws_more[call->func->id];
    if (call->kind == CALL_CLOSURE) return true;
    return ir_may_raise(call) && !external_roles(call->external, exit->args.count);
}

// By function: whether it may throw something that is not a fault.
static const bool *find_throwers(const IrProgram *program) {
    bool *throws_more = NEW_ARRAY(program->arena, bool, program->func_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = program->funcs.count; i-- > 0;) {
            const IrFunc *func = program->funcs.items[i];
            FOR_EACH (block, func->blocks) {
                const IrExit *exit = &block->exit;
                bool throws = exit->kind == EXIT_RAISE
                                  ? !is_fault(exit->args.items[0])
                                  : exit->kind == EXIT_CALL && !exit->call.handler &&
                                        call_throws_more(throws_more, exit);
                changed |= throws && !throws_more[func->id];
                throws_more[func->id] |= throws;
            }
        }
    }
    return throws_more;
}

// Whether the condition asks if the exception has some constructor that is not a fault's.
static bool tests_for_other(const IrValue *condition, const IrValue *exception) {
    const IrInstr *test = ir_defined_by(condition, OP_EQUAL);
    if (!test) return false;
    const IrValue *tested = test->args.items[0], *constructor = test->args.items[1];
    const IrInstr *load = ir_defined_by(tested, OP_FIELD);
    if (load && !load->index) tested = load->args.items[0];
    bool is_known = constructor->kind == IR_STATIC || constructor->kind == IR_SYMBOL;
    return tested == exception && is_known && !is_fault(constructor);
}

static bool passes_faults_on(const IrFunc *func, IrBlock *block, const IrValue *exception,
                             int *budget) {
    if (--*budget < 0) return false;
    FOR_EACH (instr, block->instrs)
        if (ir_op_effect(instr->op) == IR_WRITES && instr->op != OP_REGION_RELEASE) return false;
    IrExit *exit = &block->exit;
    if (exit->kind == EXIT_RAISE || (exit->kind == EXIT_RETURN && func->returns_exception))
        return VEC_LAST(exit->args) == exception;
    if (exit->kind != EXIT_JUMP && exit->kind != EXIT_SWITCH) return false;
    if (exit->kind == EXIT_SWITCH && exit->choice.cases.items[0].bits == 1 &&
        tests_for_other(exit->args.items[0], exception))
        return passes_faults_on(func, exit->choice.cases.items[0].target, exception, budget);
    for (uint32_t i = 0; exit->kind == EXIT_JUMP && i < exit->args.count; i++)
        if (exit->args.items[i] == exception)
            return passes_faults_on(func, exit->target, exit->target->params.items[i], budget);
    for (uint32_t i = 0; i < ir_successor_count(exit); i++)
        if (!passes_faults_on(func, *ir_successor(exit, i), exception, budget)) return false;
    return true;
}

void idle_handlers_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    // A signal's handler can raise anything, anywhere.
    if (program->handles_signals) return;
    const bool *throws_more = find_throwers(program);
    FOR_EACH (func, program->funcs) {
        FOR_EACH (block, func->blocks) {
            IrBlock *handler = block->exit.kind == EXIT_CALL ? block->exit.call.handler : NULL;
            if (handler && !call_throws_more(throws_more, &block->exit) &&
                passes_faults_on(func, handler, handler->params.items[0],
                                 &(int){MOST_FOLLOWED_BLOCKS}))
                block->exit.call.handler = NULL;
        }
        tidy_func(program, func);
    }
}
