// Short names for the LLVM idioms that the emitter uses throughout.

#include "backend/emitter.h"
#include "support/text.h"

enum {
    GS_ADDRESS_SPACE = 256,
    WARM_WEIGHT = 2000,
    INACCESSIBLE_MEMORY_ONLY = 3 << 2, // The encoding of memory(inaccessiblemem: readwrite).
};

static LLVMMetadataRef metadata_string(const Emitter *e, const char *text) {
    return LLVMMDStringInContext2(e->context, text, strlen(text));
}

static void set_metadata(const Emitter *e, LLVMValueRef instr, const char *kind,
                         LLVMValueRef node) {
    LLVMSetMetadata(instr, LLVMGetMDKindIDInContext(e->context, kind, strlen(kind)), node);
}

void emitter_define_memory_classes(Emitter *e) {
    LLVMMetadataRef zero = LLVMValueAsMetadata(emit_int(e, 0)), any_block = NULL;
    LLVMMetadataRef root =
        LLVMMDNodeInContext2(e->context, (LLVMMetadataRef[]){metadata_string(e, "memory")}, 1);
    for (int class = 0; class < MEMORY_CLASS_COUNT; class ++) {
        LLVMMetadataRef name = metadata_string(e, arena_printf(&e->arena, "class %d", class));
        LLVMMetadataRef parent =
            any_block && class != MEMORY_GLOBAL && class != MEMORY_THREAD ? any_block : root;
        LLVMMetadataRef type =
            LLVMMDNodeInContext2(e->context, (LLVMMetadataRef[]){name, parent, zero}, 3);
        LLVMMetadataRef tag =
            LLVMMDNodeInContext2(e->context, (LLVMMetadataRef[]){type, type, zero}, 3);
        e->memory_tags[class] = LLVMMetadataAsValue(e->context, tag);
        if (class == MEMORY_ANY_BLOCK) any_block = type;
    }
}

LLVMTypeRef emit_type(const Emitter *e, IrLayout layout) {
    return layout == IR_F64 ? e->f64 : e->i64;
}

LLVMValueRef emit_int(const Emitter *e, int64_t number) {
    return LLVMConstInt(e->i64, (uint64_t)number, false);
}

LLVMValueRef emit_tag(Emitter *e, LLVMValueRef number) {
    LLVMValueRef doubled = LLVMBuildShl(e->builder, number, emit_int(e, 1), "");
    return LLVMBuildAdd(e->builder, doubled, emit_int(e, 1), "");
}

LLVMValueRef emit_untag(Emitter *e, LLVMValueRef value) {
    return LLVMBuildAShr(e->builder, value, emit_int(e, 1), "");
}

LLVMValueRef emit_condition(Emitter *e, LLVMValueRef flag) {
    return LLVMBuildSelect(e->builder, flag, emit_int(e, 3), emit_int(e, 1), "");
}

LLVMValueRef emit_offset(Emitter *e, LLVMValueRef word, int64_t bytes) {
    LLVMValueRef base =
        LLVMTypeOf(word) == e->i64 ? LLVMBuildIntToPtr(e->builder, word, e->pointer, "") : word;
    if (!bytes) return base;
    LLVMValueRef offset = emit_int(e, bytes);
    return LLVMBuildGEP2(e->builder, LLVMInt8TypeInContext(e->context), base, &offset, 1, "");
}

static LLVMValueRef classify(const Emitter *e, LLVMValueRef access, MemoryClass class) {
    if (e->options->level) set_metadata(e, access, "tbaa", e->memory_tags[class]);
    if (class == MEMORY_BYTES) LLVMSetAlignment(access, 1);
    return access;
}

LLVMValueRef emit_load(Emitter *e, LLVMTypeRef type, LLVMValueRef address, MemoryClass class) {
    return classify(e, LLVMBuildLoad2(e->builder, type, address, ""), class);
}

LLVMValueRef emit_store(Emitter *e, LLVMValueRef value, LLVMValueRef address, MemoryClass class) {
    return classify(e, LLVMBuildStore(e->builder, value, address), class);
}

// Some processors forward a store to a load seven times faster if the address is not absolute, and
// each allocation or handler waits for the last one's. So where it is in reach, zero is named by a
// symbol.
static LLVMValueRef segment_start(const Emitter *e, size_t offset) {
    bool is_busy = offset == THREAD_FIELD(heap_next) || offset == THREAD_FIELD(region_next) ||
                   offset == THREAD_FIELD(handler);
    if (!is_busy || e->options->position_independent || e->program->is_fragment)
        return LLVMConstNull(LLVMPointerTypeInContext(e->context, GS_ADDRESS_SPACE));
    LLVMValueRef origin = LLVMGetNamedGlobal(e->module, "oxrt_origin");
    if (origin) return origin;
    LLVMTypeRef words = LLVMArrayType2(e->i64, sizeof(OxrtThread) / sizeof(uintptr_t));
    origin = LLVMAddGlobalInAddressSpace(e->module, words, "oxrt_origin", GS_ADDRESS_SPACE);
    LLVMSetVisibility(origin, LLVMHiddenVisibility);
    return origin;
}

// A segment offset, not a thread_local: LLVM would keep that one's address across a call, during
// which a fiber may move to another thread.
static LLVMValueRef thread_address(const Emitter *e, size_t offset) {
    LLVMValueRef base = segment_start(e, offset), bytes = emit_int(e, (int64_t)offset);
    return LLVMConstGEP2(LLVMInt8TypeInContext(e->context), base, &bytes, 1);
}

LLVMValueRef emit_thread_load(Emitter *e, LLVMTypeRef type, size_t offset) {
    return emit_load(e, type, thread_address(e, offset), MEMORY_THREAD);
}

void emit_thread_store(Emitter *e, size_t offset, LLVMValueRef value) {
    emit_store(e, value, thread_address(e, offset), MEMORY_THREAD);
}

LLVMBasicBlockRef emit_new_block(Emitter *e) {
    LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(e->context, "");
    LLVMInsertExistingBasicBlockAfterInsertBlock(e->builder, block);
    return block;
}

void emit_branch_weights(Emitter *e, LLVMValueRef branch, const bool *is_rare, uint32_t count) {
    if (!e->options->level) return;
    LLVMMetadataRef items[count + 1];
    items[0] = metadata_string(e, "branch_weights");
    for (uint32_t i = 0; i < count; i++)
        items[i + 1] = LLVMValueAsMetadata(
            LLVMConstInt(LLVMInt32TypeInContext(e->context), is_rare[i] ? 1 : WARM_WEIGHT, false));
    LLVMMetadataRef node = LLVMMDNodeInContext2(e->context, items, count + 1);
    set_metadata(e, branch, "prof", LLVMMetadataAsValue(e->context, node));
}

LLVMBasicBlockRef emit_unlikely(Emitter *e, LLVMValueRef condition) {
    LLVMBasicBlockRef rare = LLVMAppendBasicBlockInContext(e->context, e->function, "");
    LLVMBasicBlockRef rest = emit_new_block(e);
    emit_branch_weights(e, LLVMBuildCondBr(e->builder, condition, rare, rest),
                        (bool[]){true, false}, 2);
    LLVMPositionBuilderAtEnd(e->builder, rare);
    return rest;
}

void emit_rejoin(Emitter *e, LLVMBasicBlockRef rest) {
    LLVMBuildBr(e->builder, rest);
    LLVMPositionBuilderAtEnd(e->builder, rest);
}

LLVMValueRef emit_rejoin_with(Emitter *e, LLVMBasicBlockRef rest, LLVMBasicBlockRef from,
                              LLVMValueRef usual, LLVMValueRef rare) {
    LLVMBasicBlockRef sources[] = {from, LLVMGetInsertBlock(e->builder)};
    emit_rejoin(e, rest);
    LLVMValueRef phi = LLVMBuildPhi(e->builder, LLVMTypeOf(usual), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){usual, rare}, sources, 2);
    return phi;
}

LLVMValueRef emit_symbol(Emitter *e, const char *name, LLVMTypeRef function_type,
                         unsigned convention) {
    LLVMValueRef function = LLVMGetNamedFunction(e->module, name);
    if (function) return function;
    function = LLVMAddFunction(e->module, name, function_type);
    LLVMSetFunctionCallConv(function, convention);
    // One symbol may be called at several types. Unless it is marked as a thunk, LLVM casts the
    // arguments and the result to those of its first use, and so moves them to other registers.
    LLVMAddTargetDependentFunctionAttr(function, "thunk", "");
    // The runtime is linked statically. An external may be in a shared library.
    if (convention != LLVMCCallConv) LLVMSetVisibility(function, runtime_visibility(e));
    return function;
}

LLVMValueRef emit_named_call(Emitter *e, const char *name, unsigned convention, LLVMTypeRef result,
                             LLVMValueRef *args, uint32_t count) {
    LLVMTypeRef types[count + 1];
    for (uint32_t i = 0; i < count; i++) types[i] = LLVMTypeOf(args[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef call =
        LLVMBuildCall2(e->builder, type, emit_symbol(e, name, type, convention), args, count, "");
    LLVMSetInstructionCallConv(call, convention);
    return call;
}

void emit_attribute(Emitter *e, LLVMValueRef function_or_call, const char *name, uint64_t value) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(e->context, kind, value);
    (LLVMIsAFunction(function_or_call) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        function_or_call, LLVMAttributeFunctionIndex, attribute);
}

void emit_hide_effects(Emitter *e, LLVMValueRef call) {
    emit_attribute(e, call, "memory", INACCESSIBLE_MEMORY_ONLY);
    emit_attribute(e, call, "nounwind", 0);
    emit_attribute(e, call, "willreturn", 0);
}

LLVMValueRef emit_assembly(Emitter *e, const char *text, const char *constraints,
                           LLVMTypeRef result, LLVMValueRef operand) {
    LLVMTypeRef operand_type = operand ? LLVMTypeOf(operand) : NULL;
    LLVMTypeRef type = LLVMFunctionType(result, &operand_type, operand != NULL, false);
    LLVMValueRef assembly =
        LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true, false,
                         LLVMInlineAsmDialectATT, false);
    return LLVMBuildCall2(e->builder, type, assembly, &operand, operand != NULL, "");
}
