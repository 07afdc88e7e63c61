// The [@zero_alloc] check, on optimised code. An annotated function is kept alive as a closure, so
// what is checked is its entry point for a caller of which nothing is known.

#include "ir/value.h"
#include "passes/passes.h"
#include "support/diag.h"

typedef struct {
    Span span;
    const IrFunc *callee;
} Step;

typedef struct {
    IrProgram *program;
    Map entered[2]; // By whether paths that raise count.
    VEC(Step) calls;
    Span span;
    const char *finding;
} Search;

void zero_alloc_enlist(IrProgram *program, IrFunc *func) {
    if (func->zero_alloc != ZERO_ALLOC_CHECK && func->zero_alloc != ZERO_ALLOC_STRICT) return;
    if (func->is_enlisted) return;
    func->is_enlisted = true;
    IrValues captures = {0};
    for (uint32_t i = 0; i < func->capture_count; i++)
        VEC_PUSH(program->arena, &captures,
                 ir_undefined(program, ir_func_params(func)->items[i]->type));
    IrValue *closure = ir_static(program, ir_closure_form(program, func, captures), captures);
    VEC_PUSH(program->arena, &program->checked, closure);
}

static bool found(Search *search, Span span, const char *finding) {
    search->span = span;
    search->finding = finding;
    return true;
}

static bool func_allocates(Search *search, const IrFunc *func, bool strict);

// A path that raises or reports an error matters only to a strict check.
static bool is_exempt(const IrBlock *block) {
    const IrExit *exit = &block->exit;
    return block->is_cold || (exit->kind == EXIT_CALL && exit->call.kind == CALL_DIRECT &&
                              exit->call.func->zero_alloc == ZERO_ALLOC_ASSUME_ERROR);
}

static bool call_allocates(Search *search, const IrExit *exit, bool strict) {
    Arena *arena = search->program->arena;
    const IrCall *call = &exit->call;
    if (call->kind == CALL_CLOSURE)
        return found(search, exit->span, "This calls an unknown function, which may allocate.");
    if (call->kind == CALL_EXTERNAL)
        return !call->external->noalloc &&
               found(search, exit->span,
                     arena_printf(arena, "This calls the external %s, which may allocate.",
                                  call->external->name->text));
    VEC_PUSH(arena, &search->calls, {exit->span, call->func});
    // A handler can turn a path that raises into one that returns.
    if (func_allocates(search, call->func, strict || (call->handler && !is_exempt(call->handler))))
        return true;
    search->calls.count--;
    return false;
}

static bool block_allocates(Search *search, const IrBlock *block, bool strict) {
    FOR_EACH (instr, block->instrs) {
        if (instr->op == OP_ALLOC && instr->place == PLACE_HEAP)
            return found(search, instr->span,
                         arena_printf(search->program->arena, "This allocates %s of %u bytes.",
                                      ir_form_noun(instr->form), ir_form_bytes(instr->form)));
    }
    return block->exit.kind == EXIT_CALL && call_allocates(search, &block->exit, strict);
}

static bool func_allocates(Search *search, const IrFunc *func, bool strict) {
    bool is_assumed = func->zero_alloc >= (strict ? ZERO_ALLOC_ASSUME_STRICT : ZERO_ALLOC_ASSUME);
    if (is_assumed || map_get(&search->entered[strict], func)) return false;
    map_put(search->program->arena, &search->entered[strict], func, search);
    FOR_EACH (block, func->blocks)
        if ((strict || !is_exempt(block)) && block_allocates(search, block, strict)) return true;
    return false;
}

static void check(IrProgram *program, const IrFunc *func, Map *reported) {
    Search search = {.program = program};
    if (map_get(reported, func->origin)) return;
    if (!func_allocates(&search, func, func->zero_alloc == ZERO_ALLOC_STRICT)) return;
    map_put(program->arena, reported, func->origin, program);
    Compilation *comp = program->comp;
    Diag *diag =
        diag_error(comp, func->span, "%s is marked [@zero_alloc%s], but it may allocate.",
                   func->name->text, func->zero_alloc == ZERO_ALLOC_STRICT ? " strict" : "");
    FOR_EACH (step, search.calls)
        if (step.callee->origin != func->origin)
            diag_note(comp, diag, step.span, "This calls %s.", step.callee->name->text);
    diag_note(comp, diag, search.span, "%s", search.finding);
}

void zero_alloc_run(IrProgram *program, const PassOptions *options) {
    (void)options;
    Map reported = {0};
    FOR_EACH (closure, program->checked) check(program, closure->block.form->func, &reported);
    program->checked.count = 0;
    prune_program(program, NULL, NULL);
}
