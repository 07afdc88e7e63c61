// Code that can never run may be folded too, and may take a block for what it is not. So each read
// is checked against the block's header, and left to run time if it does not fit.

#include "passes/live.h"
#include "ir/generic.h"
#include "oxrt/abi.h"

static uint64_t header_of(uintptr_t block) {
    return ((const uint64_t *)block)[-1];
}

static uint8_t tag_of(uintptr_t block) {
    return (uint8_t)header_of(block);
}

static uintptr_t word_at(uintptr_t block, size_t offset) {
    return ((const uintptr_t *)block)[offset];
}

size_t live_words(uintptr_t block) {
    return header_of(block) >> OXRT_HEADER_SIZE_SHIFT & (((size_t)1 << OXRT_HEADER_SIZE_BITS) - 1);
}

static size_t string_length(uintptr_t string) {
    size_t last = live_words(string) * sizeof(uintptr_t) - 1;
    return last - ((const uint8_t *)string)[last];
}

static IrShape shape_of(uintptr_t block) {
    if (tag_of(block) == OXRT_TAG_DOUBLE) return SHAPE_FLOAT;
    if (tag_of(block) == OXRT_TAG_DOUBLE_ARRAY) return SHAPE_FLOAT_ARRAY;
    return tag_of(block) == OXRT_TAG_STRING ? SHAPE_STRING : SHAPE_OTHER;
}

IrValue *live_constant(Image *image, IrLayout layout, uintptr_t word) {
    IrProgram *program = image->program;
    if (layout != IR_VALUE || word & 1 || !word) return ir_bits(program, layout, (int64_t)word);
    IrValue *constant = map_get(&image->constants, (void *)word);
    if (constant) return constant;
    constant = ir_global_new(program, IR_ANY);
    map_put(program->arena, &image->constants, (void *)word, constant);
    map_put(program->arena, &image->addresses, constant, (void *)word);
    if (!image->process->is_block(word)) return constant;
    constant->type.shape = shape_of(word);
    if (tag_of(word) == OXRT_TAG_CLOSURE)
        constant->global_form = image_closure_form(image, word_at(word, OXRT_CLOSURE_CODE));
    return constant;
}

// The knowledge stays with the constant, not the block, as it may have come from dead code.
IrValue *live_string(Image *image, uintptr_t block) {
    IrValue *plain = live_constant(image, IR_VALUE, block);
    if (plain->type.shape != SHAPE_STRING) return plain;
    IrValue *string = map_get(&image->strings, (void *)block);
    if (string) return string;
    string = ir_global_new(image->program, plain->type);
    map_put(image->program->arena, &image->strings, (void *)block, string);
    map_put(image->program->arena, &image->addresses, string, (void *)block);
    return string;
}

uintptr_t live_address(const Image *image, const IrValue *value) {
    return value->kind == IR_GLOBAL ? (uintptr_t)map_get(&image->addresses, value) : 0;
}

static uintptr_t readable_block(const Image *image, const IrValue *value) {
    uintptr_t address = live_address(image, value);
    return address && image->process->is_block(address) ? address : 0;
}

// The runtime rewrites these in place.
static bool changes_in_place(uintptr_t block) {
    uint8_t tag = tag_of(block);
    return tag == OXRT_TAG_LAZY || tag == OXRT_TAG_FORCING || tag == OXRT_TAG_FORWARD ||
           tag == OXRT_TAG_CONTINUATION;
}

static IrValue *fold_field(Image *image, const IrInstr *instr, uintptr_t block) {
    size_t offset = ir_field_offset(instr->form, instr->index), words = live_words(block);
    size_t values =
        tag_of(block) < OXRT_TAG_NO_SCAN ? words - (header_of(block) >> OXRT_HEADER_RAW_SHIFT) : 0;
    IrLayout layout = instr->result->type.layout;
    bool expects_closure = instr->form && instr->form->kind == FORM_CLOSURE;
    if (offset >= words || expects_closure != (tag_of(block) == OXRT_TAG_CLOSURE)) return NULL;
    uintptr_t word = word_at(block, offset);
    // An odd word points nowhere, so even a raw one is safe, such as a narrow array's length.
    if (!(word & 1) && (offset < values) != (layout == IR_VALUE)) return NULL;
    return instr->reads_string ? live_string(image, word) : live_constant(image, layout, word);
}

static IrValue *fold_string_read(const Image *image, const IrInstr *load, uintptr_t string,
                                 const IrValue *offset) {
    if (offset->kind != IR_BITS || offset->bits < 0) return NULL;
    size_t start = offset->bits >> 1;
    if (start + load->index > string_length(string)) return NULL;
    int64_t bits = 0;
    memcpy(&bits, (const char *)string + start, load->index);
    return ir_bits(image->program, IR_I64, bits);
}

static IrValue *fold_identity(const Image *image, IrOp op, IrValues args) {
    uintptr_t words[2] = {0};
    FOR_INDEX (i, args) {
        const IrValue *arg = args.items[i];
        words[i] = arg->kind == IR_BITS ? (uintptr_t)arg->bits : live_address(image, arg);
        if (arg->type.layout != IR_VALUE || (arg->kind != IR_BITS && !words[i])) return NULL;
    }
    return ir_int(image->program, (words[0] == words[1]) == (op == OP_EQUAL));
}

IrValue *live_fold(Image *image, const IrInstr *instr, IrValues args) {
    IrProgram *program = image->program;
    IrOp op = instr->op;
    if (op == OP_EQUAL || op == OP_NOT_EQUAL) return fold_identity(image, op, args);
    uintptr_t block = args.count ? readable_block(image, args.items[0]) : 0;
    if (!block) return NULL;
    if (op == OP_IS_INT) return ir_int(program, false);
    if (changes_in_place(block)) return NULL;
    if (op == OP_TAG_OF) return ir_int(program, tag_of(block));
    if (op == OP_SIZE) return ir_int(program, (int64_t)live_words(block));
    if (op == OP_FIELD) return fold_field(image, instr, block);
    if (tag_of(block) != OXRT_TAG_STRING) return NULL;
    if (op == OP_STRING_LENGTH) return ir_int(program, (int64_t)string_length(block));
    return op == OP_LOAD && instr->reads_string
               ? fold_string_read(image, instr, block, args.items[1])
               : NULL;
}

static bool known_text(const Image *image, const IrValue *value, Slice *text) {
    uintptr_t string = live_address(image, value);
    if (!string || map_get(&image->strings, (void *)string) != value) return false;
    *text = (Slice){(const char *)string, string_length(string)};
    return true;
}

IrValue *live_compare(const Image *image, const IrExternal *external, IrValues args) {
    IrComparison comparison = symbol_is(external->name, "caml_string_equal") ? COMPARISON_EQUAL
                              : symbol_is(external->name, "caml_string_compare")
                                  ? COMPARISON_THREE_WAY
                                  : ir_comparison_of(external);
    Slice a, b;
    if (comparison == COMPARISON_NONE || args.count != 2 || !known_text(image, args.items[0], &a) ||
        !known_text(image, args.items[1], &b))
        return NULL;
    int order = memcmp(a.data, b.data, MIN(a.length, b.length));
    if (!order) order = (a.length > b.length) - (a.length < b.length);
    // Comparing constants builds nothing.
    IrProgram *program = image->program;
    IrBuilder folder = {.program = program, .block = NEW(program->arena, IrBlock)};
    return ir_compare(&folder, comparison, SHAPE_IMMEDIATE, ir_int(program, order),
                      ir_int(program, 0));
}

IrValues live_unwrap(Image *image, IrValues args) {
    uintptr_t closure = readable_block(image, args.items[0]);
    if (!closure || tag_of(closure) != OXRT_TAG_CLOSURE) return args;

    // An inner closure's arguments come first, so the list is filled from its end.
    uintptr_t words[OXRT_MAX_ARGUMENTS], own[OXRT_MAX_ARGUMENTS];
    size_t first = COUNT_OF(words), count;
    for (uintptr_t inner; (inner = image->process->unwrap(closure, own, &count)); closure = inner)
        memcpy(&words[first -= count], own, count * sizeof *own);
    IrValue *callee = live_constant(image, IR_VALUE, closure);
    const IrForm *form = ir_known_form(callee);
    if (!form) return args;

    IrValues all = ir_values_copy(image->program, IR_LIST(callee));
    IrValue **params = ir_func_params(form->func)->items + form->fields.count;
    for (size_t i = first; i < COUNT_OF(words); i++)
        VEC_PUSH(image->program->arena, &all,
                 live_constant(image, params[i - first]->type.layout, words[i]));
    return ir_values_join(image->program, all, ir_values_slice(args, 1, args.count));
}
