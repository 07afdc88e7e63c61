// Region inference: a block that does not escape goes in a region, and so does the whole result of
// a call, which the callee then builds there. The region is released as soon as nothing that is
// derived from it is live.
//     weigh (build n)   ==>   m = region_mark; x = weigh (build' n); region_release m; x
//
// Memory must not grow faster than it would on the heap. So nothing is placed that is live from
// one turn of its loop to the next, and no call's result that is live while the function recurs.
// Functions that already use regions are left alone.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "passes/call_graph.h"
#include "passes/passes.h"
#include "passes/result_blocks.h"

// Beyond this many candidates times blocks, a function is machine-made, and not worth the time.
enum { MOST_WORK = 1 << 20 };

// Where the values of one region are in use. All tables are by block.
typedef struct {
    bool *holds;    // At some point in it.
    bool *at_start; // On entry.
    bool *at_exit;  // The exit uses one, or its call makes one.
} Extent;

// One region serves all that a loop's body, or the function outside any loop, places.
typedef struct {
    IrBlock *start;
    Extent extent;
} Region;

typedef struct {
    IrBlock *block;
    IrInstr *alloc; // NULL for the call that ends the block.
    IrFunc *version;
} Site;

typedef struct {
    IrFunc *func;
    VEC(Region) regions;
    VEC(Site) sites;
    bool has_calls;
} Placement;

typedef struct {
    ResultBlocks results;
    CallGraph graph;
    Arena *arena;

    // Of the function in hand, by variable.
    IrFunc *func;
    IrValues *derived;
    IrBlock **homes;
    IrBlocks *users;
} Inference;

static Extent extent_new(Arena *arena, const IrFunc *func) {
    uint32_t count = func->blocks.count;
    return (Extent){NEW_ARRAY(arena, bool, count), NEW_ARRAY(arena, bool, count),
                    NEW_ARRAY(arena, bool, count)};
}

static void index_uses(Inference *in, IrValues uses, IrBlock *block) {
    FOR_EACH (use, uses)
        if (escape_can_hold(use)) VEC_PUSH(in->arena, &in->users[use->id], block);
}

static void index_func(Inference *in, IrFunc *func) {
    in->func = func;
    in->derived = NEW_ARRAY(in->arena, IrValues, func->var_count);
    in->homes = NEW_ARRAY(in->arena, IrBlock *, func->var_count);
    in->users = NEW_ARRAY(in->arena, IrBlocks, func->var_count);
    Derivations all = escape_derivations(in->results.escapes, func, in->arena);
    FOR_EACH (derivation, all)
        VEC_PUSH(in->arena, &in->derived[derivation.from->id], derivation.to);
    FOR_EACH (block, func->blocks) {
        FOR_EACH (param, block->params) in->homes[param->id] = block;
        FOR_EACH (instr, block->instrs) {
            if (instr->result) in->homes[instr->result->id] = block;
            index_uses(in, instr->args, block);
        }
        index_uses(in, block->exit.args, block);
    }
}

typedef struct {
    const Inference *in;
    Extent extent;
    bool *is_traced;      // By variable.
    const IrValue **live; // By block: the last variable found live on entry.
} Tracer;

static void trace_back(Tracer *t, const IrValue *var, const IrBlock *block) {
    t->extent.holds[block->id] = true;
    if (block == t->in->homes[var->id] || t->live[block->id] == var) return;
    t->live[block->id] = var;
    t->extent.at_start[block->id] = true;
    FOR_EACH (from, block->predecessors) trace_back(t, var, from);
}

static void trace(Tracer *t, const IrValue *var) {
    if (t->is_traced[var->id] || !escape_can_hold(var)) return;
    t->is_traced[var->id] = true;
    const IrBlock *home = t->in->homes[var->id];
    t->extent.holds[home->id] = true;
    t->extent.at_start[home->id] |= !var->var.definition;
    FOR_EACH (user, t->in->users[var->id]) {
        trace_back(t, var, user);
        FOR_EACH (arg, user->exit.args) t->extent.at_exit[user->id] |= arg == var;
    }
    FOR_EACH (next, t->in->derived[var->id]) trace(t, next);
}

static bool is_live_out(Extent extent, IrBlock *block) {
    for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++)
        if (extent.at_start[(*ir_successor(&block->exit, i))->id]) return true;
    return false;
}

static bool is_tail_call(const IrBlock *block) {
    return block->exit.kind == EXIT_CALL && !block->exit.call.next;
}

// A tail call that cannot lead back here may wait for the release: the stack stays bounded.
static bool stays_bounded(const Inference *in, const Placement *placement, Site site,
                          Extent extent) {
    const IrBlock *loop = site.block->loop;
    if (loop && extent.at_start[loop->id]) return false;
    FOR_EACH (block, in->func->blocks) {
        if (!extent.holds[block->id]) continue;
        if (loop && !cfg_in_loop(block, loop)) return false;
        if (block->exit.kind != EXIT_CALL ||
            (!extent.at_exit[block->id] && !is_live_out(extent, block)))
            continue;
        if (site.alloc && is_tail_call(block)) return false;
        // A live block holds the whole region, and so any call's result that shares it.
        bool holds_result = site.alloc ? placement->has_calls : block != site.block;
        if (holds_result && call_graph_may_recur(in->graph, in->func, &block->exit)) return false;
    }
    return true;
}

static void add_site(const Inference *in, Placement *placement, Site site, Extent extent) {
    IrBlock *start = site.block->loop ? site.block->loop : in->func->blocks.items[0];
    uint32_t index = 0;
    while (index < placement->regions.count && placement->regions.items[index].start != start)
        index++;
    if (index == placement->regions.count)
        VEC_PUSH(in->arena, &placement->regions, {start, extent_new(in->arena, in->func)});
    Extent shared = placement->regions.items[index].extent;
    FOR_INDEX (i, in->func->blocks) {
        shared.holds[i] |= extent.holds[i];
        shared.at_start[i] |= extent.at_start[i];
        shared.at_exit[i] |= extent.at_exit[i];
    }
    VEC_PUSH(in->arena, &placement->sites, site);
    placement->has_calls |= !site.alloc;
}

static void consider(Inference *in, Placement *placement, Site site) {
    const IrFunc *func = in->func;
    if (site.block->is_cold || placement->sites.count * func->blocks.count > MOST_WORK) return;
    IrValues roots = site.alloc ? IR_LIST(site.alloc->result) : site.block->exit.call.next->params;
    FOR_EACH (root, roots) {
        Escape escape = in->results.escapes->vars[func->id][root->id];
        if (escape_can_hold(root) && (escape.escapes || escape.is_returned)) return;
    }
    Arena scratch = {0};
    Tracer t = {in, extent_new(&scratch, func), NEW_ARRAY(&scratch, bool, func->var_count),
                NEW_ARRAY(&scratch, const IrValue *, func->blocks.count)};
    FOR_EACH (root, roots) trace(&t, root);
    if (!site.alloc) {
        uint32_t next = site.block->exit.call.next->id;
        t.extent.holds[site.block->id] = t.extent.at_exit[site.block->id] = true;
        t.extent.holds[next] = t.extent.at_start[next] = true;
    }
    if (stays_bounded(in, placement, site, t.extent)) {
        if (!site.alloc)
            site.version = result_blocks_version(&in->results, site.block->exit.call.func);
        add_site(in, placement, site, t.extent);
    }
    arena_free(&scratch);
}

static Placement plan(Inference *in, IrFunc *func) {
    Placement placement = {.func = func};
    index_func(in, func);
    // Within a recursion, a second version of it all would cost more than it saves.
    FOR_EACH (block, func->blocks)
        if (result_blocks_offered(&in->results, block) && block->exit.call.next &&
            !call_graph_may_recur(in->graph, func, &block->exit))
            consider(in, &placement, (Site){block, NULL, NULL});
    FOR_EACH (block, func->blocks)
        FOR_EACH (instr, block->instrs)
            if (is_placeable(instr)) consider(in, &placement, (Site){block, instr, NULL});
    return placement;
}

static void release_after(IrBuilder *b, Extent extent, IrBlock *block, IrValue *mark) {
    IrExit exit = block->exit;
    b->block = block;
    b->span = exit.span;
    if (!is_live_out(extent, block) && (!extent.at_exit[block->id] || exit.kind == EXIT_JUMP)) {
        ir_region_release(b, mark);
    } else if (is_tail_call(block)) {
        IrValues results = ir_emit_call(b, exit.call, exit.args, &b->func->results);
        ir_region_release(b, mark);
        ir_return(b, results);
    } else {
        for (uint32_t i = 0; i < ir_successor_count(&exit); i++) {
            IrBlock *next = *ir_successor(&exit, i);
            if (!extent.at_start[next->id])
                ir_insert(b->program, next, 0, OP_REGION_RELEASE, IR_LIST(mark));
        }
    }
}

static int outer_first(const void *a, const void *b) {
    return (int)((const Region *)a)->start->id - (int)((const Region *)b)->start->id;
}

// Regions are a stack, so one that is open when a loop with a region starts must outlast that loop.
static void nest(Placement placement) {
    FOR_EACH (outer, placement.regions)
        FOR_EACH (inner, placement.regions) {
            if (inner.start == outer.start || !outer.extent.at_start[inner.start->id]) continue;
            FOR_EACH (block, placement.func->blocks)
                if (cfg_in_loop(block, inner.start))
                    outer.extent.holds[block->id] = outer.extent.at_start[block->id] = true;
        }
}

static void apply(IrProgram *program, Placement placement) {
    IrBuilder b = ir_builder_new(program, placement.func);
    uint32_t block_count = b.func->blocks.count;
    FOR_EACH (site, placement.sites) {
        if (site.alloc)
            site.alloc->place = PLACE_REGION;
        else
            site.block->exit.call.func = site.version;
    }
    nest(placement);
    // Where two regions end on one edge, the release that is inserted last runs first.
    if (placement.regions.count)
        qsort(placement.regions.items, placement.regions.count, sizeof(Region), outer_first);
    FOR_EACH (region, placement.regions) {
        b.block = region.start;
        IrValue *mark = ir_region_mark_first(&b);
        for (uint32_t i = 0; i < block_count; i++)
            if (region.extent.holds[i])
                release_after(&b, region.extent, b.func->blocks.items[i], mark);
    }
    cfg_normalise(program, b.func);
}

void infer_regions_run(IrProgram *program, const PassOptions *options) {
    if (!options->infer_regions) return;
    prune_program(program, NULL, NULL);
    Escapes escapes;
    escapes_find(&escapes, program);
    Inference in = {.results = {program, &escapes, regions_touched(program)},
                    .arena = &escapes.arena};
    in.graph = call_graph_find(program, in.arena);
    result_blocks_find(&in.results);
    VEC(Placement) placements = {0};
    for (uint32_t i = program->funcs.count; i-- > 0;)
        if (!in.results.touches_regions[program->funcs.items[i]->id])
            VEC_PUSH(in.arena, &placements, plan(&in, program->funcs.items[i]));
    FOR_EACH (placement, placements) apply(program, placement);
    arena_free(&in.results.arena);
    arena_free(&escapes.arena);
    prune_program(program, NULL, NULL);
}
