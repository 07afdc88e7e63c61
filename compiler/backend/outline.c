// Sequences that touch the thread's state. At -O0 each is a call to one shared copy, because
// LLVM's fast instruction selector knows neither segments nor our conventions, and passes any block
// that has them to the slow one.

#include "backend/emitter.h"

enum { MOST_OPERANDS = 3 };

static const struct {
    const char *name;
    SequenceEmitter *emit;
    uint32_t operand_count;
    bool has_result;
} sequences[] = {
    [SEQUENCE_RESERVE_HEAP] = {"oxopt_reserve_heap", sequence_reserve_heap, 1, true},
    [SEQUENCE_RESERVE_REGION] = {"oxopt_reserve_region", sequence_reserve_region, 1, true},
    [SEQUENCE_REGION_MARK] = {"oxopt_region_mark", sequence_region_mark, 0, true},
    [SEQUENCE_REGION_RELEASE] = {"oxopt_region_release", sequence_region_release, 1, false},
    [SEQUENCE_BARRIER] = {"oxopt_barrier", sequence_barrier, 2, false},
    [SEQUENCE_BARRIER_FRESH] = {"oxopt_barrier_fresh", sequence_barrier_fresh, 2, false},
    [SEQUENCE_STACK_CHECK] = {"oxopt_stack_check", sequence_stack_check, 0, false},
    [SEQUENCE_POLL] = {"oxopt_poll", sequence_poll, 0, false},
    [SEQUENCE_NOTE_ARGUMENTS] = {"oxopt_note_arguments", sequence_note_arguments, 2, false},
};

static bool outlines(const Emitter *e) {
    return !e->options->level && !e->program->is_fragment;
}

static LLVMTypeRef result_type(const Emitter *e, Sequence sequence) {
    return sequences[sequence].has_result ? e->i64 : LLVMVoidTypeInContext(e->context);
}

LLVMValueRef emit_sequence(Emitter *e, Sequence sequence, LLVMValueRef *operands) {
    if (!outlines(e)) return sequences[sequence].emit(e, operands);
    return emit_named_call(e, sequences[sequence].name, LLVMCCallConv, result_type(e, sequence),
                           operands, sequences[sequence].operand_count);
}

static void define(Emitter *e, Sequence sequence) {
    LLVMTypeRef words[MOST_OPERANDS] = {e->i64, e->i64, e->i64};
    LLVMTypeRef type =
        LLVMFunctionType(result_type(e, sequence), words, sequences[sequence].operand_count, false);
    e->function = LLVMAddFunction(e->module, sequences[sequence].name, type);
    LLVMSetVisibility(e->function, LLVMHiddenVisibility);
    emit_attribute(e, e->function, "uwtable", 1);
    LLVMPositionBuilderAtEnd(e->builder,
                             LLVMAppendBasicBlockInContext(e->context, e->function, ""));
    LLVMValueRef operands[MOST_OPERANDS];
    LLVMGetParams(e->function, operands);
    LLVMValueRef result = sequences[sequence].emit(e, operands);
    if (result)
        LLVMBuildRet(e->builder, result);
    else
        LLVMBuildRetVoid(e->builder);
}

void emit_shared_sequences(Emitter *e) {
    if (!outlines(e) && !e->plan->has_hasty) return;
    for (Sequence sequence = 0; sequence < COUNT_OF(sequences); sequence++) define(e, sequence);
}
