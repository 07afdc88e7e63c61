// How a form lies in memory: the runtime's own words, then the values, then the raw fields.

#include "ir/value.h"
#include "oxrt/abi.h"

static uint32_t leading_words(const IrForm *form) {
    if (form->kind == FORM_CLOSURE) return OXRT_CLOSURE_CAPTURES;
    return form->kind == FORM_BLOCK ? 0 : 1;
}

static uint32_t count_values(const IrForm *form, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < end; i++) count += form->fields.items[i] == IR_VALUE;
    return count;
}

uint32_t ir_form_words(const IrForm *form) {
    return leading_words(form) + form->fields.count;
}

uint32_t ir_form_bytes(const IrForm *form) {
    return (ir_form_words(form) + 1) * sizeof(uint64_t);
}

uint32_t ir_field_offset(const IrForm *form, uint32_t index) {
    if (!form) return index;
    if (!form->raw_count || index >= form->fields.count) return leading_words(form) + index;
    uint32_t values_before = count_values(form, index);
    if (form->fields.items[index] == IR_VALUE) return leading_words(form) + values_before;
    return ir_form_words(form) - form->raw_count + index - values_before;
}

uint64_t ir_form_header(const IrForm *form) {
    uint64_t raw = form->tag < OXRT_TAG_NO_SCAN ? form->raw_count : 0;
    return raw << OXRT_HEADER_RAW_SHIFT | (uint64_t)ir_form_words(form) << OXRT_HEADER_SIZE_SHIFT |
           form->tag;
}

const char *ir_form_operations(const IrForm *form) {
    if (form->kind == FORM_INT32) return "caml_int32_ops";
    return form->kind == FORM_INT64 ? "caml_int64_ops" : "caml_nativeint_ops";
}

// The last byte says how much of the last word is padding.
Slice ir_string_words(Arena *arena, Slice string) {
    size_t bytes = (string.length / sizeof(uint64_t) + 1) * sizeof(uint64_t);
    char *padded = memcpy(arena_alloc(arena, bytes), string.data, string.length);
    padded[bytes - 1] = (char)(bytes - 1 - string.length);
    return (Slice){padded, bytes};
}

const char *ir_form_noun(const IrForm *form) {
    if (form->kind == FORM_CLOSURE) return "a closure";
    if (form->kind != FORM_BLOCK) return "a boxed integer";
    if (form->tag == OXRT_TAG_DOUBLE) return "a boxed float";
    return form->is_mutable ? "a mutable block" : "a block";
}
