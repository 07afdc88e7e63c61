#include "passes/nest.h"
#include "ir/cfg.h"

enum { MOST_RESULTS = 4, LARGEST_INNER = 40, LARGEST_OUTER = 200 };

// The blocks from `first` to `last`, or none if another path joins them on the way.
static IrBlocks path_between(const Nest *nest, const IrBlock *first, IrBlock *last) {
    uint32_t count = 1;
    for (const IrBlock *block = last; block != first; block = block->dominator, count++)
        if (block->predecessors.count != 1) return (IrBlocks){0};
    IrBlocks path = {NEW_ARRAY(nest->scratch, IrBlock *, count), count, count};
    for (IrBlock *block = last; count; block = block->dominator) path.items[--count] = block;
    return path;
}

static bool find_body(Nest *nest, const IrFunc *func) {
    uint32_t size = 0, last = latch_of(nest->outer)->id;
    for (uint32_t i = nest->outer->id; i <= last; i++) {
        IrBlock *block = func->blocks.items[i];
        if ((size += block->instrs.count + 1) > LARGEST_OUTER) return false;
        if (cfg_in_loop(block, nest->outer)) VEC_PUSH(nest->scratch, &nest->body, block);
    }
    nest->approach = path_between(nest, nest->outer, entry_of(nest->inner));
    nest->turn = path_between(nest, nest->inner, latch_of(nest->inner));
    // What follows the inner loop's test may be numbered after the whole of the outer loop.
    FOR_EACH (block, nest->turn)
        if (block->id > last) VEC_PUSH(nest->scratch, &nest->body, block);
    FOR_EACH (block, nest->body)
        if (block->exit.kind == EXIT_CALL ||
            (block->loop != nest->outer && block->loop != nest->inner))
            return false;
    return nest->approach.count && nest->turn.count;
}

static bool find_counter(Nest *nest) {
    FOR_INDEX (i, nest->outer->params) {
        nest->counter = nest->outer->params.items[i];
        if ((nest->lanes.step = cfg_step_of(nest->outer, nest->counter))) return true;
    }
    return false;
}

static bool is_same_place(const IrInstr *a, const IrInstr *b) {
    if (!a || !b || a->args.items[1] != b->args.items[1]) return false;
    const IrValue *left = a->args.items[0], *right = b->args.items[0];
    return left == right ||
           is_same_place(ir_defined_by(left, OP_ELEMENT), ir_defined_by(right, OP_ELEMENT));
}

static void find_update(Nest *nest) {
    IrInstrs loads = {0};
    FOR_EACH (block, nest->turn) {
        FOR_EACH (instr, block->instrs) {
            if (instr->op == OP_ELEMENT) VEC_PUSH(nest->scratch, &loads, instr);
            if (instr->op != OP_SET_ELEMENT) continue;
            FOR_EACH (load, loads)
                if (is_same_place(load, instr)) nest->update = instr, nest->previous = load;
            return;
        }
    }
}

// The inner loop's parameters start out as the same in every lane, until they prove not to be.
static bool classify_block(Nest *nest, const IrBlock *block) {
    Lanes *lanes = &nest->lanes;
    bool changed = false;
    FOR_INDEX (i, block->params) {
        const IrValue *param = block->params.items[i];
        LaneKind kind = param == nest->counter ? LANES_COUNTED : LANES_UNKNOWN;
        if (block == nest->inner) {
            kind = MAX(lanes_kind(lanes, entry_of(block)->exit.args.items[i]),
                       lanes_kind(lanes, latch_of(block)->exit.args.items[i]));
            kind = kind == LANES_COUNTED ? LANES_VARIED : MAX(kind, LANES_SAME);
            nest->is_inner[param->id] = nest->is_carried[param->id] = true;
        }
        changed |= lanes->kinds[param->id] != kind;
        lanes->kinds[param->id] = kind;
    }
    FOR_EACH (instr, block->instrs) {
        if (!instr->result) continue;
        lanes->kinds[instr->result->id] = lanes_kind_of_result(lanes, instr);
        nest->is_inner[instr->result->id] = block->loop == nest->inner;
        nest->is_carried[instr->result->id] |= instr == nest->previous;
        FOR_EACH (arg, instr->args)
            nest->is_carried[instr->result->id] |= arg->kind == IR_VAR && nest->is_carried[arg->id];
    }
    return changed;
}

// Whether the array is the same on every turn, and can be found ahead of the checks before it.
static bool is_fixed_array(const Nest *nest, const IrValue *array) {
    if (lanes_kind(&nest->lanes, array) == LANES_OUTSIDE)
        return array->type.shape >= SHAPE_FLOAT_ARRAY && array->type.shape <= SHAPE_VALUE_ARRAY;
    const IrInstr *load = ir_defined_by(array, OP_ELEMENT);
    return load && lanes_kind(&nest->lanes, load->args.items[1]) == LANES_OUTSIDE &&
           !load->through_obj && is_fixed_array(nest, load->args.items[0]);
}

static bool note_store(Nest *nest, const IrInstr *store) {
    if (store->op != OP_SET_ELEMENT || store->through_obj) return false;
    IrLayout layout = VEC_LAST(store->args)->type.layout;
    if (layout == IR_VALUE && !store->stores_immediate) return false;
    if (nest->written.count && layout != nest->lanes.written_layout) return false;
    nest->lanes.written_layout = layout;
    VEC_PUSH(nest->scratch, &nest->written, store->args.items[0]);
    return is_fixed_array(nest, store->args.items[0]);
}

static bool has_harmless_effects(Nest *nest) {
    FOR_EACH (block, nest->body)
        FOR_EACH (instr, block->instrs)
            if (ir_op_effect(instr->op) == IR_WRITES &&
                ((block->loop == nest->inner && instr != nest->update) || !note_store(nest, instr)))
                return false;
    return true;
}

// All lanes must leave together, by the one exit that does not raise.
static bool find_exit(Nest *nest) {
    FOR_EACH (block, nest->approach)
        if (kind_of_choice(nest, block) == LANES_UNKNOWN) return false;
    FOR_EACH (block, nest->turn) {
        if (kind_of_choice(nest, block) == LANES_UNKNOWN) return false;
        for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++) {
            IrBlock *target = *ir_successor(&block->exit, i);
            if (target->loop == nest->inner || target->is_rare) continue;
            if (nest->test || ir_successor_count(&block->exit) != 2) return false;
            nest->test = block;
            nest->after = target;
        }
    }
    return nest->test && kind_of_choice(nest, nest->test) == LANES_SAME;
}

static bool finds_place_early(const Nest *nest) {
    FOR_EACH (block, nest->turn) {
        FOR_EACH (instr, block->instrs)
            if (instr == nest->previous) return true;
        if (ends_early_work(nest, block)) break;
    }
    return false;
}

// The lanes read their elements first and write them last, so nothing else may store.
static bool can_delay_update(Nest *nest) {
    if (!nest->update) return true;
    IrValue *index = nest->update->args.items[1], *sum = nest->update->args.items[2];
    VEC_PUSH(nest->scratch, &nest->results, sum);
    if (!finds_place_early(nest)) return false;
    for (uint32_t i = nest->turn.count - 1; nest->turn.items[i] != nest->test; i--)
        FOR_EACH (instr, nest->turn.items[i]->instrs)
            if (instr == nest->update) return false;
    return nest->written.count == 1 && lanes_kind(&nest->lanes, index) == LANES_COUNTED &&
           !is_carried(nest, index) && is_carried(nest, sum) &&
           lanes_kind(&nest->lanes, sum) == LANES_VARIED &&
           sum->type.layout == nest->previous->result->type.layout;
}

static bool note_results(Nest *nest, IrBlock *user, IrValues uses) {
    FOR_EACH (use, uses) {
        if (use->kind != IR_VAR || !nest->is_inner[use->id]) continue;
        if (!cfg_dominates(nest->after, user) || lanes_kind(&nest->lanes, use) == LANES_UNKNOWN)
            return false;
        bool is_new = true;
        FOR_EACH (result, nest->results) is_new &= result != use;
        if (is_new) VEC_PUSH(nest->scratch, &nest->results, use);
    }
    return nest->results.count <= MOST_RESULTS;
}

static bool find_results(Nest *nest, const IrFunc *func) {
    for (uint32_t i = nest->inner->id; i < func->blocks.count; i++) {
        IrBlock *block = func->blocks.items[i];
        if (block->loop == nest->inner) continue;
        FOR_EACH (instr, block->instrs)
            if (!note_results(nest, block, instr->args)) return false;
        if (!note_results(nest, block, block->exit.args)) return false;
    }
    return nest->results.count;
}

// A float sum is bound by the latency of each addition. An integer one gains only if it reads
// down a column, which LLVM cannot vectorise by itself.
static bool is_worthwhile(const Nest *nest) {
    bool gains = nest->update && nest->previous->result->type.layout == IR_F64;
    uint32_t size = 0;
    FOR_EACH (param, nest->inner->params) {
        LaneKind kind = lanes_kind(&nest->lanes, param);
        if (kind == LANES_UNKNOWN) return false;
        gains |= kind == LANES_VARIED && param->type.layout == IR_F64;
    }
    FOR_EACH (block, nest->turn) {
        size += block->instrs.count;
        FOR_EACH (instr, block->instrs)
            gains |= instr->op == OP_ELEMENT && is_carried(nest, instr->args.items[0]) &&
                     lanes_kind(&nest->lanes, instr->args.items[1]) == LANES_COUNTED;
    }
    return gains && size <= LARGEST_INNER;
}

bool nest_survey(Nest *nest, const IrFunc *func) {
    if (nest->inner->predecessors.count != 2 || nest->outer->predecessors.count != 2) return false;
    if (!find_body(nest, func) || !find_counter(nest)) return false;
    nest->lanes.kinds = NEW_ARRAY(nest->scratch, uint8_t, func->var_count);
    nest->is_inner = NEW_ARRAY(nest->scratch, bool, func->var_count);
    nest->is_carried = NEW_ARRAY(nest->scratch, bool, func->var_count);
    find_update(nest);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (block, nest->body) changed |= classify_block(nest, block);
    }
    return is_worthwhile(nest) && has_harmless_effects(nest) && find_exit(nest) &&
           can_delay_update(nest) && find_results(nest, func);
}
