#include "ir/value.h"
#include "oxrt/abi.h"
#include "support/text.h"

static IrValue *value_new(IrProgram *program, IrValue value) {
    if (value.kind != IR_BITS && value.kind != IR_UNDEFINED) value.id = program->static_count++;
    return arena_copy(program->arena, &value, sizeof value);
}

static Slice key_of(const uintptr_t *words, size_t count) {
    return (Slice){(const char *)words, count * sizeof *words};
}

static void remember(IrProgram *program, Map *map, Slice key, void *value) {
    key.data = arena_copy(program->arena, key.data, key.length);
    map_put_bytes(program->arena, map, key, value);
}

// Interns a constant that `identity` tells apart from others of its kind and layout.
static IrValue *intern_word(IrProgram *program, IrValue value, uintptr_t identity) {
    uintptr_t words[] = {value.kind * 4 + value.type.layout, identity};
    IrValue *known = map_get_bytes(&program->constants, key_of(words, 2));
    if (!known)
        remember(program, &program->constants, key_of(words, 2), known = value_new(program, value));
    return known;
}

IrValue *ir_bits(IrProgram *program, IrLayout layout, int64_t bits) {
    IrShape shape = layout != IR_VALUE ? SHAPE_ANY : bits & 1 ? SHAPE_IMMEDIATE : SHAPE_OTHER;
    return intern_word(program, (IrValue){IR_BITS, {layout, shape}, .bits = bits}, (uintptr_t)bits);
}

IrValue *ir_int(IrProgram *program, int64_t number) {
    return ir_bits(program, IR_VALUE, (int64_t)((uint64_t)number << 1 | 1));
}

IrValue *ir_float(IrProgram *program, double number) {
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return ir_bits(program, IR_F64, bits);
}

double ir_float_of(const IrValue *bits) {
    double number;
    memcpy(&number, &bits->bits, sizeof number);
    return number;
}

IrValue *ir_string(IrProgram *program, Slice bytes) {
    bytes.data = arena_copy(program->arena, bytes.data, bytes.length);
    return value_new(program, (IrValue){IR_STRING, {IR_VALUE, SHAPE_STRING}, .string = bytes});
}

IrValue *ir_shared_string(IrProgram *program, const char *text) {
    Symbol symbol = symbol_of(program->comp, text);
    IrValue value = {IR_STRING, {IR_VALUE, SHAPE_STRING}, .string = {symbol->text, symbol->length}};
    return intern_word(program, value, (uintptr_t)symbol);
}

IrValue *ir_undefined(IrProgram *program, IrType type) {
    return intern_word(program, (IrValue){.kind = IR_UNDEFINED, .type = IR_RAW(type.layout)}, 0);
}

IrValue *ir_runtime_data(IrProgram *program, const char *name) {
    Symbol symbol = symbol_of(program->comp, name);
    IrValue value = {IR_SYMBOL, {IR_VALUE, SHAPE_OTHER}, .symbol = symbol};
    return intern_word(program, value, (uintptr_t)symbol);
}

IrValue *ir_predefined_exception(IrProgram *program, const char *name) {
    return ir_runtime_data(program, arena_printf(program->arena, "oxrt_exception_%s", name));
}

IrValue *ir_global_new(IrProgram *program, IrType type) {
    return value_new(program, (IrValue){.kind = IR_GLOBAL, .type = type});
}

// `words` has room for one more than the fields.
static Slice static_key(uintptr_t *words, const IrForm *form, IrValues fields) {
    words[0] = (uintptr_t)form;
    FOR_INDEX (i, fields) words[i + 1] = (uintptr_t)fields.items[i];
    return key_of(words, fields.count + 1);
}

IrValue *ir_static(IrProgram *program, const IrForm *form, IrValues fields) {
    uintptr_t words[fields.count + 1];
    Slice key = static_key(words, form, fields);
    IrValue *known = map_get_bytes(&program->constants, key);
    if (known) return known;
    IrValue *block =
        value_new(program, (IrValue){IR_STATIC,
                                     {IR_VALUE, ir_form_shape(form)},
                                     .block = {form, ir_values_copy(program, fields)}});
    if (!form->is_mutable || !fields.count) remember(program, &program->constants, key, block);
    return block;
}

void ir_static_rebuild(IrProgram *program, IrValue *block, const IrForm *form, IrValues fields) {
    uintptr_t words[block->block.fields.count + 1];
    remember(program, &program->constants,
             static_key(words, block->block.form, block->block.fields), NULL);
    block->block.form = form;
    block->block.fields = ir_values_copy(program, fields);
}

const IrForm *ir_form(IrProgram *program, IrForm description) {
    uint32_t count = description.fields.count;
    uintptr_t words[count + 2];
    words[0] = (uintptr_t)description.func;
    words[1] = description.kind << 9 | description.is_mutable << 8 | description.tag;
    FOR_INDEX (i, description.fields) words[i + 2] = description.fields.items[i];
    IrForm *form = map_get_bytes(&program->forms, key_of(words, count + 2));
    if (form) return form;
    form = arena_copy(program->arena, &description, sizeof description);
    form->fields.items = arena_copy(program->arena, form->fields.items, count * sizeof(IrLayout));
    form->raw_count = 0;
    FOR_EACH (layout, form->fields) form->raw_count += layout != IR_VALUE;
    remember(program, &program->forms, key_of(words, count + 2), form);
    return form;
}

static const IrForm *form_holding(IrProgram *program, IrForm description, IrValues fields) {
    IrLayout layouts[fields.count + 1];
    FOR_INDEX (i, fields) layouts[i] = fields.items[i]->type.layout;
    description.fields.items = layouts;
    description.fields.count = fields.count;
    return ir_form(program, description);
}

const IrForm *ir_block_form(IrProgram *program, uint8_t tag, bool is_mutable, IrValues fields) {
    return form_holding(program, (IrForm){FORM_BLOCK, tag, .is_mutable = is_mutable}, fields);
}

const IrForm *ir_closure_form(IrProgram *program, IrFunc *func, IrValues captures) {
    return form_holding(program, (IrForm){FORM_CLOSURE, OXRT_TAG_CLOSURE, .func = func}, captures);
}

const IrForm *ir_box_form(IrProgram *program, IrShape number) {
    IrLayout layout = number == SHAPE_FLOAT ? IR_F64 : IR_I64;
    IrForm form = {FORM_BLOCK, OXRT_TAG_DOUBLE, .fields = {&layout, 1, 0}};
    if (number == SHAPE_FLOAT) return ir_form(program, form);
    form.tag = OXRT_TAG_CUSTOM;
    form.kind = number == SHAPE_INT32   ? FORM_INT32
                : number == SHAPE_INT64 ? FORM_INT64
                                        : FORM_NATIVEINT;
    return ir_form(program, form);
}

const IrValue *ir_captured_param(const IrForm *form, uint32_t index) {
    if (form->kind != FORM_CLOSURE || form->func->is_closure_entry) return NULL;
    return ir_func_params(form->func)->items[index];
}

bool ir_shape_is_number(IrShape shape) {
    return shape >= SHAPE_FLOAT && shape <= SHAPE_NATIVEINT;
}

IrShape ir_shape_both(IrShape a, IrShape b) {
    return a == SHAPE_ANY || (a == SHAPE_OTHER && b != SHAPE_ANY) ? b : a;
}

IrShape ir_shape_either(IrShape a, IrShape b) {
    if (a == b) return a;
    bool may_be_float = a == SHAPE_ANY || a == SHAPE_FLOAT || b == SHAPE_ANY || b == SHAPE_FLOAT;
    return may_be_float ? SHAPE_ANY : SHAPE_OTHER;
}

IrShape ir_form_shape(const IrForm *form) {
    switch (form->kind) {
    case FORM_INT32: return SHAPE_INT32;
    case FORM_INT64: return SHAPE_INT64;
    case FORM_NATIVEINT: return SHAPE_NATIVEINT;
    case FORM_CLOSURE: return SHAPE_OTHER;
    case FORM_BLOCK:
        if (form->tag == OXRT_TAG_DOUBLE_ARRAY) return SHAPE_FLOAT_ARRAY;
        return form->tag == OXRT_TAG_DOUBLE ? SHAPE_FLOAT : SHAPE_OTHER;
    }
    UNREACHABLE();
}

IrShape ir_array_shape(IrShape element) {
    if (element == SHAPE_ANY) return SHAPE_OTHER;
    if (element == SHAPE_FLOAT) return SHAPE_FLOAT_ARRAY;
    return element == SHAPE_IMMEDIATE ? SHAPE_IMMEDIATE_ARRAY : SHAPE_VALUE_ARRAY;
}

IrShape ir_element_shape(IrShape array) {
    if (array == SHAPE_FLOAT_ARRAY) return SHAPE_FLOAT;
    if (array == SHAPE_IMMEDIATE_ARRAY) return SHAPE_IMMEDIATE;
    return array == SHAPE_VALUE_ARRAY ? SHAPE_OTHER : SHAPE_ANY;
}

IrInstr *ir_defined_by(const IrValue *value, IrOp op) {
    IrInstr *definition = value->kind == IR_VAR ? value->var.definition : NULL;
    return definition && definition->op == op ? definition : NULL;
}

const IrForm *ir_known_form(const IrValue *value) {
    if (value->kind == IR_STATIC) return value->block.form;
    if (value->kind == IR_GLOBAL) return value->global_form;
    if (value->kind != IR_VAR) return NULL;
    const IrInstr *alloc = ir_defined_by(value, OP_ALLOC);
    return alloc ? alloc->form : value->var.known_form;
}

const IrValues *ir_known_fields(const IrValue *value) {
    if (value->kind == IR_STATIC) return &value->block.fields;
    const IrInstr *alloc = ir_defined_by(value, OP_ALLOC);
    return alloc ? &alloc->args : NULL;
}

bool ir_may_be_caught(const IrValue *exception) {
    return exception->kind == IR_VAR &&
           (!exception->var.definition || ir_defined_by(exception, OP_OPAQUE));
}

void ir_learn_form(IrValue *value, const IrForm *form) {
    if (value->kind == IR_VAR && !ir_known_form(value)) value->var.known_form = form;
}
