// Unboxing: a parameter or result that carries a number, tuple, record, constructor or closure
// becomes the words inside it. unbox_plan.c says where.
//     f(p) = return (field p 0 + field p 1)   ==>   f(a, b) = return (a + b)
// Each round removes one layer: a tuple, a record in it, a float in that. It also drops parameters
// and results that nothing needs, and records what the flow of values shows about the rest.
//
// Where there are several constructors, a selector comes first: the immediate itself, or twice the
// block's tag. It answers `is_int` and `switch` just as the value would.

#include "ir/builder.h"
#include "passes/tail_groups.h"
#include "passes/unbox_plan.h"

typedef struct {
    const Flow *flow;
    const Fate *fates;
    IrBuilder b;
    const FuncFlow *func;
    IrValues *parts;        // By variable: the words of a split one.
    IrValue **replacements; // By variable.
} Rewriter;

static Fate fate_of(const Rewriter *r, const Node *node) {
    return node ? r->fates[node->index] : FATE_KEPT;
}

static uint32_t slot_bit(uint32_t index, IrLayout layout) {
    return LAYOUT_COUNT * index + layout;
}

static IrTypes part_types(const Rewriter *r, const Node *node) {
    Arena *arena = r->b.program->arena;
    IrTypes types = {0};
    const IrForm *form = cases_only_form(&node->cases);
    if (!form) VEC_PUSH(arena, &types, IR_ANY);
    for (uint64_t slots = unbox_slots(&node->cases); slots; slots &= slots - 1) {
        uint32_t bit = __builtin_ctzll(slots);
        const IrValue *param = form ? ir_captured_param(form, bit / LAYOUT_COUNT) : NULL;
        VEC_PUSH(arena, &types, param ? param->type : IR_RAW(bit % LAYOUT_COUNT));
    }
    return types;
}

static IrValue *part(const Rewriter *r, const Cases *cases, IrValues parts, uint32_t bit) {
    uint64_t slots = unbox_slots(cases);
    if (bit >= LAYOUT_COUNT * MOST_SPLIT_FIELDS || !(slots >> bit & 1))
        return ir_undefined(r->b.program, IR_RAW(bit % LAYOUT_COUNT));
    uint32_t before = __builtin_popcountll(slots & (((uint64_t)1 << bit) - 1));
    return parts.items[before + !cases_only_form(cases)];
}

static IrValue *selector(const Rewriter *r, const Cases *cases, IrValues parts) {
    const IrForm *form = cases_only_form(cases);
    return form ? ir_bits(r->b.program, IR_VALUE, (int64_t)form->tag * 2) : parts.items[0];
}

static IrValue *current(const Rewriter *r, IrValue *value) {
    bool is_old = value->kind == IR_VAR && value->id < r->func->var_count;
    return is_old && r->replacements[value->id] ? r->replacements[value->id] : value;
}

static IrValue *whole(Rewriter *r, IrValue *value) {
    const Node *node = flow_node(r->func, value);
    if (fate_of(r, node) != FATE_SPLIT) return current(r, value);
    return ir_alloc(&r->b, node->cases.forms[0], PLACE_HEAP, r->parts[value->id]);
}

// Adds the words that `target` takes in place of the value.
static void take_apart(Rewriter *r, IrValue *value, const Node *target, IrValues *words) {
    IrProgram *program = r->b.program;
    const Node *node = flow_node(r->func, value);
    Cases cases = node ? node->cases : cases_of_value(program, value);
    IrValues parts;
    if (fate_of(r, node) == FATE_SPLIT) {
        parts = r->parts[value->id];
    } else {
        if (cases.has_other) cases = target->cases;
        const IrForm *form = cases_only_form(&cases);
        value = current(r, value);
        parts = form ? ir_fields(&r->b, value, form) : ir_values_copy(program, IR_LIST(value));
    }
    if (!cases_only_form(&target->cases))
        VEC_PUSH(program->arena, words, selector(r, &cases, parts));
    for (uint64_t slots = unbox_slots(&target->cases); slots; slots &= slots - 1)
        VEC_PUSH(program->arena, words, part(r, &cases, parts, __builtin_ctzll(slots)));
}

// Answers an instruction that looks at a split value, or returns NULL.
static IrValue *inspect(Rewriter *r, const IrInstr *instr, uint32_t arg) {
    IrValue *value = instr->args.items[arg];
    const Node *node = flow_node(r->func, value);
    if (fate_of(r, node) != FATE_SPLIT || !flow_inspects(instr, arg)) return NULL;
    IrValues parts = r->parts[value->id];
    if (instr->op == OP_FIELD)
        return part(r, &node->cases, parts, slot_bit(instr->index, instr->result->type.layout));
    IrValue *choice = selector(r, &node->cases, parts);
    if (instr->op == OP_IS_INT) return ir_unary(&r->b, OP_IS_INT, choice);
    if (instr->op != OP_TAG_OF)
        return ir_binary(&r->b, instr->op, choice, instr->args.items[1 - arg]);
    if (choice->kind == IR_BITS) return ir_int(r->b.program, choice->bits / 2);
    return ir_binary(&r->b, OP_OR, choice, ir_int(r->b.program, 0));
}

static void rewrite_instr(Rewriter *r, IrInstr *instr) {
    r->b.span = instr->span;
    FOR_INDEX (i, instr->args) {
        IrValue *answer = inspect(r, instr, i);
        if (!answer) continue;
        r->replacements[instr->result->id] = answer;
        return;
    }
    FOR_INDEX (i, instr->args) instr->args.items[i] = whole(r, instr->args.items[i]);
    VEC_PUSH(r->b.program->arena, &r->b.block->instrs, instr);
}

static void rewrite_exit(Rewriter *r, IrExit *exit) {
    Node **targets = flow_targets(r->flow, r->b.func, exit);
    IrValues args = {0};
    r->b.span = exit->span;
    FOR_INDEX (i, exit->args) {
        IrValue *arg = exit->args.items[i];
        const Node *node = flow_node(r->func, arg), *target = targets ? targets[i] : NULL;
        if (exit->kind == EXIT_SWITCH && fate_of(r, node) == FATE_SPLIT)
            VEC_PUSH(r->b.program->arena, &args, selector(r, &node->cases, r->parts[arg->id]));
        else if (fate_of(r, target) == FATE_SPLIT)
            take_apart(r, arg, target, &args);
        else if (fate_of(r, target) == FATE_KEPT)
            VEC_PUSH(r->b.program->arena, &args, whole(r, arg));
    }
    exit->args = args;
}

static void record_facts(const Rewriter *r, const Node *node) {
    if (!node->cases.is_reached) return;
    node->var->type.shape = ir_shape_both(node->var->type.shape, node->cases.shape);
    const IrForm *form = cases_only_form(&node->cases);
    if (form && !ir_shape_is_number(node->var->type.shape)) ir_learn_form(node->var, form);
    r->replacements[node->var->id] = node->cases.constant;
}

static void rewrite_param(Rewriter *r, const Node *node) {
    IrBuilder *b = &r->b;
    // A call gives what its callee returns, whatever becomes of that here.
    const Node *carrier = node->receives_result ? node->inputs.items[0] : node;
    if (fate_of(r, carrier) == FATE_DROPPED) return;
    if (fate_of(r, carrier) == FATE_KEPT) {
        VEC_PUSH(b->program->arena, &b->block->params, node->var);
        record_facts(r, node);
        return;
    }
    IrValues *parts = &r->parts[node->var->id];
    IrTypes types = part_types(r, carrier);
    FOR_EACH (type, types)
        VEC_PUSH(b->program->arena, parts, ir_param_add(b->program, b->func, b->block, type));
    if (fate_of(r, node) == FATE_KEPT)
        r->replacements[node->var->id] = ir_alloc(b, carrier->cases.forms[0], PLACE_HEAP, *parts);
}

static void rewrite_block(Rewriter *r, IrBlock *block) {
    const IrBlock old = *block;
    block->params = (IrValues){0};
    block->instrs = (IrInstrs){0};
    r->b.block = block;
    if (block->dominator) r->b.span = block->dominator->exit.span;
    FOR_INDEX (i, old.params) rewrite_param(r, r->func->params[block->id][i]);
    FOR_EACH (instr, old.instrs) rewrite_instr(r, instr);
    rewrite_exit(r, &block->exit);
}

static void rewrite_results(const Rewriter *r, IrFunc *func) {
    IrTypes results = {0};
    FOR_INDEX (i, func->results) {
        const Node *node = r->func->results[i];
        if (fate_of(r, node) == FATE_KEPT)
            VEC_PUSH(r->b.program->arena, &results, func->results.items[i]);
        IrTypes parts = fate_of(r, node) == FATE_SPLIT ? part_types(r, node) : (IrTypes){0};
        FOR_EACH (type, parts) VEC_PUSH(r->b.program->arena, &results, type);
    }
    func->results = results;
}

static void rewrite_func(Flow *flow, const Fate *fates, IrFunc *func) {
    Rewriter r = {flow,
                  fates,
                  ir_builder_new(flow->program, func),
                  flow->funcs[func->id],
                  NEW_ARRAY(&flow->arena, IrValues, func->var_count),
                  NEW_ARRAY(&flow->arena, IrValue *, func->var_count)};
    if (!func->has_closure) func->capture_count = 0;
    FOR_EACH (block, func->blocks) rewrite_block(&r, block);
    rewrite_results(&r, func);
}

static bool unbox_layer(IrProgram *program, const PassOptions *options) {
    tail_groups_free_entries(program);
    Flow flow;
    flow_build(&flow, program);
    const Fate *fates = unbox_plan(&flow, options);
    FOR_EACH (func, program->funcs) rewrite_func(&flow, fates, func);
    bool has_split = false;
    FOR_INDEX (i, flow.nodes) has_split |= fates[i] == FATE_SPLIT;
    arena_free(&flow.arena);
    FOR_EACH (func, program->funcs) tidy_func(program, func);
    prune_program(program, NULL, NULL);
    return has_split;
}

void unbox_run(IrProgram *program, const PassOptions *options) {
    enum { MOST_LAYERS = 6 };
    prune_program(program, NULL, NULL);
    for (int layer = 0; layer < MOST_LAYERS && unbox_layer(program, options);) layer++;
}
