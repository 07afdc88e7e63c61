// Unroll and jam: an inner loop that only reads and accumulates runs for several turns of its outer
// loop at once. Each sum is still made in its own order, so floats stay exact, but the sums no
// longer wait for one another, and LLVM can put them in one vector.
//     for j do s = sum over k of a.(k) *. b.(k).(j); c.(j) <- s done
// The outer loop stays as it is, and takes its results from a queue. When that is empty, the jammed
// loop fills it. If that meets a failing check or an array that the outer loop writes, nothing has
// changed yet, and the original inner loop takes over.
// Cell promotion must follow, for the queue.

#include "ir/cfg.h"
#include "ir/generic.h"
#include "passes/nest.h"
#include "passes/passes.h"

enum { MOST_LANES = 8 };

// The queue's fields, before its results. A negative count means that jamming has given up.
enum { QUEUE_COUNT, QUEUE_RESULTS };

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
        if (block->id < nest->after->id || block->loop != nest->outer) continue;
        if (kind_of_choice(nest, block) != LANES_VARIED) continue;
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

// This is the one read of the written array that the lanes may make.
static void read_sums(Nest *nest) {
    Lanes *lanes = &nest->lanes;
    IrValues written = lanes->written;
    lanes->written = (IrValues){0};
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        lanes_value(lanes, nest->previous->result, lane);
    lanes->written = written;
}

// Does before the jammed loop what all its turns would repeat.
static void prepare_lanes(Nest *nest) {
    require_enough_turns(nest);
    IrValues written = {0};
    FOR_EACH (array, nest->written)
        VEC_PUSH(nest->scratch, &written, lanes_value(&nest->lanes, array, 0));
    nest->lanes.written = written;
    FOR_INDEX (i, nest->approach) require_step(nest, nest->approach, i);
    FOR_INDEX (i, nest->turn) {
        const IrBlock *block = nest->turn.items[i];
        FOR_EACH (instr, block->instrs) {
            work_out_unless_carried(nest, instr->args);
            if (instr == nest->previous) read_sums(nest);
        }
        if (ends_early_work(nest, block)) return;
        if (block->exit.kind == EXIT_SWITCH && !is_carried(nest, block->exit.args.items[0]))
            require_step(nest, nest->turn, i);
    }
}

// What the jump passes to the jammed loop, which has a parameter for each lane that may differ.
static IrValues jammed_arguments(Nest *nest, const IrExit *jump) {
    IrValues args = {0};
    FOR_INDEX (i, jump->args)
        for (uint32_t lane = 0; lane < lanes_of(nest, nest->inner->params.items[i]); lane++)
            VEC_PUSH(nest->scratch, &args, lanes_value(&nest->lanes, jump->args.items[i], lane));
    bool enters = jump == &entry_of(nest->inner)->exit;
    for (uint32_t lane = 0; nest->update && lane < nest->lanes.count; lane++) {
        IrValue *sum = enters ? nest->previous->result : nest->update->args.items[2];
        VEC_PUSH(nest->scratch, &args, lanes_value(&nest->lanes, sum, lane));
    }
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
    IrValues carried = ir_values_copy(b->program, nest->inner->params);
    if (nest->update) VEC_PUSH(b->program->arena, &carried, nest->previous->result);
    FOR_EACH (param, carried)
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
    IrValues first = ir_values_copy(b->program, nest->results);
    for (uint32_t lane = 0; lane < nest->lanes.count; lane++) {
        FOR_INDEX (i, nest->results) {
            IrValue *held = ir_mutable_field(b, queue, NULL, queue_index(nest, lane, i),
                                             nest->results.items[i]->type);
            if (lane)
                ir_set_field(b, queue, NULL, queue_index(nest, lane - 1, i), held);
            else
                first.items[i] = held;
        }
    }
    IrValue *count = ir_mutable_field(b, queue, NULL, QUEUE_COUNT, IR_INT);
    ir_set_field(b, queue, NULL, QUEUE_COUNT, ir_binary(b, OP_SUB, count, ir_int(b->program, 1)));
    return first;
}

static IrValue *outside_inner_loop(Nest *nest, IrValue *value, Map *copies) {
    if (value->kind != IR_VAR || !nest->is_inner[value->id]) return value;
    IrValue *copy = map_get(copies, value);
    if (copy) return copy;
    IrInstr instr = *value->var.definition;
    instr.args = ir_values_copy(nest->lanes.b.program, instr.args);
    FOR_INDEX (i, instr.args)
        instr.args.items[i] = outside_inner_loop(nest, instr.args.items[i], copies);
    map_put(nest->scratch, copies, value, copy = ir_emit(&nest->lanes.b, instr, &value->type));
    return copy;
}

// The jammed loop has checked this place already.
static void store_sum(Nest *nest, IrValue *sum) {
    Map copies = {0};
    IrValue *array = outside_inner_loop(nest, nest->update->args.items[0], &copies);
    IrValue *index = outside_inner_loop(nest, nest->update->args.items[1], &copies);
    ir_set_element(&nest->lanes.b, array, index, sum);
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
    uint32_t varied = 0;
    FOR_EACH (result, nest->results) varied += lanes_kind(lanes, result) > LANES_SAME;
    lanes->count = varied <= 1 ? MOST_LANES : MOST_LANES / 2;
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
    IrValues results = queue_pop(nest, queue);
    if (nest->update) store_sum(nest, results.items[0]);
    ir_jump(b, nest->after, results);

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
        if (!nest_survey(&nest, func)) continue;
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
