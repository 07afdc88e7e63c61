// What unfolding knows of a value. A block that is only partly known, such as a continuation that
// captured a constant, keeps what is known of it across calls.

#include "ir/fold.h"
#include "passes/unfolder.h"

enum { HEAVIEST_FACT = 256, HEAVIEST_COUNTED = 1 << 20 };

static IrValue *unknown(const Unfolder *u, const IrValue *value) {
    return ir_undefined(u->s.program, value->type);
}

FactSummary fact_summary(Unfolder *u, const IrValue *fact) {
    if (fact->kind != IR_STATIC)
        return (FactSummary){fact_is_known(fact), fact_is_known(fact), fact->kind == IR_GLOBAL};
    const FactSummary *known = map_get(&u->summaries, fact);
    if (known) return *known;
    FactSummary summary = {true, fact->block.form->func || !fact->block.fields.count, 1};
    FOR_EACH (field, fact->block.fields) {
        FactSummary inner = fact_summary(u, field);
        summary.is_whole &= inner.is_whole;
        summary.is_telling |= inner.is_telling;
        summary.weight = MIN(summary.weight + inner.weight, HEAVIEST_COUNTED);
    }
    map_put(&u->s.scratch, &u->summaries, fact,
            arena_copy(&u->s.scratch, &summary, sizeof summary));
    return summary;
}

static IrValue *fact_of_param(const Unfolder *u, const IrValue *param) {
    const Job *job = u->s.active;
    const Unfolding *active = map_get(&u->unfoldings, job->func);
    FOR_INDEX (i, job->restart->params)
        if (active && job->restart->params.items[i] == param) return active->param_facts.items[i];
    return NULL;
}

static IrValue *fact_of_block(Unfolder *u, const IrInstr *alloc) {
    if (alloc->form->is_mutable) return NULL;
    IrValues fields = ir_values_copy(u->s.program, alloc->args);
    FOR_INDEX (i, fields) fields.items[i] = fact_of(u, fields.items[i]);
    IrValue *fact = ir_static(u->s.program, alloc->form, fields);
    FactSummary summary = fact_summary(u, fact);
    // A whole fact would stand in for the block, whose identity may have been seen by now.
    return summary.is_telling && !summary.is_whole && summary.weight <= HEAVIEST_FACT ? fact : NULL;
}

static IrValue *fact_of_result(Unfolder *u, const IrInstr *instr) {
    if (instr->op == OP_ALLOC) return fact_of_block(u, instr);
    if (instr->op != OP_FIELD) return live_fold(u->image, instr, instr->args);
    IrValue *block = fact_of(u, instr->args.items[0]);
    IrInstr load = *instr;
    load.args = IR_LIST(block);
    return block->kind == IR_STATIC ? ir_fold(u->s.program, &load, instr->result->type)
                                    : live_fold(u->image, instr, load.args);
}

IrValue *fact_of(Unfolder *u, IrValue *value) {
    if (ir_is_constant(value)) return value;
    IrValue *fact = map_get(&u->facts, value);
    if (fact) return fact;
    const IrInstr *definition = value->var.definition;
    fact = definition ? fact_of_result(u, definition) : fact_of_param(u, value);
    if (!fact) fact = unknown(u, value);
    map_put(&u->s.scratch, &u->facts, value, fact);
    return fact;
}

IrValue *fact_apply(Unfolder *u, IrValue *value) {
    IrValue *fact = fact_of(u, value);
    if (fact_summary(u, fact).is_whole) return fact;
    if (fact->kind == IR_STATIC) ir_learn_form(value, fact->block.form);
    return value;
}
