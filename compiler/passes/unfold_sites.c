// Sites, and what knowing their arguments would settle.
//
// Tail recursion is a loop by the time the IR is carried. To unfold one, its header is taken as the
// entry of a function that runs all the rest, so each turn is a tail call. That function shares the
// original's blocks and variables, which the simplifier only reads.

#include "ir/cfg.h"
#include "passes/unfolder.h"

// How many calls away a decision is looked for.
enum { DEEPEST_DELEGATION = 2 };

// No set of known parameters has this one.
static const ParamSet never_known = (ParamSet)1 << MOST_TRACKED_PARAMS;

typedef struct {
    Arena *arena;
    Site *site;
    ParamSet *needs; // By variable: the parameters that it is computed from.
    bool *is_reached;
} Analysis;

static ParamSet needs_of(const Analysis *a, IrValues values) {
    ParamSet needs = 0;
    FOR_EACH (value, values)
        if (value->kind == IR_VAR) needs |= a->needs[value->id];
    return needs;
}

static void add_decision(Analysis *a, ParamSet needs, bool reads_string) {
    if (!needs || needs & never_known) return;
    FOR_EACH (known, a->site->decisions)
        if (known.needs == needs && known.reads_string == reads_string) return;
    VEC_PUSH(a->arena, &a->site->decisions, {needs, reads_string});
}

static void note_exit(Analysis *a, const IrBlock *block) {
    const IrExit *exit = &block->exit;
    if (exit->kind == EXIT_SWITCH || ir_calls(block, CALL_CLOSURE))
        add_decision(a, needs_of(a, IR_LIST(exit->args.items[0])), false);
    if (!ir_calls(block, CALL_DIRECT) || block->is_cold) return;
    ParamSet *needs = NEW_ARRAY(a->arena, ParamSet, exit->args.count);
    FOR_INDEX (i, exit->args) needs[i] = needs_of(a, IR_LIST(exit->args.items[i]));
    VEC_PUSH(a->arena, &a->site->delegations, {exit->call.func, needs});
}

// Only a loop's first turn is followed.
static void follow_edges(Analysis *a, IrBlock *block, uint32_t position) {
    IrExit *exit = &block->exit;
    for (uint32_t i = 0; i < ir_successor_count(exit); i++) {
        const IrBlock *next = *ir_successor(exit, i);
        if (next->id <= position) continue;
        if (a->site->header && !cfg_in_loop(next, a->site->header)) continue;
        a->is_reached[next->id] = true;
        FOR_INDEX (p, next->params)
            a->needs[next->params.items[p]->id] |=
                exit->kind == EXIT_JUMP ? needs_of(a, IR_LIST(exit->args.items[p])) : never_known;
    }
}

static void find_decisions(Arena *arena, Site *site) {
    const IrFunc *source = &site->source;
    Analysis a = {arena, site, NEW_ARRAY(arena, ParamSet, source->var_count),
                  NEW_ARRAY(arena, bool, source->blocks.count)};
    FOR_INDEX (i, *ir_func_params(source))
        a.needs[ir_func_params(source)->items[i]->id] = param_set_of(i);
    FOR_EACH (block, source->blocks) {
        if (block->id && !a.is_reached[block->id]) continue;
        FOR_EACH (instr, block->instrs) {
            if (!instr->result) continue;
            bool is_pure = ir_op_effect(instr->op) == IR_PURE || instr->reads_string;
            ParamSet needs = is_pure ? needs_of(&a, instr->args) : never_known;
            a.needs[instr->result->id] = needs;
            if (instr->op == OP_LOAD && instr->reads_string) add_decision(&a, needs, true);
        }
        note_exit(&a, block);
        follow_edges(&a, block, !block->id && site->header ? site->header->id : block->id);
    }
}

Site *site_of_func(Unfolder *u, IrFunc *func) {
    Site *site = map_get(&u->sites, func);
    if (site || !image_load(u->image, func)) return site;
    site = NEW(&u->s.scratch, Site);
    *site = (Site){.source = *func, .whole = func};
    find_decisions(&u->s.scratch, site);
    map_put(&u->s.scratch, &u->sites, func, site);
    return site;
}

static void mark_used(bool *is_used, IrValues values) {
    FOR_EACH (value, values)
        if (value->kind == IR_VAR) is_used[value->id] = true;
}

static void mark_used_from(IrBlock *block, bool *is_reached, bool *is_used) {
    if (is_reached[block->id]) return;
    is_reached[block->id] = true;
    FOR_EACH (instr, block->instrs) mark_used(is_used, instr->args);
    mark_used(is_used, block->exit.args);
    for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++)
        mark_used_from(*ir_successor(&block->exit, i), is_reached, is_used);
}

// What is defined on the way to the header, and used after it.
static IrValues free_variables(Arena *arena, const IrFunc *whole, const IrBlock *header) {
    bool *is_used = NEW_ARRAY(arena, bool, whole->var_count);
    mark_used_from(whole->blocks.items[header->id], NEW_ARRAY(arena, bool, whole->blocks.count),
                   is_used);
    IrValues free = {0};
    for (const IrBlock *block = header->dominator; block; block = block->dominator) {
        FOR_EACH (param, block->params)
            if (is_used[param->id]) VEC_PUSH(arena, &free, param);
        FOR_EACH (instr, block->instrs)
            if (instr->result && is_used[instr->result->id]) VEC_PUSH(arena, &free, instr->result);
    }
    return free;
}

static bool builds_on_own_result(const IrFunc *func, const IrBlock *block) {
    if (!ir_calls(block, CALL_DIRECT) || block->exit.call.func != func) return false;
    const IrBlock *next = block->exit.call.next;
    return next && next->instrs.count && VEC_LAST(next->instrs)->op == OP_ALLOC &&
           next->exit.kind == EXIT_RETURN;
}

// A function must release only the regions that it opened. The library relies on tail-modulo-cons,
// which finds only direct recursion.
static bool must_stay(const Site *site) {
    FOR_EACH (var, site->free)
        if (ir_defined_by(var, OP_REGION_MARK)) return true;
    FOR_EACH (block, site->whole->blocks) {
        FOR_EACH (instr, block->instrs)
            if (instr->op == OP_REGION_RELEASE &&
                !ir_defined_by(instr->args.items[0], OP_REGION_MARK))
                return true;
        if (site->whole->in_library && builds_on_own_result(site->whole, block)) return true;
    }
    return false;
}

Site *site_of_loop(Unfolder *u, const IrFunc *whole, const IrBlock *header) {
    Arena *arena = &u->s.scratch;
    Site *site = map_get(&u->sites, header);
    if (site) return site;
    site = NEW(arena, Site);
    *site = (Site){*whole, whole, header, .free = free_variables(arena, whole, header)};
    IrBlock *entry = arena_copy(arena, header, sizeof *header);
    entry->id = 0;
    entry->params = ir_values_join(u->s.program, header->params, site->free);
    IrBlocks *blocks = &site->source.blocks;
    blocks->items = arena_copy(arena, blocks->items, blocks->count * sizeof(IrBlock *));
    blocks->items[0] = entry;
    site->source.inlining = INLINE_DEFAULT;
    site->must_stay = must_stay(site);
    find_decisions(arena, site);
    map_put(arena, &u->sites, header, site);
    return site;
}

typedef struct {
    ParamSet known;
    uint32_t only_string_reads, depth; // With no padding, so that it can be a key.
} Question;

static ParamSet deciders(Unfolder *u, Site *site, Question question);

static ParamSet delegated_deciders(Unfolder *u, Delegation call, Question question) {
    uint32_t count = MIN(ir_func_params(call.callee)->count, MOST_TRACKED_PARAMS);
    Question inner = {0, question.only_string_reads, question.depth + 1};
    ParamSet passed = 0, found = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (call.needs[i] & ~question.known) continue;
        inner.known |= param_set_of(i);
        passed |= call.needs[i];
    }
    Site *callee = passed ? site_of_func(u, call.callee) : NULL;
    ParamSet there = callee ? deciders(u, callee, inner) : 0;
    for (uint32_t i = 0; i < count; i++)
        if (there & param_set_of(i)) found |= call.needs[i];
    return found;
}

static ParamSet deciders(Unfolder *u, Site *site, Question question) {
    Arena *arena = &u->s.scratch;
    const ParamSet *answer =
        map_get_bytes(&site->answers, (Slice){(const char *)&question, sizeof question});
    if (answer) return *answer;
    ParamSet found = 0;
    FOR_EACH (decision, site->decisions)
        if (!(decision.needs & ~question.known) &&
            (decision.reads_string || !question.only_string_reads))
            found |= decision.needs;
    if (question.depth < DEEPEST_DELEGATION)
        FOR_EACH (call, site->delegations) found |= delegated_deciders(u, call, question);
    Slice key = {arena_copy(arena, &question, sizeof question), sizeof question};
    map_put_bytes(arena, &site->answers, key, arena_copy(arena, &found, sizeof found));
    return found;
}

ParamSet site_deciders(Unfolder *u, Site *site, ParamSet known, bool only_string_reads) {
    return deciders(u, site, (Question){known & ~never_known, only_string_reads, 0});
}
