#include "passes/small_values.h"

enum { MOST_FOLLOWED = 200 };

typedef struct {
    const SmallValues *values;
    Arena scratch;
    Map seen; // Variables, and functions' results. A cycle adds no value of its own.
} Search;

static bool is_small(Search *s, const IrFunc *func, const IrValue *value);

static bool is_first_visit(Search *s, const void *thing, uintptr_t index) {
    uintptr_t words[] = {(uintptr_t)thing, index};
    Slice key = {arena_copy(&s->scratch, words, sizeof words), sizeof words};
    if (map_get_bytes(&s->seen, key)) return false;
    map_put_bytes(&s->scratch, &s->seen, key, s);
    return true;
}

static bool returns_small(Search *s, const IrExit *call, uint32_t index) {
    if (call->call.kind != CALL_DIRECT) return false;
    const IrFunc *callee = call->call.func;
    if (!is_first_visit(s, callee, index)) return true;
    FOR_EACH (block, callee->blocks) {
        const IrExit *exit = &block->exit;
        if (exit->kind == EXIT_RETURN && !is_small(s, callee, exit->args.items[index]))
            return false;
        if (exit->kind == EXIT_CALL && !exit->call.next && !returns_small(s, exit, index))
            return false;
    }
    return true;
}

static bool receives_small(Search *s, const IrFunc *func, const IrValue *param) {
    const IrBlock *block = s->values->homes[func->id][param->id];
    uint32_t index = param->id - block->params.items[0]->id;
    if (!block->id) {
        FOR_EACH (site, s->values->callers[func->id])
            if (!is_small(s, site.func, site.exit->args.items[index])) return false;
        return !func->has_closure && func != s->values->families->program->main;
    }
    FOR_EACH (from, block->predecessors) {
        const IrExit *exit = &from->exit;
        if (exit->kind == EXIT_JUMP ? !is_small(s, func, exit->args.items[index])
                                    : exit->call.next != block || !returns_small(s, exit, index))
            return false;
    }
    return true;
}

static bool gives_small(Search *s, const IrFunc *func, const IrInstr *instr) {
    IrOp op = instr->op;
    IrValue **args = instr->args.items;
    if ((op >= OP_EQUAL && op <= OP_BELOW) || op == OP_IS_INT) return true;
    if (op == OP_TAG) {
        const IrInstr *load = ir_defined_by(args[0], OP_LOAD);
        return load && load->index == 1;
    }
    if (op == OP_AND && args[1]->kind == IR_BITS) return is_small(s, func, args[1]);
    if (op >= OP_AND && op <= OP_XOR)
        return is_small(s, func, args[0]) && is_small(s, func, args[1]);
    if (op != OP_ELEMENT && op != OP_ANY_ELEMENT) return false;
    const Family *array = family_of(s->values->families, func, args[0]);
    return array && s->values->holds_small[array->id];
}

static bool is_small(Search *s, const IrFunc *func, const IrValue *value) {
    if (value->type.layout != IR_VALUE || s->seen.count > MOST_FOLLOWED) return false;
    if (value->kind == IR_BITS) return value->bits & 1 && (uint64_t)value->bits >> 1 <= UINT8_MAX;
    if (value->kind != IR_VAR) return false;
    if (!is_first_visit(s, value, 0)) return true;
    return value->var.definition ? gives_small(s, func, value->var.definition)
                                 : receives_small(s, func, value);
}

bool is_small_value(const SmallValues *values, const IrFunc *func, const IrValue *value) {
    Search search = {.values = values};
    bool answer = is_small(&search, func, value);
    arena_free(&search.scratch);
    return answer;
}

SmallValues small_values_new(Families *families, const bool *holds_small) {
    const IrProgram *program = families->program;
    Arena *arena = &families->arena;
    SmallValues values = {families, holds_small, NEW_ARRAY(arena, CallSites, program->func_count),
                          NEW_ARRAY(arena, const IrBlock **, program->func_count)};
    FOR_EACH (func, program->funcs) {
        values.homes[func->id] = NEW_ARRAY(arena, const IrBlock *, func->var_count);
        FOR_EACH (block, func->blocks) {
            FOR_EACH (param, block->params) values.homes[func->id][param->id] = block;
            if (ir_calls(block, CALL_DIRECT))
                VEC_PUSH(arena, &values.callers[block->exit.call.func->id], {func, &block->exit});
        }
    }
    return values;
}
