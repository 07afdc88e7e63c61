// Calls and returns: moving words to and from the places that convention.h gives them.

#include "backend/emitter.h"
#include "support/text.h"

// Past two, LLVM returns plain doubles on the x87 stack, but vectors in xmm registers.
enum { PLAIN_FLOAT_RESULTS = 2 };

// Where a list of words goes: into registers, in this order, and the rest into the thread.
typedef struct {
    Registers registers;
    uint32_t first_float; // Its position among the LLVM arguments or results.
    size_t spill_area;
} Passing;

// A closure comes first and is not itself numbered as an argument.
static Passing passing_arguments(Prototype prototype, bool of_closure) {
    return (Passing){argument_registers(of_closure), prototype.integers,
                     THREAD_FIELD(arguments) - sizeof(uintptr_t)};
}

static Registers registers_for_results(IrTypes results, bool of_closure) {
    Registers used = result_registers(of_closure);
    FOR_EACH (type, results) registers_take(&used, type.layout);
    if (of_closure) used.integers = 1;
    return used;
}

static Passing passing_results(IrTypes results, bool of_closure) {
    return (Passing){result_registers(of_closure),
                     registers_for_results(results, of_closure).integers, THREAD_FIELD(results)};
}

static LLVMTypeRef result_type(const Emitter *e, IrTypes results, bool of_closure) {
    Registers used = registers_for_results(results, of_closure);
    LLVMTypeRef types[INTEGER_RESULT_REGISTERS + FLOAT_RESULT_REGISTERS];
    LLVMTypeRef real = used.floats > PLAIN_FLOAT_RESULTS ? LLVMVectorType(e->f64, 2) : e->f64;
    uint32_t count = used.integers + used.floats;
    for (uint32_t i = 0; i < count; i++) types[i] = i < used.integers ? e->i64 : real;
    if (count <= 1) return count ? types[0] : LLVMVoidTypeInContext(e->context);
    return LLVMStructTypeInContext(e->context, types, count, false);
}

static LLVMTypeRef function_type(const Emitter *e, Prototype prototype, IrTypes results) {
    LLVMTypeRef types[INTEGER_ARGUMENT_REGISTERS + FLOAT_ARGUMENT_REGISTERS];
    uint32_t count = prototype.integers + prototype.floats;
    for (uint32_t i = 0; i < count; i++) types[i] = i < prototype.integers ? e->i64 : e->f64;
    return LLVMFunctionType(result_type(e, results, prototype.closure_results), types, count,
                            false);
}

LLVMTypeRef emit_function_type(Emitter *e, const IrFunc *func) {
    return function_type(e, e->prototypes[func->id], func->results);
}

static void send(Emitter *e, Passing passing, IrValues words, LLVMValueRef *registers) {
    FOR_INDEX (i, words) {
        LLVMValueRef word = emit_value(e, words.items[i]);
        Location location = registers_take(&passing.registers, words.items[i]->type.layout);
        switch (location.kind) {
        case IN_INTEGER:
            registers[location.index] = LLVMBuildBitCast(e->builder, word, e->i64, "");
            break;
        case IN_FLOAT: registers[passing.first_float + location.index] = word; break;
        case IN_THREAD:
            emit_thread_store(e, passing.spill_area + i * sizeof(uintptr_t), word);
            break;
        }
    }
}

static void receive(Emitter *e, Passing passing, IrValues params, const LLVMValueRef *registers) {
    FOR_INDEX (i, params) {
        LLVMTypeRef type = emit_type(e, params.items[i]->type.layout);
        Location location = registers_take(&passing.registers, params.items[i]->type.layout);
        LLVMValueRef *var = &e->vars[params.items[i]->id];
        switch (location.kind) {
        case IN_INTEGER:
            *var = LLVMBuildBitCast(e->builder, registers[location.index], type, "");
            break;
        case IN_FLOAT: *var = registers[passing.first_float + location.index]; break;
        case IN_THREAD:
            *var = emit_thread_load(e, type, passing.spill_area + i * sizeof(uintptr_t));
            break;
        }
    }
}

void emit_receive_arguments(Emitter *e) {
    LLVMValueRef registers[INTEGER_ARGUMENT_REGISTERS + FLOAT_ARGUMENT_REGISTERS];
    LLVMGetParams(e->function, registers);
    Passing passing = passing_arguments(e->prototypes[e->func->id], e->func->is_closure_entry);
    receive(e, passing, *ir_func_params(e->func), registers);
}

static bool is_kind(LLVMTypeRef type, LLVMTypeKind kind) {
    return LLVMGetTypeKind(type) == kind;
}

static void return_value(Emitter *e, LLVMValueRef value) {
    if (is_kind(LLVMTypeOf(value), LLVMVoidTypeKind))
        LLVMBuildRetVoid(e->builder);
    else
        LLVMBuildRet(e->builder, value);
}

void emit_return(Emitter *e, IrValues results) {
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(e->function));
    if (is_kind(type, LLVMVoidTypeKind)) {
        LLVMBuildRetVoid(e->builder);
        return;
    }
    LLVMValueRef registers[INTEGER_RESULT_REGISTERS + FLOAT_RESULT_REGISTERS] = {emit_int(e, 1)};
    send(e, passing_results(e->func->results, e->prototypes[e->func->id].closure_results), results,
         registers);
    LLVMValueRef all = is_kind(type, LLVMStructTypeKind) ? LLVMGetPoison(type) : registers[0];
    for (uint32_t i = 0; is_kind(type, LLVMStructTypeKind) && i < LLVMCountStructElementTypes(type);
         i++) {
        LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, i);
        if (is_kind(member, LLVMVectorTypeKind))
            registers[i] = LLVMBuildInsertElement(e->builder, LLVMGetPoison(member), registers[i],
                                                  emit_int(e, 0), "");
        all = LLVMBuildInsertValue(e->builder, all, registers[i], i, "");
    }
    LLVMBuildRet(e->builder, all);
}

static void receive_results(Emitter *e, LLVMValueRef call, IrValues params, bool of_closure) {
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef registers[INTEGER_RESULT_REGISTERS + FLOAT_RESULT_REGISTERS] = {call};
    for (uint32_t i = 0; is_kind(type, LLVMStructTypeKind) && i < LLVMCountStructElementTypes(type);
         i++) {
        registers[i] = LLVMBuildExtractValue(e->builder, call, i, "");
        if (is_kind(LLVMTypeOf(registers[i]), LLVMVectorTypeKind))
            registers[i] = LLVMBuildExtractElement(e->builder, registers[i], emit_int(e, 0), "");
    }
    IrTypes results = {0};
    FOR_EACH (param, params) VEC_PUSH(&e->arena, &results, param->type);
    receive(e, passing_results(results, of_closure), params, registers);
}

LLVMValueRef sequence_note_arguments(Emitter *e, const LLVMValueRef *operands) {
    emit_thread_store(e, THREAD_FIELD(argument_count), operands[0]);
    emit_thread_store(e, THREAD_FIELD(raw_arguments), operands[1]);
    return NULL;
}

// The closure's own code if it takes exactly these words, and the runtime's adapter if not.
static LLVMValueRef closure_code(Emitter *e, IrValues args, LLVMTypeRef type) {
    if (args.items[0]->kind == IR_SYMBOL)
        return emit_symbol(e, arena_printf(&e->arena, "%s_code", args.items[0]->symbol->text), type,
                           CONVENTION_OCAML);
    LLVMValueRef closure = emit_value(e, args.items[0]);
    LLVMValueRef arity =
        emit_load(e, e->i64, emit_offset(e, closure, OXRT_CLOSURE_ARITY * sizeof(uintptr_t)),
                  field_class(OXRT_CLOSURE_ARITY));
    LLVMValueRef code =
        emit_load(e, e->pointer, emit_offset(e, closure, 0), field_class(OXRT_CLOSURE_CODE));
    uint32_t count = args.count - 1;
    uint64_t raw = 0;
    for (uint32_t i = 0; i < MIN(count, 64); i++)
        raw |= (uint64_t)(args.items[i + 1]->type.layout != IR_VALUE) << i;

    LLVMBasicBlockRef from = LLVMGetInsertBlock(e->builder);
    LLVMBasicBlockRef rest = emit_unlikely(
        e, LLVMBuildICmp(e->builder, LLVMIntNE, arity, emit_int(e, 2 * count + 1), ""));
    emit_sequence(e, SEQUENCE_NOTE_ARGUMENTS,
                  (LLVMValueRef[]){emit_int(e, count), emit_int(e, (int64_t)raw)});
    return emit_rejoin_with(e, rest, from, code,
                            emit_symbol(e, "oxrt_apply_slow", type, CONVENTION_OCAML));
}

static LLVMValueRef call_c(Emitter *e, const IrExit *exit) {
    LLVMValueRef args[exit->args.count + 1];
    FOR_INDEX (i, exit->args) args[i] = emit_value(e, exit->args.items[i]);
    LLVMTypeRef result = emit_type(e, exit->call.next->params.items[0]->type.layout);
    LLVMValueRef call = emit_named_call(e, exit->call.external->name->text, LLVMCCallConv, result,
                                        args, exit->args.count);
    LLVMSetTailCallKind(call, LLVMTailCallKindNoTail);
    // LLVM would rewrite `pow` and its like into forms that round differently.
    emit_attribute(e, call, "nobuiltin", 0);
    lines_keep_call_apart(e, call);
    return call;
}

// A function's calls never overlap, so one handler serves them all.
void emit_reserve_handler(Emitter *e) {
    bool catches = false;
    FOR_EACH (block, e->func->blocks)
        catches |= block->exit.kind == EXIT_CALL && block->exit.call.handler;
    LLVMTypeRef words = LLVMArrayType2(e->i64, sizeof(OxrtHandler) / sizeof(uintptr_t));
    e->handler = catches ? LLVMBuildAlloca(e->builder, words, "") : NULL;
}

static void save_in_handler(Emitter *e, LLVMValueRef word, int64_t offset) {
    emit_store(e, word, emit_offset(e, e->handler, offset), MEMORY_THREAD);
}

// Asking for the frame's address keeps it in rbp, so the catcher has nothing else there to lose.
// No call passes words on the stack, so the stack pointer is the same at each.
static void link_handler(Emitter *e) {
    LLVMValueRef own = LLVMConstNull(LLVMInt32TypeInContext(e->context));
    LLVMValueRef frame =
        emit_named_call(e, "llvm.frameaddress.p0", LLVMCCallConv, e->pointer, &own, 1);
    LLVMValueRef stack =
        emit_named_call(e, "llvm.stacksave.p0", LLVMCCallConv, e->pointer, NULL, 0);
    save_in_handler(e, emit_thread_load(e, e->i64, THREAD_FIELD(handler)),
                    offsetof(OxrtHandler, previous));
    save_in_handler(e, emit_thread_load(e, e->i64, THREAD_FIELD(region_next)),
                    offsetof(OxrtHandler, region_mark));
    save_in_handler(e, frame, offsetof(OxrtHandler, rbp));
    save_in_handler(e, emit_offset(e, stack, -(int64_t)sizeof(void *)),
                    offsetof(OxrtHandler, return_address));
    emit_thread_store(e, THREAD_FIELD(handler), e->handler);
}

static void branch_on_exception(Emitter *e, const IrBlock *handler) {
    LLVMValueRef previous = emit_offset(e, e->handler, offsetof(OxrtHandler, previous));
    emit_thread_store(e, THREAD_FIELD(handler), emit_load(e, e->i64, previous, MEMORY_THREAD));
    LLVMValueRef exception = emit_thread_load(e, e->i64, THREAD_FIELD(exception));
    LLVMBasicBlockRef rest = emit_unlikely(e, LLVMBuildIsNotNull(e->builder, exception, ""));
    emit_thread_store(e, THREAD_FIELD(exception), emit_int(e, 0));
    e->vars[handler->params.items[0]->id] = exception;
    LLVMBuildBr(e->builder, e->blocks[handler->id]);
    LLVMPositionBuilderAtEnd(e->builder, rest);
}

static void call_ocaml(Emitter *e, const IrExit *exit) {
    const IrCall *call = &exit->call;
    bool is_direct = call->kind == CALL_DIRECT;
    Prototype prototype = {MIN(exit->args.count, INTEGER_ARGUMENT_REGISTERS), 0, true};
    if (is_direct || !call->next) prototype = e->prototypes[(is_direct ? call->func : e->func)->id];
    LLVMTypeRef type = function_type(e, prototype, is_direct ? call->func->results : (IrTypes){0});
    LLVMValueRef code =
        is_direct ? emit_function(e, call->func) : closure_code(e, exit->args, type);

    LLVMValueRef registers[INTEGER_ARGUMENT_REGISTERS + FLOAT_ARGUMENT_REGISTERS];
    uint32_t count = prototype.integers + prototype.floats;
    for (uint32_t i = 0; i < count; i++)
        registers[i] = LLVMGetPoison(i < prototype.integers ? e->i64 : e->f64);
    send(e, passing_arguments(prototype, !is_direct || call->func->is_closure_entry), exit->args,
         registers);
    if (call->handler) link_handler(e);
    LLVMValueRef result = LLVMBuildCall2(e->builder, type, code, registers, count, "");
    LLVMSetInstructionCallConv(result, CONVENTION_OCAML);
    // Left to itself, LLVM would turn `1 + f x` into a loop that never overflows the stack.
    LLVMSetTailCallKind(result, call->next ? LLVMTailCallKindNoTail : LLVMTailCallKindMustTail);
    if (!call->next) {
        return_value(e, result);
        return;
    }
    lines_keep_call_apart(e, result);
    if (call->handler) branch_on_exception(e, call->handler);
    receive_results(e, result, call->next->params, prototype.closure_results);
}

void emit_call(Emitter *e, const IrExit *exit) {
    if (exit->call.kind == CALL_EXTERNAL) {
        assert(!exit->call.handler);
        e->vars[exit->call.next->params.items[0]->id] = call_c(e, exit);
    } else {
        call_ocaml(e, exit);
    }
    if (exit->call.next) LLVMBuildBr(e->builder, e->blocks[exit->call.next->id]);
}
