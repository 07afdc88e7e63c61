// Functions: their declarations, their blocks, and the dispatch of each instruction.

#include "backend/effort.h"
#include "backend/emitter.h"
#include "ir/cfg.h"
#include "support/text.h"

static LLVMValueRef is_past_limit(Emitter *e) {
    const char *compare =
        arena_printf(&e->arena, "cmpq %%gs:%zu, %%rsp", THREAD_FIELD(stack_limit));
    LLVMValueRef below =
        emit_assembly(e, compare, "={@ccb},~{flags}", LLVMInt8TypeInContext(e->context), NULL);
    emit_hide_effects(e, below);
    return LLVMBuildIsNotNull(e->builder, below, "");
}

// The instruction may raise Stack_overflow or collect. It is one compare and one branch.
static void emit_limit_check(Emitter *e, const char *slow_path) {
    LLVMBasicBlockRef rest = emit_unlikely(e, is_past_limit(e));
    emit_named_call(e, slow_path, CONVENTION_SLOW_PATH, LLVMVoidTypeInContext(e->context), NULL, 0);
    emit_rejoin(e, rest);
}

LLVMValueRef sequence_stack_check(Emitter *e, const LLVMValueRef *operands) {
    (void)operands;
    emit_limit_check(e, "oxrt_stack_check");
    return NULL;
}

LLVMValueRef sequence_poll(Emitter *e, const LLVMValueRef *operands) {
    (void)operands;
    emit_limit_check(e, "oxrt_poll");
    return NULL;
}

static LLVMValueRef emit_opaque(Emitter *e, LLVMValueRef value) {
    const char *constraints = LLVMTypeOf(value) == e->f64 ? "=x,0,~{memory}" : "=r,0,~{memory}";
    return emit_assembly(e, "", constraints, LLVMTypeOf(value), value);
}

static void emit_prefetch(Emitter *e, const IrInstr *instr) {
    enum { FOR_READING = 0, INTO_ALL_CACHES = 3, OF_DATA = 1 };
    LLVMTypeRef i32 = LLVMInt32TypeInContext(e->context);
    LLVMValueRef args[] = {
        emit_offset(e, emit_value(e, instr->args.items[0]), instr->args.items[1]->bits),
        LLVMConstInt(i32, FOR_READING, false), LLVMConstInt(i32, INTO_ALL_CACHES, false),
        LLVMConstInt(i32, OF_DATA, false)};
    emit_named_call(e, "llvm.prefetch.p0", LLVMCCallConv, LLVMVoidTypeInContext(e->context), args,
                    COUNT_OF(args));
}

static LLVMValueRef emit_instr(Emitter *e, const IrBlock *block, uint32_t position) {
    const IrInstr *instr = block->instrs.items[position];
    IrOp op = instr->op;
    if (op <= OP_IS_INT) return emit_arithmetic(e, instr);
    if (op == OP_ALLOC) return emit_alloc(e, block, position);
    if (op <= OP_STORE) return emit_memory_access(e, instr);
    LLVMValueRef arg = instr->args.count ? emit_value(e, VEC_LAST(instr->args)) : NULL;
    if (op == OP_OPAQUE) return emit_opaque(e, arg);
    if (op == OP_POLL_IS_DUE) return emit_condition(e, is_past_limit(e));
    if (op == OP_REGION_MARK) return emit_sequence(e, SEQUENCE_REGION_MARK, NULL);
    if (op == OP_REGION_RELEASE) emit_sequence(e, SEQUENCE_REGION_RELEASE, &arg);
    if (op == OP_PREFETCH) emit_prefetch(e, instr);
    if (op == OP_SET_GLOBAL) emit_set_global(e, instr->args.items[0], arg);
    if (op == OP_KEEP_ALIVE)
        emit_hide_effects(e, emit_assembly(e, "", "X", LLVMVoidTypeInContext(e->context), arg));
    if (op == OP_STACK_CHECK) emit_sequence(e, SEQUENCE_STACK_CHECK, NULL);
    if (op == OP_POLL) emit_sequence(e, SEQUENCE_POLL, NULL);
    return arg;
}

static void emit_jump(Emitter *e, const IrExit *exit) {
    FOR_INDEX (i, exit->args) {
        LLVMValueRef arg = emit_value(e, exit->args.items[i]);
        LLVMBasicBlockRef from = LLVMGetInsertBlock(e->builder);
        LLVMAddIncoming(e->vars[exit->target->params.items[i]->id], &arg, &from, 1);
    }
    LLVMBuildBr(e->builder, e->blocks[exit->target->id]);
}

static void emit_switch(Emitter *e, const IrExit *exit) {
    IrCases cases = exit->choice.cases;
    LLVMValueRef word = emit_value(e, exit->args.items[0]), branch;
    LLVMBasicBlockRef otherwise = e->blocks[exit->choice.otherwise->id];
    // Tagged cases are two apart, which would halve the density of a jump table.
    bool untags = cases.count > 2 && exit->args.items[0]->type.shape == SHAPE_IMMEDIATE;
    if (cases.count == 1) {
        LLVMValueRef differs =
            LLVMBuildICmp(e->builder, LLVMIntNE, word, emit_int(e, cases.items[0].bits), "");
        branch =
            LLVMBuildCondBr(e->builder, differs, otherwise, e->blocks[cases.items[0].target->id]);
    } else {
        branch = LLVMBuildSwitch(e->builder, untags ? emit_untag(e, word) : word, otherwise,
                                 cases.count);
        FOR_EACH (arm, cases)
            LLVMAddCase(branch, emit_int(e, arm.bits >> untags), e->blocks[arm.target->id]);
    }
    bool *is_rare = NEW_ARRAY(&e->arena, bool, cases.count + 1), differ = false;
    is_rare[0] = exit->choice.otherwise->is_rare;
    FOR_INDEX (i, cases) differ |= (is_rare[i + 1] = cases.items[i].target->is_rare) != is_rare[0];
    if (differ) emit_branch_weights(e, branch, is_rare, cases.count + 1);
}

static void emit_raise(Emitter *e, const IrValue *exception) {
    LLVMValueRef arg = emit_value(e, exception);
    LLVMTypeRef nothing = LLVMVoidTypeInContext(e->context);
    const char *entry = ir_may_be_caught(exception) ? "oxrt_reraise" : "oxrt_raise";
    LLVMValueRef call = emit_named_call(e, entry, CONVENTION_OCAML, nothing, &arg, 1);
    emit_attribute(e, call, "noreturn", 0);
    lines_keep_call_apart(e, call);
    LLVMBuildUnreachable(e->builder);
}

static void emit_exit(Emitter *e, const IrExit *exit) {
    switch (exit->kind) {
    case EXIT_UNREACHABLE: LLVMBuildUnreachable(e->builder); break;
    case EXIT_JUMP: emit_jump(e, exit); break;
    case EXIT_SWITCH: emit_switch(e, exit); break;
    case EXIT_CALL: emit_call(e, exit); break;
    case EXIT_RETURN: emit_return(e, exit->args); break;
    case EXIT_RAISE: emit_raise(e, exit->args.items[0]); break;
    }
}

static void emit_block(Emitter *e, const IrBlock *block) {
    LLVMPositionBuilderAtEnd(e->builder, e->blocks[block->id]);
    if (!block->id) {
        emit_reserve_handler(e);
        emit_receive_arguments(e);
    }
    FOR_INDEX (i, block->instrs) {
        const IrInstr *instr = block->instrs.items[i];
        lines_set_place(e, instr->span);
        LLVMValueRef result = emit_instr(e, block, i);
        if (instr->result) e->vars[instr->result->id] = result;
    }
    lines_set_place(e, block->exit.span);
    emit_exit(e, &block->exit);
}

// A walk over a tree takes its cases in no pattern, and a missed jump through a table costs more
// than a few missed branches. A dispatch loop is better off with the table.
static bool prefers_branches(const IrFunc *func) {
    enum { MOST_CASES = 20 };
    bool recurs = false;
    FOR_EACH (block, func->blocks) {
        recurs |= ir_calls_func(block, func);
        if (block->exit.kind == EXIT_SWITCH && block->exit.choice.cases.count > MOST_CASES)
            return false;
    }
    return recurs;
}

static void mark_definition(Emitter *e) {
    emit_attribute(e, e->function, "uwtable", 1);
    // Only our own passes inline: keep_alive.c must see each function whole.
    emit_attribute(e, e->function, "noinline", 0);
    if (e->func->has_lanes) LLVMAddTargetDependentFunctionAttr(e->function, LANES_ATTRIBUTE, "");
    if (prefers_branches(e->func))
        LLVMAddTargetDependentFunctionAttr(e->function, "no-jump-tables", "true");
    if (effort_for(e->func) != EFFORT_FULL) emit_attribute(e, e->function, "optnone", 0);
    // LLVM cannot look inside a weak function, so it never drops, merges or folds a call to one.
    if (e->func->inlining == INLINE_NEVER && !e->func->in_library)
        LLVMSetLinkage(e->function, LLVMWeakAnyLinkage);
    else if (e->plan->partitions.count == 1)
        LLVMSetLinkage(e->function, LLVMInternalLinkage);
}

void emit_func(Emitter *e, const IrFunc *func) {
    e->func = func;
    e->function = emit_function(e, func);
    mark_definition(e);
    e->vars = NEW_ARRAY(&e->arena, LLVMValueRef, func->var_count);
    e->blocks = NEW_ARRAY(&e->arena, LLVMBasicBlockRef, func->blocks.count);
    lines_enter_function(e);
    FOR_EACH (block, func->blocks) {
        e->blocks[block->id] = LLVMAppendBasicBlockInContext(e->context, e->function, "");
        LLVMPositionBuilderAtEnd(e->builder, e->blocks[block->id]);
        if (cfg_is_join(block))
            FOR_EACH (param, block->params)
                e->vars[param->id] = LLVMBuildPhi(e->builder, emit_type(e, param->type.layout), "");
    }
    FOR_EACH (block, func->blocks) emit_block(e, block);
}

LLVMValueRef emit_function(Emitter *e, const IrFunc *func) {
    LLVMValueRef function = map_get(&e->symbols, func);
    if (function) return function;
    function =
        LLVMAddFunction(e->module, e->plan->func_names[func->id], emit_function_type(e, func));
    map_put(&e->arena, &e->symbols, func, function);
    LLVMSetVisibility(function, LLVMHiddenVisibility);
    LLVMSetFunctionCallConv(function, CONVENTION_OCAML);
    emit_attribute(e, function, "nounwind", 0);
    return function;
}
