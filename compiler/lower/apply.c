#include "lower/apply.h"
#include "lower/expr.h"
#include "lower/function.h"
#include "lower/interrupts.h"
#include "lower/path.h"
#include "oxrt/abi.h"
#include "typing/scheme.h"

#define CLOSURE_TYPE ((IrType){IR_VALUE, SHAPE_OTHER})

// The primitive that the application gives all of its arguments to, or NULL.
static const Primitive *saturated_primitive(const Application *apply) {
    if (apply->function->kind != EXPR_VARIABLE) return NULL;
    const Primitive *primitive = apply->function->variable.decl->primitive;
    if (!primitive || !primitive->parameters.count) return NULL;
    FOR_EACH (argument, apply->arguments)
        if (!argument.value) return NULL;
    return primitive->parameters.count <= apply->arguments.count ? primitive : NULL;
}

Connective connective_of(const Frame *frame, const Expr *expr) {
    const Primitive *primitive =
        expr->kind == EXPR_APPLY ? saturated_primitive(&expr->apply) : NULL;
    bool is_exact = primitive && primitive->parameters.count == expr->apply.arguments.count;
    return is_exact ? primitive_connective(frame->lowerer, primitive) : CONNECTIVE_NONE;
}

static bool is_tail_call(const Expr *expr, Destination to) {
    if (to.join) return false;
    return expr->kind == EXPR_APPLY ? expr->apply.is_tail : !(to.region && to.region->is_touched);
}

void call_into(Frame *frame, const Expr *expr, IrValue *function, IrValues arguments,
               Destination to) {
    frame->b.span = expr->span;
    if (arguments.count >= OXRT_MAX_ARGUMENTS)
        diag_error(frame->lowerer->comp, expr->span,
                   "A call with more than %d arguments is not supported", OXRT_MAX_ARGUMENTS - 1);
    if (is_tail_call(expr, to)) {
        region_release(frame, to.region);
        ir_tail_apply(&frame->b, function, arguments);
        return;
    }
    region_place(frame, expr);
    deliver(frame, to, ir_apply(&frame->b, function, arguments, repr_of_expr(frame, expr)->words));
}

// An omitted argument gives no words.
static Operand *lower_arguments(Frame *frame, const Application *apply) {
    Operand *operands = NEW_ARRAY(frame->lowerer->arena, Operand, apply->arguments.count);
    for (uint32_t i = apply->arguments.count; i-- > 0;) {
        const Expr *value = apply->arguments.items[i].value;
        if (value) operands[i] = (Operand){lower_value(frame, value), value->env, value->type};
    }
    return operands;
}

static IrValues words_of(Frame *frame, const Operand *operands, uint32_t start, uint32_t end) {
    IrValues words = {0};
    for (uint32_t i = start; i < end; i++) values_append(frame, &words, operands[i].words);
    return words;
}

// An application that leaves out labelled arguments, with what has been computed of it.
typedef struct {
    const Expr *expr;
    const Local **given; // NULL for an omitted argument.
} PartialApplication;

static IrValue *await_argument(Frame *frame, const PartialApplication *partial, IrValue *function,
                               IrValues pending, uint32_t index);

// Gives the function each argument from `start` on, as far as they are there, and returns that or
// a closure that waits for the next one. `pending` are arguments that it has not been given yet.
// Like OCaml, this holds back optional arguments, so that defaults are evaluated at each full call.
static IrValue *apply_given(Frame *frame, const PartialApplication *partial, IrValue *function,
                            IrValues pending, uint32_t start, bool only_optional) {
    const Application *apply = &partial->expr->apply;
    uint32_t index = start;
    for (; index < apply->arguments.count && partial->given[index]; index++) {
        values_append(frame, &pending, local_read(frame, partial->given[index]));
        only_optional &= apply->arguments.items[index].arrow->label.kind == AST_LABEL_OPTIONAL;
    }
    if (index == apply->arguments.count) {
        ir_tail_apply(&frame->b, function, pending);
        return ir_undefined(frame->b.program, IR_ANY);
    }
    if (only_optional) return await_argument(frame, partial, function, pending, index);
    function = ir_apply(&frame->b, function, pending, IR_ONE_TYPE(CLOSURE_TYPE)).items[0];
    return await_argument(frame, partial, function, NO_VALUES, index);
}

static IrValue *await_argument(Frame *frame, const PartialApplication *partial, IrValue *function,
                               IrValues pending, uint32_t index) {
    Lowerer *lowerer = frame->lowerer;
    const Expr *expr = partial->expr;
    const Arrow *arrow = expr->apply.arguments.items[index].deferred;
    Frame *inner = frame_nested(frame, "fun", expr->span);
    IrValues held = ir_values_join(lowerer->program, IR_LIST(function), pending);
    held = local_read(inner, local_new(frame, held));
    IrValues arguments = ir_values_slice(held, 1, held.count);
    IrTypes parameter = repr_of(lowerer, expr->env, arrow->parameter)->words;
    values_append(inner, &arguments, frame_add_params(inner, parameter));
    frame_set_results(inner, repr_of(lowerer, expr->env, arrow->result)->words);
    bool is_optional = arrow->label.kind == AST_LABEL_OPTIONAL;
    IrValue *next = apply_given(inner, partial, held.items[0], arguments, index + 1, is_optional);
    ir_return(&inner->b, IR_LIST(next));
    return frame_close(inner, frame, PLACE_HEAP);
}

static IrValue *lower_partial(Frame *frame, const Expr *expr) {
    const Application *apply = &expr->apply;
    const Operand *operands = lower_arguments(frame, apply);
    IrValue *function = lower_word(frame, apply->function);
    PartialApplication partial = {
        expr, NEW_ARRAY(frame->lowerer->arena, const Local *, apply->arguments.count)};
    FOR_INDEX (i, apply->arguments)
        if (apply->arguments.items[i].value) partial.given[i] = local_new(frame, operands[i].words);
    frame->b.span = expr->span;
    region_place(frame, expr);
    return apply_given(frame, &partial, function, NO_VALUES, 0, true);
}

static void lower_primitive_call(Frame *frame, const Expr *expr, Destination to) {
    interrupts_note_variable(frame, expr->apply.function);
    const ValueDecl *decl = expr->apply.function->variable.decl;
    uint32_t arity = decl->primitive->parameters.count, count = expr->apply.arguments.count;
    PrimitiveCall call = {frame, decl, lower_arguments(frame, &expr->apply), .span = expr->span};
    call.result_type = expr->apply.arguments.items[arity - 1].arrow->result;
    call.result = repr_of(frame->lowerer, expr->env, call.result_type);
    call.place = region_place(frame, expr);
    IrValues result = primitive_apply(&call);
    if (count == arity)
        deliver(frame, to, result);
    else
        call_into(frame, expr, result.items[0], words_of(frame, call.operands, arity, count), to);
}

static const Expr *lower_connective(Frame *frame, const Expr *expr, Connective kind,
                                    Destination to) {
    const Argument *operands = expr->apply.arguments.items;
    bool is_and = kind == CONNECTIVE_AND;
    Join undecided = {0}, decided = {0};
    lower_condition(frame, operands[0].value, is_and ? &undecided : &decided,
                    is_and ? &decided : &undecided);
    join_enter(&frame->b, &decided, NO_TYPES);
    deliver(frame, to, IR_LIST(ir_int(frame->b.program, !is_and)));
    join_enter(&frame->b, &undecided, NO_TYPES);
    return operands[1].value;
}

// ocamlopt evaluates the function before its arguments, unless it can see which function that is,
// or merges the two applications.
static bool is_evaluated_last(const Frame *frame, const Expr *function) {
    while (function->kind == EXPR_LET || function->kind == EXPR_SEQUENCE)
        function = function->kind == EXPR_LET ? function->let.body : VEC_LAST(function->elements);
    if (function->kind != EXPR_VARIABLE)
        return function->kind == EXPR_FUNCTION || function->kind == EXPR_APPLY;
    const Path *path = function->variable.path;
    const Local *local = path->kind == PATH_IDENT ? local_of(frame, path->ident) : NULL;
    return !local || local->function || ir_known_form(module_value_source(local->contents));
}

// A function that applies its first argument to the others, and that [@zero_alloc] trusts.
static IrValue *trusted_caller(Frame *frame, const Expr *expr, IrValues words) {
    Frame *inner = frame_nested(frame, "fun", expr->span);
    inner->b.func->zero_alloc = zero_alloc_of(expr->apply.zero_alloc);
    IrTypes types = {0};
    FOR_EACH (word, words) VEC_PUSH(frame->lowerer->arena, &types, word->type);
    IrValues params = frame_add_params(inner, types);
    frame_set_results(inner, repr_of_expr(frame, expr)->words);
    ir_tail_apply(&inner->b, params.items[0], ir_values_slice(params, 1, params.count));
    return frame_close(inner, frame, PLACE_HEAP);
}

static void lower_closure_call(Frame *frame, const Expr *expr, Destination to) {
    const Application *apply = &expr->apply;
    bool is_first = !is_evaluated_last(frame, apply->function);
    IrValue *function = is_first ? lower_word(frame, apply->function) : NULL;
    const Operand *operands = lower_arguments(frame, apply);
    if (!is_first) function = lower_word(frame, apply->function);
    IrValues words = words_of(frame, operands, 0, apply->arguments.count);
    if (apply->zero_alloc >= CLAIM_ASSUMED) {
        words = ir_values_join(frame->lowerer->program, IR_LIST(function), words);
        function = trusted_caller(frame, expr, words);
    }
    call_into(frame, expr, function, words, to);
}

const Expr *lower_apply(Frame *frame, const Expr *expr, Destination to) {
    Connective connective = connective_of(frame, expr);
    if (connective == CONNECTIVE_AND || connective == CONNECTIVE_OR)
        return lower_connective(frame, expr, connective, to);
    bool omits = false;
    FOR_EACH (argument, expr->apply.arguments) omits |= !argument.value;
    if (saturated_primitive(&expr->apply) && expr->apply.zero_alloc < CLAIM_ASSUMED)
        lower_primitive_call(frame, expr, to);
    else if (omits)
        deliver(frame, to, IR_LIST(lower_partial(frame, expr)));
    else
        lower_closure_call(frame, expr, to);
    return NULL;
}

IrValues primitive_as_value(Frame *frame, const ValueDecl *decl, const Env *env, Type *type) {
    Lowerer *lowerer = frame->lowerer;
    Span span = frame->b.span;
    uint32_t arity = decl->primitive->parameters.count;
    Frame *inner = arity ? frame_nested(frame, "fun", span) : frame;
    Operand *operands = NEW_ARRAY(lowerer->arena, Operand, arity);
    for (uint32_t i = 0; i < arity; i++) {
        const Arrow *arrow = &type_expand_private(lowerer->ck, env, type)->arrow;
        IrValues words = frame_add_params(inner, repr_of(lowerer, env, arrow->parameter)->words);
        operands[i] = (Operand){words, env, arrow->parameter};
        type = arrow->result;
    }
    PrimitiveCall call = {inner, decl, operands, repr_of(lowerer, env, type), type, .span = span};
    if (!arity) return primitive_apply(&call);
    call.is_tail = true;
    frame_set_results(inner, call.result->words);
    ir_return(&inner->b, primitive_apply(&call));
    return one_value(frame, frame_close(inner, frame, PLACE_HEAP));
}
