#include "passes/tail_groups.h"
#include "ir/builder.h"
#include "ir/cfg.h"

static bool ends_in_direct_tail_call(const IrBlock *block) {
    return ir_calls(block, CALL_DIRECT) && !block->exit.call.next;
}

static uint32_t leader(uint32_t *groups, uint32_t id) {
    return groups[id] == id ? id : (groups[id] = leader(groups, groups[id]));
}

uint32_t *tail_groups_find(const IrProgram *program, Arena *arena) {
    uint32_t *groups = NEW_ARRAY(arena, uint32_t, program->func_count);
    FOR_EACH (func, program->funcs) groups[func->id] = func->id;
    FOR_EACH (func, program->funcs) {
        FOR_EACH (block, func->blocks) {
            if (!ends_in_direct_tail_call(block)) continue;
            uint32_t callee = leader(groups, block->exit.call.func->id);
            groups[leader(groups, func->id)] = callee;
        }
    }
    FOR_EACH (func, program->funcs) leader(groups, func->id);
    return groups;
}

void tail_groups_free_entries(IrProgram *program) {
    FOR_EACH (entry, program->funcs) {
        if (!entry->is_closure_entry) continue;
        IrBuilder b = ir_builder_new(program, entry);
        FOR_EACH (block, entry->blocks) {
            if (!ends_in_direct_tail_call(block)) continue;
            b.block = block;
            b.span = block->exit.span;
            ir_return(&b, ir_call(&b, block->exit.call.func, block->exit.args));
        }
        cfg_normalise(program, entry);
    }
}
