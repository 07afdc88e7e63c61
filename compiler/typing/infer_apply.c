// Infers the types of applications, matching labelled and optional arguments with parameters.
#include "typing/infer_expr.h"
#include "typing/value_instance.h"
#include "typing/zero_alloc_claim.h"

const char *label_describe(Checker *ck, AstLabel label) {
    if (label.kind == AST_LABEL_NONE) return "not labelled";
    return arena_printf(ck->arena, "labelled %c%s", label.kind == AST_LABEL_NAMED ? '~' : '?',
                        label.name->text);
}

Type *option_contents(Checker *ck, const Env *env, Type *option) {
    Type *contents = type_var(ck, KIND_VALUE_OR_NULL);
    unify(ck, env, type_constructor1(ck, predef_path(ck, PREDEF_OPTION), contents), option, NULL);
    return contents;
}

// `Some contents`, or `None` if that is NULL.
static Expr *option_expr(Checker *ck, const Env *env, Span span, Type *type, Expr *contents) {
    Expr *expr = expr_new(ck, env, EXPR_CONSTRUCT, span, type);
    const TypeDecl *option = ck->predef->decls[PREDEF_OPTION];
    expr->construct.constructor = option->constructors.items[contents != NULL];
    if (contents) VEC_PUSH(ck->arena, &expr->construct.arguments, contents);
    return expr;
}

// The type of an application that omits arguments takes those first, and then gives `result`.
static Type *defer_omitted(Checker *ck, Application *apply, Type *result) {
    Mode *result_mode = VEC_LAST(apply->arguments).arrow->result_mode;
    for (uint32_t i = apply->arguments.count; i-- > 0;) {
        Argument *argument = &apply->arguments.items[i];
        if (argument->value) continue;
        Arrow arrow = *argument->arrow;
        arrow.result = result;
        arrow.result_mode = result_mode ? result_mode : mode_fresh(ck);
        result = type_arrow(ck, arrow);
        argument->deferred = &result->arrow;
        result_mode = NULL;
    }
    return result;
}

// Whether the type of the expression owes nothing to its context.
static bool is_inferred(const AstExpr *ast) {
    if (ast->kind == AST_EXPR_OPEN) return is_inferred(ast->open.body);
    if (ast->kind == AST_EXPR_SEQUENCE) return is_inferred(VEC_LAST(ast->elements));
    if (ast->kind == AST_EXPR_IF)
        return ast->conditional.else_branch && is_inferred(ast->conditional.then_branch) &&
               is_inferred(ast->conditional.else_branch);
    return ast->kind == AST_EXPR_IDENT || ast->kind == AST_EXPR_APPLY ||
           ast->kind == AST_EXPR_FIELD || ast->kind == AST_EXPR_CONSTRAINT;
}

static bool takes(const Type *type, AstLabelKind kind) {
    return type->kind == TYPE_ARROW && type->arrow.label.kind == kind;
}

// Turns `f` into `fun x -> f ?a:None x`, if an unlabelled parameter follows its optional ones.
static Expr *drop_optional_parameters(Checker *ck, const Env *env, Expr *function) {
    Type *type = type_expand(ck, env, function->type);
    if (!takes(type, AST_LABEL_OPTIONAL)) return function;
    Expr *expr = expr_new(ck, env, EXPR_APPLY, function->span, NULL);
    expr->apply.function = function;
    for (; takes(type, AST_LABEL_OPTIONAL); type = type_expand(ck, env, type->arrow.result)) {
        Expr *none = option_expr(ck, env, function->span, type->arrow.parameter, NULL);
        VEC_PUSH(ck->arena, &expr->apply.arguments, (Argument){&type->arrow, .value = none});
    }
    if (type->kind == TYPE_VAR) unify(ck, env, type, arrow_unknown(ck, (AstLabel){0}), NULL);
    type = type_resolve(type);
    if (!takes(type, AST_LABEL_NONE)) return function;
    VEC_PUSH(ck->arena, &expr->apply.arguments, (Argument){.arrow = &type->arrow});
    expr->type = defer_omitted(ck, &expr->apply, type->arrow.result);
    return expr;
}

Expr *infer_argument(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    if (!is_inferred(ast) || !takes(type_expand(ck, env, expected), AST_LABEL_NONE))
        return infer_expr(ck, env, ast, expected);
    return expr_expect(ck, drop_optional_parameters(ck, env, infer_alone(ck, env, ast)), expected);
}

// An application whose written arguments are being handed to the parameters.
typedef struct {
    Checker *ck;
    const Env *env;
    Expr *expr;
    VEC(AstArgument) waiting;
    bool ignores_labels;
} Call;

// A function that is given all its arguments, and no labels, takes them in order.
static bool may_ignore_labels(const Call *call, Type *type) {
    FOR_EACH (argument, call->waiting)
        if (argument.label.kind != AST_LABEL_NONE) return false;
    uint32_t required = 0;
    bool has_labels = false;
    for (type = type_expand(call->ck, call->env, type); type->kind == TYPE_ARROW;
         type = type_expand(call->ck, call->env, type->arrow.result)) {
        required += !takes(type, AST_LABEL_OPTIONAL);
        has_labels |= takes(type, AST_LABEL_NAMED);
    }
    return has_labels && type->kind != TYPE_VAR && required == call->waiting.count;
}

static AstArgument *find_waiting(const Call *call, AstLabel label) {
    if (call->ignores_labels) return label.kind == AST_LABEL_OPTIONAL ? NULL : call->waiting.items;
    FOR_INDEX (i, call->waiting) {
        AstLabel given = call->waiting.items[i].label;
        bool unlabelled = given.kind == AST_LABEL_NONE;
        if (label.kind == AST_LABEL_NONE ? unlabelled : !unlabelled && given.name == label.name)
            return &call->waiting.items[i];
    }
    return NULL;
}

static AstArgument take_waiting(Call *call, AstArgument *argument) {
    AstArgument taken = *argument;
    memmove(call->waiting.items + 1, call->waiting.items,
            (size_t)(argument - call->waiting.items) * sizeof taken);
    call->waiting.items++;
    call->waiting.count--;
    return taken;
}

// Returns NULL if the argument is omitted.
static Expr *supply_parameter(Call *call, const Arrow *arrow) {
    Checker *ck = call->ck;
    bool optional = arrow->label.kind == AST_LABEL_OPTIONAL;
    AstArgument *found = find_waiting(call, arrow->label);
    if (!found) {
        bool passed_over = optional && (call->ignores_labels || find_waiting(call, (AstLabel){0}));
        return passed_over ? option_expr(ck, call->env, call->expr->span, arrow->parameter, NULL)
                           : NULL;
    }
    AstArgument given = take_waiting(call, found);
    if (!optional || given.label.kind == AST_LABEL_OPTIONAL)
        return infer_argument(ck, call->env, given.value, arrow->parameter);
    Type *contents = option_contents(ck, call->env, arrow->parameter);
    Expr *value = infer_argument(ck, call->env, given.value, contents);
    return option_expr(ck, call->env, value->span, arrow->parameter, value);
}

static void report_extra_argument(const Call *call) {
    Checker *ck = call->ck;
    const Application *apply = &call->expr->apply;
    AstArgument extra = call->waiting.items[0];
    const char *type = type_text(ck, apply->function->type);
    if (!apply->arguments.count)
        diag_error(ck->comp, apply->function->span,
                   "This expression has type %s\nThis is not a function; it cannot be applied.",
                   type);
    else if (extra.label.kind != AST_LABEL_NONE)
        diag_error(ck->comp, extra.value->span,
                   "The function applied to this argument has type %s\n"
                   "This argument cannot be applied: it has no parameter %s",
                   type, label_describe(ck, extra.label));
    else
        diag_error(ck->comp, call->expr->span,
                   "This function has type %s\nIt is applied to too many arguments; maybe you "
                   "forgot a `;'.",
                   type);
}

// Returns the type of the application, or NULL if the arguments do not fit.
static Type *supply_arguments(Call *call, Type *type) {
    Checker *ck = call->ck;
    Application *apply = &call->expr->apply;
    call->ignores_labels = may_ignore_labels(call, type);
    while (call->waiting.count) {
        type = type_expand(ck, call->env, type);
        if (type->kind == TYPE_VAR)
            unify(ck, call->env, type, arrow_unknown(ck, call->waiting.items[0].label), NULL);
        type = type_resolve(type);
        if (type->kind != TYPE_ARROW) {
            if (type->kind != TYPE_ERROR) report_extra_argument(call);
            return NULL;
        }
        Argument argument = {&type->arrow, .value = supply_parameter(call, &type->arrow)};
        VEC_PUSH(ck->arena, &apply->arguments, argument);
        type = type->arrow.result;
    }
    return defer_omitted(ck, apply, type);
}

static Expr *application_new(Checker *ck, const Env *env, const AstExpr *ast, Expr *function) {
    Expr *expr = expr_new(ck, env, EXPR_APPLY, ast->span, NULL);
    expr->apply = (Application){function, .attributes = ast->attributes};
    return expr;
}

static Expr *finish_call(Call *call, Type *function_type, Type *expected) {
    Expr *expr = call->expr;
    expr->type = supply_arguments(call, function_type);
    if (expr->type) return expr_expect(call->ck, expr, expected);
    return expr_error(call->ck, call->env, expr->span, expected);
}

// Whether more arguments can simply join those of `expr`.
static bool can_extend(const Expr *expr) {
    if (expr->kind != EXPR_APPLY || expr->annotation || expr->is_stack ||
        expr->apply.attributes.count)
        return false;
    FOR_EACH (argument, expr->apply.arguments)
        if (!argument.value) return false;
    return true;
}

// `f a @@ x` and `x |> f a` are `f a x`, so that no closure is made and the call can be a tail
// call.
static Expr *infer_pipe(Checker *ck, const Env *env, const AstExpr *ast, const AstExpr *function,
                        AstExpr *argument, Type *expected) {
    Expr *callee = infer_alone(ck, env, function);
    Call call = {ck, env, .expr = application_new(ck, env, ast, callee)};
    if (can_extend(callee)) {
        call.expr->apply.function = callee->apply.function;
        call.expr->apply.arguments = callee->apply.arguments;
    }
    VEC_PUSH(ck->arena, &call.waiting, (AstArgument){.value = argument});
    return finish_call(&call, callee->type, expected);
}

// In `x |> fun y -> e`, the type of `x` is known first.
static Expr *infer_pipe_into_literal(Checker *ck, const Env *env, const AstExpr *ast,
                                     Type *expected) {
    Type *arrow = arrow_unknown(ck, (AstLabel){0});
    Expr *value = infer_expr(ck, env, ast->apply.arguments.items[0].value, arrow->arrow.parameter);
    Expr *callee = infer_expr(ck, env, ast->apply.arguments.items[1].value, arrow);
    Expr *expr = application_new(ck, env, ast, callee);
    VEC_PUSH(ck->arena, &expr->apply.arguments, (Argument){&arrow->arrow, .value = value});
    expr->type = arrow->arrow.result;
    return expr_expect(ck, expr, expected);
}

static bool is_operator(const AstExpr *ast, const Expr *function, const char *primitive) {
    const AstArgument *arguments = ast->apply.arguments.items;
    if (function->kind != EXPR_VARIABLE || ast->apply.arguments.count != 2 ||
        !value_is_primitive(function->variable.decl, primitive) ||
        function->variable.decl->primitive->parameters.count != 2)
        return false;
    // One that is declared at a less general type than usual is an ordinary function.
    Type *result = type_resolve(type_resolve(function->type)->arrow.result);
    return type_resolve(result->arrow.result)->kind == TYPE_VAR &&
           arguments[0].label.kind == AST_LABEL_NONE && arguments[1].label.kind == AST_LABEL_NONE;
}

Expr *infer_apply(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *function = infer_alone(ck, env, ast->apply.function);
    const AstArgument *arguments = ast->apply.arguments.items;
    if (is_operator(ast, function, "%apply"))
        return infer_pipe(ck, env, ast, arguments[0].value, arguments[1].value, expected);
    if (is_operator(ast, function, "%revapply"))
        return is_inferred(arguments[1].value)
                   ? infer_pipe(ck, env, ast, arguments[1].value, arguments[0].value, expected)
                   : infer_pipe_into_literal(ck, env, ast, expected);
    Call call = {ck, env, .expr = application_new(ck, env, ast, function)};
    if (ast->apply.function->kind != AST_EXPR_FUNCTION)
        call.expr->apply.zero_alloc = zero_alloc_claim_read(ck, ast->apply.function->attributes);
    FOR_EACH (argument, ast->apply.arguments) VEC_PUSH(ck->arena, &call.waiting, argument);
    return finish_call(&call, function->type, expected);
}
