// Infers the types of expressions: the dispatch, and the forms that need no file of their own.
#include "typing/infer_expr.h"
#include "typing/disambiguate.h"
#include "typing/format_string.h"
#include "typing/infer_module.h"
#include "typing/infer_pattern.h"
#include "typing/lookup.h"
#include "typing/translate_type.h"
#include "typing/value_instance.h"

Type *type_unknown(Checker *ck) {
    return type_var(ck, KIND_UNKNOWN);
}

Expr *expr_new(Checker *ck, const Env *env, ExprKind kind, Span span, Type *type) {
    Expr *expr = NEW(ck->arena, Expr);
    *expr = (Expr){kind, span, type, .env = env};
    return expr;
}

Expr *expr_error(Checker *ck, const Env *env, Span span, Type *expected) {
    Type *error = type_error(ck);
    if (expected) unify(ck, env, error, expected, NULL);
    return expr_new(ck, env, EXPR_UNREACHABLE, span, error);
}

Expr *expr_variable(Checker *ck, const Env *env, Variable variable, Span span) {
    Expr *expr = expr_new(ck, env, EXPR_VARIABLE, span, variable.decl->type);
    expr->variable.path = path_ident(ck, variable.ident);
    expr->variable.decl = variable.decl;
    return expr;
}

void report_mismatch(Checker *ck, const Env *env, Span span, const char *subject, Type *actual,
                     const char *relation, Type *expected, const Mismatch *why) {
    TypePrinter printer = {.ck = ck};
    const char *actual_text = print_type(&printer, actual);
    const char *expected_text = print_type(&printer, expected);
    Diag *diag = diag_error(ck->comp, span, "%s %s %s %s%s", subject, actual_text, relation,
                            expected_text, mismatch_explain(ck, env, why, actual, expected));
    mismatch_add_notes(ck, diag, why);
}

Expr *expr_expect(Checker *ck, Expr *expr, Type *expected) {
    Mismatch why;
    if (!type_subsumes(ck, expr->env, expr->type, expected, &why))
        report_mismatch(ck, expr->env, expr->span, "This expression has type", expr->type,
                        "but an expression was expected of type", expected, &why);
    return expr;
}

// A node of a predefined type.
static Expr *expr_of(Checker *ck, const Env *env, ExprKind kind, const AstExpr *ast,
                     PredefType type) {
    return expr_new(ck, env, kind, ast->span, predef_type(ck, type));
}

static Expr *infer_predefined(Checker *ck, const Env *env, const AstExpr *ast, PredefType type) {
    return infer_expr(ck, env, ast, predef_type(ck, type));
}

Type *constant_type(Checker *ck, AstConstant constant) {
    static const PredefType types[][2] = {
        [AST_CONSTANT_INT] = {PREDEF_INT, PREDEF_INT},
        [AST_CONSTANT_CHAR] = {PREDEF_CHAR, PREDEF_CHAR},
        [AST_CONSTANT_INT32] = {PREDEF_INT32, PREDEF_UNBOXED_INT32},
        [AST_CONSTANT_INT64] = {PREDEF_INT64, PREDEF_UNBOXED_INT64},
        [AST_CONSTANT_NATIVEINT] = {PREDEF_NATIVEINT, PREDEF_UNBOXED_NATIVEINT},
        [AST_CONSTANT_FLOAT] = {PREDEF_FLOAT, PREDEF_UNBOXED_FLOAT},
        [AST_CONSTANT_STRING] = {PREDEF_STRING, PREDEF_STRING},
    };
    return predef_type(ck, types[constant.kind][constant.unboxed]);
}

static Expr *infer_constant(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    bool is_format = ast->constant.kind == AST_CONSTANT_STRING &&
                     type_is(ck, env, expected, predef_path(ck, PREDEF_FORMAT6));
    Type *type = is_format ? format_string_type(ck, ast->constant.string, ast->span)
                           : constant_type(ck, ast->constant);
    Expr *expr = expr_new(ck, env, EXPR_CONSTANT, ast->span, type);
    expr->constant = ast->constant;
    return expr_expect(ck, expr, expected);
}

static Expr *infer_name(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    const Path *path;
    const ValueDecl *decl = lookup_value(ck, env, ast->path, &path);
    if (!decl) return expr_error(ck, env, ast->span, expected);
    Expr *expr = expr_new(ck, env, EXPR_VARIABLE, ast->span, value_instance(ck, decl));
    expr->variable.path = path;
    expr->variable.decl = decl;
    return expected ? expr_expect(ck, expr, expected) : expr;
}

static Expr *infer_variable(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = infer_name(ck, env, ast, expected);
    const Type *type = type_resolve(expr->type);
    if (type->kind == TYPE_CONSTRUCTOR && path_is_inline_record(type->constructor.path))
        diag_error(ck->comp, ast->span,
                   "This form is not allowed as the type of the inlined record could escape");
    return expr;
}

Expr *infer_record_operand(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    if (ast->kind == AST_EXPR_IDENT) return infer_name(ck, env, ast, expected);
    return infer_expr(ck, env, ast, expected);
}

static Expr *infer_set_variable(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    AstName name = ast->set_variable.name;
    const Path *path;
    const ValueDecl *decl =
        lookup_value(ck, env, &(AstPath){AST_PATH_NAME, name.span, .name = name.symbol}, &path);
    if (decl && !decl->is_mutable)
        diag_error(ck->comp, ast->span,
                   "The variable %s is not mutable. Bind it with `let mutable` to assign to it",
                   name.symbol->text);
    if (!decl || !decl->is_mutable) return expr_error(ck, env, ast->span, expected);
    Expr *expr = expr_of(ck, env, EXPR_SET_VARIABLE, ast, PREDEF_UNIT);
    expr->set_variable.variable = (Variable){path->ident, (ValueDecl *)decl};
    expr->set_variable.value = infer_expr(ck, env, ast->set_variable.value, decl->type);
    return expr_expect(ck, expr, expected);
}

static Expr *infer_if(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    const AstExpr *otherwise = ast->conditional.else_branch;
    Type *type = otherwise ? expected : predef_type(ck, PREDEF_UNIT);
    Expr *expr = expr_new(ck, env, EXPR_IF, ast->span, type);
    expr->conditional.condition =
        infer_predefined(ck, env, ast->conditional.condition, PREDEF_BOOL);
    expr->conditional.then_branch = infer_expr(ck, env, ast->conditional.then_branch, type);
    if (otherwise) expr->conditional.else_branch = infer_expr(ck, env, otherwise, type);
    return expr_expect(ck, expr, expected);
}

static Expr *infer_statement(Checker *ck, const Env *env, const AstExpr *ast) {
    Expr *expr = infer_alone(ck, env, ast);
    Type *type = type_expand(ck, env, expr->type);
    if (type->kind == TYPE_ARROW && expr->kind == EXPR_APPLY)
        diag_warning(ck->comp, ast->span, 5, "ignored-partial-application",
                     "this function application is partial, maybe some arguments are missing.");
    else if (type->kind != TYPE_VAR && type->kind != TYPE_ERROR &&
             !type_is(ck, env, type, predef_path(ck, PREDEF_UNIT)))
        diag_warning(ck->comp, ast->span, 10, "non-unit-statement",
                     "this expression should have type unit.");
    return expr;
}

static Expr *infer_sequence(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = expr_new(ck, env, EXPR_SEQUENCE, ast->span, expected);
    FOR_EACH (step, ast->elements)
        VEC_PUSH(ck->arena, &expr->elements,
                 step == VEC_LAST(ast->elements) ? infer_expr(ck, env, step, expected)
                                                 : infer_statement(ck, env, step));
    return expr;
}

static bool is_boolean(const Expr *expr, bool value) {
    return expr->kind == EXPR_CONSTRUCT && expr->construct.constructor->tag == value;
}

static Expr *infer_while(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = expr_of(ck, env, EXPR_WHILE, ast, PREDEF_UNIT);
    expr->while_loop.condition = infer_predefined(ck, env, ast->while_loop.condition, PREDEF_BOOL);
    expr->while_loop.body = infer_statement(ck, env, ast->while_loop.body);
    if (is_boolean(expr->while_loop.condition, true)) expr->type = type_var(ck, KIND_VALUE_OR_NULL);
    return expr_expect(ck, expr, expected);
}

static Expr *infer_for(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = expr_of(ck, env, EXPR_FOR, ast, PREDEF_UNIT);
    expr->for_loop.downward = ast->for_loop.downward;
    expr->for_loop.first = infer_predefined(ck, env, ast->for_loop.first, PREDEF_INT);
    expr->for_loop.last = infer_predefined(ck, env, ast->for_loop.last, PREDEF_INT);
    Variable index = variable_new(ck, ast->for_loop.index, predef_type(ck, PREDEF_INT));
    expr->for_loop.index = index;
    const Env *inside = env_add_value(ck, env, index.ident, index.decl);
    expr->for_loop.body = infer_statement(ck, inside, ast->for_loop.body);
    return expr_expect(ck, expr, expected);
}

const ModeWords *annotation_add(Checker *ck, const ModeWords *first, AstModes modes) {
    if (!modes.count) return first;
    ModeWords words = mode_words_read(ck, modes);
    if (first) words = mode_words_merge(*first, words);
    return arena_copy(ck->arena, &words, sizeof words);
}

Expr *infer_constrained(Checker *ck, const Env *env, const AstExpr *ast, AstConstraint to,
                        Type *expected) {
    if (!to.type && !to.coercion) return infer_expr(ck, env, ast, expected);
    Type *type = to.type ? translate_type_at(ck, env, to.type, to.modes) : type_unknown(ck);
    Expr *expr = infer_argument(ck, env, ast, type);
    expr->type = type;
    if (to.coercion) expr_coerce(ck, expr, to.coercion);
    return expr_expect(ck, expr, expected);
}

static Expr *infer_constraint(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = infer_constrained(ck, env, ast->constraint.value, ast->constraint.to, expected);
    expr->annotation = annotation_add(ck, expr->annotation, ast->constraint.to.modes);
    return expr;
}

static TypedItem *infer_item(Checker *ck, const Env **env, const AstExpr *ast, AstExpr **body) {
    if (ast->kind == AST_EXPR_LET_MODULE) {
        *body = ast->let_module.body;
        return infer_local_module(ck, env, ast->let_module.name, ast->let_module.module);
    }
    if (ast->kind == AST_EXPR_LET_EXCEPTION) {
        *body = ast->let_exception.body;
        return infer_local_exception(ck, env, ast->let_exception.constructor);
    }
    *body = ast->open.body;
    return infer_local_open(ck, env, ast->open.module);
}

// The item's types are bound one level deeper than `expected`, so they cannot escape into it.
static Expr *infer_let_item(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = expr_new(ck, env, EXPR_LET_ITEM, ast->span, expected);
    AstExpr *body;
    level_enter(ck);
    expr->let_item.item = infer_item(ck, &env, ast, &body);
    expr->let_item.body = infer_expr(ck, env, body, expected);
    level_leave(ck);
    return expr->let_item.item ? expr : expr->let_item.body;
}

static Expr *infer_package(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = expr_new(ck, env, EXPR_PACK, ast->span, expected);
    expr->pack = infer_pack(ck, env, ast->pack, expected);
    return expr;
}

static Expr *infer_assert(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = expr_of(ck, env, EXPR_ASSERT, ast, PREDEF_UNIT);
    expr->inner = infer_predefined(ck, env, ast->inner, PREDEF_BOOL);
    if (is_boolean(expr->inner, false)) expr->type = expected;
    return expr_expect(ck, expr, expected);
}

static Expr *infer_lazy(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Type *contents = type_var(ck, KIND_VALUE);
    Type *type = type_constructor1(ck, predef_path(ck, PREDEF_LAZY), contents);
    Expr *expr = expr_expect(ck, expr_new(ck, env, EXPR_LAZY, ast->span, type), expected);
    expr->inner = infer_thunk(ck, env, ast->inner, contents);
    return expr;
}

static Expr *infer_stack(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = infer_expr(ck, env, ast->inner, expected);
    expr->is_stack = true;
    expr->span = ast->span;
    return expr;
}

static Expr *infer_exclave(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *expr = expr_new(ck, env, EXPR_EXCLAVE, ast->span, expected);
    expr->inner = infer_expr(ck, env, ast->inner, expected);
    return expr;
}

static Expr *infer_extension_constructor(Checker *ck, const Env *env, const AstExpr *ast,
                                         Type *expected) {
    const ConstructorDecl *constructor = choose_constructor(ck, env, ast->path, type_unknown(ck));
    if (!constructor) return expr_error(ck, env, ast->span, expected);
    if (constructor->form != CONSTRUCTOR_EXTENSION)
        diag_error(ck->comp, ast->span, "This constructor does not belong to an extensible type");
    Expr *expr = expr_of(ck, env, EXPR_EXTENSION_CONSTRUCTOR, ast, PREDEF_EXTENSION_CONSTRUCTOR);
    expr->extension_constructor = constructor;
    return expr_expect(ck, expr, expected);
}

Expr *infer_expr(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    switch (ast->kind) {
    case AST_EXPR_IDENT: return infer_variable(ck, env, ast, expected);
    case AST_EXPR_CONSTANT: return infer_constant(ck, env, ast, expected);
    case AST_EXPR_LET: return infer_let(ck, env, ast, expected);
    case AST_EXPR_FUNCTION: return infer_function(ck, env, ast, expected);
    case AST_EXPR_APPLY: return infer_apply(ck, env, ast, expected);
    case AST_EXPR_MATCH: return infer_match(ck, env, ast, expected);
    case AST_EXPR_TRY: return infer_try(ck, env, ast, expected);
    case AST_EXPR_TUPLE:
    case AST_EXPR_UNBOXED_TUPLE: return infer_tuple(ck, env, ast, expected);
    case AST_EXPR_CONSTRUCT: return infer_construct(ck, env, ast, expected);
    case AST_EXPR_VARIANT: return infer_variant(ck, env, ast, expected);
    case AST_EXPR_RECORD:
    case AST_EXPR_UNBOXED_RECORD: return infer_record(ck, env, ast, expected);
    case AST_EXPR_FIELD:
    case AST_EXPR_UNBOXED_FIELD: return infer_field(ck, env, ast, expected);
    case AST_EXPR_SET_FIELD: return infer_set_field(ck, env, ast, expected);
    case AST_EXPR_SET_VARIABLE: return infer_set_variable(ck, env, ast, expected);
    case AST_EXPR_ARRAY: return infer_array(ck, env, ast, expected);
    case AST_EXPR_IF: return infer_if(ck, env, ast, expected);
    case AST_EXPR_SEQUENCE: return infer_sequence(ck, env, ast, expected);
    case AST_EXPR_WHILE: return infer_while(ck, env, ast, expected);
    case AST_EXPR_FOR: return infer_for(ck, env, ast, expected);
    case AST_EXPR_CONSTRAINT: return infer_constraint(ck, env, ast, expected);
    case AST_EXPR_LET_MODULE:
    case AST_EXPR_LET_EXCEPTION:
    case AST_EXPR_OPEN: return infer_let_item(ck, env, ast, expected);
    case AST_EXPR_LET_OPERATOR: return infer_let_operator(ck, env, ast, expected);
    case AST_EXPR_NEW_TYPE: return infer_new_type(ck, env, ast, expected);
    case AST_EXPR_PACK: return infer_package(ck, env, ast, expected);
    case AST_EXPR_ASSERT: return infer_assert(ck, env, ast, expected);
    case AST_EXPR_LAZY: return infer_lazy(ck, env, ast, expected);
    case AST_EXPR_STACK: return infer_stack(ck, env, ast, expected);
    case AST_EXPR_EXCLAVE: return infer_exclave(ck, env, ast, expected);
    case AST_EXPR_EXTENSION_CONSTRUCTOR: return infer_extension_constructor(ck, env, ast, expected);
    case AST_EXPR_UNREACHABLE: return expr_new(ck, env, EXPR_UNREACHABLE, ast->span, expected);
    }
    UNREACHABLE();
}

// A name needs no unification, which makes the commonest case cheap.
Expr *infer_alone(Checker *ck, const Env *env, const AstExpr *ast) {
    if (ast->kind == AST_EXPR_IDENT) return infer_variable(ck, env, ast, NULL);
    return infer_expr(ck, env, ast, type_unknown(ck));
}
