// Jump threading: a jump to a block that only tests what the jump passes goes straight to where
// that test leads. It applies where nothing after the test needs the block's variables.
//     jump b1 true; b1(c): if c then b2 else b3   ==>   jump b2

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/fold.h"
#include "passes/passes.h"

enum { MOST_TEST_INSTRS = 4 };

typedef struct {
    IrProgram *program;
    IrFunc *func;
    Arena scratch;
    const IrBlock **homes; // By variable.
    bool *is_needed;       // By block: another uses what it defines.
    IrValue **values;      // By variable: what it is on the edge being looked at.
} Threader;

static void note_uses(const Threader *t, const IrBlock *block, IrValues uses) {
    FOR_EACH (use, uses)
        if (use->kind == IR_VAR && t->homes[use->id] != block)
            t->is_needed[t->homes[use->id]->id] = true;
}

static IrValue *on_edge(const Threader *t, const IrBlock *test, IrValue *value) {
    return value->kind == IR_VAR && t->homes[value->id] == test ? t->values[value->id] : value;
}

// The word that the block switches on, when it is entered with these arguments.
static const IrValue *evaluate(const Threader *t, const IrBlock *test, IrValues args) {
    FOR_INDEX (i, args) t->values[test->params.items[i]->id] = args.items[i];
    FOR_EACH (instr, test->instrs) {
        IrValue *operands[3];
        IrInstr known = *instr;
        if (ir_op_effect(instr->op) != IR_PURE) return NULL;
        known.args.items = operands;
        FOR_INDEX (i, instr->args) operands[i] = on_edge(t, test, instr->args.items[i]);
        if (!(t->values[instr->result->id] = ir_fold(t->program, &known, instr->result->type)))
            return NULL;
    }
    return on_edge(t, test, test->exit.args.items[0]);
}

static IrBlock **target_for(IrExit *exit, const IrValue *word) {
    FOR_INDEX (i, exit->choice.cases)
        if (word->kind == IR_BITS && exit->choice.cases.items[i].bits == word->bits)
            return &exit->choice.cases.items[i].target;
    return &exit->choice.otherwise;
}

static bool thread_into(const Threader *t, IrBlock *test, uint32_t block_count) {
    bool changed = false;
    FOR_EACH (from, test->predecessors) {
        const IrValue *word = evaluate(t, test, from->exit.args);
        if (!word || (word->kind != IR_BITS && !ir_known_form(word))) continue;
        // Only jumps may meet, so the switch now goes by way of one.
        IrBlock **target = target_for(&test->exit, word);
        if ((*target)->id < block_count) {
            IrBuilder b = {t->program, t->func, ir_block_new(t->program, t->func),
                           .span = test->exit.span};
            IrBlock *old = *target;
            *target = b.block;
            ir_jump(&b, old, (IrValues){0});
        }
        from->exit.target = (*target)->exit.target;
        from->exit.args = (IrValues){0};
        changed = true;
    }
    return changed;
}

static bool is_short_test(const IrBlock *block) {
    return block->exit.kind == EXIT_SWITCH && block->params.count && cfg_is_join(block) &&
           !cfg_is_loop_header(block) && block->instrs.count <= MOST_TEST_INSTRS;
}

void thread_jumps(IrProgram *program, IrFunc *func) {
    Threader t = {.program = program, .func = func};
    IrBlocks tests = {0};
    FOR_EACH (block, func->blocks)
        if (is_short_test(block)) VEC_PUSH(&t.scratch, &tests, block);
    if (!tests.count) return;
    uint32_t block_count = func->blocks.count;
    t.homes = NEW_ARRAY(&t.scratch, const IrBlock *, func->var_count);
    t.values = NEW_ARRAY(&t.scratch, IrValue *, func->var_count);
    t.is_needed = NEW_ARRAY(&t.scratch, bool, block_count);
    FOR_EACH (block, func->blocks) {
        FOR_EACH (param, block->params) t.homes[param->id] = block;
        FOR_EACH (instr, block->instrs) {
            note_uses(&t, block, instr->args);
            if (instr->result) t.homes[instr->result->id] = block;
        }
        note_uses(&t, block, block->exit.args);
    }
    bool changed = false;
    FOR_EACH (test, tests)
        if (!t.is_needed[test->id]) changed |= thread_into(&t, test, block_count);
    arena_free(&t.scratch);
    if (changed) tidy_func(program, func);
}
