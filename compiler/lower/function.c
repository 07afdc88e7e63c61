#include "lower/function.h"
#include "lower/cases.h"
#include "lower/expr.h"
#include "lower/pattern.h"
#include "oxrt/abi.h"

// Past this, nested functions stay apart, so that merging never reaches the limit on arguments.
enum { MAX_MERGED_PARAMETERS = 32 };

typedef VEC(Parameter) Parameters;

static IrInlining inlining_of(AstAttributes attributes) {
    const AstAttribute *attribute = ast_find_attribute(attributes, "inline");
    if (!attribute) return ast_find_attribute(attributes, "cold") ? INLINE_NEVER : INLINE_DEFAULT;
    if (ast_attribute_has_word(attribute, "never")) return INLINE_NEVER;
    bool always = attribute->words.count == 0 || ast_attribute_has_word(attribute, "always");
    return always ? INLINE_ALWAYS : INLINE_DEFAULT;
}

IrZeroAlloc zero_alloc_of(ZeroAllocClaim claim) {
    switch (claim) {
    case CLAIM_NONE: return ZERO_ALLOC_NONE;
    case CLAIM_RELAXED: return ZERO_ALLOC_CHECK;
    case CLAIM_STRICT: return ZERO_ALLOC_STRICT;
    case CLAIM_ASSUMED: return ZERO_ALLOC_ASSUME;
    case CLAIM_ASSUMED_STRICT: return ZERO_ALLOC_ASSUME_STRICT;
    case CLAIM_ASSUMED_ERROR: return ZERO_ALLOC_ASSUME_ERROR;
    }
    UNREACHABLE();
}

// `fun x -> fun y -> e` is `fun x y -> e` if nobody can tell when `x` is matched.
static bool merges_with_body(Checker *ck, const Function *function, uint32_t parameter_count) {
    const Expr *body = function->body;
    if (body->kind != EXPR_FUNCTION || body->function->attributes.count) return false;
    if (parameter_count + body->function->parameters.count > MAX_MERGED_PARAMETERS) return false;
    FOR_EACH (parameter, function->parameters) {
        if (parameter.default_value || parameter.is_partial) return false;
        if (pattern_contains(ck, parameter.pattern, pattern_sees_state)) return false;
    }
    return true;
}

// A caller passes every argument before any is matched, so a GADT equation that one parameter
// teaches says nothing of the others.
static IrValues *declare_parameters(Frame *frame, Parameters parameters) {
    Lowerer *lowerer = frame->lowerer;
    IrValues *arguments = NEW_ARRAY(lowerer->arena, IrValues, parameters.count);
    bool refined = false;
    FOR_INDEX (i, parameters) {
        const Parameter *parameter = &parameters.items[i];
        refined |= pattern_contains(lowerer->ck, parameter->pattern, pattern_refines_types);
        const Repr *repr = repr_of(lowerer, parameter->pattern->env, parameter->arrow->parameter);
        if (refined) repr = repr_without_shapes(lowerer, repr);
        arguments[i] = frame_add_params(frame, repr->words);
    }
    if (ir_func_params(frame->b.func)->count >= OXRT_MAX_ARGUMENTS)
        diag_error(lowerer->comp, frame->b.func->span,
                   "A function with more than %d parameters is not supported",
                   OXRT_MAX_ARGUMENTS - 1);
    return arguments;
}

static IrValues argument_or_default(Frame *frame, IrValue *option, const Expr *default_value) {
    IrBuilder *b = &frame->b;
    IrTypes types = repr_of_expr(frame, default_value)->words;
    Join done = {0};
    IrBranch absent = ir_branch(b, ir_unary(b, OP_IS_INT, option));
    b->block = absent.no;
    join_reach(b, &done, IR_LIST(ir_field(b, option, NULL, 0, types.items[0])));
    b->block = absent.yes;
    lower_into(frame, default_value, (Destination){.join = &done});
    return join_enter(b, &done, types);
}

void lower_function_body(Frame *frame, const Expr *expr) {
    const Function *function = expr->function;
    frame->b.func->inlining = inlining_of(function->attributes);
    frame->b.func->zero_alloc = zero_alloc_of(function->zero_alloc);
    frame->b.func->is_polymorphic = type_resolve(expr->type)->level == LEVEL_GENERIC;
    Parameters parameters = {0};
    for (;; function = function->body->function) {
        FOR_EACH (parameter, function->parameters)
            VEC_PUSH(frame->lowerer->arena, &parameters, parameter);
        if (!merges_with_body(frame->lowerer->ck, function, parameters.count)) break;
    }
    IrValues *arguments = declare_parameters(frame, parameters);
    frame_set_results(frame, repr_of_expr(frame, function->body)->words);

    OpenRegion region;
    region_open(frame, &region, function->region);
    FOR_INDEX (i, parameters) {
        Parameter parameter = parameters.items[i];
        IrValues words = arguments[i];
        if (parameter.default_value)
            words = argument_or_default(frame, words.items[0], parameter.default_value);
        bind_pattern(frame, parameter.pattern, words, parameter.is_partial,
                     parameter.pattern->span);
    }
    lower_into(frame, function->body, (Destination){.region = &region});
    region_close(frame, &region);
}

IrValue *lower_function(Frame *frame, const Expr *expr, const char *name, Span span) {
    Frame *inner = frame_nested(frame, name, span);
    if (frame_is_reachable(frame)) lower_function_body(inner, expr);
    return frame_close(inner, frame, region_place(frame, expr));
}
