// Safepoints: a stack check on every cycle of calls, and, in a program with threads, a poll in
// every loop, so that no thread can hold up a collection. A program with one thread pays for none.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "passes/passes.h"

typedef enum { UNSEEN, ON_PATH, FINISHED } Visit;

typedef struct {
    IrProgram *program;
    Visit *visits;          // By function.
    bool *jumps_to_closure; // By function: its chain of tail calls may go on through a closure.
} Search;

static void check_cycles(Search *search, IrFunc *func);

// Each cycle has a call through a closure, or one back to a function on the search's path.
// A tail call through a closure is checked by the last call before it that grew the stack.
static bool may_close_cycle(Search *search, const IrFunc *caller, const IrCall *call) {
    if (call->kind == CALL_EXTERNAL) return false;
    if (call->kind == CALL_DIRECT) {
        if (search->visits[call->func->id] == UNSEEN) check_cycles(search, call->func);
        if (search->visits[call->func->id] == ON_PATH) return true;
        if (!search->jumps_to_closure[call->func->id]) return false;
    }
    if (call->next || search->program->has_threads) return true;
    search->jumps_to_closure[caller->id] = true;
    return false;
}

// The check goes as late as it can, so that a base case does without.
static void check_cycles(Search *search, IrFunc *func) {
    search->visits[func->id] = ON_PATH;
    IrBlocks callers = {0};
    FOR_EACH (block, func->blocks)
        if (block->exit.kind == EXIT_CALL && may_close_cycle(search, func, &block->exit.call))
            VEC_PUSH(search->program->arena, &callers, block);
    search->visits[func->id] = FINISHED;
    if (!callers.count) return;
    // From the last to the first, the walk up the dominator tree is made only once.
    IrBlock *place = VEC_LAST(callers);
    for (uint32_t i = callers.count; i-- > 0;)
        place = cfg_common_dominator(place, callers.items[i]);
    while (place->loop) place = place->loop->dominator;
    // Any later, and a signal's exception could slip past one of the function's own handlers.
    if (search->program->interrupts_loops) place = func->blocks.items[0];
    ir_insert(search->program, place, 0, OP_STACK_CHECK, (IrValues){0});
}

// Allocating on the heap reaches the runtime soon enough, but cannot raise there.
static bool polls_anyway(const IrProgram *program, const IrBlock *block) {
    FOR_EACH (instr, block->instrs)
        if (instr->op == OP_POLL || instr->op == OP_POLL_IS_DUE ||
            (instr->op == OP_ALLOC && instr->place == PLACE_HEAP && !program->interrupts_loops))
            return true;
    return false;
}

static bool every_turn_polls(const IrProgram *program, const IrBlock *header) {
    FOR_EACH (from, header->predecessors) {
        const IrBlock *block = from;
        if (from->id < header->id) continue;
        while (block != header && !polls_anyway(program, block)) block = block->dominator;
        if (!polls_anyway(program, block)) return false;
    }
    return true;
}

// Inner loops go first, as they poll for the loops around them.
static void poll_in_loops(IrProgram *program, const IrFunc *func) {
    IrOp poll = program->interrupts_loops ? OP_STACK_CHECK : OP_POLL;
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        IrBlock *block = func->blocks.items[i];
        if (cfg_is_loop_header(block) && !block->is_bounded && !every_turn_polls(program, block))
            ir_insert(program, block, 0, poll, (IrValues){0});
    }
}

void safepoints_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    Search search = {program, NEW_ARRAY(program->arena, Visit, program->func_count),
                     NEW_ARRAY(program->arena, bool, program->func_count)};
    FOR_EACH (func, program->funcs) {
        if (search.visits[func->id] == UNSEEN) check_cycles(&search, func);
        if (program->has_threads) poll_in_loops(program, func);
    }
}
