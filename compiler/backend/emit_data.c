// Constants, static blocks and globals.

#include "backend/emitter.h"

static LLVMValueRef add_global(Emitter *e, const char *name, LLVMValueRef content) {
    LLVMValueRef global = LLVMAddGlobal(e->module, LLVMTypeOf(content), name ? name : "data");
    LLVMSetInitializer(global, content);
    LLVMSetAlignment(global, sizeof(uint64_t));
    if (!name) LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

static LLVMValueRef word_address(const Emitter *e, LLVMValueRef global, uint32_t index) {
    LLVMValueRef words = emit_int(e, index);
    return LLVMConstGEP2(e->i64, global, &words, 1);
}

static LLVMValueRef runtime_data(Emitter *e, const char *name) {
    LLVMValueRef global = LLVMGetNamedGlobal(e->module, name);
    if (!global) {
        global = LLVMAddGlobal(e->module, LLVMArrayType2(e->i64, 0), name);
        LLVMSetVisibility(global, runtime_visibility(e));
    }
    return LLVMConstPtrToInt(global, e->i64);
}

LLVMValueRef emit_leading_word(Emitter *e, const IrForm *form, uint32_t index) {
    switch (form->kind) {
    case FORM_INT32:
    case FORM_INT64:
    case FORM_NATIVEINT: return runtime_data(e, ir_form_operations(form));
    case FORM_CLOSURE:
        return index == OXRT_CLOSURE_CODE
                   ? LLVMConstPtrToInt(emit_function(e, form->func), e->i64)
                   : emit_int(e, 2 * (ir_func_params(form->func)->count - 1) + 1);
    case FORM_BLOCK: break;
    }
    UNREACHABLE();
}

static LLVMValueRef string_content(Emitter *e, Slice string) {
    Slice padded = ir_string_words(&e->arena, string);
    size_t words = padded.length / sizeof(uint64_t);
    LLVMValueRef parts[] = {
        emit_int(e, (int64_t)(words << OXRT_HEADER_SIZE_SHIFT | OXRT_TAG_STRING)),
        LLVMConstStringInContext2(e->context, padded.data, padded.length, true)};
    return LLVMConstStructInContext(e->context, parts, 2, false);
}

// With the header. An empty block has one more: see OXRT_NARROW_START.
static uint32_t static_words(const IrForm *form) {
    return 1 + MAX(ir_form_words(form), 1);
}

static LLVMValueRef block_content(Emitter *e, const IrForm *form, IrValues fields) {
    uint32_t count = ir_form_words(form);
    LLVMValueRef *words = NEW_ARRAY(&e->arena, LLVMValueRef, static_words(form));
    words[0] = emit_int(e, (int64_t)ir_form_header(form));
    words[1] = emit_int(e, 1);
    for (uint32_t i = 0; i < count - fields.count; i++)
        words[i + 1] = emit_leading_word(e, form, i);
    FOR_INDEX (i, fields) {
        const IrValue *field = fields.items[i];
        bool comes_later = field->kind == IR_GLOBAL || field->kind == IR_UNDEFINED;
        words[ir_field_offset(form, i) + 1] =
            comes_later ? emit_int(e, 1) : LLVMConstBitCast(emit_value(e, field), e->i64);
    }
    return LLVMConstArray2(e->i64, words, static_words(form));
}

static LLVMValueRef define_storage(Emitter *e, const IrValue *value, const char *name) {
    LLVMValueRef content = value->kind == IR_STRING ? string_content(e, value->string)
                           : value->kind == IR_STATIC
                               ? block_content(e, value->block.form, value->block.fields)
                               : emit_int(e, 1);
    return add_global(e, name, content);
}

// LLVM moves a load ahead of its test only if it knows the size.
static LLVMValueRef declare_storage(Emitter *e, const IrValue *value, const char *name) {
    uint64_t words = value->kind == IR_STRING   ? value->string.length / sizeof(uint64_t) + 2
                     : value->kind == IR_STATIC ? static_words(value->block.form)
                                                : 1;
    LLVMValueRef global = LLVMAddGlobal(e->module, LLVMArrayType2(e->i64, words), name);
    LLVMSetAlignment(global, sizeof(uint64_t));
    return global;
}

static LLVMValueRef storage_of(Emitter *e, const IrValue *value) {
    LLVMValueRef storage = map_get(&e->symbols, value);
    if (storage) return storage;
    const DataPlan *data = &e->plan->data[value->id];
    const char *name = e->plan->partitions.count > 1 ? data->name : NULL;
    storage = (data->owner == e->partition ? define_storage : declare_storage)(e, value, name);
    if (name) LLVMSetVisibility(storage, LLVMHiddenVisibility);
    map_put(&e->arena, &e->symbols, value, storage);
    return storage;
}

LLVMValueRef emit_value(Emitter *e, const IrValue *value) {
    LLVMTypeRef type = emit_type(e, value->type.layout);
    switch (value->kind) {
    case IR_VAR: return e->vars[value->id];
    case IR_BITS: return LLVMConstBitCast(emit_int(e, value->bits), type);
    case IR_UNDEFINED: return LLVMGetUndef(type);
    case IR_SYMBOL: return runtime_data(e, value->symbol->text);
    case IR_GLOBAL: return emit_load(e, type, storage_of(e, value), MEMORY_GLOBAL);
    case IR_STRING:
    case IR_STATIC: return LLVMConstPtrToInt(word_address(e, storage_of(e, value), 1), e->i64);
    }
    UNREACHABLE();
}

// Every word that holds the global's content: its own cell first, then fields of static blocks.
static void add_slots(Emitter *e, const IrValue *global, Words *slots) {
    VEC_PUSH(&e->arena, slots, storage_of(e, global));
    FOR_EACH (copy, e->plan->data[global->id].copies) {
        uint32_t index = ir_field_offset(copy.block->block.form, copy.field) + 1;
        VEC_PUSH(&e->arena, slots, word_address(e, storage_of(e, copy.block), index));
    }
}

void emit_set_global(Emitter *e, const IrValue *global, LLVMValueRef content) {
    Words slots = {0};
    add_slots(e, global, &slots);
    FOR_INDEX (i, slots)
        emit_store(e, content, slots.items[i], i ? MEMORY_ANY_BLOCK : MEMORY_GLOBAL);
}

static bool may_point_to_heap(IrType type) {
    return type.layout == IR_VALUE && type.shape != SHAPE_IMMEDIATE;
}

static void define_program_closure(Emitter *e) {
    LLVMValueRef words[] = {
        emit_int(e, OXRT_CLOSURE_CAPTURES << OXRT_HEADER_SIZE_SHIFT | OXRT_TAG_CLOSURE),
        LLVMConstPtrToInt(emit_function(e, e->program->main), e->i64), emit_int(e, 3)};
    LLVMValueRef closure = add_global(e, NULL, LLVMConstArray2(e->i64, words, COUNT_OF(words)));
    LLVMAddAlias2(e->module, e->i64, 0, word_address(e, closure, 1), "oxrt_program");
}

void emit_partition_data(Emitter *e) {
    FOR_EACH (value, e->partition->data) storage_of(e, value);
}

void emit_program_data(Emitter *e) {
    if (e->program->is_fragment) {
        LLVMValueRef main = emit_function(e, e->program->main);
        LLVMAddAlias2(e->module, LLVMGlobalGetValueType(main), 0, main, "oxrt_specialised");
        return;
    }
    Words roots = {0};
    FOR_EACH (value, e->program->data)
        if (value->kind == IR_GLOBAL && may_point_to_heap(value->type)) add_slots(e, value, &roots);
    VEC_PUSH(&e->arena, &roots, LLVMConstNull(e->pointer));
    add_global(e, "oxrt_static_roots", LLVMConstArray2(e->pointer, roots.items, roots.count));
    add_global(e, "oxrt_traces_raises", emit_int(e, e->program->traces_raises));
    add_global(e, "oxrt_has_threads", emit_int(e, e->program->has_threads));
    define_program_closure(e);
}
