// Infers the types of `let`, in expressions and in structures.
#include "typing/check_modes.h"
#include "typing/exhaustive.h"
#include "typing/infer.h"
#include "typing/infer_expr.h"
#include "typing/infer_pattern.h"
#include "typing/letrec_check.h"
#include "typing/translate_type.h"
#include "typing/zero_alloc_claim.h"

// A binding whose pattern is checked, and whose value is not yet.
typedef struct {
    const AstBinding *ast;
    TypeVarScope *type_vars; // Each instance of a template has its own.
    Pattern *pattern;
    Type *scheme; // Of an explicitly polymorphic binding; otherwise NULL.
    // For `type a b. t`: `t` over those types, and the environment that has them.
    Type *over_locals;
    Types locals;
} Pending;

typedef struct {
    Checker *ck;
    const AstBindings *ast;
    PatternScope scope;
    VEC(Pending) pending;
} Group;

static Type *annotation_over_locals(Group *group, Pending *pending) {
    Checker *ck = group->ck;
    const Env *env = group->scope.env;
    level_enter(ck);
    FOR_EACH (var, pending->ast->abstract_types) {
        Kind kind = kind_read(ck, var.kind, KIND_VALUE);
        VEC_PUSH(ck->arena, &pending->locals,
                 type_declare_local(ck, &env, var.name.symbol, kind, var.name.span));
    }
    pending->over_locals = translate_type(ck, env, pending->ast->type);
    level_leave(ck);
    return type_abstract_over(ck, env, pending->over_locals, pending->locals, LEVEL_GENERIC);
}

static Type *binding_annotation(Group *group, Pending *pending) {
    Checker *ck = group->ck;
    const AstBinding *ast = pending->ast;
    if (ast->abstract_types.count)
        pending->scheme = annotation_over_locals(group, pending);
    else if (ast->type && ast->type->kind == AST_TYPE_POLY)
        pending->scheme = translate_poly_type(ck, group->scope.env, ast->type, &(Types){0});
    if (pending->scheme) return pending->scheme;
    if (ast->type) return translate_type_at(ck, group->scope.env, ast->type, ast->modes);
    if (!group->ast->recursive) return type_unknown(ck);
    // The first function is checked before any other can use it.
    return type_approximate(ck, group->pending.count ? group->scope.env : NULL, ast->value);
}

static bool is_variable(const Pattern *pattern) {
    return pattern->kind == PATTERN_BIND && pattern->bind.pattern->kind == PATTERN_ANY;
}

static void prepare_binding(Group *group, const AstBinding *ast) {
    Checker *ck = group->ck;
    TypeVarScope *outer_vars = ast->is_instance ? type_vars_open(ck) : ck->unit.type_vars;
    Pending pending = {.ast = ast, .type_vars = ck->unit.type_vars};
    Type *type = binding_annotation(group, &pending);
    group->scope.outer_modes = ast->modes;
    pending.pattern = infer_pattern(&group->scope, ast->pattern, type);
    pending.pattern->annotation = annotation_add(ck, pending.pattern->annotation, ast->modes);
    close_rows(ck, (Patterns){&pending.pattern, 1, 1});
    if (is_variable(pending.pattern)) {
        pending.pattern->bind.variable.decl->is_mutable = group->ast->is_mutable;
    } else if (group->ast->recursive || group->ast->is_mutable) {
        diag_error(ck->comp, ast->pattern->span,
                   "Only variables are allowed as left-hand side of let %s",
                   group->ast->recursive ? "rec" : "mutable");
    }
    VEC_PUSH(ck->arena, &group->pending, pending);
    type_vars_close(ck, outer_vars);
}

static Expr *infer_polymorphic_value(Checker *ck, const Env *env, const Pending *pending) {
    level_enter(ck);
    FOR_EACH (local, pending->locals)
        env = env_add_type(ck, env, type_path(local)->ident,
                           env_find_type(ck, env, type_path(local)));
    TypeCopier rigid = rigid_copier(ck);
    Type *type = pending->over_locals ? pending->over_locals : type_copy(&rigid, pending->scheme);
    Expr *value = infer_argument(ck, env, pending->ast->value, type);
    level_leave(ck);
    return value;
}

// The attributes of a binding belong to the function that it names.
static void pass_attributes(Checker *ck, AstAttributes attributes, const Expr *value) {
    if (value->kind != EXPR_FUNCTION || !attributes.count) return;
    AstAttributes all = {0};
    FOR_EACH (attribute, value->function->attributes) VEC_PUSH(ck->arena, &all, attribute);
    FOR_EACH (attribute, attributes) VEC_PUSH(ck->arena, &all, attribute);
    value->function->attributes = all;
}

static Binding infer_binding(Checker *ck, const Env *env, const Pending *pending) {
    const AstBinding *ast = pending->ast;
    Pattern *pattern = pending->pattern;
    TypeVarScope *outer_vars = ck->unit.type_vars;
    ck->unit.type_vars = pending->type_vars;
    Expr *value = pending->scheme ? infer_polymorphic_value(ck, env, pending)
                  : ast->type     ? infer_argument(ck, env, ast->value, pattern->type)
                                  : infer_expr(ck, env, ast->value, pattern->type);
    pass_attributes(ck, ast->attributes, value);
    Binding binding = {ast->span, pattern, value, .attributes = ast->attributes};
    zero_alloc_claim_bind(ck, &binding);
    type_vars_close(ck, outer_vars);
    return binding;
}

// The scheme's own variables become rigid, so that the value restriction cannot take them quietly,
// and its other variables are generalised with them.
static void reopen_scheme(Checker *ck, const Pending *pending) {
    if (!pending->scheme || !is_variable(pending->pattern)) return;
    TypeCopier rigid = rigid_copier(ck);
    Pattern *pattern = pending->pattern;
    pattern->type = pattern->bind.pattern->type = type_copy(&rigid, pending->scheme);
    pattern->bind.variable.decl->type = pattern->type;
}

static void generalize_group(const Group *group, const Bindings *bindings) {
    Checker *ck = group->ck;
    FOR_EACH (binding, bindings->bindings) {
        if (group->ast->is_mutable || group->scope.binds_modules)
            type_lower(ck, binding.pattern->type);
        else if (expr_is_expansive(binding.value) &&
                 !type_restrict(ck, group->scope.env, binding.pattern->type))
            diag_error(
                ck->comp, binding.value->span,
                "This definition is not a function or a constant, so it is less general than %s",
                type_text(ck, binding.pattern->type));
    }
    FOR_EACH (variable, bindings->variables) type_generalize(ck, variable.decl->type);
}

// Call it one level deeper than the `let`, to which it returns. Extends `*env`.
static Bindings *infer_bindings(Group *group, const Env **env) {
    Checker *ck = group->ck;
    uint32_t errors = ck->comp->error_count;
    FOR_INDEX (i, group->ast->bindings) prepare_binding(group, &group->ast->bindings.items[i]);
    Bindings *bindings = NEW(ck->arena, Bindings);
    bindings->recursive = group->ast->recursive;
    bindings->variables = group->scope.variables;
    const Env *extended = pattern_scope_env(&group->scope);
    FOR_EACH (pending, group->pending)
        VEC_PUSH(ck->arena, &bindings->bindings,
                 infer_binding(ck, bindings->recursive ? extended : *env, &pending));
    FOR_EACH (pending, group->pending) reopen_scheme(ck, &pending);
    if (ck->comp->error_count == errors) {
        FOR_INDEX (i, bindings->bindings)
            bindings->bindings.items[i].is_partial =
                !pattern_check_total(ck, *env, bindings->bindings.items[i].pattern);
        if (bindings->recursive) letrec_check(ck, bindings);
    }
    level_leave(ck);
    generalize_group(group, bindings);
    *env = extended;
    return bindings;
}

static bool has_constructor(const AstPattern *pattern) {
    if (pattern->kind == AST_PATTERN_CONSTRUCT)
        return !symbol_is(pattern->construct.path->name, "()");
    if (pattern->kind == AST_PATTERN_ALIAS) return has_constructor(pattern->alias.pattern);
    if (pattern->kind == AST_PATTERN_CONSTRAINT)
        return has_constructor(pattern->constraint.pattern);
    if (pattern->kind == AST_PATTERN_OPEN) return has_constructor(pattern->open.pattern);
    if (pattern->kind == AST_PATTERN_LAZY) return has_constructor(pattern->inner);
    if (pattern->kind == AST_PATTERN_VARIANT)
        return pattern->variant.argument && has_constructor(pattern->variant.argument);
    if (pattern->kind == AST_PATTERN_TUPLE || pattern->kind == AST_PATTERN_UNBOXED_TUPLE)
        FOR_EACH (element, pattern->elements)
            if (has_constructor(element)) return true;
    if (pattern->kind == AST_PATTERN_RECORD)
        FOR_EACH (field, pattern->record.fields)
            if (has_constructor(field.pattern)) return true;
    return pattern->kind == AST_PATTERN_UNPACK || pattern->kind == AST_PATTERN_OR;
}

// A constructor may belong to a GADT, which needs the type of the value first: that is a match.
static bool is_match(const AstBindings *group) {
    const AstBinding *only = &group->bindings.items[0];
    return group->bindings.count == 1 && !group->recursive && !group->is_mutable && !only->type &&
           !only->modes.count && has_constructor(only->pattern);
}

static Expr *infer_as_match(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    const AstBinding *only = &ast->let.bindings.bindings.items[0];
    AstExpr *subject = only->value;
    AstExpr constrained = {AST_EXPR_CONSTRAINT, subject->span, .constraint.value = subject};
    if (only->pattern->kind == AST_PATTERN_CONSTRAINT) {
        constrained.constraint.to.type = only->pattern->constraint.type;
        subject = &constrained;
    }
    AstCase single = {only->pattern, .body = ast->let.body};
    AstExpr match = {AST_EXPR_MATCH, ast->span, .match = {subject, {&single, 1, 1}}};
    return infer_match(ck, env, &match, expected);
}

Expr *infer_let(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    if (is_match(&ast->let.bindings)) return infer_as_match(ck, env, ast, expected);
    Expr *expr = expr_new(ck, env, EXPR_LET, ast->span, expected);
    Group group = {ck, &ast->let.bindings, .scope = {ck, .env = env}};
    level_enter(ck);
    expr->let.bindings = infer_bindings(&group, &env);
    // The types of unpacked modules were bound one level deeper.
    ck->unit.level += group.scope.binds_modules;
    expr->let.body = infer_expr(ck, env, ast->let.body, expected);
    ck->unit.level -= group.scope.binds_modules;
    return expr;
}

// An item is checked whole before its modes are. One of a local module waits for the item that
// holds it, which knows the closures and regions around it.
typedef struct {
    uint32_t errors;
    bool was_in_expression;
    TypeVarScope *type_vars;
} ItemState;

static ItemState item_enter(Checker *ck) {
    level_enter(ck);
    ItemState state = {ck->comp->error_count, ck->unit.in_expression, type_vars_open(ck)};
    ck->unit.in_expression = true;
    return state;
}

static Bindings *item_leave(Checker *ck, ItemState state, Bindings *bindings) {
    type_vars_close(ck, state.type_vars);
    ck->unit.in_expression = state.was_in_expression;
    if (!state.was_in_expression && ck->comp->error_count == state.errors)
        check_modes(ck, bindings);
    FOR_EACH (variable, bindings->variables) VEC_PUSH(ck->arena, &ck->unit.values, variable.decl);
    return bindings;
}

Bindings *infer_structure_let(Checker *ck, const Env **env, const AstBindings *ast) {
    ItemState state = item_enter(ck);
    Group group = {ck, ast, .scope = {ck, .env = *env}};
    Bindings *bindings = infer_bindings(&group, env);
    Span span = ast->bindings.items[0].span;
    if (ast->is_mutable)
        diag_error(ck->comp, span, "let mutable is not allowed at the top level of a structure");
    if (group.scope.binds_modules)
        diag_error(ck->comp, span,
                   "Modules are not allowed in this pattern: write module M = (val ...)");
    return item_leave(ck, state, bindings);
}

Bindings *infer_unpacked(Checker *ck, const Env *env, const AstExpr *expr, Type *expected) {
    ItemState state = item_enter(ck);
    Expr *value = infer_expr(ck, env, expr, expected ? expected : type_unknown(ck));
    level_leave(ck);
    Bindings *bindings = NEW(ck->arena, Bindings);
    Pattern *any = pattern_new(ck, env, PATTERN_ANY, expr->span, value->type);
    bindings->is_unpacked = expected != NULL;
    VEC_PUSH(ck->arena, &bindings->bindings, (Binding){expr->span, any, .value = value});
    return item_leave(ck, state, bindings);
}

Bindings *infer_structure_expr(Checker *ck, const Env *env, const AstExpr *expr) {
    return infer_unpacked(ck, env, expr, NULL);
}
