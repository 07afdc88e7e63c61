#include "lower/expr.h"
#include "lower/apply.h"
#include "lower/block.h"
#include "lower/cases.h"
#include "lower/data.h"
#include "lower/function.h"
#include "lower/interrupts.h"
#include "lower/loop.h"
#include "lower/module.h"
#include "lower/path.h"
#include "lower/recursive.h"

static IrValues read_variable(Frame *frame, const Expr *expr) {
    const ValueDecl *decl = expr->variable.decl;
    const Path *path = expr->variable.path;
    interrupts_note_variable(frame, expr);
    if (decl->primitive) return primitive_as_value(frame, decl, expr->env, expr->type);
    if (path->kind != PATH_IDENT)
        return lower_value_path(frame, expr->env, path, repr_of_expr(frame, expr));
    IrValues words = local_read(frame, local_of(frame, path->ident));
    return decl->is_mutable ? cell_get(frame, words.items[0], repr_of_expr(frame, expr)->words)
                            : words;
}

static void set_variable(Frame *frame, const Expr *expr) {
    IrValues words = lower_value(frame, expr->set_variable.value);
    const Local *cell = local_of(frame, expr->set_variable.variable.ident);
    cell_set(frame, local_read(frame, cell).items[0], words);
}

static void lower_assert(Frame *frame, const Expr *expr) {
    Join holds = {0}, fails = {0};
    lower_condition(frame, expr->inner, &holds, &fails);
    join_enter(&frame->b, &fails, NO_TYPES);
    raise_located(frame, "Assert_failure", expr->span);
    join_enter(&frame->b, &holds, NO_TYPES);
}

// The type is only needed where paths meet, or where none arrives.
static IrValues value_at(Frame *frame, Join *join, const Expr *expr) {
    IrTypes types = join->edges.count == 1 ? NO_TYPES : repr_of_expr(frame, expr)->words;
    return join_enter(&frame->b, join, types);
}

static IrValues lower_through_join(Frame *frame, const Expr *expr) {
    Join done = {0};
    lower_into(frame, expr, (Destination){.join = &done});
    return value_at(frame, &done, expr);
}

static IrValues lower_by_kind(Frame *frame, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VARIABLE: return read_variable(frame, expr);
    case EXPR_CONSTANT: return one_value(frame, lower_constant(frame, expr->constant));
    case EXPR_FUNCTION: return one_value(frame, lower_function(frame, expr, "fun", expr->span));
    case EXPR_TUPLE:
        return one_value(frame, lower_tuple(frame, expr, lower_operands(frame, expr->elements)));
    case EXPR_UNBOXED_TUPLE: {
        IrValues words = lower_operands(frame, expr->elements);
        frame->b.span = expr->span;
        return product_new(frame, words);
    }
    case EXPR_CONSTRUCT: return lower_construct(frame, expr);
    case EXPR_VARIANT: return one_value(frame, lower_variant(frame, expr));
    case EXPR_RECORD: return lower_record(frame, expr);
    case EXPR_FIELD: return lower_field(frame, expr);
    case EXPR_ARRAY: return one_value(frame, lower_array(frame, expr));
    case EXPR_LAZY: return one_value(frame, lower_lazy(frame, expr));
    case EXPR_PACK: return one_value(frame, lower_module(frame, expr->pack, NULL));
    case EXPR_EXTENSION_CONSTRUCTOR: {
        const Path *path = expr->extension_constructor->extension;
        return one_value(frame, lower_extension_path(frame, expr->env, path));
    }
    case EXPR_SET_FIELD: lower_set_field(frame, expr); break;
    case EXPR_SET_VARIABLE: set_variable(frame, expr); break;
    case EXPR_WHILE: lower_while(frame, expr); break;
    case EXPR_FOR: lower_for(frame, expr); break;
    case EXPR_ASSERT: lower_assert(frame, expr); break;
    case EXPR_UNREACHABLE: ir_unreachable(&frame->b); break;
    case EXPR_LET:
    case EXPR_LET_ITEM:
    case EXPR_APPLY:
    case EXPR_MATCH:
    case EXPR_TRY:
    case EXPR_HANDLE:
    case EXPR_IF:
    case EXPR_SEQUENCE:
    case EXPR_EXCLAVE: return lower_through_join(frame, expr);
    }
    return one_value(frame, unit_value(frame));
}

IrValues lower_value(Frame *frame, const Expr *expr) {
    frame->b.span = expr->span;
    IrValues words = frame_is_reachable(frame) ? lower_by_kind(frame, expr) : NO_VALUES;
    if (frame_is_reachable(frame)) return words;
    return undefined_values(frame->b.program, repr_of_expr(frame, expr)->words);
}

IrValue *lower_word(Frame *frame, const Expr *expr) {
    return lower_value(frame, expr).items[0];
}

IrValues lower_operands(Frame *frame, Exprs exprs) {
    IrValues *operands = NEW_ARRAY(frame->lowerer->arena, IrValues, exprs.count);
    for (uint32_t i = exprs.count; i-- > 0;) operands[i] = lower_value(frame, exprs.items[i]);
    IrValues words = {0};
    FOR_INDEX (i, exprs) values_append(frame, &words, operands[i]);
    return words;
}

IrValues lower_bound_value(Frame *frame, const Binding *binding) {
    const Pattern *pattern = binding->pattern;
    if (binding->value->kind != EXPR_FUNCTION || pattern->kind != PATTERN_BIND)
        return lower_value(frame, binding->value);
    const char *name = pattern->bind.variable.ident->name->text;
    return one_value(frame, lower_function(frame, binding->value, name, binding->span));
}

void lower_bindings(Frame *frame, const Bindings *bindings) {
    if (bindings->recursive) {
        lower_recursive_bindings(frame, bindings);
        return;
    }
    FOR_EACH (binding, bindings->bindings) {
        IrValues words = lower_bound_value(frame, &binding);
        bind_pattern(frame, binding.pattern, words, binding.is_partial, binding.pattern->span);
    }
}

// Lowers all but the `else` branch, and returns that.
static const Expr *lower_if(Frame *frame, const Expr *expr, Destination to) {
    Join yes = {0}, no = {0};
    lower_condition(frame, expr->conditional.condition, &yes, &no);
    join_enter(&frame->b, &yes, NO_TYPES);
    lower_into(frame, expr->conditional.then_branch, to);
    join_enter(&frame->b, &no, NO_TYPES);
    if (!expr->conditional.else_branch) deliver(frame, to, IR_LIST(unit_value(frame)));
    return expr->conditional.else_branch;
}

static void lower_exclave(Frame *frame, const Expr *expr, Destination to) {
    OpenRegion *region = frame->region;
    IrBlock *handler = frame->b.handler;
    region_release(frame, to.region);
    if (to.region) region_close(frame, to.region);
    lower_into(frame, expr->inner, (Destination){.join = to.join});
    frame->region = region;
    frame->b.handler = handler;
}

// Returns the part that is still to be lowered into the destination, or NULL.
static const Expr *lower_step(Frame *frame, const Expr *expr, Destination to) {
    frame->b.span = expr->span;
    if (expr->kind == EXPR_IF) return lower_if(frame, expr, to);
    if (expr->kind == EXPR_LET) {
        lower_bindings(frame, expr->let.bindings);
        return expr->let.body;
    }
    if (expr->kind == EXPR_LET_ITEM) {
        lower_item(frame, expr->let_item.item, NULL);
        return expr->let_item.body;
    }
    if (expr->kind == EXPR_SEQUENCE) {
        for (uint32_t i = 0; i + 1 < expr->elements.count; i++)
            lower_value(frame, expr->elements.items[i]);
        return VEC_LAST(expr->elements);
    }
    if (expr->kind == EXPR_APPLY) return lower_apply(frame, expr, to);
    if (expr->kind == EXPR_MATCH)
        lower_match(frame, expr, to);
    else if (expr->kind == EXPR_TRY)
        lower_try(frame, expr, to);
    else if (expr->kind == EXPR_HANDLE)
        lower_handle(frame, expr, to);
    else if (expr->kind == EXPR_EXCLAVE)
        lower_exclave(frame, expr, to);
    else
        deliver(frame, to, lower_value(frame, expr));
    return NULL;
}

// Long chains of `let`, `;` and `else if` take no stack.
void lower_into(Frame *frame, const Expr *expr, Destination to) {
    while (expr && frame_is_reachable(frame)) expr = lower_step(frame, expr, to);
}

IrValues lower_in_region(Frame *frame, const Expr *expr, Region checked) {
    OpenRegion region;
    Join done = {0};
    region_open(frame, &region, checked);
    lower_into(frame, expr, (Destination){&done, &region});
    region_close(frame, &region);
    return value_at(frame, &done, expr);
}

void lower_condition(Frame *frame, const Expr *condition, Join *yes, Join *no) {
    for (Connective kind; (kind = connective_of(frame, condition)) != CONNECTIVE_NONE;) {
        const Argument *operands = condition->apply.arguments.items;
        if (kind == CONNECTIVE_NOT) {
            Join *was_yes = yes;
            yes = no;
            no = was_yes;
            condition = operands[0].value;
            continue;
        }
        Join undecided = {0};
        lower_condition(frame, operands[0].value, kind == CONNECTIVE_AND ? &undecided : yes,
                        kind == CONNECTIVE_AND ? no : &undecided);
        join_enter(&frame->b, &undecided, NO_TYPES);
        condition = operands[1].value;
    }
    join_branch(&frame->b, lower_word(frame, condition), yes, no);
}
