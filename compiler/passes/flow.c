#include "passes/flow.h"
#include "ir/cfg.h"
#include "passes/tail_groups.h"

static Cases cases_of_type(IrProgram *program, IrType type, const IrForm *form) {
    Cases cases = {.is_reached = true, .shape = type.shape};
    if (!form && ir_shape_is_number(type.shape)) form = ir_box_form(program, type.shape);
    if (form && !form->is_mutable)
        cases.forms[cases.form_count++] = form;
    else if (type.shape == SHAPE_IMMEDIATE)
        cases.has_immediate = true;
    else
        cases.has_other = true;
    return cases;
}

Cases cases_of_value(IrProgram *program, IrValue *value) {
    if (value->kind == IR_UNDEFINED) return (Cases){0};
    Cases cases = cases_of_type(program, value->type, ir_known_form(value));
    cases.constant = ir_is_constant(value) ? value : NULL;
    return cases;
}

static void add_form(Cases *cases, const IrForm *form) {
    for (uint32_t i = 0; i < cases->form_count; i++) {
        if (cases->forms[i] == form) return;
        cases->has_other |= cases->forms[i]->tag == form->tag;
    }
    cases->has_other |= cases->form_count == MOST_FORMS;
    if (!cases->has_other) cases->forms[cases->form_count++] = form;
}

// Returns whether the node changed.
static bool receive(Node *node, Cases incoming) {
    if (!incoming.is_reached) return false;
    if (incoming.has_other && !node->declared.has_other) incoming = node->declared;
    incoming.shape = ir_shape_both(incoming.shape, node->declared.shape);
    Cases *cases = &node->cases, before = *cases;
    cases->shape =
        cases->is_reached ? ir_shape_either(cases->shape, incoming.shape) : incoming.shape;
    if (!cases->is_reached) cases->constant = incoming.constant;
    if (cases->constant != incoming.constant || node->is_pinned || node->is_opaque)
        cases->constant = NULL;
    cases->is_reached = true;
    cases->has_immediate |= incoming.has_immediate;
    cases->has_other |= incoming.has_other;
    for (uint32_t i = 0; i < incoming.form_count; i++) add_form(cases, incoming.forms[i]);
    return !before.is_reached || before.shape != cases->shape ||
           before.constant != cases->constant || before.form_count != cases->form_count ||
           before.has_other != cases->has_other || before.has_immediate != cases->has_immediate;
}

static void pin(Node *node) {
    node->is_pinned = true;
}

static Node *add_node(Flow *flow, Node description) {
    Node *node = arena_copy(&flow->arena, &description, sizeof description);
    node->index = flow->nodes.count;
    if (!node->uses) node->uses = NEW(&flow->arena, Uses);
    VEC_PUSH(&flow->arena, &flow->nodes, node);
    return node;
}

// Whether the function's convention is the one that closures or the runtime expect.
static bool has_fixed_convention(const IrProgram *program, const IrFunc *func) {
    return func->has_closure || func->is_closure_entry || func == program->main;
}

static void add_params(Flow *flow, IrFunc *func, IrBlock *block) {
    FuncFlow *f = flow->funcs[func->id];
    f->params[block->id] = NEW_ARRAY(&flow->arena, Node *, block->params.count);
    FOR_INDEX (i, block->params) {
        IrValue *param = block->params.items[i];
        f->uses[param->id].home = block;
        f->params[block->id][i] = f->nodes[param->id] = add_node(
            flow,
            (Node){param, func, cases_of_value(flow->program, param), .uses = &f->uses[param->id],
                   .is_pinned = !block->id && has_fixed_convention(flow->program, func),
                   .crosses_call = !block->id,
                   .is_opaque = !block->id && func->inlining == INLINE_NEVER});
    }
}

static void add_results(Flow *flow, IrFunc *func, FuncFlow *group) {
    FuncFlow *f = flow->funcs[func->id];
    if (!group->results) group->results = NEW_ARRAY(&flow->arena, Node *, func->results.count);
    f->results = group->results;
    FOR_INDEX (i, func->results) {
        IrType type = func->results.items[i];
        if (f->results[i])
            type.shape = ir_shape_either(type.shape, f->results[i]->declared.shape);
        else
            f->results[i] = add_node(flow, (Node){.func = func, .crosses_call = true});
        f->results[i]->declared = cases_of_type(flow->program, type, NULL);
        f->results[i]->is_pinned |= has_fixed_convention(flow->program, func);
        f->results[i]->is_opaque |= func->inlining == INLINE_NEVER;
    }
}

bool flow_inspects(const IrInstr *instr, uint32_t arg) {
    if (instr->op == OP_EQUAL || instr->op == OP_NOT_EQUAL) {
        const IrValue *other = instr->args.items[1 - arg];
        return other->kind == IR_BITS && other->type.shape == SHAPE_IMMEDIATE;
    }
    return instr->op == OP_FIELD || instr->op == OP_TAG_OF || instr->op == OP_IS_INT;
}

Node **flow_targets(const Flow *flow, const IrFunc *func, const IrExit *exit) {
    if (exit->kind == EXIT_JUMP) return flow->funcs[func->id]->params[exit->target->id];
    if (exit->kind == EXIT_RETURN) return flow->funcs[func->id]->results;
    bool is_direct = exit->kind == EXIT_CALL && exit->call.kind == CALL_DIRECT;
    return is_direct ? flow->funcs[exit->call.func->id]->params[0] : NULL;
}

static void add_use(Flow *flow, IrFunc *func, IrValue *value, WholeUse use) {
    const FuncFlow *f = flow->funcs[func->id];
    Uses *uses = value->kind == IR_VAR ? &f->uses[value->id] : NULL;
    if (uses) VEC_PUSH(&flow->arena, &uses->whole, use);
    if (!use.target) return;
    if (flow_node(f, value))
        VEC_PUSH(&flow->arena, &use.target->inputs, flow_node(f, value));
    else
        VEC_PUSH(&flow->arena, &use.target->sources, {value, uses, func});
}

static void note_look(Uses *uses, IrBlock *block) {
    uses->first_look = uses->first_look ? cfg_common_dominator(uses->first_look, block) : block;
}

static void scan_instr(Flow *flow, IrFunc *func, IrBlock *block, const IrInstr *instr) {
    Uses *uses = flow->funcs[func->id]->uses;
    if (instr->result) uses[instr->result->id].home = block;
    FOR_INDEX (i, instr->args) {
        IrValue *arg = instr->args.items[i];
        if (arg->kind != IR_VAR) continue;
        if (flow_inspects(instr, i)) {
            note_look(&uses[arg->id], block);
            continue;
        }
        uses[arg->id].is_compared |= instr->op == OP_EQUAL || instr->op == OP_NOT_EQUAL;
        add_use(flow, func, arg, (WholeUse){block, NULL});
    }
}

static void scan_call_results(Flow *flow, const IrFunc *func, const IrCall *call) {
    const FuncFlow *f = flow->funcs[func->id];
    if (call->handler) pin(f->params[call->handler->id][0]);
    uint32_t count = call->next ? call->next->params.count : func->results.count;
    for (uint32_t i = 0; i < count; i++) {
        Node *receiver = call->next ? f->params[call->next->id][i] : f->results[i];
        if (call->kind != CALL_DIRECT) pin(receiver);
        if (call->kind != CALL_DIRECT || !call->next) continue;
        Node *result = flow->funcs[call->func->id]->results[i];
        receiver->receives_result = true;
        VEC_PUSH(&flow->arena, &receiver->inputs, result);
        VEC_PUSH(&flow->arena, &result->uses->whole, {call->next, receiver});
    }
    // What a closure returns is unknown, even where the function's other results are known.
    for (uint32_t i = 0; call->kind != CALL_DIRECT && !call->next && i < count; i++)
        receive(f->results[i], f->results[i]->declared);
}

static void scan_exit(Flow *flow, IrFunc *func, IrBlock *block) {
    const IrExit *exit = &block->exit;
    Node **targets = flow_targets(flow, func, exit);
    FOR_INDEX (i, exit->args) {
        IrValue *arg = exit->args.items[i];
        if (exit->kind != EXIT_SWITCH)
            add_use(flow, func, arg, (WholeUse){block, targets ? targets[i] : NULL});
        else if (arg->kind == IR_VAR)
            note_look(&flow->funcs[func->id]->uses[arg->id], block);
    }
    if (exit->kind == EXIT_CALL) scan_call_results(flow, func, &exit->call);
}

static void spread(const Node *node) {
    FOR_EACH (use, node->uses->whole)
        if (use.target && receive(use.target, node->cases)) spread(use.target);
}

static void propagate(const Flow *flow) {
    FOR_EACH (node, flow->nodes) {
        if (node->is_pinned && node->var) receive(node, node->declared);
        FOR_EACH (source, node->sources) receive(node, cases_of_value(flow->program, source.value));
    }
    FOR_EACH (node, flow->nodes) spread(node);
}

void flow_build(Flow *flow, IrProgram *program) {
    *flow = (Flow){.program = program};
    Arena *arena = &flow->arena;
    flow->funcs = NEW_ARRAY(arena, FuncFlow *, program->func_count);
    FOR_EACH (func, program->funcs) {
        FuncFlow *f = flow->funcs[func->id] = NEW(arena, FuncFlow);
        f->var_count = func->var_count;
        f->nodes = NEW_ARRAY(arena, Node *, func->var_count);
        f->uses = NEW_ARRAY(arena, Uses, func->var_count);
        f->params = NEW_ARRAY(arena, Node **, func->blocks.count);
        FOR_EACH (block, func->blocks) add_params(flow, func, block);
    }
    const uint32_t *groups = tail_groups_find(program, arena);
    FOR_EACH (func, program->funcs) add_results(flow, func, flow->funcs[groups[func->id]]);
    FOR_EACH (func, program->funcs) {
        FOR_EACH (block, func->blocks) {
            FOR_EACH (instr, block->instrs) scan_instr(flow, func, block, instr);
            scan_exit(flow, func, block);
        }
    }
    propagate(flow);
}

enum { MOST_SEARCHED_BLOCKS = 200 };

typedef struct {
    const Uses *uses;
    const IrBlock *seen[MOST_SEARCHED_BLOCKS];
    uint32_t seen_count;
} PathSearch;

static bool leads_to_use(PathSearch *search, IrBlock *from) {
    for (uint32_t i = 0; i < ir_successor_count(&from->exit); i++) {
        IrBlock *block = *ir_successor(&from->exit, i);
        bool seen = block == search->uses->home;
        for (uint32_t j = 0; j < search->seen_count; j++) seen |= search->seen[j] == block;
        if (seen) continue;
        FOR_EACH (use, search->uses->whole)
            if (use.block == block) return true;
        if (search->seen_count == MOST_SEARCHED_BLOCKS) return true;
        search->seen[search->seen_count++] = block;
        if (leads_to_use(search, block)) return true;
    }
    return false;
}

bool flow_repeats(const Uses *uses) {
    if (uses->whole.count == 1) {
        const IrBlock *loop = uses->whole.items[0].block->loop;
        if (!loop || cfg_in_loop(uses->home, loop)) return false;
    }
    PathSearch search = {.uses = uses};
    FOR_INDEX (i, uses->whole) {
        IrBlock *block = uses->whole.items[i].block;
        if ((i && uses->whole.items[i - 1].block == block) || leads_to_use(&search, block))
            return true;
    }
    return false;
}
