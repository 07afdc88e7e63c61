// Infers the types of functions.
#include "typing/exhaustive.h"
#include "typing/infer_expr.h"
#include "typing/infer_pattern.h"
#include "typing/mode_error.h"
#include "typing/translate_type.h"
#include "typing/zero_alloc_claim.h"

Type *arrow_unknown(Checker *ck, AstLabel label) {
    Type *parameter = label.kind == AST_LABEL_OPTIONAL
                          ? type_constructor1(ck, predef_path(ck, PREDEF_OPTION),
                                              type_var(ck, KIND_VALUE_OR_NULL))
                          : type_unknown(ck);
    return type_arrow(ck,
                      (Arrow){label, parameter, type_unknown(ck), mode_fresh(ck), mode_fresh(ck)});
}

// Annotations after such a parameter cannot be read in the environment outside the function.
static bool may_bind_types(const AstParam *param) {
    if (param->kind == AST_PARAM_TYPE) return true;
    const AstPattern *pattern = param->pattern;
    while (pattern->kind == AST_PATTERN_CONSTRAINT) pattern = pattern->constraint.pattern;
    if (pattern->kind == AST_PATTERN_CONSTRUCT) return pattern->construct.argument != NULL;
    return pattern->kind != AST_PATTERN_VAR && pattern->kind != AST_PATTERN_ANY;
}

static Type *approximate_parameter(Checker *ck, const Env *env, const AstParam *param,
                                   Type *result) {
    Arrow arrow = arrow_unknown(ck, param->label)->arrow;
    arrow.result = result;
    const AstType *annotation =
        param->pattern->kind == AST_PATTERN_CONSTRAINT ? param->pattern->constraint.type : NULL;
    if (env && annotation && annotation->kind == AST_TYPE_CONSTRUCTOR &&
        param->label.kind != AST_LABEL_OPTIONAL)
        arrow.parameter = translate_type(ck, env, annotation);
    return type_arrow(ck, arrow);
}

static Type *approximate_result(Checker *ck, const Env *env, const AstFunction *function) {
    AstConstraint to = function->result;
    if (to.type || to.coercion)
        return env && !to.coercion ? translate_type_at(ck, env, to.type, to.modes)
                                   : type_unknown(ck);
    return function->body ? type_approximate(ck, env, function->body)
                          : arrow_unknown(ck, (AstLabel){0});
}

Type *type_approximate(Checker *ck, const Env *env, const AstExpr *ast) {
    if (ast->kind == AST_EXPR_LET) return type_approximate(ck, NULL, ast->let.body);
    if (ast->kind == AST_EXPR_NEW_TYPE) return type_approximate(ck, NULL, ast->new_type.body);
    if (ast->kind != AST_EXPR_FUNCTION) return type_unknown(ck);
    const AstFunction *function = ast->function;
    FOR_EACH (param, function->params)
        if (may_bind_types(&param)) env = NULL;
    Type *type = approximate_result(ck, env, function);
    for (uint32_t i = function->params.count; i-- > 0;)
        if (function->params.items[i].kind == AST_PARAM_VALUE)
            type = approximate_parameter(ck, env, &function->params.items[i], type);
    return type;
}

// Rows are copied although they are not generic, since their tags may mention the local types.
static Type *replace_local(TypeCopier *copier, Type *type) {
    if (type->level <= copier->ck->unit.level) return type;
    if (type->kind == TYPE_VARIANT) return type_copy_variant(copier, type, type->level);
    if (type->kind != TYPE_CONSTRUCTOR) return NULL;
    return map_get(copier->context, type->constructor.path->ident);
}

Type *type_abstract_over(Checker *ck, const Env *env, Type *type, Types locals, uint32_t level) {
    Map variables = {0};
    FOR_EACH (local, locals) {
        const Path *path = local->constructor.path;
        Type *variable = type_var(ck, env_find_type(ck, env, path)->declared_kind);
        variable->level = level;
        variable->var.name = path->name;
        map_put(ck->arena, &variables, path->ident, variable);
    }
    return type_copy(&(TypeCopier){.ck = ck, .replace = replace_local, .context = &variables},
                     type);
}

// `(type a)`: what follows is checked with an abstract type, which then becomes a variable.
typedef struct {
    Type *local, *inner;
} NewType;

static NewType new_type_enter(Checker *ck, const Env **env, AstTypeVar var) {
    level_enter(ck);
    Kind kind = kind_read(ck, var.kind, KIND_VALUE);
    Type *local = type_declare_local(ck, env, var.name.symbol, kind, var.name.span);
    return (NewType){local, type_unknown(ck)};
}

static Type *new_type_leave(Checker *ck, const Env *env, NewType scope) {
    level_leave(ck);
    return type_abstract_over(ck, env, scope.inner, types_of_one(ck, scope.local), ck->unit.level);
}

Expr *infer_new_type(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    NewType scope = new_type_enter(ck, &env, ast->new_type.type);
    Expr *expr = infer_expr(ck, env, ast->new_type.body, scope.inner);
    expr->type = new_type_leave(ck, env, scope);
    return expr_expect(ck, expr, expected);
}

// A function whose parameters are being checked one by one.
typedef struct {
    Checker *ck;
    const AstFunction *ast;
    Expr *expr;
} FunctionState;

static void report_bad_arrow(const FunctionState *state, AstLabel label, Type *expected,
                             Type *head) {
    Checker *ck = state->ck;
    const char *type = type_text(ck, expected);
    Span span = state->expr->span;
    if (head->kind == TYPE_ARROW)
        diag_error(ck->comp, span, "This function should have type %s, but its %s argument is %s",
                   type, state->expr->function->parameters.count ? "next" : "first",
                   label_describe(ck, label));
    else if (state->expr->function->parameters.count)
        diag_error(ck->comp, span,
                   "This function expects too many arguments: it should have type %s",
                   type_text(ck, state->expr->type));
    else
        diag_error(ck->comp, span,
                   "This expression should not be a function, the expected type is %s", type);
}

static const Arrow *split_arrow(const FunctionState *state, const Env *env, AstLabel label,
                                Type *expected) {
    Checker *ck = state->ck;
    // Parameters are matched only once all are given, so their equations cannot add another.
    Type *head = type_expand(ck, state->expr->env, expected);
    if (head->kind == TYPE_ARROW && labels_equal(head->arrow.label, label)) return &head->arrow;
    Type *arrow = arrow_unknown(ck, label);
    if (head->kind == TYPE_VAR || head->kind == TYPE_ERROR)
        expr_expect(ck, expr_new(ck, env, EXPR_UNREACHABLE, state->expr->span, arrow), expected);
    else
        report_bad_arrow(state, label, expected, head);
    head = type_resolve(head);
    return head->kind == TYPE_ARROW && labels_equal(head->arrow.label, label) ? &head->arrow
                                                                              : &arrow->arrow;
}

// An arrow takes the written mode if it can. If its context has fixed it, it is enough that the
// function does no less than the arrow promises.
static void annotate_arrow(Checker *ck, Mode *mode, AstModes modes, bool is_parameter) {
    if (!modes.count) return;
    ModeWords words = mode_words_read(ck, modes);
    Reason reason = {REASON_ANNOTATION, words.span, NULL};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (!words.written[axis]) continue;
        ModeVar *var = &mode->axes[axis];
        Point point = words.points[axis];
        bool reaches_up = mode_at_least(ck, var, point, reason, NULL);
        bool reaches_down = mode_at_most(ck, var, map_same, point, reason, NULL);
        if (is_parameter ? !reaches_down : !reaches_up)
            diag_error(ck->comp, words.span, "This function's %s is %s, but is expected to be %s",
                       is_parameter ? "parameter" : "result", mode_point_name(axis, point),
                       is_parameter ? mode_point_name(axis, var->lower)
                                    : mode_allowed_name(axis, var->upper));
    }
}

// Adds a parameter with no name in the source, and returns a use of it.
static Expr *add_hidden_parameter(Checker *ck, const Env *env, Expr *function, const Arrow *arrow) {
    AstName name = {symbol_of(ck->comp, "argument"), function->span};
    Variable variable = variable_new(ck, name, arrow->parameter);
    Parameter parameter = {arrow, .pattern = pattern_variable(ck, env, variable)};
    VEC_PUSH(ck->arena, &function->function->parameters, parameter);
    return expr_variable(ck, env, variable, function->span);
}

static void infer_function_cases(const FunctionState *state, const Env *env, Type *expected) {
    Checker *ck = state->ck;
    AstConstraint to = state->ast->result;
    Type *type = to.type       ? translate_type_at(ck, env, to.type, to.modes)
                 : to.coercion ? type_unknown(ck)
                               : expected;
    Expr *whole = expr_new(ck, env, EXPR_UNREACHABLE, state->ast->cases_span, type);
    if (!to.coercion) expr_expect(ck, whole, expected);
    const Arrow *arrow = split_arrow(state, env, (AstLabel){0}, type);
    Expr *subject = add_hidden_parameter(ck, env, state->expr, arrow);
    state->expr->function->body = infer_cases(ck, env, state->ast->cases_span, subject,
                                              state->ast->cases, UNMATCHED_FAILS, arrow->result);
    if (to.coercion) expr_expect(ck, expr_coerce(ck, whole, to.coercion), expected);
}

static void infer_body(const FunctionState *state, const Env *env, Type *expected) {
    Function *function = state->expr->function;
    if (function->parameters.count)
        annotate_arrow(state->ck, VEC_LAST(function->parameters).arrow->result_mode,
                       state->ast->result.modes, false);
    if (state->ast->body)
        function->body =
            infer_constrained(state->ck, env, state->ast->body, state->ast->result, expected);
    else
        infer_function_cases(state, env, expected);
}

static Parameter infer_parameter(Checker *ck, const Env **env, const AstParam *ast,
                                 const Arrow *arrow) {
    uint32_t errors = ck->comp->error_count;
    Parameter parameter = {.arrow = arrow};
    Type *type = arrow->parameter;
    if (ast->default_value) type = option_contents(ck, *env, type);
    annotate_arrow(ck, arrow->parameter_mode, ast->modes, true);
    PatternScope scope = {ck, *env, .allows_existentials = true, .outer_modes = ast->modes};
    // Whichever of the two states its type goes first.
    bool default_first = ast->default_value && ast->pattern->kind != AST_PATTERN_CONSTRAINT;
    if (default_first) parameter.default_value = infer_expr(ck, *env, ast->default_value, type);
    parameter.pattern = infer_pattern(&scope, ast->pattern, type);
    close_rows(ck, (Patterns){&parameter.pattern, 1, 1});
    if (ast->default_value && !default_first)
        parameter.default_value = infer_expr(ck, *env, ast->default_value, type);
    parameter.is_partial =
        ck->comp->error_count == errors && !pattern_check_total(ck, *env, parameter.pattern);
    *env = pattern_scope_env(&scope);
    return parameter;
}

static void infer_parameters(const FunctionState *state, const Env *env, uint32_t next,
                             Type *expected) {
    Checker *ck = state->ck;
    if (next == state->ast->params.count) {
        infer_body(state, env, expected);
        return;
    }
    const AstParam *ast = &state->ast->params.items[next];
    if (ast->kind == AST_PARAM_TYPE) {
        NewType scope = new_type_enter(ck, &env, ast->type);
        infer_parameters(state, env, next + 1, scope.inner);
        Type *type = new_type_leave(ck, env, scope);
        expr_expect(ck, expr_new(ck, env, EXPR_UNREACHABLE, state->expr->span, type), expected);
        return;
    }
    const Arrow *arrow = split_arrow(state, env, ast->label, expected);
    level_enter(ck); // The scope of the pattern's existential types.
    VEC_PUSH(ck->arena, &state->expr->function->parameters, infer_parameter(ck, &env, ast, arrow));
    infer_parameters(state, env, next + 1, arrow->result);
    level_leave(ck);
}

static Expr *function_new(Checker *ck, const Env *env, Span span, Type *type) {
    Expr *expr = expr_new(ck, env, EXPR_FUNCTION, span, type);
    expr->function = NEW(ck->arena, Function);
    return expr;
}

Expr *infer_function(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = function_new(ck, env, ast->span, expected);
    expr->function->attributes = ast->attributes;
    expr->function->zero_alloc = zero_alloc_claim_read(ck, ast->attributes);
    infer_parameters(&(FunctionState){ck, ast->function, expr}, env, 0, expected);
    return expr;
}

// A function without its body. Returns through `uses` its parameters as expressions.
static Expr *legacy_function(Checker *ck, const Env *env, Span span, Types parameters, Type *result,
                             Exprs *uses) {
    Type *type = result;
    for (uint32_t i = parameters.count; i-- > 0;)
        type = type_arrow(ck, (Arrow){.parameter = parameters.items[i], .result = type});
    Expr *expr = function_new(ck, env, span, type);
    for (; uses->count < parameters.count; type = type->arrow.result)
        VEC_PUSH(ck->arena, uses, add_hidden_parameter(ck, env, expr, &type->arrow));
    return expr;
}

Expr *infer_thunk(Checker *ck, const Env *env, const AstExpr *ast, Type *result) {
    Types unit = types_of_one(ck, predef_type(ck, PREDEF_UNIT));
    Expr *expr = legacy_function(ck, env, ast->span, unit, result, &(Exprs){0});
    expr->function->body = infer_expr(ck, env, ast, result);
    return expr;
}

Expr *infer_handler(Checker *ck, const Env *env, Span span, Types parameters, AstCases cases,
                    Unmatched unmatched, Type *result) {
    Exprs uses = {0};
    Expr *expr = legacy_function(ck, env, span, parameters, result, &uses);
    Expr *subject = expr_new(ck, env, EXPR_TUPLE, span, type_tuple(ck, TYPE_TUPLE, parameters));
    subject->elements = uses;
    if (uses.count == 1) subject = uses.items[0];
    bool is_identity = unmatched == UNMATCHED_IMPOSSIBLE && !cases.count;
    expr->function->body =
        is_identity ? subject : infer_cases(ck, env, span, subject, cases, unmatched, result);
    return expr;
}
