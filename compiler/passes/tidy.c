// Tidying: removes redundant block parameters and dead code, then straightens the graph.
//     jump b1 x; b1(y): call f y -> b2; b2(r): return r   ==>   tail call f x
// Preserves: the function's own parameters and results, and the order of effects.

#include "ir/cfg.h"
#include "ir/value.h"
#include "passes/passes.h"

typedef struct {
    IrProgram *program;
    IrFunc *func;
    Arena scratch;
    IrValue **replacements; // By variable.
    IrBlock **joins;        // By variable: the join that it is a parameter of.
    bool *live;             // By variable.
    IrValues pending;
} Tidier;

static IrValue *resolve(const Tidier *t, IrValue *value) {
    return cfg_resolve(t->replacements, t->func->var_count, value);
}

// The one value other than itself that a parameter receives, or NULL.
static IrValue *only_source(const Tidier *t, const IrBlock *join, uint32_t index) {
    IrValue *param = join->params.items[index], *source = NULL, *undefined = NULL;
    FOR_EACH (from, join->predecessors) {
        IrValue *arg = resolve(t, from->exit.args.items[index]);
        if (arg->kind == IR_UNDEFINED) undefined = arg;
        if (arg == param || arg == undefined) continue;
        if (source && source != arg) return NULL;
        source = arg;
    }
    // A variable is not in scope on the path that passes nothing.
    if (source && undefined && !ir_is_constant(source)) return NULL;
    return source ? source : undefined;
}

static void replace_redundant_params(Tidier *t) {
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (block, t->func->blocks) {
            for (uint32_t i = 0; cfg_is_join(block) && i < block->params.count; i++) {
                IrValue **replacement = &t->replacements[block->params.items[i]->id];
                if (!*replacement) changed |= (*replacement = only_source(t, block, i)) != NULL;
            }
        }
    }
    cfg_substitute(t->func, t->replacements, t->func->var_count);
}

static void mark_live(Tidier *t, IrValues values) {
    FOR_EACH (value, values) {
        if (value->kind != IR_VAR || t->live[value->id]) continue;
        t->live[value->id] = true;
        VEC_PUSH(&t->scratch, &t->pending, value);
    }
}

static void mark_sources(Tidier *t, const IrValue *var) {
    if (var->var.definition) mark_live(t, var->var.definition->args);
    const IrBlock *join = t->joins[var->id];
    if (!join) return;
    uint32_t index = var->id - join->params.items[0]->id;
    FOR_EACH (from, join->predecessors) mark_live(t, IR_LIST(from->exit.args.items[index]));
}

static void find_live(Tidier *t) {
    FOR_EACH (block, t->func->blocks) {
        if (cfg_is_join(block))
            FOR_EACH (param, block->params) t->joins[param->id] = block;
        FOR_EACH (instr, block->instrs)
            if (ir_op_effect(instr->op) == IR_WRITES) mark_live(t, instr->args);
        if (block->exit.kind != EXIT_JUMP) mark_live(t, block->exit.args);
    }
    while (t->pending.count) mark_sources(t, t->pending.items[--t->pending.count]);
}

// Keeps the values that stand where a live parameter does.
static void keep_live(const Tidier *t, IrValues *values, IrValues params) {
    uint32_t kept = 0;
    FOR_INDEX (i, params)
        if (t->live[params.items[i]->id]) values->items[kept++] = values->items[i];
    values->count = kept;
}

static void sweep_dead(const Tidier *t, IrBlock *block) {
    if (cfg_is_join(block)) {
        FOR_EACH (from, block->predecessors) keep_live(t, &from->exit.args, block->params);
        keep_live(t, &block->params, block->params);
    }
    uint32_t kept = 0;
    FOR_EACH (instr, block->instrs)
        if (ir_op_effect(instr->op) == IR_WRITES || t->live[instr->result->id])
            block->instrs.items[kept++] = instr;
    block->instrs.count = kept;
}

static bool is_impossible(const IrBlock *block) {
    return block->exit.kind == EXIT_UNREACHABLE && !block->instrs.count;
}

static void drop_impossible_cases(IrExit *exit) {
    IrCases *cases = &exit->choice.cases;
    uint32_t kept = 0;
    FOR_EACH (arm, *cases)
        if (!is_impossible(arm.target)) cases->items[kept++] = arm;
    cases->count = kept;
    bool impossible_default = is_impossible(exit->choice.otherwise);
    if (kept > (impossible_default ? 1 : 0)) return;
    IrBlock *only = kept ? cases->items[0].target : exit->choice.otherwise;
    *exit = (IrExit){.kind = EXIT_JUMP, .span = exit->span, .target = only};
}

// A jump to a block that only returns becomes a return.
static void return_early(const Tidier *t, IrBlock *block) {
    const IrBlock *target = block->exit.target;
    if (target->instrs.count || target->exit.kind != EXIT_RETURN) return;
    IrExit exit = target->exit;
    exit.args = ir_values_copy(t->program, exit.args);
    FOR_INDEX (i, exit.args)
        FOR_INDEX (p, target->params)
            if (p < block->exit.args.count && target->exit.args.items[i] == target->params.items[p])
                exit.args.items[i] = block->exit.args.items[p];
    block->exit = exit;
}

// Without results, this may be `ignore (f x)`, which must be able to overflow the stack.
static void make_tail_call(const IrFunc *func, IrCall *call) {
    const IrBlock *next = call->next;
    if (!next || call->handler || call->kind == CALL_EXTERNAL) return;
    if (next->instrs.count || next->exit.kind != EXIT_RETURN) return;
    if (next->params.count != next->exit.args.count) return;
    if (!next->params.count && !func->is_closure_entry) return;
    FOR_INDEX (i, next->params)
        if (next->params.items[i] != next->exit.args.items[i]) return;
    call->next = NULL;
}

static void straighten(const Tidier *t, IrBlock *block) {
    if (block->exit.kind == EXIT_SWITCH) drop_impossible_cases(&block->exit);
    if (block->exit.kind == EXIT_JUMP) return_early(t, block);
    if (block->exit.kind == EXIT_CALL) make_tail_call(t->func, &block->exit.call);
}

// Going forwards, each block takes in a whole chain, so no instruction moves twice.
static void merge_chains(const Tidier *t) {
    FOR_EACH (block, t->func->blocks) {
        while (block->exit.kind == EXIT_JUMP && block->exit.target->predecessors.count == 1) {
            IrBlock *target = block->exit.target;
            FOR_EACH (instr, target->instrs) VEC_PUSH(t->program->arena, &block->instrs, instr);
            block->exit = target->exit;
            target->exit = (IrExit){.kind = EXIT_UNREACHABLE};
        }
    }
}

void tidy_func(IrProgram *program, IrFunc *func) {
    cfg_normalise(program, func);
    Tidier t = {.program = program, .func = func};
    t.replacements = NEW_ARRAY(&t.scratch, IrValue *, func->var_count);
    t.joins = NEW_ARRAY(&t.scratch, IrBlock *, func->var_count);
    t.live = NEW_ARRAY(&t.scratch, bool, func->var_count);
    replace_redundant_params(&t);
    find_live(&t);
    FOR_EACH (block, func->blocks) sweep_dead(&t, block);
    merge_chains(&t);
    for (uint32_t i = func->blocks.count; i-- > 0;) straighten(&t, func->blocks.items[i]);
    arena_free(&t.scratch);
    cfg_normalise(program, func);
}
