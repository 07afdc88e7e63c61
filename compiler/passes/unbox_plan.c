// A node is split if that saves an allocation: some block that reaches it is fresh, and something
// looks inside. Where it is then needed whole, it is rebuilt, so it is split only if
//   - rebuilding happens no more often than the allocations saved, and
//   - no one can tell: a block is rebuilt only if this is the one copy there ever is. Numbers have
//     no identity to lose, unless the program has a way to test it.
// Every candidate starts out split, and nodes give up until all that remain are content.

#include "passes/unbox_plan.h"
#include "oxrt/abi.h"

enum { MOST_ARGUMENT_WORDS = 8 };

// What is true of some value that reaches a split node.
enum { IS_FRESH = 1, IS_SHARED = 2, IS_IN_REGION = 4 };

typedef struct {
    Flow *flow;
    Fate *fates;
    uint8_t *origins;
    bool *is_inspected; // Here, or anywhere that it flows.
    Map repeats;
} Planner;

uint64_t unbox_slots(const Cases *cases) {
    uint64_t mask = 0;
    for (uint32_t i = 0; i < cases->form_count; i++)
        FOR_INDEX (field, cases->forms[i]->fields)
            mask |= (uint64_t)1 << (LAYOUT_COUNT * field + cases->forms[i]->fields.items[field]);
    return mask;
}

static void mark_upstream(bool *marks, const Node *node) {
    if (marks[node->index]) return;
    marks[node->index] = true;
    FOR_EACH (input, node->inputs) mark_upstream(marks, input);
}

static bool is_used_directly(const Node *node) {
    FOR_EACH (use, node->uses->whole)
        if (!use.target) return true;
    return node->is_pinned || node->uses->first_look;
}

static bool lacks_identity(const Planner *p, const Node *node) {
    const IrForm *form = cases_only_form(&node->cases);
    return form && ir_shape_is_number(ir_form_shape(form)) &&
           !p->flow->program->numbers_have_identity;
}

static bool is_candidate(const Node *node, const PassOptions *options) {
    const Cases *cases = &node->cases;
    if (node->is_pinned || cases->has_other || !cases->form_count || cases->constant) return false;
    for (uint32_t i = 0; i < cases->form_count; i++) {
        const IrForm *form = cases->forms[i];
        if (form->fields.count > MOST_SPLIT_FIELDS) return false;
        if (form->kind != FORM_BLOCK && !cases_only_form(cases)) return false;
        if (form->func && form->func->is_closure_entry) return false;
    }
    if (!node->crosses_call) return true;
    // Passing what a closure captured is not a matter of representation: every variant does it.
    if (!options->unbox_across_calls && cases->forms[0]->tag != OXRT_TAG_CLOSURE) return false;
    return __builtin_popcountll(unbox_slots(cases)) <= MOST_ARGUMENT_WORDS;
}

static bool repeats(Planner *p, const Uses *uses) {
    if (!uses->home) return false;
    const bool *known = map_get(&p->repeats, uses);
    if (known) return *known;
    bool *answer = NEW(&p->flow->arena, bool);
    map_put(&p->flow->arena, &p->repeats, uses, answer);
    return *answer = flow_repeats(uses);
}

static unsigned origin_of(Planner *p, const Node *node, Inflow source) {
    const IrInstr *alloc = ir_defined_by(source.value, OP_ALLOC);
    if (alloc)
        return IS_FRESH | (repeats(p, source.uses) ? IS_SHARED : 0) |
               (alloc->place == PLACE_HEAP ? 0 : IS_IN_REGION);
    if (source.value->kind == IR_UNDEFINED) return 0;
    return source.value->kind == IR_STATIC && lacks_identity(p, node) ? 0 : IS_SHARED;
}

static void spread_origins(Planner *p, const Node *node, unsigned origins) {
    if (p->fates[node->index] != FATE_SPLIT || !(origins & ~p->origins[node->index])) return;
    p->origins[node->index] |= origins;
    if (repeats(p, node->uses)) origins |= IS_SHARED;
    FOR_EACH (use, node->uses->whole)
        if (use.target) spread_origins(p, use.target, origins);
}

static void find_origins(Planner *p) {
    memset(p->origins, 0, p->flow->nodes.count);
    FOR_EACH (node, p->flow->nodes) {
        if (p->fates[node->index] != FATE_SPLIT) continue;
        FOR_EACH (source, node->sources) spread_origins(p, node, origin_of(p, node, source));
        FOR_EACH (input, node->inputs)
            if (p->fates[input->index] != FATE_SPLIT) spread_origins(p, node, IS_SHARED);
    }
}

// A whole value can be taken apart on the way only if that needs no branch.
static bool can_take_apart(const Node *node, Cases cases) {
    if (cases_only_form(&node->cases) || cases_only_form(&cases)) return true;
    return !cases.form_count && !cases.has_other;
}

static bool can_be_supplied(const Planner *p, const Node *node) {
    FOR_EACH (source, node->sources)
        if (!can_take_apart(node, cases_of_value(p->flow->program, source.value))) return false;
    FOR_EACH (input, node->inputs)
        if (p->fates[input->index] != FATE_SPLIT &&
            (node->receives_result || !can_take_apart(node, input->cases)))
            return false;
    return true;
}

static bool can_be_rebuilt(Planner *p, const Node *node) {
    bool escapes = false, escapes_often = false;
    FOR_EACH (use, node->uses->whole) {
        if (use.target && p->fates[use.target->index] != FATE_KEPT) continue;
        escapes = true;
        bool after_loop = node->var && use.block->loop_depth < node->uses->home->loop_depth;
        escapes_often |= !use.block->is_rare && !after_loop;
    }
    if (!escapes) return true;
    unsigned origins = p->origins[node->index];
    if (!cases_only_form(&node->cases) || node->uses->is_compared || origins & IS_IN_REGION)
        return false;
    if (lacks_identity(p, node) && !escapes_often) return true;
    return !(origins & IS_SHARED) && !repeats(p, node->uses);
}

static bool give_up_some(Planner *p) {
    bool changed = false;
    find_origins(p);
    FOR_EACH (node, p->flow->nodes) {
        if (p->fates[node->index] != FATE_SPLIT) continue;
        if (p->origins[node->index] & IS_FRESH && can_be_supplied(p, node) &&
            can_be_rebuilt(p, node))
            continue;
        p->fates[node->index] = FATE_KEPT;
        changed = true;
    }
    return changed;
}

Fate *unbox_plan(Flow *flow, const PassOptions *options) {
    uint32_t count = flow->nodes.count;
    Planner p = {flow,
                 NEW_ARRAY(&flow->arena, Fate, count),
                 NEW_ARRAY(&flow->arena, uint8_t, count),
                 NEW_ARRAY(&flow->arena, bool, count),
                 {0}};
    bool *is_needed = NEW_ARRAY(&flow->arena, bool, count);
    FOR_EACH (node, flow->nodes) {
        if (is_used_directly(node)) mark_upstream(is_needed, node);
        if (node->uses->first_look) mark_upstream(p.is_inspected, node);
    }
    FOR_EACH (node, flow->nodes) {
        bool splits = p.is_inspected[node->index] && is_candidate(node, options);
        p.fates[node->index] = !is_needed[node->index] ? FATE_DROPPED
                               : splits                ? FATE_SPLIT
                                                       : FATE_KEPT;
    }
    while (give_up_some(&p)) continue;
    return p.fates;
}
