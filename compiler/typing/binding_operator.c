// Binding operators are checked as the applications that they stand for:
//     let* p = a and* q = b in e   ==>   ( let* ) (let x = a in ( and* ) x b) (fun (p, q) -> e)
// The inner `let` makes `a` run before `b`.
#include "typing/infer_expr.h"

#define COPY(ck, Type, ...) ((Type *)arena_copy((ck)->arena, &(Type){__VA_ARGS__}, sizeof(Type)))

static AstExpr *name_expr(Checker *ck, AstName name) {
    const AstPath *path = COPY(ck, AstPath, AST_PATH_NAME, name.span, .name = name.symbol);
    return COPY(ck, AstExpr, AST_EXPR_IDENT, name.span, .path = path);
}

static AstExpr *apply_operator(Checker *ck, Span span, AstName name, AstExpr *left,
                               AstExpr *right) {
    AstExpr *expr = COPY(ck, AstExpr, AST_EXPR_APPLY, span, .apply.function = name_expr(ck, name));
    VEC_PUSH(ck->arena, &expr->apply.arguments, (AstArgument){.value = left});
    VEC_PUSH(ck->arena, &expr->apply.arguments, (AstArgument){.value = right});
    return expr;
}

static AstExpr *combine_values(Checker *ck, AstExpr *left, AstBindingOperator right) {
    Span span = span_join(left->span, right.value->span);
    AstName hidden = {symbol_of(ck->comp, "_left operand"), left->span};
    AstPattern *pattern = COPY(ck, AstPattern, AST_PATTERN_VAR, left->span, .name = hidden);
    AstExpr *body = apply_operator(ck, span, right.name, name_expr(ck, hidden), right.value);
    AstExpr *let = COPY(ck, AstExpr, AST_EXPR_LET, span, .let.body = body);
    VEC_PUSH(ck->arena, &let->let.bindings.bindings, (AstBinding){span, pattern, .value = left});
    return let;
}

AstPattern *ast_pattern_pair(Checker *ck, AstPattern *left, AstPattern *right) {
    AstPattern *pair =
        COPY(ck, AstPattern, AST_PATTERN_TUPLE, .span = span_join(left->span, right->span));
    VEC_PUSH(ck->arena, &pair->elements, left);
    VEC_PUSH(ck->arena, &pair->elements, right);
    return pair;
}

Expr *infer_let_operator(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    AstBindingOperator all = ast->let_operator.bindings.items[0];
    for (uint32_t i = 1; i < ast->let_operator.bindings.count; i++) {
        AstBindingOperator next = ast->let_operator.bindings.items[i];
        all.value = combine_values(ck, all.value, next);
        all.pattern = ast_pattern_pair(ck, all.pattern, next.pattern);
    }
    AstFunction *rest = COPY(ck, AstFunction, .body = ast->let_operator.body);
    VEC_PUSH(ck->arena, &rest->params,
             (AstParam){AST_PARAM_VALUE, all.pattern->span, .pattern = all.pattern});
    AstExpr *function = COPY(ck, AstExpr, AST_EXPR_FUNCTION, ast->span, .function = rest);
    return infer_apply(ck, env, apply_operator(ck, ast->span, all.name, all.value, function),
                       expected);
}
