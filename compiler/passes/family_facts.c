// Family facts: gives each variable the shape or form that its whole family has. The simplifier
// can then call a closure that came out of a data structure directly, compare keys without the
// generic function, and store without a barrier.

#include "passes/families.h"
#include "passes/passes.h"

static IrShape shape_of(const Family *family) {
    IrShape shape = family_shape(family);
    const Family *elements = family_content(family, TAG_ELEMENTS, 0);
    bool holds_only_arrays =
        elements && !(family->shapes & (1U << SHAPE_IMMEDIATE | 1U << SHAPE_ANY));
    if (shape != SHAPE_OTHER || !holds_only_arrays) return shape;
    // A block that is not an array can be indexed too, through Obj, and is never flat.
    FOR_EACH (form, family->forms)
        if (form->raw_count < form->fields.count && family_shape(elements) == SHAPE_FLOAT)
            return shape;
    return ir_array_shape(family_shape(elements));
}

static void inform(const Families *families, const IrFunc *func, IrValue *value) {
    const Family *family = family_of(families, func, value);
    // What passes through Sys.opaque_identity is meant to stay unknown.
    if (!family || family->flags & FAMILY_OPAQUE) return;
    value->type.shape = ir_shape_both(value->type.shape, shape_of(family));
    const IrForm *form = family_only_form(family);
    if (!form || form->is_mutable) return;
    if (value->kind == IR_GLOBAL) value->global_form = form;
    ir_learn_form(value, form);
}

void family_facts_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    prune_program(program, NULL, NULL);
    Families families;
    families_find(&families, program);
    FOR_EACH (value, program->data)
        if (value->kind == IR_GLOBAL) inform(&families, NULL, value);
    FOR_EACH (func, program->funcs) {
        FOR_EACH (block, func->blocks) {
            FOR_EACH (param, block->params) inform(&families, func, param);
            FOR_EACH (instr, block->instrs)
                if (instr->result && instr->op != OP_ALLOC) inform(&families, func, instr->result);
        }
    }
    arena_free(&families.arena);
}
