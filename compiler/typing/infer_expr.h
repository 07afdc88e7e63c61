// What the files that infer expressions share. The expected type is pushed inwards, where it
// selects constructors and fields; each function here leaves its expression having that type, or
// reports why not.
#pragma once

#include "syntax/ast.h"
#include "typing/predef.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/typedtree.h"
#include "typing/unify.h"

// infer_expr.c
Expr *infer_expr(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
// With no expectation.
Expr *infer_alone(Checker *ck, const Env *env, const AstExpr *ast);
// Like `infer_expr`, but a variable may be an inline record here.
Expr *infer_record_operand(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
// `(ast : type :> coercion)`. The modes of `to` serve only to read its arrows.
Expr *infer_constrained(Checker *ck, const Env *env, const AstExpr *ast, AstConstraint to,
                        Type *expected);
Expr *expr_new(Checker *ck, const Env *env, ExprKind kind, Span span, Type *type);
// Stands for an expression whose mistake has been reported.
Expr *expr_error(Checker *ck, const Env *env, Span span, Type *expected);
Expr *expr_variable(Checker *ck, const Env *env, Variable variable, Span span);
// Reports it unless `expr` can be used at type `expected`. Returns `expr`.
Expr *expr_expect(Checker *ck, Expr *expr, Type *expected);
// Reports "<subject> <actual> <relation> <expected>", and the reason.
void report_mismatch(Checker *ck, const Env *env, Span span, const char *subject, Type *actual,
                     const char *relation, Type *expected, const Mismatch *why);
Type *constant_type(Checker *ck, AstConstant constant);
// A variable for a type of any layout.
Type *type_unknown(Checker *ck);
// `first`, which may be NULL, completed by the words of `modes`; NULL if there are none.
const ModeWords *annotation_add(Checker *ck, const ModeWords *first, AstModes modes);

// infer_function.c
Expr *infer_function(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
Expr *infer_new_type(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
// `fun () -> ast`, with the modes of plain OCaml.
Expr *infer_thunk(Checker *ck, const Env *env, const AstExpr *ast, Type *result);
// A function with the modes of plain OCaml that matches its argument, or the tuple of its
// arguments.
Expr *infer_handler(Checker *ck, const Env *env, Span span, Types parameters, AstCases cases,
                    Unmatched unmatched, Type *result);
// The arrows that a recursive definition visibly has, so that its uses can give labels in any
// order.
// Unless `env` is NULL, they include its annotations.
Type *type_approximate(Checker *ck, const Env *env, const AstExpr *ast);
// An arrow with that label, and unknown types and modes.
Type *arrow_unknown(Checker *ck, AstLabel label);
// `type` with a new variable in place of each of the locally abstract types `locals`.
Type *type_abstract_over(Checker *ck, const Env *env, Type *type, Types locals, uint32_t level);

// infer_apply.c
Expr *infer_apply(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
// Like `infer_expr`, but a function loses the optional parameters that `expected` lacks.
Expr *infer_argument(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
// "labelled ~x", or "not labelled".
const char *label_describe(Checker *ck, AstLabel label);
// The `t` of `t option`.
Type *option_contents(Checker *ck, const Env *env, Type *option);

// binding_operator.c
Expr *infer_let_operator(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
AstPattern *ast_pattern_pair(Checker *ck, AstPattern *left, AstPattern *right);

// infer_data.c
Type *tuple_unknown(Checker *ck, bool unboxed, uint32_t count);
Type *array_unknown(Checker *ck);
// An open row with one tag. `argument` may be NULL.
Type *variant_of_tag(Checker *ck, Symbol name, bool required, Type *argument);
// Reports it unless the constructor has `count` arguments.
bool constructor_takes(Checker *ck, const ConstructorDecl *constructor, uint32_t count, Span span);
Expr *infer_tuple(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
Expr *infer_array(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
Expr *infer_construct(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
Expr *infer_variant(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
Expr *infer_record(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
Expr *infer_field(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
Expr *infer_set_field(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);

// infer_match.c
Expr *infer_match(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
Expr *infer_try(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);
// A match on `subject`, whose type is not generalised.
Expr *infer_cases(Checker *ck, const Env *env, Span span, Expr *subject, AstCases cases,
                  Unmatched unmatched, Type *expected);

// infer_let.c
Expr *infer_let(Checker *ck, const Env *env, const AstExpr *ast, Type *expected);

// coerce.c: gives `expr` the type `target`, if its own is a subtype of that. Returns `expr`.
Expr *expr_coerce(Checker *ck, Expr *expr, const AstType *target);

// expansive.c: whether evaluating it may create state, so that its type must not be generalised.
bool expr_is_expansive(const Expr *expr);
