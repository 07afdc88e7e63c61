#include "lower/block.h"
#include "lower/exposure.h"
#include "oxrt/abi.h"
#include "typing/predef.h"
#include "typing/scheme.h"

static const IrForm *form_of_types(Lowerer *lowerer, uint8_t tag, bool is_mutable, IrTypes types) {
    IrForm form = {.kind = FORM_BLOCK, .tag = tag, .is_mutable = is_mutable};
    FOR_EACH (type, types) VEC_PUSH(lowerer->arena, &form.fields, type.layout);
    return ir_form(lowerer->program, form);
}

static uint32_t count_layout(IrTypes types, IrLayout layout) {
    uint32_t count = 0;
    FOR_EACH (type, types) count += type.layout == layout;
    return count;
}

// `constructor` is NULL for an ordinary record.
static const IrForm *plan_form(Lowerer *lowerer, const ConstructorDecl *constructor,
                               FieldDecls fields, IrTypes words) {
    bool is_mutable = false;
    FOR_EACH (field, fields) is_mutable |= field->is_mutable;
    if (!constructor && count_layout(words, IR_F64) == words.count)
        return form_of_types(lowerer, OXRT_TAG_DOUBLE_ARRAY, is_mutable, words);
    if (words.count - count_layout(words, IR_VALUE) > OXRT_MAX_RAW_WORDS)
        diag_error(lowerer->comp, fields.items[0]->span,
                   "A block with more than %d unboxed fields is not supported", OXRT_MAX_RAW_WORDS);
    bool has_tag = constructor && constructor->form == CONSTRUCTOR_BLOCK;
    return form_of_types(lowerer, has_tag ? constructor->tag : 0, is_mutable, words);
}

static BlockPlan *plan_new(Lowerer *lowerer, const Env *env, RecordForm kind,
                           const ConstructorDecl *constructor, FieldDecls fields) {
    BlockPlan *plan = NEW(lowerer->arena, BlockPlan);
    plan->kind = kind;
    plan->is_flat = kind == RECORD_BOXED && exposure_covers(lowerer, env, fields);
    IrTypes words = {0};
    if (constructor && constructor->form == CONSTRUCTOR_EXTENSION)
        VEC_PUSH(lowerer->arena, &words, IR_ANY);
    FOR_EACH (field, fields) {
        const Repr *repr = repr_of(lowerer, env, field->type);
        bool is_string =
            type_is(lowerer->ck, env, field->type, predef_path(lowerer->ck, PREDEF_STRING));
        VEC_PUSH(lowerer->arena, &plan->fields,
                 (FieldPlan){repr, words.count, field->is_mutable, is_string});
        IrTypes own = plan->is_flat ? repr->flat : repr->words;
        FOR_EACH (type, own)
            VEC_PUSH(lowerer->arena, &words, kind == RECORD_FLOAT ? IR_RAW(IR_F64) : type);
    }
    bool is_tuple = kind == RECORD_PRODUCT && lowerer->options.boxed;
    if (kind == RECORD_BOXED || kind == RECORD_FLOAT || is_tuple)
        plan->form = plan_form(lowerer, constructor, fields, words);
    return plan;
}

static RecordForm kind_of_arguments(const ConstructorDecl *constructor) {
    return constructor->form == CONSTRUCTOR_UNBOXED ? RECORD_TRANSPARENT : RECORD_BOXED;
}

const BlockPlan *plan_of_record(Lowerer *lowerer, const Env *env, const TypeDecl *record) {
    BlockPlan *plan = map_get(&lowerer->plans, record);
    if (plan) return plan;
    const ConstructorDecl *constructor =
        record->record_form == RECORD_INLINE ? record->inlined_in : NULL;
    RecordForm kind = constructor ? kind_of_arguments(constructor) : record->record_form;
    plan = plan_new(lowerer, env, kind, constructor, record->fields);
    map_put(lowerer->arena, &lowerer->plans, record, plan);
    return plan;
}

// The one argument that is an inline record is the whole value.
const BlockPlan *plan_of_constructor(Lowerer *lowerer, const Env *env,
                                     const ConstructorDecl *constructor) {
    BlockPlan *plan = map_get(&lowerer->plans, constructor);
    if (plan) return plan;
    RecordForm kind =
        constructor->inline_record ? RECORD_TRANSPARENT : kind_of_arguments(constructor);
    plan = plan_new(lowerer, env, kind, constructor, constructor->arguments);
    map_put(lowerer->arena, &lowerer->plans, constructor, plan);
    return plan;
}

static IrValues as_stored(Frame *frame, const BlockPlan *plan, FieldPlan field, IrValues words) {
    if (plan->kind == RECORD_FLOAT)
        return one_value(frame, ir_unbox(&frame->b, SHAPE_FLOAT, words.items[0]));
    return plan->is_flat ? repr_flatten(frame, field.repr, words) : words;
}

IrValues block_new(Frame *frame, const BlockPlan *plan, IrPlace place, IrValues words) {
    if (plan->kind == RECORD_TRANSPARENT) return words;
    if (plan->kind == RECORD_PRODUCT) return product_new(frame, words);
    uint32_t start = plan->fields.items[0].offset;
    IrValues fields = ir_values_slice(words, 0, start);
    FOR_EACH (field, plan->fields) {
        uint32_t end = start + field.repr->words.count;
        values_append(frame, &fields,
                      as_stored(frame, plan, field, ir_values_slice(words, start, end)));
        start = end;
    }
    return one_value(frame, ir_alloc(&frame->b, plan->form, place, fields));
}

static IrValues load_words(Frame *frame, IrValue *block, const IrForm *form, FieldPlan field,
                           IrTypes types) {
    IrValues words = {0};
    FOR_INDEX (i, types) {
        IrValue *word = (field.is_mutable ? ir_mutable_field : ir_field)(
            &frame->b, block, form, field.offset + i, types.items[i]);
        IrInstr *load = field.is_string ? ir_defined_by(word, OP_FIELD) : NULL;
        if (load && load->args.items[0] == block) load->reads_string = true;
        VEC_PUSH(frame->lowerer->arena, &words, word);
    }
    return words;
}

IrValues block_get(Frame *frame, const BlockPlan *plan, IrValues block, uint32_t index,
                   const Repr *repr) {
    FieldPlan field = plan->fields.items[index];
    if (plan->kind == RECORD_TRANSPARENT) return block;
    if (!plan->form) return ir_values_slice(block, field.offset, field.offset + repr->words.count);
    if (plan->is_flat)
        return repr_unflatten(frame, repr,
                              load_words(frame, block.items[0], plan->form, field, repr->flat));
    if (plan->kind != RECORD_FLOAT)
        return load_words(frame, block.items[0], plan->form, field, repr->words);
    IrValues raw =
        load_words(frame, block.items[0], plan->form, field, IR_ONE_TYPE(IR_RAW(IR_F64)));
    return one_value(frame, ir_box(&frame->b, SHAPE_FLOAT, PLACE_HEAP, raw.items[0]));
}

void block_set(Frame *frame, const BlockPlan *plan, IrValue *block, uint32_t index,
               IrValues words) {
    FieldPlan field = plan->fields.items[index];
    IrValues stored = as_stored(frame, plan, field, words);
    FOR_INDEX (i, stored)
        ir_set_field(&frame->b, block, plan->form, field.offset + i, stored.items[i]);
}

IrValue *cell_new(Frame *frame, IrValues words) {
    return ir_alloc(&frame->b, ir_block_form(frame->b.program, 0, true, words), PLACE_HEAP, words);
}

IrValues cell_get(Frame *frame, IrValue *cell, IrTypes types) {
    const IrForm *form = form_of_types(frame->lowerer, 0, true, types);
    return load_words(frame, cell, form, (FieldPlan){.is_mutable = true}, types);
}

void cell_set(Frame *frame, IrValue *cell, IrValues words) {
    const IrForm *form = ir_block_form(frame->b.program, 0, true, words);
    FOR_INDEX (i, words) ir_set_field(&frame->b, cell, form, i, words.items[i]);
}

IrValues tuple_fields(Frame *frame, IrValue *tuple, IrTypes types) {
    const IrForm *form = form_of_types(frame->lowerer, 0, false, types);
    return load_words(frame, tuple, form, (FieldPlan){0}, types);
}
