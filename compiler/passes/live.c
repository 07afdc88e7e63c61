// Code that can never run may be folded too, and may take a block for what it is not. So each read
// is checked against the block's header, and left to run time if it does not fit.

#include "passes/live.h"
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
    if (offset >= words || (offset < values) != (layout == IR_VALUE)) return NULL;
    if (expects_closure != (tag_of(block) == OXRT_TAG_CLOSURE)) return NULL;
    return live_constant(image, layout, word_at(block, offset));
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
    FOR_EACH (arg, args)
        if (arg->kind != IR_BITS && !live_address(image, arg)) return NULL;
    if (args.items[0]->type.layout != IR_VALUE) return NULL;
    return ir_int(image->program, (args.items[0] == args.items[1]) == (op == OP_EQUAL));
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
