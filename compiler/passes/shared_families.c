#include "passes/shared_families.h"

typedef struct {
    const Families *families;
    bool *is_shared; // By family.
    bool *is_seen;   // By function.
} Search;

static void share(const Search *s, Family *family) {
    if (!family || s->is_shared[(family = family_root(family))->id]) return;
    s->is_shared[family->id] = true;
    FOR_EACH (slot, family->slots) share(s, slot.content);
    FOR_EACH (form, family->forms)
        for (uint32_t i = 0; form->func && i < form->fields.count; i++)
            share(s, family_of(s->families, form->func, ir_captured_param(form, i)));
}

static void share_data(const Search *s, IrValues uses) {
    FOR_EACH (use, uses) share(s, family_of(s->families, NULL, use));
}

static void share_what_it_names(const Search *s, const IrFunc *func) {
    if (s->is_seen[func->id]) return;
    s->is_seen[func->id] = true;
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs) share_data(s, instr->args);
        share_data(s, block->exit.args);
        if (ir_calls(block, CALL_DIRECT)) share_what_it_names(s, block->exit.call.func);
    }
}

const bool *shared_families_find(Families *families) {
    const IrProgram *program = families->program;
    Search s = {families, NEW_ARRAY(&families->arena, bool, families->all.count),
                NEW_ARRAY(&families->arena, bool, program->func_count)};
    if (!program->has_threads) return s.is_shared;
    FOR_EACH (family, families->all)
        if (family->flags & FAMILY_FOREIGN) share(&s, family);
    FOR_EACH (func, program->funcs)
        if (func->has_closure) share_what_it_names(&s, func);
    return s.is_shared;
}
