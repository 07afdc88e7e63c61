// Flattening: a field or an array that always holds a boxed number, or a small record of numbers,
// holds the numbers themselves. Only a family that no C code can see is changed.
//     Node (l, r, box x); ... field n 2   ==>   Node (l, r, x); ... box (field n 2)
// Reads build the box again and writes take it apart, and the passes that follow remove both.

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/generic.h"
#include "oxrt/abi.h"
#include "passes/passes.h"
#include "passes/shared_families.h"

enum { MOST_FLAT_WORDS = 4, MOST_BLOCK_WORDS = 24 };

// What becomes of the blocks of one tag in one family.
typedef struct {
    const IrForm *old, *flat;
    const IrForm **inlined; // By old field: the form whose words replace it, or NULL.
    uint32_t *starts;       // By old field.
} Change;

typedef struct {
    VEC(Change) changes;
    const IrForm *element; // For an array: the form whose words replace each element.
    bool is_fixed;         // Something handles it that this pass cannot rewrite.
    bool has_fields;       // A member is used as a record, so not all are arrays.
    bool is_measured;      // A member's size is asked for, as Obj can do of a record.
    bool is_held;          // A member is kept where it will stay a pointer.
} Plan;

typedef struct {
    Families families;
    Plan *plans;           // By family.
    const bool *is_shared; // By family.
    IrBuilder b;
    IrValue **replacements;
} Flattener;

static Plan *plan_of(const Flattener *f, const IrValue *value) {
    const Family *family = family_of(&f->families, f->b.func, value);
    return family ? &f->plans[family->id] : NULL;
}

// The form of all that a slot holds, if its words can stand in the slot's place.
static const IrForm *flat_content(const Flattener *f, const Family *content, bool may_race) {
    if (!content) return NULL;
    IrShape shape = family_shape(content);
    IrProgram *program = f->families.program;
    if (ir_shape_is_number(shape))
        return program->numbers_have_identity ? NULL : ir_box_form(program, shape);
    const IrForm *form = family_only_form(content);
    if (!form || form->is_mutable || form->func || content->flags || f->plans[content->id].is_held)
        return NULL;
    // Another thread could see half of a write.
    bool tears = may_race && form->fields.count > 1;
    return form->raw_count == form->fields.count && form->raw_count <= MOST_FLAT_WORDS && !tears
               ? form
               : NULL;
}

static void plan_form(Flattener *f, const Family *family, const IrForm *form) {
    Arena *arena = &f->families.arena;
    Change change = {form, NULL, NEW_ARRAY(arena, const IrForm *, form->fields.count),
                     NEW_ARRAY(arena, uint32_t, form->fields.count)};
    IrForm flat = {FORM_BLOCK, form->tag, .is_mutable = form->is_mutable};
    bool differs = false;
    FOR_INDEX (i, form->fields) {
        const IrForm *inlined = flat_content(f, family_content(family, form->tag, i),
                                             form->is_mutable && f->is_shared[family->id]);
        differs |= (change.inlined[i] = inlined) != NULL;
        change.starts[i] = flat.fields.count;
        if (!inlined) VEC_PUSH(arena, &flat.fields, form->fields.items[i]);
        for (uint32_t j = 0; inlined && j < inlined->fields.count; j++)
            VEC_PUSH(arena, &flat.fields, inlined->fields.items[j]);
    }
    if (!differs || flat.fields.count > MOST_BLOCK_WORDS) return;
    change.flat = ir_form(f->families.program, flat);
    VEC_PUSH(arena, &f->plans[family->id].changes, change);
}

// Each access must tell which form it means: by its tag, or because there is only one.
static bool has_distinct_forms(const Family *family) {
    FOR_INDEX (i, family->forms) {
        const IrForm *form = family->forms.items[i];
        if (form->kind != FORM_BLOCK || form->tag >= OXRT_TAG_FORCING) return false;
        for (uint32_t j = 0; j < i; j++)
            if (family->forms.items[j]->tag == form->tag) return false;
    }
    FOR_EACH (slot, family->slots)
        if (slot.tag == TAG_ANY && family->forms.count > 1) return false;
    return true;
}

static void plan_family(Flattener *f, const Family *family) {
    Plan *plan = &f->plans[family->id];
    plan->changes.count = 0;
    plan->element = NULL;
    if (family->flags & FAMILY_OBSERVED || plan->is_fixed) return;
    const Family *elements = family_content(family, TAG_ELEMENTS, 0);
    if (!elements && !plan->is_measured && has_distinct_forms(family))
        FOR_EACH (form, family->forms) plan_form(f, family, form);
    if (!elements || plan->has_fields || family_shape(elements) == SHAPE_FLOAT) return;
    FOR_EACH (form, family->forms)
        if (!form->is_mutable || form->tag || form->fields.count > MOST_BLOCK_WORDS) return;
    plan->element = flat_content(f, elements, f->is_shared[family->id]);
}

static const Change *change_for(const Plan *plan, int tag) {
    for (uint32_t i = 0; plan && i < plan->changes.count; i++)
        if (tag == TAG_ANY || plan->changes.items[i].old->tag == tag)
            return &plan->changes.items[i];
    return NULL;
}

// A record that stays a pointer in one place would be built again for each move to there.
static bool hold_where_pointers_remain(Flattener *f, const Family *family) {
    bool changed = false;
    const Plan *plan = &f->plans[family->id];
    FOR_EACH (slot, family->slots) {
        const Change *change = change_for(plan, slot.tag);
        bool is_flat = plan->element || (change && slot.index < change->old->fields.count &&
                                         change->inlined[slot.index]);
        bool *is_held = &f->plans[family_root(slot.content)->id].is_held;
        changed |= !is_flat && !*is_held;
        *is_held |= !is_flat;
    }
    return changed;
}

static void note_use(Plan *plan, IrOp op) {
    if (!plan) return;
    plan->is_fixed |= op == OP_ATOMIC_LOAD;
    plan->has_fields |= op >= OP_FIELD && op <= OP_SET_FIELD;
    plan->is_measured |= op == OP_SIZE;
}

static void find_obstacles(Flattener *f, IrFunc *func) {
    f->b.func = func;
    FOR_EACH (block, func->blocks) {
        FOR_EACH (instr, block->instrs)
            if (instr->args.count) note_use(plan_of(f, instr->args.items[0]), instr->op);
        if (!ir_calls(block, CALL_EXTERNAL)) continue;
        const char *roles = external_roles(block->exit.call.external, block->exit.args.count);
        const char *element = roles ? strpbrk(roles, "el") : NULL;
        if (!element || symbol_is(block->exit.call.external->name, "caml_array_make")) continue;
        const IrValue *array =
            *element == 'l' ? block->exit.call.next->params.items[0] : block->exit.args.items[0];
        if (plan_of(f, array)) plan_of(f, array)->is_fixed = true;
    }
}

// Static data cannot be read at compile time where it waits for a global.
static void fix_unreadable_statics(Flattener *f) {
    FOR_EACH (value, f->families.program->data) {
        if (value->kind != IR_STATIC || !plan_of(f, value)) continue;
        FOR_EACH (field, value->block.fields)
            plan_of(f, value)->is_fixed |= field->kind == IR_GLOBAL;
    }
}

static void plan_all(Flattener *f) {
    f->plans = NEW_ARRAY(&f->families.arena, Plan, f->families.all.count);
    FOR_EACH (func, f->families.program->funcs) find_obstacles(f, func);
    fix_unreadable_statics(f);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (family, f->families.all)
            if (!family->parent) plan_family(f, family);
        FOR_EACH (family, f->families.all)
            if (!family->parent) changed |= hold_where_pointers_remain(f, family);
    }
}

static IrValues flat_fields(Flattener *f, const Plan *plan, const Change *change, IrValues fields) {
    IrValues words = {0};
    FOR_INDEX (i, fields) {
        const IrForm *inlined = change ? change->inlined[i] : plan->element;
        IrValues parts = inlined ? ir_fields(&f->b, fields.items[i], inlined)
                                 : ir_values_slice(fields, i, i + 1);
        FOR_EACH (word, parts) VEC_PUSH(f->b.program->arena, &words, word);
    }
    return words;
}

static void flatten_static(Flattener *f, IrValue *value) {
    const Plan *plan = plan_of(f, value);
    const Change *change = change_for(plan, value->block.form->tag);
    if (!change) return;
    IrValues words = {0};
    FOR_INDEX (i, value->block.fields) {
        IrValue *field = value->block.fields.items[i];
        IrValues parts = change->inlined[i] ? field->block.fields : IR_LIST(field);
        FOR_EACH (word, parts) VEC_PUSH(f->families.program->arena, &words, word);
    }
    ir_static_rebuild(f->families.program, value, change->flat, words);
}

static IrValue *scaled(Flattener *f, IrValue *index, const IrForm *element, uint32_t word) {
    IrProgram *program = f->b.program;
    IrValue *start = ir_binary(&f->b, OP_MUL, index, ir_int(program, element->fields.count));
    return ir_binary(&f->b, OP_ADD, start, ir_int(program, word));
}

static void flatten_array_access(Flattener *f, const IrInstr *instr, const IrForm *element) {
    IrBuilder *b = &f->b;
    IrValue **args = instr->args.items;
    IrValues words = instr->result ? (IrValues){0} : ir_fields(b, args[2], element);
    FOR_INDEX (i, element->fields) {
        IrValue *index = scaled(f, args[1], element, i);
        if (instr->result)
            VEC_PUSH(b->program->arena, &words,
                     ir_element(b, args[0], index, IR_RAW(element->fields.items[i])));
        else
            ir_set_element(b, args[0], index, words.items[i]);
    }
    if (instr->result) f->replacements[instr->result->id] = ir_alloc(b, element, PLACE_HEAP, words);
}

static void flatten_field_access(Flattener *f, IrInstr *instr, const Change *change) {
    IrBuilder *b = &f->b;
    const IrForm *inlined = change->inlined[instr->index];
    instr->form = change->flat;
    instr->index = change->starts[instr->index];
    if (!inlined) {
        VEC_PUSH(b->program->arena, &b->block->instrs, instr);
        return;
    }
    IrValues words = instr->result ? (IrValues){0} : ir_fields(b, instr->args.items[1], inlined);
    FOR_INDEX (i, inlined->fields) {
        IrInstr access = *instr;
        access.index += i;
        if (instr->result)
            VEC_PUSH(b->program->arena, &words,
                     ir_emit(b, access, &IR_RAW(inlined->fields.items[i])));
        else
            ir_set_field(b, instr->args.items[0], access.form, access.index, words.items[i]);
    }
    if (instr->result) f->replacements[instr->result->id] = ir_alloc(b, inlined, PLACE_HEAP, words);
}

static void flatten_alloc(Flattener *f, IrInstr *alloc) {
    assert(alloc->form);
    const Plan *plan = plan_of(f, alloc->result);
    const Change *change = alloc->form->func ? NULL : change_for(plan, alloc->form->tag);
    if (!change && !(plan && plan->element)) return;
    alloc->args = flat_fields(f, plan, change, alloc->args);
    alloc->form = change ? change->flat
                         : ir_block_form(f->b.program, OXRT_TAG_DOUBLE_ARRAY, true, alloc->args);
}

static void flatten_instr(Flattener *f, IrInstr *instr) {
    IrBuilder *b = &f->b;
    IrOp op = instr->op;
    b->span = instr->span;
    const Plan *plan = instr->args.count ? plan_of(f, instr->args.items[0]) : NULL;
    const Change *change = change_for(plan, instr->form ? instr->form->tag : TAG_ANY);
    if (op >= OP_FIELD && op <= OP_SET_FIELD && change &&
        instr->index < change->old->fields.count) {
        flatten_field_access(f, instr, change);
    } else if (op >= OP_ELEMENT && op <= OP_SET_ANY_ELEMENT && plan && plan->element) {
        flatten_array_access(f, instr, plan->element);
    } else if (op == OP_SIZE && plan && plan->element) {
        IrValue *stride = ir_int(b->program, plan->element->fields.count);
        f->replacements[instr->result->id] =
            ir_binary(b, OP_DIV, ir_operation(b, op, instr->args), stride);
    } else {
        if (op == OP_ALLOC) flatten_alloc(f, instr);
        VEC_PUSH(b->program->arena, &b->block->instrs, instr);
    }
}

// The runtime copies any array of raw words as it does floats, given positions in words.
static void flatten_external(Flattener *f, IrExit *exit) {
    IrProgram *program = f->b.program;
    const char *roles = external_roles(exit->call.external, exit->args.count);
    if (!roles || !strchr(roles, 'a')) return;
    const Plan *plan =
        plan_of(f, roles[0] == 'a' ? exit->call.next->params.items[0] : exit->args.items[0]);
    if (!plan || !plan->element) return;
    if (strchr(roles, 'e')) {
        exit->call.external =
            ir_external(program, symbol_of(program->comp, "oxrt_array_repeat"), false);
        return;
    }
    FOR_INDEX (i, exit->args)
        if (strchr("in", roles[i + 1]))
            exit->args.items[i] = scaled(f, exit->args.items[i], plan->element, 0);
}

// What was known of a changed value's form no longer holds.
static void forget(const Flattener *f, IrValue *value) {
    const Plan *plan = plan_of(f, value);
    if (!plan || (!plan->element && !plan->changes.count)) return;
    if (plan->element) value->type.shape = SHAPE_OTHER;
    if (value->kind == IR_VAR) value->var.known_form = NULL;
    if (value->kind == IR_GLOBAL) value->global_form = NULL;
}

static void flatten_func(Flattener *f, IrFunc *func) {
    uint32_t count = func->var_count;
    f->b = ir_builder_new(f->families.program, func);
    f->replacements = NEW_ARRAY(&f->families.arena, IrValue *, count);
    FOR_EACH (block, func->blocks) {
        IrInstrs old = block->instrs;
        block->instrs = (IrInstrs){0};
        f->b.block = block;
        FOR_EACH (param, block->params) forget(f, param);
        FOR_EACH (instr, old) {
            if (instr->result) forget(f, instr->result);
            flatten_instr(f, instr);
        }
        if (ir_calls(block, CALL_EXTERNAL)) flatten_external(f, &block->exit);
    }
    FOR_INDEX (i, func->results) {
        Family *family = family_root(f->families.results[func->id][i]);
        if (family && f->plans[family->id].element) func->results.items[i].shape = SHAPE_OTHER;
    }
    cfg_substitute(func, f->replacements, count);
    tidy_func(f->b.program, func);
}

void flatten_run(IrProgram *program, const PassOptions *options) {
    if (!options->unbox_across_calls) return;
    prune_program(program, NULL, NULL);
    Flattener f = {0};
    families_find(&f.families, program);
    f.is_shared = shared_families_find(&f.families);
    plan_all(&f);
    FOR_EACH (value, program->data) {
        forget(&f, value);
        if (value->kind == IR_STATIC) flatten_static(&f, value);
    }
    FOR_EACH (func, program->funcs) flatten_func(&f, func);
    arena_free(&f.families.arena);
}
