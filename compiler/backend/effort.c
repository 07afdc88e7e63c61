#include "backend/effort.h"

enum { LARGEST_OPTIMISED = 20000, LARGEST_WITH_CARE = 60000, MOST_LIVE_ON_AVERAGE = 200 };

typedef struct {
    uint32_t *last_seen; // By variable: the position of its definition or latest use.
    uint32_t position;
    uint64_t total_length; // Of all live ranges so far.
} Ranges;

static void note_uses(Ranges *ranges, IrValues uses) {
    ranges->position++;
    FOR_EACH (use, uses) {
        if (use->kind != IR_VAR) continue;
        ranges->total_length += ranges->position - ranges->last_seen[use->id];
        ranges->last_seen[use->id] = ranges->position;
    }
}

// The register allocator's time goes by the total length of live ranges.
static bool is_crowded(const IrFunc *func) {
    Arena scratch = {0};
    Ranges ranges = {.last_seen = NEW_ARRAY(&scratch, uint32_t, func->var_count)};
    FOR_EACH (block, func->blocks) {
        FOR_EACH (param, block->params) ranges.last_seen[param->id] = ranges.position;
        FOR_EACH (instr, block->instrs) {
            note_uses(&ranges, instr->args);
            if (instr->result) ranges.last_seen[instr->result->id] = ranges.position;
        }
        note_uses(&ranges, block->exit.args);
    }
    arena_free(&scratch);
    return ranges.total_length > (uint64_t)ranges.position * MOST_LIVE_ON_AVERAGE;
}

static bool has_loop(const IrFunc *func) {
    FOR_EACH (block, func->blocks)
        if (block->loop) return true;
    return false;
}

Effort effort_for(const IrFunc *func) {
    uint32_t size = ir_func_size(func);
    if (size <= LARGEST_OPTIMISED) return EFFORT_FULL;
    return size <= LARGEST_WITH_CARE && has_loop(func) && !is_crowded(func) ? EFFORT_REGISTERS
                                                                            : EFFORT_LEAST;
}
