// Infers the types of `match`, `try` and their cases.
#include "typing/exhaustive.h"
#include "typing/infer_expr.h"
#include "typing/infer_pattern.h"
#include "typing/lookup.h"

// The alternatives of a case's pattern, by what they match. Each may be NULL.
typedef struct {
    AstPattern *value, *exception, *effect;
} SortedPattern;

static void add_alternative(Checker *ck, AstPattern **sorted, AstPattern *pattern) {
    if (*sorted) {
        AstPattern either = {AST_PATTERN_OR, span_join((*sorted)->span, pattern->span),
                             .either = {*sorted, pattern}};
        pattern = arena_copy(ck->arena, &either, sizeof either);
    }
    *sorted = pattern;
}

static void sort_alternatives(Checker *ck, AstPattern *pattern, SortedPattern *sorted) {
    if (pattern->kind == AST_PATTERN_OR) {
        sort_alternatives(ck, pattern->either.left, sorted);
        sort_alternatives(ck, pattern->either.right, sorted);
    } else if (pattern->kind == AST_PATTERN_EXCEPTION) {
        add_alternative(ck, &sorted->exception, pattern->inner);
    } else if (pattern->kind == AST_PATTERN_EFFECT) {
        add_alternative(
            ck, &sorted->effect,
            ast_pattern_pair(ck, pattern->effect.pattern, pattern->effect.continuation));
    } else {
        add_alternative(ck, &sorted->value, pattern);
    }
}

// Cases whose patterns are checked, and whose bodies are not yet.
typedef struct {
    Checker *ck;
    AstCases ast;
    bool allows_exceptions;
    Cases cases;
    PatternScope *scopes;
} CaseList;

static Case infer_case_patterns(const CaseList *list, PatternScope *scope, AstPattern *ast,
                                Type *subject) {
    SortedPattern sorted = {0};
    if (list->allows_exceptions) sort_alternatives(list->ck, ast, &sorted);
    if (!sorted.exception) return (Case){.pattern = infer_pattern(scope, ast, subject)};
    Type *exn = predef_type(list->ck, PREDEF_EXN);
    if (!sorted.value)
        return (Case){.exception_pattern = infer_pattern(scope, sorted.exception, exn)};
    Alternative value = {sorted.value, subject, NULL}, exception = {sorted.exception, exn, NULL};
    infer_alternatives(scope, ast->span, &value, &exception);
    return (Case){value.pattern, .exception_pattern = exception.pattern};
}

static void infer_all_patterns(CaseList *list, const Env *env, Type *subject) {
    Checker *ck = list->ck;
    list->scopes = NEW_ARRAY(ck->arena, PatternScope, list->ast.count);
    Patterns all = {0};
    FOR_INDEX (i, list->ast) {
        list->scopes[i] = (PatternScope){ck, env, .allows_existentials = true};
        Case typed =
            infer_case_patterns(list, &list->scopes[i], list->ast.items[i].pattern, subject);
        if (typed.pattern) VEC_PUSH(ck->arena, &all, typed.pattern);
        if (typed.exception_pattern) VEC_PUSH(ck->arena, &all, typed.exception_pattern);
        VEC_PUSH(ck->arena, &list->cases, typed);
    }
    close_rows(ck, all);
}

static void infer_all_bodies(CaseList *list, Type *expected) {
    Checker *ck = list->ck;
    FOR_INDEX (i, list->ast) {
        const Env *env = pattern_scope_env(&list->scopes[i]);
        AstCase ast = list->ast.items[i];
        if (ast.guard)
            list->cases.items[i].guard =
                infer_expr(ck, env, ast.guard, predef_type(ck, PREDEF_BOOL));
        list->cases.items[i].body = infer_expr(ck, env, ast.body, expected);
    }
}

// An existential type may depend on the subject's variables, so they must then have one instance.
static void generalize_variables(const CaseList *list) {
    FOR_INDEX (i, list->ast)
        if (list->scopes[i].matches_gadt || list->scopes[i].binds_modules) return;
    FOR_INDEX (i, list->ast)
        FOR_EACH (variable, list->scopes[i].variables)
            type_generalize(list->ck, variable.decl->type);
}

static void check_coverage(Checker *ck, Expr *expr) {
    if (expr->match.unmatched != UNMATCHED_FAILS)
        cases_check_used(ck, expr->env, expr->match.cases);
    else if (cases_check_total(ck, expr->env, expr->match.cases, expr->span))
        expr->match.unmatched = UNMATCHED_IMPOSSIBLE;
}

// The subject was checked one level deeper, like the right side of a `let`, and existential types
// belong one level deeper still.
static void infer_case_list(CaseList *list, Expr *expr, Type *subject) {
    Checker *ck = list->ck;
    uint32_t level = ck->unit.level, errors = ck->comp->error_count;
    ck->unit.level = level + 2;
    infer_all_patterns(list, expr->env, subject);
    ck->unit.level = level;
    generalize_variables(list);
    ck->unit.level = level + 2;
    infer_all_bodies(list, expr->type);
    expr->match.cases = list->cases;
    if (ck->comp->error_count == errors) check_coverage(ck, expr);
    ck->unit.level = level;
}

static Expr *match_new(Checker *ck, const Env *env, Span span, Expr *subject, Unmatched unmatched,
                       Type *expected) {
    Expr *expr = expr_new(ck, env, EXPR_MATCH, span, expected);
    expr->match.subject = subject;
    expr->match.unmatched = unmatched;
    return expr;
}

Expr *infer_cases(Checker *ck, const Env *env, Span span, Expr *subject, AstCases cases,
                  Unmatched unmatched, Type *expected) {
    Expr *expr = match_new(ck, env, span, subject, unmatched, expected);
    infer_case_list(&(CaseList){ck, .ast = cases}, expr, subject->type);
    return expr;
}

typedef struct {
    AstCases values, exceptions, effects;
} SortedCases;

static void add_case(Checker *ck, AstCases *cases, AstCase whole, AstPattern *pattern) {
    whole.pattern = pattern;
    if (pattern) VEC_PUSH(ck->arena, cases, whole);
}

static SortedCases sort_cases(Checker *ck, AstCases cases) {
    SortedCases sorted = {0};
    FOR_EACH (whole, cases) {
        SortedPattern parts = {0};
        sort_alternatives(ck, whole.pattern, &parts);
        add_case(ck, &sorted.values, whole, parts.value);
        add_case(ck, &sorted.exceptions, whole, parts.exception);
        add_case(ck, &sorted.effects, whole, parts.effect);
    }
    return sorted;
}

static Expr *infer_effect_handler(Checker *ck, const Env *env, Span span, AstCases cases,
                                  Type *result) {
    level_enter(ck);
    Type *answer = type_declare_local(ck, &env, symbol_of(ck->comp, "%eff"), KIND_VALUE, span);
    Types continued = types_of_one(ck, answer);
    VEC_PUSH(ck->arena, &continued, result);
    Types parameters = types_of_one(ck, type_constructor1(ck, predef_path(ck, PREDEF_EFF), answer));
    VEC_PUSH(ck->arena, &parameters,
             type_constructor(ck, predef_path(ck, PREDEF_CONTINUATION), continued));
    Expr *handler = infer_handler(ck, env, span, parameters, cases, UNMATCHED_REPERFORMS, result);
    level_leave(ck);
    return handler;
}

// With no cases for values, as in a `try`, the body's value is the result.
static Expr *infer_handle(Checker *ck, const Env *env, const AstExpr *ast, SortedCases cases,
                          Type *expected) {
    lookup_library_unit(ck, "Effect", ast->span);
    Type *result = type_var(ck, KIND_VALUE_OR_NULL);
    Expr *expr = expr_expect(ck, expr_new(ck, env, EXPR_HANDLE, ast->span, result), expected);
    Type *value = cases.values.count ? type_var(ck, KIND_VALUE_OR_NULL) : result;
    expr->handle.body = infer_thunk(ck, env, ast->match.subject, value);
    expr->handle.on_value =
        infer_handler(ck, env, ast->span, types_of_one(ck, value), cases.values,
                      cases.values.count ? UNMATCHED_FAILS : UNMATCHED_IMPOSSIBLE, result);
    expr->handle.on_exception =
        infer_handler(ck, env, ast->span, types_of_one(ck, predef_type(ck, PREDEF_EXN)),
                      cases.exceptions, UNMATCHED_RERAISES, result);
    expr->handle.on_effect = infer_effect_handler(ck, env, ast->span, cases.effects, result);
    return expr;
}

Expr *infer_match(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    SortedCases sorted = sort_cases(ck, ast->match.cases);
    if (!sorted.values.count) {
        diag_error(ck->comp, ast->span,
                   "None of the patterns in this match expression match values");
        return expr_error(ck, env, ast->span, expected);
    }
    if (sorted.effects.count) return infer_handle(ck, env, ast, sorted, expected);
    level_enter(ck);
    Expr *subject = infer_alone(ck, env, ast->match.subject);
    level_leave(ck);
    if (expr_is_expansive(subject)) type_restrict(ck, env, subject->type);
    Expr *expr = match_new(ck, env, ast->span, subject, UNMATCHED_FAILS, expected);
    CaseList list = {ck, ast->match.cases, .allows_exceptions = sorted.exceptions.count > 0};
    infer_case_list(&list, expr, subject->type);
    return expr;
}

Expr *infer_try(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    SortedCases sorted = sort_cases(ck, ast->match.cases);
    if (sorted.effects.count && !sorted.exceptions.count)
        return infer_handle(ck, env, ast,
                            (SortedCases){.exceptions = sorted.values, .effects = sorted.effects},
                            expected);
    Expr *body = infer_expr(ck, env, ast->match.subject, expected);
    Expr *expr = match_new(ck, env, ast->span, body, UNMATCHED_RERAISES, expected);
    expr->kind = EXPR_TRY;
    infer_case_list(&(CaseList){ck, .ast = ast->match.cases}, expr, predef_type(ck, PREDEF_EXN));
    return expr;
}
