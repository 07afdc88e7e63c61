// Unroll and jam: an inner loop that only reads and accumulates runs for several turns of its outer
// loop at once. Each sum is still made in its own order, so floats stay exact, but the sums no
// longer wait for one another, and LLVM can put them in one vector.
//     for j do s = sum over k of a.(k) *. b.(k).(j); c.(j) <- s done
// The outer loop stays as it is, and takes its results from a queue. When that is empty, the jammed
// loop fills it. If that meets a failing check or an array that the outer loop writes, nothing has
// changed yet, and the original inner loop takes over.
// Cell promotion must follow, for the queue.

#include "ir/cfg.h"
#include "passes/lanes.h"
#include "passes/passes.h"

enum { MOST_LANES = 8, MOST_RESULTS = 4, LARGEST_INNER = 40, LARGEST_OUTER = 200 };

// The queue's fields, before its results. A negative count means that jamming has given up.
enum { QUEUE_COUNT, QUEUE_RESULTS };

typedef struct {
    Lanes lanes;
    Arena *scratch;
    IrBlock *outer, *inner; // Their headers.
    IrBlocks body;          // The whole outer loop.
    IrBlocks approach;      // The straight path from one header to the other.
    IrBlocks turn;          // The inner loop, which is also a straight path.
    IrBlock *test, *after;  // The inner loop's usual exit, and where that leads.
    IrValue *counter;       // The outer loop's.
    IrValues written;       // The arrays that it stores in.
    IrValues results;       // The inner loop's variables that later code uses.
    bool *is_inner;         // By variable.
    bool *is_carried;       // By variable: it depends on the inner loop's parameters.
} Nest;

static IrBlock *entry_of(const IrBlock *header) {
    return header->predecessors.items[0];
}

static IrBlock *latch_of(const IrBlock *header) {
    return header->predecessors.items[1];
}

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
    uint32_t size = 0;
    for (uint32_t i = nest->outer->id; i <= latch_of(nest->outer)->id; i++) {
        IrBlock *block = func->blocks.items[i];
        if ((size += block->instrs.count + 1) > LARGEST_OUTER) return false;
        if (!cfg_in_loop(block, nest->outer)) continue;
        if (block->exit.kind == EXIT_CALL) return false;
        if (block->loop != nest->outer && block->loop != nest->inner) return false;
        VEC_PUSH(nest->scratch, &nest->body, block);
    }
    nest->approach = path_between(nest, nest->outer, entry_of(nest->inner));
    nest->turn = path_between(nest, nest->inner, latch_of(nest->inner));
    return nest->approach.count && nest->turn.count;
}

static bool find_counter(Nest *nest) {
    FOR_INDEX (i, nest->outer->params) {
        nest->counter = nest->outer->params.items[i];
        if ((nest->lanes.step = cfg_step_of(nest->outer, nest->counter))) return true;
    }
    return false;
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
        FOR_EACH (arg, instr->args)
            nest->is_carried[instr->result->id] |= arg->kind == IR_VAR && nest->is_carried[arg->id];
    }
    return changed;
}

static bool is_carried(const Nest *nest, const IrValue *value) {
    return value->kind == IR_VAR && nest->is_carried[value->id];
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
                (block->loop == nest->inner || !note_store(nest, instr)))
                return false;
    return true;
}

static LaneKind kind_of_choice(const Nest *nest, const IrBlock *block) {
    return block->exit.kind == EXIT_SWITCH ? lanes_kind(&nest->lanes, block->exit.args.items[0])
                                           : LANES_OUTSIDE;
}

// All lanes must leave together, by the one exit that does not raise.
static bool find_exit(Nest *nest) {
    FOR_EACH (block, nest->approach)
        if (kind_of_choice(nest, block) == LANES_UNKNOWN) return false;
    FOR_EACH (block, nest->turn) {
        if (kind_of_choice(nest, block) == LANES_UNKNOWN) return false;
        for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++) {
            IrBlock *target = *ir_successor(&block->exit, i);
            if (target->loop == nest->inner || target->is_cold) continue;
            if (nest->test || ir_successor_count(&block->exit) != 2) return false;
            nest->test = block;
            nest->after = target;
        }
    }
    return nest->test && kind_of_choice(nest, nest->test) == LANES_SAME;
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
    bool gains = false;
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

static bool survey(Nest *nest, const IrFunc *func) {
    if (nest->inner->predecessors.count != 2 || nest->outer->predecessors.count != 2) return false;
    if (!find_body(nest, func) || !find_counter(nest)) return false;
    nest->lanes.kinds = NEW_ARRAY(nest->scratch, uint8_t, func->var_count);
    nest->is_inner = NEW_ARRAY(nest->scratch, bool, func->var_count);
    nest->is_carried = NEW_ARRAY(nest->scratch, bool, func->var_count);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (block, nest->body) changed |= classify_block(nest, block);
    }
    return is_worthwhile(nest) && has_harmless_effects(nest) && find_exit(nest) &&
           find_results(nest, func);
}

static uint32_t lanes_of(const Nest *nest, const IrValue *value) {
    return lanes_kind(&nest->lanes, value) <= LANES_SAME ? 1 : nest->lanes.count;
}

static bool is_count(const Nest *nest, const IrValue *value) {
    if (value == nest->counter || lanes_kind(&nest->lanes, value) == LANES_OUTSIDE) return true;
    const IrInstr *sum = value->var.definition;
    return sum && (sum->op == OP_ADD || sum->op == OP_SUB) && is_count(nest, sum->args.items[0]) &&
           lanes_kind(&nest->lanes, sum->args.items[1]) == LANES_OUTSIDE;
}

// Lanes beyond the outer loop's last turn would be wasted.
static void require_enough_turns(Nest *nest) {
    FOR_EACH (block, nest->body) {
        if (block->id < nest->after->id || kind_of_choice(nest, block) != LANES_VARIED) continue;
        const IrInstr *test = block->exit.args.items[0]->var.definition;
        if (!test || test->op < OP_EQUAL || test->op > OP_LESS_EQUAL) continue;
        if (!is_count(nest, test->args.items[0]) || !is_count(nest, test->args.items[1])) continue;
        IrBlock *yes = block->exit.choice.otherwise, *no = block->exit.choice.cases.items[0].target;
        if (yes->loop != no->loop)
            lanes_require_path(&nest->lanes, &block->exit, yes->loop == nest->outer ? yes : no,
                               nest->lanes.count - 1);
    }
}

static void require_step(Nest *nest, IrBlocks path, uint32_t index) {
    const IrExit *exit = &path.items[index]->exit;
    if (index + 1 < path.count && exit->kind == EXIT_SWITCH)
        lanes_require_path(&nest->lanes, exit, path.items[index + 1], nest->lanes.count);
}

static void work_out_unless_carried(Nest *nest, IrValues values) {
    FOR_EACH (value, values) {
        if (is_carried(nest, value) || lanes_kind(&nest->lanes, value) == LANES_UNKNOWN) continue;
        for (uint32_t lane = 0; lane < lanes_of(nest, value); lane++)
            lanes_value(&nest->lanes, value, lane);
    }
}

// Does before the jammed loop what all its turns would repeat. Lanes check bounds for themselves,
// but any other test may be what makes the code after it safe.
static void prepare_lanes(Nest *nest) {
    require_enough_turns(nest);
    IrValues written = {0};
    FOR_EACH (array, nest->written)
        VEC_PUSH(nest->scratch, &written, lanes_value(&nest->lanes, array, 0));
    nest->lanes.written = written;
    FOR_INDEX (i, nest->approach) require_step(nest, nest->approach, i);
    FOR_INDEX (i, nest->turn) {
        const IrBlock *block = nest->turn.items[i];
        FOR_EACH (instr, block->instrs) work_out_unless_carried(nest, instr->args);
        if (block->exit.kind != EXIT_SWITCH) continue;
        const IrValue *word = block->exit.args.items[0];
        if (block == nest->test || (is_carried(nest, word) && !ir_defined_by(word, OP_BELOW)))
            return;
        if (!is_carried(nest, word)) require_step(nest, nest->turn, i);
    }
}

// What the jump passes to the jammed loop, which has a parameter for each lane that may differ.
static IrValues jammed_arguments(Nest *nest, const IrExit *jump) {
    IrValues args = {0};
    FOR_INDEX (i, jump->args)
        for (uint32_t lane = 0; lane < lanes_of(nest, nest->inner->params.items[i]); lane++)
            VEC_PUSH(nest->scratch, &args, lanes_value(&nest->lanes, jump->args.items[i], lane));
    return args;
}

static uint32_t queue_index(const Nest *nest, uint32_t lane, uint32_t result) {
    return QUEUE_RESULTS + lane * nest->results.count + result;
}

static void fill_queue(Nest *nest, IrValue *queue) {
    Lanes *lanes = &nest->lanes;
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        FOR_INDEX (i, nest->results)
            ir_set_field(&lanes->b, queue, NULL, queue_index(nest, lane, i),
                         lanes_value(lanes, nest->results.items[i], lane));
    ir_set_field(&lanes->b, queue, NULL, QUEUE_COUNT, ir_int(lanes->b.program, lanes->count));
}

static void build_jammed_loop(Nest *nest, IrValue *queue, IrBlock *filled) {
    Lanes *lanes = &nest->lanes;
    IrBuilder *b = &lanes->b;
    IrBlock *header = ir_block_new(b->program, b->func);
    ir_jump(b, header, jammed_arguments(nest, &entry_of(nest->inner)->exit));
    b->block = header;
    FOR_EACH (param, nest->inner->params)
        for (uint32_t lane = 0; lane < lanes_of(nest, param); lane++)
            *lanes_slot(lanes, param, lane) =
                ir_param_add(b->program, b->func, header, param->type);
    FOR_INDEX (i, nest->turn) {
        const IrBlock *block = nest->turn.items[i];
        if (block != nest->test) {
            require_step(nest, nest->turn, i);
            continue;
        }
        fill_queue(nest, queue);
        lanes_follow(lanes, &block->exit, lanes_value(lanes, block->exit.args.items[0], 0),
                     nest->turn.items[i + 1], filled);
    }
    ir_jump(b, header, jammed_arguments(nest, &latch_of(nest->inner)->exit));
}

static IrValue *queue_new(Nest *nest) {
    IrBuilder *b = &nest->lanes.b;
    IrValues fields = ir_values_copy(b->program, IR_LIST(ir_int(b->program, 0)));
    for (uint32_t lane = 0; lane < nest->lanes.count; lane++)
        FOR_EACH (result, nest->results)
            VEC_PUSH(b->program->arena, &fields, ir_undefined(b->program, result->type));
    b->block = entry_of(nest->outer);
    return ir_alloc(b, ir_block_form(b->program, 0, true, fields), PLACE_HEAP, fields);
}

static IrValues queue_pop(Nest *nest, IrValue *queue) {
    IrBuilder *b = &nest->lanes.b;
    IrValues first = {0};
    for (uint32_t lane = 0; lane < nest->lanes.count; lane++) {
        FOR_INDEX (i, nest->results) {
            IrValue *held = ir_mutable_field(b, queue, NULL, queue_index(nest, lane, i),
                                             nest->results.items[i]->type);
            if (lane)
                ir_set_field(b, queue, NULL, queue_index(nest, lane - 1, i), held);
            else
                VEC_PUSH(nest->scratch, &first, held);
        }
    }
    IrValue *count = ir_mutable_field(b, queue, NULL, QUEUE_COUNT, IR_INT);
    ir_set_field(b, queue, NULL, QUEUE_COUNT, ir_binary(b, OP_SUB, count, ir_int(b->program, 1)));
    return first;
}

// Makes the results parameters of the block after the inner loop, so that they can come from the
// queue too.
static void pass_results(Nest *nest, uint32_t block_count) {
    IrBuilder *b = &nest->lanes.b;
    uint32_t var_count = b->func->var_count;
    IrValue **params = NEW_ARRAY(nest->scratch, IrValue *, var_count);
    FOR_EACH (result, nest->results)
        params[result->id] = ir_param_add(b->program, b->func, nest->after, result->type);
    for (uint32_t i = nest->after->id; i < block_count; i++)
        if (b->func->blocks.items[i]->loop != nest->inner)
            cfg_substitute_in(b->func->blocks.items[i], params, var_count);
    IrExit *exit = &nest->test->exit;
    b->block = *ir_successor(exit, *ir_successor(exit, 1) == nest->after) =
        ir_block_new(b->program, b->func);
    ir_jump(b, nest->after, nest->results);
}

static void jam(Nest *nest) {
    Lanes *lanes = &nest->lanes;
    IrBuilder *b = &lanes->b;
    uint32_t block_count = b->func->blocks.count;
    lanes->count = nest->results.count == 1 ? MOST_LANES : MOST_LANES / 2;
    lanes->values = NEW_ARRAY(nest->scratch, IrValue *, (size_t)b->func->var_count * lanes->count);
    *lanes_slot(lanes, nest->counter, 0) = nest->counter;
    IrValue *queue = queue_new(nest), *zero = ir_int(b->program, 0);
    IrBlock *entry = entry_of(nest->inner), *attempt = ir_block_new(b->program, b->func);
    IrBlock *original = ir_block_new(b->program, b->func);
    IrBlock *filled = ir_block_new(b->program, b->func);
    original->exit = entry->exit;
    b->span = entry->exit.span;

    b->block = lanes->give_up = ir_block_new(b->program, b->func);
    ir_set_field(b, queue, NULL, QUEUE_COUNT, ir_int(b->program, -1));
    ir_jump(b, original, (IrValues){0});
    b->block = attempt;
    prepare_lanes(nest);
    build_jammed_loop(nest, queue, filled);
    b->block = filled;
    ir_jump(b, nest->after, queue_pop(nest, queue));

    b->block = entry;
    IrValue *count = ir_mutable_field(b, queue, NULL, QUEUE_COUNT, IR_INT);
    lanes->give_up = filled;
    lanes_require(lanes, ir_binary(b, OP_LESS_EQUAL, count, zero));
    lanes->give_up = original;
    lanes_require(lanes, ir_binary(b, OP_EQUAL, count, zero));
    ir_jump(b, attempt, (IrValues){0});
    pass_results(nest, block_count);
}

static void jam_in(IrProgram *program, IrFunc *func) {
    Arena scratch = {0};
    IrBlocks headers = {0};
    FOR_EACH (block, func->blocks)
        if (cfg_is_loop_header(block) && block->outer_loop) VEC_PUSH(&scratch, &headers, block);
    FOR_EACH (header, headers) {
        Nest nest = {
            {.b = ir_builder_new(program, func)}, &scratch, header->outer_loop, .inner = header};
        if (!survey(&nest, func)) continue;
        jam(&nest);
        cfg_normalise(program, func);
        func->has_lanes = true;
    }
    arena_free(&scratch);
    if (func->has_lanes) share_func(program, func);
}

void jam_loops_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    FOR_EACH (func, program->funcs) jam_in(program, func);
}
