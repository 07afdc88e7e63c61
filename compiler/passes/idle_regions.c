// Idle regions: removes each release that would leave the region pointer where it already is,
// which is common once unboxing has removed what a region held.

#include "passes/passes.h"

// Names a value of the region pointer: the one at entry, or at a mark (by its variable).
typedef uint32_t Level;
enum { LEVEL_UNSEEN, LEVEL_UNKNOWN, LEVEL_ENTRY, LEVEL_FIRST_MARK };

typedef struct {
    bool *leaves_data; // By function: it may return with more in its caller's region.
    bool closures_leave_data;
} Summaries;

typedef struct {
    const Summaries *summaries;
    Level *at_start; // By block.
    Level *marked;   // By variable.
    bool changed, leaves_data;
} Walk;

static void arrive(Walk *walk, const IrBlock *from, const IrBlock *to, Level level) {
    Level *start = &walk->at_start[to->id];
    if (*start == level || *start == LEVEL_UNKNOWN) return;
    *start = *start == LEVEL_UNSEEN ? level : LEVEL_UNKNOWN;
    walk->changed |= to->id <= from->id;
}

static Level after_call(const Walk *walk, const IrCall *call, Level level) {
    bool adds = call->kind == CALL_DIRECT
                    ? walk->summaries->leaves_data[call->func->id]
                    : call->kind == CALL_CLOSURE && walk->summaries->closures_leave_data;
    return adds ? LEVEL_UNKNOWN : level;
}

static void walk_exit(Walk *walk, IrBlock *block, Level level) {
    IrExit *exit = &block->exit;
    if (exit->kind != EXIT_CALL) {
        walk->leaves_data |= exit->kind == EXIT_RETURN && level != LEVEL_ENTRY;
        for (uint32_t i = 0; i < ir_successor_count(exit); i++)
            arrive(walk, block, *ir_successor(exit, i), level);
        return;
    }
    if (exit->call.handler) arrive(walk, block, exit->call.handler, level);
    level = after_call(walk, &exit->call, level);
    if (exit->call.next) arrive(walk, block, exit->call.next, level);
    walk->leaves_data |= !exit->call.next && level != LEVEL_ENTRY;
}

static void walk_block(Walk *walk, IrBlock *block, bool removing) {
    Level level = walk->at_start[block->id];
    uint32_t kept = 0;
    FOR_EACH (instr, block->instrs) {
        if (instr->op == OP_ALLOC && instr->place != PLACE_HEAP) level = LEVEL_UNKNOWN;
        if (instr->op == OP_REGION_MARK) {
            if (level == LEVEL_UNKNOWN) level = LEVEL_FIRST_MARK + instr->result->id;
            walk->marked[instr->result->id] = level;
        }
        if (instr->op == OP_REGION_RELEASE) {
            Level marked = walk->marked[instr->args.items[0]->id];
            if (removing && marked == level) continue;
            level = marked ? marked : LEVEL_UNKNOWN;
        }
        block->instrs.items[kept++] = instr;
    }
    block->instrs.count = kept;
    walk_exit(walk, block, level);
}

// Returns whether the function may leave data in its caller's region.
static bool walk_func(const Summaries *summaries, IrFunc *func, bool removing) {
    Arena scratch = {0};
    Walk walk = {summaries, NEW_ARRAY(&scratch, Level, func->blocks.count),
                 NEW_ARRAY(&scratch, Level, func->var_count), true, false};
    while (walk.changed) {
        walk.changed = false;
        // Only a loop's header keeps what the last round found; all else is derived again.
        FOR_EACH (block, func->blocks)
            if (block->loop != block || walk.at_start[block->id] != LEVEL_UNKNOWN)
                walk.at_start[block->id] = block->id ? LEVEL_UNSEEN : LEVEL_ENTRY;
        FOR_EACH (block, func->blocks) walk_block(&walk, block, false);
    }
    if (removing)
        FOR_EACH (block, func->blocks) walk_block(&walk, block, true);
    arena_free(&scratch);
    return walk.leaves_data;
}

static Summaries summarise(const IrProgram *program) {
    Summaries summaries = {NEW_ARRAY(program->arena, bool, program->func_count),
                           program->is_fragment};
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = program->funcs.count; i-- > 0;) {
            IrFunc *func = program->funcs.items[i];
            if (summaries.leaves_data[func->id] || !walk_func(&summaries, func, false)) continue;
            changed = summaries.leaves_data[func->id] = true;
            summaries.closures_leave_data |= func->has_closure;
        }
    }
    return summaries;
}

bool *regions_touched(const IrProgram *program) {
    bool *touches = summarise(program).leaves_data;
    FOR_EACH (func, program->funcs)
        FOR_EACH (block, func->blocks)
            FOR_EACH (instr, block->instrs)
                touches[func->id] |= instr->op == OP_REGION_MARK || instr->place != PLACE_HEAP;
    return touches;
}

void idle_regions_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    Summaries summaries = summarise(program);
    FOR_EACH (func, program->funcs) {
        walk_func(&summaries, func, true);
        tidy_func(program, func);
    }
}
