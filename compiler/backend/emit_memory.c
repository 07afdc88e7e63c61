// Reading and writing existing blocks.

#include "backend/emitter.h"

enum { WORD = sizeof(uint64_t) };

MemoryClass field_class(uint32_t offset) {
    return MEMORY_FIELD + offset % FIELD_CLASS_COUNT;
}

// Only a record or a closure can have raw words counted above its size.
static LLVMValueRef size_in_words(Emitter *e, LLVMValueRef block, IrShape shape) {
    LLVMValueRef header = emit_load(e, e->i64, emit_offset(e, block, -WORD), MEMORY_HEADER);
    LLVMValueRef size = LLVMBuildLShr(e->builder, header, emit_int(e, OXRT_HEADER_SIZE_SHIFT), "");
    if (shape != SHAPE_ANY && shape != SHAPE_OTHER) return size;
    return LLVMBuildAnd(e->builder, size, emit_int(e, ((int64_t)1 << OXRT_HEADER_SIZE_BITS) - 1),
                        "");
}

static LLVMValueRef load_byte(Emitter *e, LLVMValueRef address, MemoryClass class) {
    LLVMValueRef byte = emit_load(e, LLVMInt8TypeInContext(e->context), address, class);
    return LLVMBuildZExt(e->builder, byte, e->i64, "");
}

static LLVMValueRef byte_address(Emitter *e, LLVMValueRef base, LLVMValueRef offset) {
    LLVMTypeRef i8 = LLVMInt8TypeInContext(e->context);
    return LLVMBuildGEP2(e->builder, i8, emit_offset(e, base, 0), &offset, 1, "");
}

static LLVMValueRef string_length(Emitter *e, LLVMValueRef string) {
    LLVMValueRef bytes =
        LLVMBuildShl(e->builder, size_in_words(e, string, SHAPE_STRING), emit_int(e, 3), "");
    LLVMValueRef last = LLVMBuildSub(e->builder, bytes, emit_int(e, 1), "");
    LLVMValueRef padding = load_byte(e, byte_address(e, string, last), MEMORY_HEADER);
    return LLVMBuildNUWSub(e->builder, last, padding, "");
}

// Half-words scale a tagged index with no shift, which keeps the address linear in the index.
static LLVMValueRef element_address(Emitter *e, LLVMValueRef array, const IrValue *index) {
    LLVMValueRef halves = emit_value(e, index);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(e->context);
    return emit_offset(e, LLVMBuildGEP2(e->builder, i32, emit_offset(e, array, 0), &halves, 1, ""),
                       -WORD / 2);
}

// With threads, a pointer is read once and whole, and is published only after what it points to.
static LLVMValueRef order(const Emitter *e, LLVMValueRef access, IrType type,
                          LLVMAtomicOrdering ordering) {
    if (e->program->has_threads && type.layout == IR_VALUE && type.shape != SHAPE_IMMEDIATE)
        LLVMSetOrdering(access, ordering);
    return access;
}

static LLVMValueRef is_young(Emitter *e, LLVMValueRef address) {
    LLVMValueRef start = emit_thread_load(e, e->i64, THREAD_FIELD(young_start));
    LLVMValueRef size = emit_thread_load(e, e->i64, THREAD_FIELD(young_size));
    return LLVMBuildICmp(e->builder, LLVMIntULT, LLVMBuildSub(e->builder, address, start, ""), size,
                         "");
}

// A block that was just made is young, so the question is whether its new holder is too.
static void barrier(Emitter *e, LLVMValueRef slot, LLVMValueRef word, bool is_fresh) {
    LLVMBuilderRef b = e->builder;
    LLVMValueRef slot_is_old = LLVMBuildNot(b, is_young(e, slot), "");
    LLVMValueRef is_even = LLVMBuildIsNull(b, LLVMBuildAnd(b, word, emit_int(e, 1), ""), "");
    LLVMValueRef word_is_young = is_young(e, word);
    LLVMBasicBlockRef rest = emit_unlikely(e, is_fresh ? slot_is_old : word_is_young);
    LLVMBasicBlockRef remember = emit_new_block(e);
    LLVMBuildCondBr(b, is_fresh ? word_is_young : LLVMBuildAnd(b, slot_is_old, is_even, ""),
                    remember, rest);
    LLVMPositionBuilderAtEnd(b, remember);
    LLVMTypeRef nothing = LLVMVoidTypeInContext(e->context);
    emit_hide_effects(e,
                      emit_named_call(e, "oxrt_remember", CONVENTION_SLOW_PATH, nothing, &slot, 1));
    emit_rejoin(e, rest);
}

LLVMValueRef sequence_barrier(Emitter *e, const LLVMValueRef *operands) {
    barrier(e, operands[0], operands[1], false);
    return NULL;
}

LLVMValueRef sequence_barrier_fresh(Emitter *e, const LLVMValueRef *operands) {
    barrier(e, operands[0], operands[1], true);
    return NULL;
}

void emit_barriered_store(Emitter *e, const IrValue *value, LLVMValueRef address,
                          MemoryClass class) {
    LLVMValueRef word = emit_value(e, value);
    order(e, emit_store(e, word, address, class), value->type, LLVMAtomicOrderingRelease);
    if (value->type.layout != IR_VALUE || value->type.shape == SHAPE_IMMEDIATE) return;
    if (value->kind != IR_VAR && value->kind != IR_GLOBAL) return;

    const IrInstr *alloc = ir_defined_by(value, OP_ALLOC);
    bool is_fresh = alloc && alloc->place == PLACE_HEAP;
    emit_sequence(e, is_fresh ? SEQUENCE_BARRIER_FRESH : SEQUENCE_BARRIER,
                  (LLVMValueRef[]){LLVMBuildPtrToInt(e->builder, address, e->i64, ""), word});
}

static LLVMValueRef access_word(Emitter *e, const IrInstr *instr, LLVMValueRef address,
                                MemoryClass class) {
    if (!instr->result) {
        const IrValue *value = VEC_LAST(instr->args);
        if (instr->stores_immediate)
            emit_store(e, emit_value(e, value), address, class);
        else
            emit_barriered_store(e, value, address, class);
        return NULL;
    }
    LLVMValueRef load = emit_load(e, emit_type(e, instr->result->type.layout), address, class);
    if (instr->op == OP_ATOMIC_LOAD)
        LLVMSetOrdering(load, LLVMAtomicOrderingSequentiallyConsistent);
    if (instr->op == OP_FIELD || instr->op == OP_ATOMIC_LOAD) return load;
    return order(e, load, instr->result->type, LLVMAtomicOrderingUnordered);
}

static LLVMValueRef access_element(Emitter *e, const IrInstr *instr, LLVMValueRef array) {
    const IrValue *content = instr->result ? instr->result : instr->args.items[2];
    MemoryClass class =
        content->type.layout == IR_VALUE ? MEMORY_VALUE_ELEMENT : MEMORY_RAW_ELEMENT;
    if (instr->through_obj) class = MEMORY_ANY_BLOCK;
    return access_word(e, instr, element_address(e, array, instr->args.items[1]), class);
}

static LLVMValueRef access_bytes(Emitter *e, const IrInstr *instr, LLVMValueRef base) {
    LLVMTypeRef type = LLVMIntTypeInContext(e->context, 8 * instr->index);
    LLVMValueRef offset = emit_value(e, instr->args.items[1]);
    if (instr->args.items[1]->type.layout == IR_VALUE) offset = emit_untag(e, offset);
    LLVMValueRef address = byte_address(e, base, offset);
    if (instr->result)
        return LLVMBuildZExt(e->builder, emit_load(e, type, address, MEMORY_BYTES), e->i64, "");
    LLVMValueRef bits = LLVMBuildTrunc(e->builder, emit_value(e, instr->args.items[2]), type, "");
    emit_store(e, bits, address, MEMORY_BYTES);
    return NULL;
}

LLVMValueRef emit_memory_access(Emitter *e, const IrInstr *instr) {
    IrOp op = instr->op;
    LLVMValueRef block = emit_value(e, instr->args.items[0]);
    if (op == OP_TAG_OF || op == OP_CURRENT_TAG)
        return emit_tag(e, load_byte(e, emit_offset(e, block, -WORD), MEMORY_HEADER));
    if (op == OP_SIZE)
        return emit_tag(e, size_in_words(e, block, instr->args.items[0]->type.shape));
    if (op == OP_STRING_LENGTH) return emit_tag(e, string_length(e, block));
    if (op == OP_ELEMENT || op == OP_SET_ELEMENT) return access_element(e, instr, block);
    if (op == OP_LOAD || op == OP_STORE) return access_bytes(e, instr, block);
    uint32_t offset = ir_field_offset(instr->form, instr->index);
    return access_word(e, instr, emit_offset(e, block, (int64_t)offset * WORD),
                       field_class(offset));
}
