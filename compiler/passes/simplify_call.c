// The simplifier's calls: a known closure is called directly, and a direct call is specialised,
// inlined, or turned into a jump.

#include "passes/simplifier.h"

static bool opens_region(const IrFunc *func) {
    FOR_EACH (block, func->blocks)
        FOR_EACH (instr, block->instrs)
            if (instr->op == OP_REGION_MARK) return true;
    return false;
}

static bool builds_module_inline(const Frame *frame, const IrFunc *func) {
    enum { DEEPEST_MODULE = 64 };
    int depth = 0;
    for (const Frame *outer = frame; outer; outer = outer->parent) depth++;
    return func->builds_module && frame->runs_once && depth < DEEPEST_MODULE;
}

static void inline_call(Frame *frame, Job *callee, IrValues args, Continuation next) {
    Frame inner = *frame;
    bool is_done = callee->stage == STAGE_DONE && !builds_module_inline(frame, callee->func);
    const IrFunc source = is_done ? *callee->func : callee->source;
    inner.parent = frame;
    inner.site = frame->b->span;
    inner.source = &source;
    inner.out = next;
    callee->was_inlined = true;
    frame->s->active->size += callee->size;

    // The runtime frees a callee's regions when it raises. A jump must do that itself.
    Target cleanup = {0};
    IrValue *mark = next.on_raise && opens_region(&source) ? ir_region_mark(frame->b) : NULL;
    if (mark) inner.out.on_raise = &cleanup;
    frame_copy(inner, is_done ? args : job_bind(frame->s, callee, args));
    if (!cleanup.edges.count) return;
    IrValues exception = target_enter(frame, &cleanup, IR_ONE_TYPE(IR_ANY));
    ir_region_release(frame->b, mark);
    target_add_edge(frame, next.on_raise, exception);
}

// Gives calls built from here on a handler, if exceptions stay in this function.
static void open_handler(const Frame *frame, Continuation next) {
    if (next.on_raise) frame->b->handler = ir_join_new(frame->b, IR_ONE_TYPE(IR_ANY));
}

static void close_handler(Frame *frame, Continuation next) {
    IrBuilder *b = frame->b;
    IrBlock *handler = b->handler, *resume = b->block;
    if (!handler) return;
    b->handler = NULL;
    for (uint32_t i = handler->id; i < b->func->blocks.count; i++) {
        const IrExit *exit = &b->func->blocks.items[i]->exit;
        if (exit->kind != EXIT_JUMP || exit->target != handler) continue;
        b->block = handler;
        target_add_edge(frame, next.on_raise, handler->params);
        break;
    }
    b->block = resume;
}

static void emit_call(Frame *frame, IrCall call, IrValues args, Continuation next) {
    // A tail call ties two functions' results together, which is no use if there will be none.
    bool never_returns = call.kind == CALL_DIRECT && call.func->never_returns;
    if (!next.on_return && !never_returns) {
        ir_emit_call(frame->b, call, args, NULL);
        return;
    }
    open_handler(frame, next);
    IrValues results = ir_emit_call(frame->b, call, args, &next.results);
    close_handler(frame, next);
    for (uint32_t i = 0; call.kind == CALL_DIRECT && i < results.count; i++) {
        IrShape *shape = &results.items[i]->type.shape;
        *shape = ir_shape_both(*shape, call.func->results.items[i].shape);
    }
    if (never_returns) ir_unreachable(frame->b);
    frame_return(frame, next.on_return, results);
}

static void note_cycle(const Simplifier *s, const Job *callee) {
    for (Job *job = s->active; job != callee->caller; job = job->caller) job->in_cycle = true;
}

// See lower/interrupts.h.
static bool must_catch_interrupts(const Simplifier *s, Continuation next) {
    return s->program->interrupts_loops && next.on_raise;
}

static void call_direct(Frame *frame, Applied applied, Continuation next) {
    Simplifier *s = frame->s;
    if (builds_module_inline(frame, applied.func) && !must_catch_interrupts(s, next)) {
        inline_call(frame, simplifier_job(s, applied.func), applied.args, next);
        return;
    }
    // A copy of the function that is being built would only unroll its loop once.
    if (applied.func != s->active->func)
        applied = s->unfolder ? unfold_call(frame, applied) : specialise(s, applied);
    if (applied.func == s->active->func && !next.on_return) {
        ir_jump(frame->b, s->active->restart, applied.args);
        return;
    }
    Job *callee = simplifier_finish(s, applied.func);
    if (callee->stage == STAGE_ACTIVE) note_cycle(s, callee);
    if (inline_is_worthwhile(frame, callee, applied.args) &&
        !(callee->has_loop && must_catch_interrupts(s, next)))
        inline_call(frame, callee, applied.args, next);
    else
        emit_call(frame, (IrCall){.kind = CALL_DIRECT, .func = applied.func}, applied.args, next);
}

// Code that a type equation makes unreachable can apply a function to the wrong layouts.
static bool fits(const IrFunc *func, uint32_t held, IrValues given, IrTypes results) {
    IrValues params = *ir_func_params(func);
    for (uint32_t i = 0; i < given.count && held + i < params.count; i++)
        if (given.items[i]->type.layout != params.items[held + i]->type.layout) return false;
    if (held + given.count == params.count) return ir_types_agree(func->results, results);
    if (func->is_closure_entry) return false;
    return ir_types_agree(held + given.count < params.count ? results : func->results,
                          IR_ONE_TYPE(IR_ANY));
}

static void call_closure(Frame *frame, IrValues args, Continuation next) {
    IrProgram *program = frame->s->program;
    if (frame->s->unfolder) args = unfold_callee(frame, args);
    const IrForm *form = ir_known_form(args.items[0]);
    IrFunc *func = form ? form->func : NULL;
    IrValues given = ir_values_slice(args, 1, args.count);
    if (!func ||
        !fits(func, func->is_closure_entry ? 1 : form->fields.count, given, next.results)) {
        emit_call(frame, (IrCall){.kind = CALL_CLOSURE}, args, next);
        return;
    }
    if (!func->is_closure_entry)
        args = ir_values_join(program, ir_fields(frame->b, args.items[0], form), given);
    uint32_t arity = ir_func_params(func)->count;
    if (args.count < arity) {
        IrValue *partial = simplify_closure(frame, (Applied){func, args}, PLACE_HEAP);
        frame_return(frame, next.on_return, IR_LIST(partial));
    } else if (args.count == arity) {
        call_direct(frame, (Applied){func, args}, next);
    } else {
        Target between = {0};
        call_direct(frame, (Applied){func, ir_values_slice(args, 0, arity)},
                    (Continuation){&between, next.on_raise, IR_ONE_TYPE(IR_ANY)});
        IrValues result = target_enter(frame, &between, IR_ONE_TYPE(IR_ANY));
        if (!frame->b->block) return;
        IrValues rest = ir_values_slice(args, arity, args.count);
        call_closure(frame, ir_values_join(program, result, rest), next);
    }
}

// Says whether the array is so short that it has been built in line.
static bool make_array(Frame *frame, IrValue *length, IrValue *element, Continuation next) {
    enum { LONGEST_IN_LINE = 8 };
    // An immediate may be one constructor among others that are blocks.
    IrShape shape = element->type.shape == SHAPE_IMMEDIATE ? SHAPE_OTHER : element->type.shape;
    IrShape *array = &next.results.items[0].shape;
    *array = ir_shape_both(*array, ir_array_shape(shape));
    int64_t count = length->kind == IR_BITS ? length->bits >> 1 : 0;
    if (count < 1 || count > LONGEST_IN_LINE || shape == SHAPE_ANY) return false;
    IrValue *elements[LONGEST_IN_LINE];
    for (int64_t i = 0; i < count; i++) elements[i] = element;
    IrValue *literal =
        ir_array_literal(frame->b, shape, PLACE_HEAP, (IrValues){elements, count, 0});
    frame_return(frame, next.on_return, IR_LIST(literal));
    return true;
}

static void call_external(Frame *frame, IrCall call, IrValues args, Continuation next) {
    IrComparison comparison = ir_comparison_of(call.external);
    if (symbol_is(call.external->name, "caml_array_make") && args.count == 2 &&
        make_array(frame, args.items[0], args.items[1], next))
        return;
    if (comparison == COMPARISON_NONE || args.count != 2) {
        emit_call(frame, call, args, next);
        return;
    }
    open_handler(frame, next);
    IrValue *answer = ir_compare(frame->b, comparison, SHAPE_ANY, args.items[0], args.items[1]);
    close_handler(frame, next);
    frame_return(frame, next.on_return, IR_LIST(answer));
}

void simplify_call(Frame *frame, IrCall call, IrValues args, Continuation next) {
    switch (call.kind) {
    case CALL_DIRECT: call_direct(frame, (Applied){call.func, args}, next); break;
    case CALL_CLOSURE: call_closure(frame, args, next); break;
    case CALL_EXTERNAL: call_external(frame, call, args, next); break;
    }
}

IrValue *simplify_closure(Frame *frame, Applied applied, IrPlace place) {
    Simplifier *s = frame->s;
    bool as_written =
        applied.func->origin == applied.func && applied.args.count == applied.func->capture_count;
    applied = specialise(s, applied);
    if (as_written && s->options->check_zero_alloc) zero_alloc_enlist(s->program, applied.func);
    const IrForm *form = ir_closure_form(s->program, applied.func, applied.args);
    return ir_alloc(frame->b, form, place, applied.args);
}
