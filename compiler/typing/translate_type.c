#include "typing/translate_type.h"
#include "typing/lookup.h"
#include "typing/package.h"
#include "typing/predef.h"
#include "typing/print_type.h"
#include "typing/scheme.h"
#include "typing/translate_row.h"
#include "typing/type_kind.h"

struct TypeVarScope {
    uint32_t level;
    Map by_name;
    Types variables;
    Map annotated;       // The variables that have a written kind.
    bool is_declaration; // All its variables will be generalised together.
    Requirements *postponed;
};

TypeVarScope *type_vars_open(Checker *ck) {
    TypeVarScope *previous = ck->unit.type_vars;
    ck->unit.type_vars = NEW(ck->arena, TypeVarScope);
    ck->unit.type_vars->level = ck->unit.level;
    return previous;
}

void type_vars_close(Checker *ck, TypeVarScope *previous) {
    ck->unit.type_vars = previous;
}

TypeVarScope *declaration_vars_open(Checker *ck, Requirements *postponed) {
    level_enter(ck);
    TypeVarScope *previous = type_vars_open(ck);
    ck->unit.type_vars->is_declaration = true;
    ck->unit.type_vars->postponed = postponed;
    return previous;
}

void declaration_vars_close(Checker *ck, TypeVarScope *previous, unsigned promises) {
    const TypeVarScope *scope = ck->unit.type_vars;
    FOR_EACH (original, scope->variables) {
        Type *var = type_resolve(original);
        if (var->kind != TYPE_VAR || map_get(&scope->annotated, original)) continue;
        Kind *kind = &var->var.kind;
        if (kind->layout.kind == LAYOUT_UNKNOWN) kind->layout.kind = LAYOUT_VALUE;
        if (kind->layout.kind == LAYOUT_VALUE) kind->promises |= promises;
    }
    type_vars_close(ck, previous);
    level_leave(ck);
}

Type *translate_type_var(Checker *ck, const Env *env, AstTypeVar written) {
    TypeVarScope *scope = ck->unit.type_vars;
    Symbol name = written.name.symbol;
    Type *var = name ? map_get(&scope->by_name, name) : NULL;
    Kind kind = kind_read(ck, written.kind, KIND_UNKNOWN);
    if (!var) {
        var = type_var(ck, kind);
        var->var.name = name;
        VEC_PUSH(ck->arena, &scope->variables, var);
        if (name) {
            var->level = scope->level;
            map_put(ck->arena, &scope->by_name, name, var);
        }
    } else if (written.kind) {
        type_require_kind(ck, env, var, kind, written.kind->span);
    }
    if (written.kind && kind.layout.kind != LAYOUT_UNKNOWN)
        map_put(ck->arena, &scope->annotated, var, var);
    return var;
}

void translate_require_kind(Checker *ck, const Env *env, Type *type, Kind kind, Span span) {
    Requirements *postponed = ck->unit.type_vars->postponed;
    if (postponed && type_resolve(type)->kind != TYPE_VAR)
        VEC_PUSH(ck->arena, postponed, {type, span, kind, NULL});
    else
        type_require_kind(ck, env, type, kind, span);
}

static bool has_constraints(const TypeDecl *decl) {
    FOR_INDEX (i, decl->params) {
        Type *parameter = type_resolve(decl->params.items[i]);
        if (parameter->kind != TYPE_VAR) return true;
        for (uint32_t j = 0; j < i; j++)
            if (type_resolve(decl->params.items[j]) == parameter) return true;
    }
    return false;
}

static void meet_constraints(Checker *ck, const Env *env, const TypeDecl *decl, Types arguments,
                             Span span) {
    TypeCopier instance = instance_copier(ck);
    FOR_INDEX (i, arguments) {
        Type *argument = arguments.items[i], *wanted = type_copy(&instance, decl->params.items[i]);
        if (unify(ck, env, argument, wanted, NULL)) continue;
        TypePrinter printer = {.ck = ck};
        const char *given = print_type(&printer, argument);
        diag_error(ck->comp, span, "The type argument %s should be an instance of %s", given,
                   print_type(&printer, wanted));
        return;
    }
}

void requirements_check(Checker *ck, const Env *env, Requirements requirements) {
    FOR_EACH (requirement, requirements) {
        if (!requirement.applied) {
            type_require_kind(ck, env, requirement.type, requirement.kind, requirement.span);
            continue;
        }
        TypeCopier rigid = rigid_copier(ck);
        Types arguments = type_copy_all(&rigid, requirement.type->constructor.arguments);
        meet_constraints(ck, env, requirement.applied, arguments, requirement.span);
    }
}

static Types translate_all(Checker *ck, const Env *env, AstTypes written) {
    Types types = {0};
    FOR_EACH (type, written) VEC_PUSH(ck->arena, &types, translate_type(ck, env, type));
    return types;
}

static void check_arguments(Checker *ck, const Env *env, const TypeDecl *decl, Type *applied,
                            const AstType *written) {
    Types arguments = applied->constructor.arguments;
    if (!arguments.count) return;
    // The variances of a declaration are the last thing to be filled in.
    bool is_being_declared = !decl->variances.count;
    if (is_being_declared && ck->unit.type_vars->postponed) {
        VEC_PUSH(ck->arena, ck->unit.type_vars->postponed,
                 {.type = applied, .span = written->span, .applied = decl});
    } else if (has_constraints(decl)) {
        meet_constraints(ck, env, decl, arguments, written->span);
        return;
    }
    FOR_INDEX (i, arguments) {
        Type *parameter = type_resolve(decl->params.items[i]);
        if (parameter->kind == TYPE_VAR)
            translate_require_kind(ck, env, arguments.items[i], parameter->var.kind,
                                   written->constructor.arguments.items[i]->span);
    }
}

static Type *translate_constructor(Checker *ck, const Env *env, const AstType *type) {
    const Path *path = NULL;
    const TypeDecl *decl = lookup_type(ck, env, type->constructor.path, &path);
    if (!decl) return type_error(ck);
    AstType application = *type;
    AstTypes *written = &application.constructor.arguments;
    // One `_` stands for all the arguments.
    AstType *first = written->count == 1 ? written->items[0] : NULL;
    if (first && first->kind == AST_TYPE_VAR && !first->var.name.symbol) {
        written->capacity = written->count;
        while (written->count < decl->params.count) VEC_PUSH(ck->arena, written, first);
    }
    if (written->count != decl->params.count) {
        diag_error(ck->comp, type->span,
                   "The type constructor %s expects %u argument(s), but is given %u here",
                   path_text(ck, path), decl->params.count, written->count);
        return type_error(ck);
    }
    Type *applied = type_constructor(ck, path, translate_all(ck, env, *written));
    check_arguments(ck, env, decl, applied, &application);
    return applied;
}

// `function` is the mode of the closure that takes this arrow's parameter.
static Type *translate_arrow(Checker *ck, const Env *env, const AstType *type, ModeWords function) {
    Arrow arrow = {.label = type->arrow.label};
    arrow.parameter =
        translate_type_at(ck, env, type->arrow.parameter, type->arrow.parameter_modes);
    if (arrow.label.kind == AST_LABEL_OPTIONAL) {
        translate_require_kind(ck, env, arrow.parameter, KIND_VALUE_OR_NULL,
                               type->arrow.parameter->span);
        arrow.parameter = type_constructor1(ck, predef_path(ck, PREDEF_OPTION), arrow.parameter);
    }
    ModeWords parameter = mode_words_read(ck, type->arrow.parameter_modes);
    ModeWords result = mode_words_read(ck, type->arrow.result_modes);
    const AstType *rest = type->arrow.result;
    if (rest->kind == AST_TYPE_ARROW && !rest->parenthesized) {
        result = mode_words_merge(result, mode_words_curry(function, parameter));
        arrow.result = translate_arrow(ck, env, rest, result);
    } else {
        arrow.result = translate_type_at(ck, env, rest, type->arrow.result_modes);
    }
    arrow.parameter_mode = mode_of_words(ck, parameter);
    arrow.result_mode = mode_of_words(ck, result);
    return type_arrow(ck, arrow);
}

static Type *translate_tuple(Checker *ck, const Env *env, const AstType *type) {
    bool is_boxed = type->kind == AST_TYPE_TUPLE;
    Types elements = translate_all(ck, env, type->tuple);
    FOR_INDEX (i, elements)
        translate_require_kind(ck, env, elements.items[i],
                               is_boxed ? KIND_VALUE_OR_NULL : KIND_UNKNOWN,
                               type->tuple.items[i]->span);
    return type_tuple(ck, is_boxed ? TYPE_TUPLE : TYPE_UNBOXED_TUPLE, elements);
}

static Type *translate_alias(Checker *ck, const Env *env, const AstType *type) {
    Type *var = type_resolve(translate_type_var(ck, env, type->alias.var));
    Type *aliased = type_resolve(translate_type(ck, env, type->alias.type));
    // In `'a. ([> `A ] as 'a) -> t` it is the row that is quantified.
    if (var->kind == TYPE_VAR && var->level == LEVEL_GENERIC && aliased->kind == TYPE_VARIANT) {
        aliased->level = LEVEL_GENERIC;
        *var = (Type){TYPE_LINK, LEVEL_GENERIC, .link = aliased};
        return aliased;
    }
    Mismatch why = {0};
    if (unify(ck, env, var, aliased, &why)) return aliased;
    TypePrinter printer = {.ck = ck};
    const char *bound = print_type(&printer, aliased);
    diag_error(ck->comp, type->span, "This alias is bound to type %s but is used as %s%s", bound,
               print_type(&printer, var), mismatch_explain(ck, env, &why, var, aliased));
    return type_error(ck);
}

static Type *translate_package(Checker *ck, const Env *env, const AstType *type) {
    const Path *path = lookup_module_type(ck, env, type->package.path);
    if (!path) return type_error(ck);
    PackageConstraints constraints = {0};
    FOR_EACH (written, type->package.constraints) {
        Symbol name = symbol_of(ck->comp, ast_path_text(ck->arena, written.path));
        FOR_EACH (earlier, constraints)
            if (earlier.name == name)
                diag_error(ck->comp, written.path->span, "The type %s is constrained twice",
                           name->text);
        VEC_PUSH(ck->arena, &constraints, {name, translate_type(ck, env, written.type)});
        translate_require_kind(ck, env, VEC_LAST(constraints).type, KIND_UNKNOWN,
                               written.type->span);
    }
    Type *package = type_package(ck, path, constraints);
    bool is_valid = package_contents(ck, env, package, type->span)->kind != MODULE_TYPE_ERROR;
    return is_valid ? package : type_error(ck);
}

Type *translate_type_at(Checker *ck, const Env *env, const AstType *type, AstModes modes) {
    if (type->kind != AST_TYPE_ARROW) return translate_type(ck, env, type);
    return translate_arrow(ck, env, type, mode_words_read(ck, modes));
}

Type *translate_type(Checker *ck, const Env *env, const AstType *type) {
    switch (type->kind) {
    case AST_TYPE_VAR: return translate_type_var(ck, env, type->var);
    case AST_TYPE_ARROW: return translate_arrow(ck, env, type, (ModeWords){0});
    case AST_TYPE_TUPLE:
    case AST_TYPE_UNBOXED_TUPLE: return translate_tuple(ck, env, type);
    case AST_TYPE_CONSTRUCTOR: return translate_constructor(ck, env, type);
    case AST_TYPE_ALIAS: return translate_alias(ck, env, type);
    case AST_TYPE_VARIANT: return translate_row(ck, env, type);
    case AST_TYPE_PACKAGE: return translate_package(ck, env, type);
    case AST_TYPE_OPEN:
        return translate_type(ck, lookup_open(ck, env, type->open.path), type->open.body);
    case AST_TYPE_POLY:
        diag_error(ck->comp, type->span, "A polymorphic type is not supported here");
        return type_error(ck);
    }
    UNREACHABLE();
}

Type *translate_poly_type(Checker *ck, const Env *env, const AstType *type, Types *quantified) {
    if (type->kind != AST_TYPE_POLY) return translate_type(ck, env, type);
    Map *by_name = &ck->unit.type_vars->by_name;
    Types hidden = {0}, bound = {0};
    FOR_EACH (written, type->poly.vars) {
        Type *var = type_var(ck, kind_read(ck, written.kind, KIND_VALUE));
        var->var.name = written.name.symbol;
        if (!ck->unit.type_vars->is_declaration) var->level = LEVEL_GENERIC;
        VEC_PUSH(ck->arena, &bound, var);
        VEC_PUSH(ck->arena, &hidden, map_get(by_name, var->var.name));
        map_put(ck->arena, by_name, var->var.name, var);
    }
    Type *body = translate_type(ck, env, type->poly.body);
    for (uint32_t i = hidden.count; i-- > 0;)
        map_put(ck->arena, by_name, type->poly.vars.items[i].name.symbol, hidden.items[i]);
    FOR_EACH (var, bound) VEC_PUSH(ck->arena, quantified, type_resolve(var));
    return body;
}
