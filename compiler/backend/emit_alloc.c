// Allocation on the heap and in regions. A run of allocations in one block takes its memory with
// one bump of the pointer and one check.

#include "backend/emitter.h"

enum { WORD = sizeof(uint64_t) };

static bool in_region(const IrInstr *alloc) {
    return alloc->place != PLACE_HEAP;
}

// Nothing may collect, or look at the region, while reserved memory is not yet filled in.
static bool ends_run(const IrInstr *first, const IrInstr *instr) {
    if (instr->op == OP_ALLOC) return in_region(instr) != in_region(first);
    return instr->op == OP_REGION_MARK || instr->op == OP_REGION_RELEASE || instr->op == OP_POLL ||
           instr->op == OP_STACK_CHECK;
}

static uint32_t run_bytes(const IrBlock *block, uint32_t position) {
    const IrInstr *first = block->instrs.items[position];
    uint32_t bytes = ir_form_bytes(first->form);
    for (uint32_t i = position + 1; i < block->instrs.count; i++) {
        const IrInstr *instr = block->instrs.items[i];
        uint32_t more = instr->op == OP_ALLOC ? ir_form_bytes(instr->form) : 0;
        if (ends_run(first, instr) || bytes + more > OXRT_MAX_INLINE_BYTES) break;
        bytes += more;
    }
    return bytes;
}

static LLVMValueRef reserve(Emitter *e, bool region, LLVMValueRef size) {
    LLVMBuilderRef b = e->builder;
    size_t next_field = region ? THREAD_FIELD(region_next) : THREAD_FIELD(heap_next);
    size_t limit_field = region ? THREAD_FIELD(region_limit) : THREAD_FIELD(heap_limit);
    LLVMValueRef start = emit_thread_load(e, e->i64, next_field);
    LLVMValueRef end = LLVMBuildAdd(b, start, size, "");
    LLVMValueRef is_full =
        LLVMBuildICmp(b, LLVMIntUGT, end, emit_thread_load(e, e->i64, limit_field), "");
    LLVMBasicBlockRef fits = emit_unlikely(e, is_full), slow = LLVMGetInsertBlock(b);
    LLVMValueRef refilled = emit_named_call(e, region ? "oxrt_region_slow" : "oxrt_heap_slow",
                                            CONVENTION_SLOW_PATH, e->i64, &size, 1);
    LLVMPositionBuilderAtEnd(b, fits);
    emit_thread_store(e, next_field, end);
    LLVMBasicBlockRef rest = emit_new_block(e);
    LLVMBuildBr(b, rest);
    LLVMPositionBuilderAtEnd(b, slow);
    return emit_rejoin_with(e, rest, fits, start, refilled);
}

LLVMValueRef sequence_reserve_heap(Emitter *e, const LLVMValueRef *operands) {
    return reserve(e, false, operands[0]);
}

LLVMValueRef sequence_reserve_region(Emitter *e, const LLVMValueRef *operands) {
    return reserve(e, true, operands[0]);
}

static void fill(Emitter *e, const IrInstr *alloc, LLVMValueRef header) {
    const IrForm *form = alloc->form;
    emit_store(e, emit_int(e, (int64_t)ir_form_header(form)), emit_offset(e, header, 0),
               MEMORY_HEADER);
    uint32_t leading = ir_form_words(form) - form->fields.count;
    for (uint32_t i = 0; i < leading + alloc->args.count; i++) {
        const IrValue *field = i < leading ? NULL : alloc->args.items[i - leading];
        uint32_t offset = field ? ir_field_offset(form, i - leading) : i;
        LLVMValueRef word = !field                        ? emit_leading_word(e, form, i)
                            : field->kind == IR_UNDEFINED ? emit_int(e, 1)
                                                          : emit_value(e, field);
        // A mutable block may be an array.
        MemoryClass class = form->is_mutable ? MEMORY_ANY_BLOCK : field_class(offset);
        emit_store(e, word, emit_offset(e, header, (int64_t)(offset + 1) * WORD), class);
    }
}

// The runtime puts a large block straight into the old space, so its fields need the barrier.
static LLVMValueRef alloc_large(Emitter *e, const IrInstr *alloc) {
    const IrForm *form = alloc->form;
    LLVMValueRef args[] = {emit_int(e, ir_form_words(form)), emit_int(e, form->tag)};
    LLVMValueRef block = emit_named_call(e, "caml_alloc", LLVMCCallConv, e->i64, args, 2);
    if (form->raw_count && form->tag < OXRT_TAG_NO_SCAN) {
        LLVMValueRef address = emit_offset(e, block, -1);
        emit_store(e, LLVMConstInt(LLVMInt8TypeInContext(e->context), form->raw_count, false),
                   address, MEMORY_HEADER);
    }
    for (uint32_t i = 0; i < ir_form_words(form) - form->fields.count; i++)
        emit_store(e, emit_leading_word(e, form, i), emit_offset(e, block, (int64_t)i * WORD),
                   MEMORY_ANY_BLOCK);
    FOR_INDEX (i, alloc->args) {
        LLVMValueRef address = emit_offset(e, block, (int64_t)ir_field_offset(form, i) * WORD);
        emit_barriered_store(e, alloc->args.items[i], address, MEMORY_ANY_BLOCK);
    }
    return block;
}

LLVMValueRef emit_alloc(Emitter *e, const IrBlock *block, uint32_t position) {
    const IrInstr *alloc = block->instrs.items[position];
    uint32_t bytes = ir_form_bytes(alloc->form);
    if (bytes > OXRT_MAX_INLINE_BYTES) return alloc_large(e, alloc);
    if (e->reserved_used == e->reserved_size) {
        e->reserved_used = 0;
        e->reserved_size = run_bytes(block, position);
        LLVMValueRef size = emit_int(e, e->reserved_size);
        e->reserved = emit_sequence(
            e, in_region(alloc) ? SEQUENCE_RESERVE_REGION : SEQUENCE_RESERVE_HEAP, &size);
    }
    uint32_t offset = e->reserved_used;
    e->reserved_used += bytes;
    fill(e, alloc, emit_offset(e, e->reserved, offset));
    LLVMValueRef value = LLVMBuildAdd(e->builder, e->reserved, emit_int(e, offset + WORD), "");
    if (!offset) return value;
    // LLVM would keep only the run's start across a call, and that pins only the first block. Even
    // a region's blocks may be on the heap, once it is full.
    value = emit_assembly(e, "", "=r,0", e->i64, value);
    emit_hide_effects(e, value);
    return value;
}

LLVMValueRef sequence_region_mark(Emitter *e, const LLVMValueRef *operands) {
    (void)operands;
    return emit_thread_load(e, e->i64, THREAD_FIELD(region_next));
}

LLVMValueRef sequence_region_release(Emitter *e, const LLVMValueRef *operands) {
    LLVMBuilderRef b = e->builder;
    LLVMValueRef mark = operands[0];
    LLVMValueRef freed =
        LLVMBuildSub(b, emit_thread_load(e, e->i64, THREAD_FIELD(region_next)), mark, "");
    LLVMValueRef released = emit_thread_load(e, e->i64, THREAD_FIELD(region_released));
    emit_thread_store(e, THREAD_FIELD(region_released), LLVMBuildAdd(b, released, freed, ""));
    emit_thread_store(e, THREAD_FIELD(region_next), mark);
    LLVMValueRef watermark = emit_thread_load(e, e->i64, THREAD_FIELD(region_watermark));
    LLVMBasicBlockRef rest = emit_unlikely(e, LLVMBuildICmp(b, LLVMIntULT, mark, watermark, ""));
    emit_thread_store(e, THREAD_FIELD(region_watermark), mark);
    emit_rejoin(e, rest);
    return NULL;
}
