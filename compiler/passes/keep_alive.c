// Keeping arrays visible. For `a.(i - k)` LLVM may keep only `a - 8k`, which the collector would
// not recognise. So an array that is indexed after a point where a collection can happen is used
// once more where its last access is behind it. That costs a stack slot, and nothing in a loop.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "passes/passes.h"

typedef struct {
    IrProgram *program;
    Arena scratch;
    IrBlock **homes;    // By variable.
    IrBlocks *accesses; // By variable.
    bool *ends_warm;    // By loop header: it has an exit that does not raise.
    IrValue **live_in;  // By block: the array being handled, if an access is still to come.
    IrBlocks live;      // Those blocks.
} Keeper;

static IrValue *indexed_array(const IrInstr *instr) {
    bool indexes = instr->op == OP_ELEMENT || instr->op == OP_SET_ELEMENT || instr->op == OP_LOAD ||
                   instr->op == OP_STORE;
    if (!indexes || instr->args.items[1]->kind == IR_BITS) return NULL;
    IrValue *array = instr->args.items[0];
    return array->kind == IR_VAR && array->type.layout == IR_VALUE ? array : NULL;
}

static bool may_collect(const IrBlock *block) {
    FOR_EACH (instr, block->instrs)
        if (instr->op == OP_POLL || instr->op == OP_STACK_CHECK ||
            (instr->op == OP_ALLOC && instr->place == PLACE_HEAP))
            return true;
    return block->exit.kind == EXIT_CALL && ir_may_raise(&block->exit.call);
}

static void mark_live(Keeper *k, IrValue *array, IrBlock *block) {
    if (block == k->homes[array->id] || k->live_in[block->id] == array) return;
    k->live_in[block->id] = array;
    VEC_PUSH(&k->scratch, &k->live, block);
    FOR_EACH (from, block->predecessors) mark_live(k, array, from);
}

static bool is_live_out(const Keeper *k, const IrValue *array, IrBlock *block) {
    for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++)
        if (k->live_in[(*ir_successor(&block->exit, i))->id] == array) return true;
    return false;
}

static void keep_after(Keeper *k, IrValue *array, IrBlock *block) {
    if (!is_live_out(k, array, block)) {
        uint32_t end = block->instrs.count;
        while (end && indexed_array(block->instrs.items[end - 1]) != array) end--;
        ir_insert(k->program, block, end, OP_KEEP_ALIVE, IR_LIST(array));
        return;
    }
    for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++) {
        IrBlock *next = *ir_successor(&block->exit, i);
        // One way out is enough to keep it alive, so failed checks can stay alike and merge.
        bool has_other_way = next->is_cold && (!block->loop || k->ends_warm[block->loop->id]);
        if (k->live_in[next->id] != array && !has_other_way)
            ir_insert(k->program, next, 0, OP_KEEP_ALIVE, IR_LIST(array));
    }
}

static void keep_array(Keeper *k, IrValue *array) {
    k->live.count = 0;
    VEC_PUSH(&k->scratch, &k->live, k->homes[array->id]);
    FOR_EACH (block, k->accesses[array->id]) mark_live(k, array, block);
    bool at_risk = false;
    FOR_EACH (block, k->live) at_risk = at_risk || may_collect(block);
    if (at_risk)
        FOR_EACH (block, k->live) keep_after(k, array, block);
}

static void keep_in(IrProgram *program, IrFunc *func) {
    Keeper k = {.program = program};
    k.homes = NEW_ARRAY(&k.scratch, IrBlock *, func->var_count);
    k.accesses = NEW_ARRAY(&k.scratch, IrBlocks, func->var_count);
    k.ends_warm = NEW_ARRAY(&k.scratch, bool, func->blocks.count);
    k.live_in = NEW_ARRAY(&k.scratch, IrValue *, func->blocks.count);
    IrValues arrays = {0};
    FOR_EACH (block, func->blocks) {
        FOR_EACH (from, block->predecessors)
            if (from->loop && !block->is_cold && !cfg_in_loop(block, from->loop))
                k.ends_warm[from->loop->id] = true;
        FOR_EACH (param, block->params) k.homes[param->id] = block;
        FOR_EACH (instr, block->instrs) {
            if (instr->result) k.homes[instr->result->id] = block;
            IrValue *array = indexed_array(instr);
            if (array && !k.accesses[array->id].count) VEC_PUSH(&k.scratch, &arrays, array);
            if (array) VEC_PUSH(&k.scratch, &k.accesses[array->id], block);
        }
    }
    FOR_EACH (array, arrays) keep_array(&k, array);
    arena_free(&k.scratch);
}

void keep_alive_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    FOR_EACH (func, program->funcs) keep_in(program, func);
}
