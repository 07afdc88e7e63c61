// Building expressions, above all for the forms that stand for other forms.
#include "syntax/parser.h"

AstExpr *make_expr(Parser *parser, AstExpr expr, Span start) {
    expr.span = since(parser, start);
    return arena_copy(parser->arena, &expr, sizeof expr);
}

AstExpr *path_expr(Parser *parser, const AstPath *path) {
    AstExpr expr = {.kind = AST_EXPR_IDENT, .span = path->span, .path = path};
    return arena_copy(parser->arena, &expr, sizeof expr);
}

AstExpr *name_expr(Parser *parser, AstName name) {
    return path_expr(parser, make_path(parser, NULL, name));
}

AstExpr *call_expr(Parser *parser, AstExpr *function, AstExprs arguments, Span start) {
    AstExpr call = {.kind = AST_EXPR_APPLY, .apply.function = function};
    FOR_EACH (argument, arguments)
        VEC_PUSH(parser->arena, &call.apply.arguments, {.value = argument});
    return make_expr(parser, call, start);
}

AstExpr *constructor_expr(Parser *parser, const AstPath *path) {
    return make_expr(parser, (AstExpr){.kind = AST_EXPR_CONSTRUCT, .construct.path = path},
                     path->span);
}

AstExpr *cons_expr(Parser *parser, AstExpr *head, AstExpr *tail) {
    AstExpr *pair = make_expr(parser, (AstExpr){.kind = AST_EXPR_TUPLE}, head->span);
    VEC_PUSH(parser->arena, &pair->elements, head);
    VEC_PUSH(parser->arena, &pair->elements, tail);
    AstExpr *cell = constructor_expr(parser, builtin_path(parser, "::", pair->span));
    cell->construct.argument = pair;
    return cell;
}

AstExpr *constrain_expr(Parser *parser, AstExpr *value, AstConstraint to, Span start) {
    if (!to.type && !to.coercion && to.modes.count == 0) return value;
    return make_expr(parser, (AstExpr){.kind = AST_EXPR_CONSTRAINT, .constraint = {value, to}},
                     start);
}

AstExpr *prefix_expr(Parser *parser, AstName operation, AstExpr *operand) {
    AstExprs operands = {&operand, 1, 1};
    return call_expr(parser, name_expr(parser, operation), operands, operation.span);
}

AstExpr *infix_expr(Parser *parser, AstName operation, AstExpr *left, AstExpr *right) {
    AstExprs operands = {(AstExpr *[]){left, right}, 2, 2};
    return call_expr(parser, name_expr(parser, operation), operands, left->span);
}

bool is_number(AstConstant constant) {
    return constant.kind != AST_CONSTANT_CHAR && constant.kind != AST_CONSTANT_STRING;
}

// The least integer of each type is its own negation.
AstConstant negate_constant(AstConstant constant) {
    if (constant.kind == AST_CONSTANT_FLOAT) {
        constant.real = -constant.real;
        return constant;
    }
    int64_t least = constant.kind == AST_CONSTANT_INT     ? INT64_MIN / 2
                    : constant.kind == AST_CONSTANT_INT32 ? INT32_MIN
                                                          : INT64_MIN;
    if (constant.integer != least) constant.integer = -constant.integer;
    return constant;
}
