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
    if (alloc->form->is_mutable || ir_shape_is_number(alloc->result->type.shape)) return NULL;
    IrValues fields = ir_values_copy(u->s.program, alloc->args);
    FOR_INDEX (i, fields) fields.items[i] = fact_of(u, fields.items[i]);
    IrValue *fact = ir_static(u->s.program, alloc->form, fields);
    FactSummary summary = fact_summary(u, fact);
    // A whole fact would stand in for the block, whose identity may have been seen by now.
    return !summary.is_whole && summary.weight <= HEAVIEST_FACT ? fact : NULL;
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

static bool have_same_form(const IrValue *a, const IrValue *b) {
    return a->kind == IR_STATIC && b->kind == IR_STATIC && a->block.form == b->block.form;
}

static bool search_embedding(Unfolder *u, const IrValue *inner, const IrValue *outer) {
    bool couples = have_same_form(inner, outer);
    for (uint32_t i = 0; couples && i < outer->block.fields.count; i++)
        couples = fact_is_embedded(u, inner->block.fields.items[i], outer->block.fields.items[i]);
    if (couples) return true;
    FOR_EACH (field, outer->block.fields)
        if (fact_is_embedded(u, inner, field)) return true;
    return false;
}

bool fact_is_embedded(Unfolder *u, const IrValue *inner, const IrValue *outer) {
    if (inner == outer) return true;
    uint32_t inner_weight = fact_summary(u, inner).weight, weight = fact_summary(u, outer).weight;
    if (outer->kind != IR_STATIC || inner_weight > weight) return !inner_weight && !weight;
    // Data this large is not searched, and so is taken to be growing.
    if (inner_weight > HEAVIEST_FACT) return true;
    const IrValue *pair[] = {inner, outer};
    Slice key = {(const char *)pair, sizeof pair};
    const bool *known = map_get_bytes(&u->embeddings, key);
    if (known) return *known;
    bool is_embedded = search_embedding(u, inner, outer);
    key.data = arena_copy(&u->s.scratch, pair, sizeof pair);
    map_put_bytes(&u->s.scratch, &u->embeddings, key,
                  arena_copy(&u->s.scratch, &is_embedded, sizeof is_embedded));
    return is_embedded;
}

IrValue *fact_in_common(Unfolder *u, IrValue *a, IrValue *b) {
    if (a == b) return a;
    if (!have_same_form(a, b) || fact_summary(u, a).weight > HEAVIEST_FACT) return unknown(u, b);
    IrValues fields = ir_values_copy(u->s.program, a->block.fields);
    FOR_INDEX (i, fields)
        fields.items[i] = fact_in_common(u, fields.items[i], b->block.fields.items[i]);
    return ir_static(u->s.program, a->block.form, fields);
}
