#include "passes/result_blocks.h"
#include "ir/clone.h"
#include "oxrt/abi.h"

bool is_placeable(const IrInstr *instr) {
    return instr->op == OP_ALLOC && escape_can_hold(instr->result) &&
           ir_form_bytes(instr->form) <= OXRT_MAX_INLINE_BYTES;
}

typedef struct {
    const bool *contained;
    const IrValue *var;
    const IrBlock *home;
    const IrValue **seen; // By block.
} Search;

static bool consumes(const Search *search, const IrBlock *block) {
    FOR_EACH (instr, block->instrs)
        if (instr->op == OP_ALLOC && !instr->form->is_mutable &&
            search->contained[instr->result->id])
            FOR_EACH (field, instr->args)
                if (field == search->var) return true;
    const IrExit *exit = &block->exit;
    FOR_INDEX (i, exit->args)
        if (exit->args.items[i] == search->var &&
            (exit->kind == EXIT_RETURN ||
             (exit->kind == EXIT_JUMP && search->contained[exit->target->params.items[i]->id])))
            return true;
    return false;
}

// A path that raises counts too, since that frees the region.
static bool always_consumed(const Search *search, IrBlock *block) {
    search->seen[block->id] = search->var;
    if (block->is_cold || consumes(search, block)) return true;
    for (uint32_t i = 0; i < ir_successor_count(&block->exit); i++) {
        IrBlock *next = *ir_successor(&block->exit, i);
        if (next == search->home) return false;
        if (search->seen[next->id] != search->var && !always_consumed(search, next)) return false;
    }
    return ir_successor_count(&block->exit) > 0;
}

static bool drop_if_lost(bool *contained, const IrValue **seen, const IrValue *var, IrBlock *home) {
    if (!contained[var->id] || always_consumed(&(Search){contained, var, home, seen}, home))
        return false;
    contained[var->id] = false;
    return true;
}

static bool *find_contained(ResultBlocks *r, const IrFunc *func) {
    bool *contained = NEW_ARRAY(&r->arena, bool, func->var_count);
    for (uint32_t i = 0; i < func->var_count; i++)
        contained[i] = r->escapes->vars[func->id][i].is_returned;
    for (bool changed = true; changed;) {
        changed = false;
        const IrValue **seen = NEW_ARRAY(&r->arena, const IrValue *, func->blocks.count);
        for (uint32_t i = func->blocks.count; i-- > 0;) {
            IrBlock *block = func->blocks.items[i];
            FOR_EACH (instr, block->instrs)
                if (instr->op == OP_ALLOC)
                    changed |= drop_if_lost(contained, seen, instr->result, block);
            FOR_EACH (param, block->params) changed |= drop_if_lost(contained, seen, param, block);
        }
    }
    return contained;
}

bool result_blocks_offered(const ResultBlocks *r, const IrBlock *block) {
    return ir_calls(block, CALL_DIRECT) && !block->is_cold && r->builds[block->exit.call.func->id];
}

static bool call_builds_result(const ResultBlocks *r, const IrFunc *func, const IrBlock *block) {
    if (!result_blocks_offered(r, block)) return false;
    const IrBlock *next = block->exit.call.next;
    for (uint32_t i = 0; next && i < next->params.count; i++)
        if (escape_can_hold(next->params.items[i]) &&
            !r->contained[func->id][next->params.items[i]->id])
            return false;
    return true;
}

static bool alloc_builds_result(const ResultBlocks *r, const IrFunc *func, const IrInstr *instr) {
    return is_placeable(instr) && r->contained[func->id][instr->result->id];
}

static bool builds_result(const ResultBlocks *r, const IrFunc *func) {
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs)
            if (!block->is_cold && alloc_builds_result(r, func, instr)) return true;
        if (call_builds_result(r, func, block)) return true;
    }
    return false;
}

void result_blocks_find(ResultBlocks *r) {
    const IrProgram *program = r->program;
    r->contained = NEW_ARRAY(&r->arena, bool *, program->func_count);
    r->builds = NEW_ARRAY(&r->arena, bool, program->func_count);
    r->versions = NEW_ARRAY(&r->arena, IrFunc *, program->func_count);
    FOR_EACH (func, program->funcs)
        if (!r->touches_regions[func->id] && !func->is_closure_entry)
            r->contained[func->id] = find_contained(r, func);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (func, program->funcs)
            if (r->contained[func->id] && !r->builds[func->id] && builds_result(r, func))
                changed = r->builds[func->id] = true;
    }
}

IrFunc *result_blocks_version(ResultBlocks *r, IrFunc *func) {
    if (r->versions[func->id]) return r->versions[func->id];
    IrFunc *version = r->versions[func->id] = ir_clone(r->program, func);
    FOR_EACH (block, version->blocks) {
        FOR_EACH (instr, block->instrs)
            if (!block->is_cold && alloc_builds_result(r, func, instr)) instr->place = PLACE_REGION;
        if (call_builds_result(r, func, block))
            block->exit.call.func = result_blocks_version(r, block->exit.call.func);
    }
    return version;
}
