#include "typing/infer_pattern.h"
#include "typing/disambiguate.h"
#include "typing/infer_expr.h"
#include "typing/lookup.h"
#include "typing/package.h"
#include "typing/translate_type.h"

Variable variable_new(Checker *ck, AstName name, Type *type) {
    ValueDecl *decl = NEW(ck->arena, ValueDecl);
    *decl = (ValueDecl){name.span, type, .mode = mode_fresh(ck)};
    return (Variable){ident_new(ck, name.symbol ? name.symbol : symbol_of(ck->comp, "_")), decl};
}

Pattern *pattern_new(Checker *ck, const Env *env, PatternKind kind, Span span, Type *type) {
    Pattern *pattern = NEW(ck->arena, Pattern);
    *pattern = (Pattern){kind, span, type, .env = env};
    return pattern;
}

static Pattern *pattern_bind(Checker *ck, Pattern *inner, Span span, Variable variable) {
    Pattern *pattern = pattern_new(ck, inner->env, PATTERN_BIND, span, inner->type);
    pattern->bind.pattern = inner;
    pattern->bind.variable = variable;
    return pattern;
}

Pattern *pattern_variable(Checker *ck, const Env *env, Variable variable) {
    Span span = variable.decl->span;
    return pattern_bind(ck, pattern_new(ck, env, PATTERN_ANY, span, variable.decl->type), span,
                        variable);
}

const Env *pattern_scope_env(const PatternScope *scope) {
    const Env *env = scope->env;
    FOR_EACH (variable, scope->variables)
        env = env_add_value(scope->ck, env, variable.ident, variable.decl);
    return env;
}

static const Env *names_of(const PatternScope *scope) {
    return scope->opened ? scope->opened : scope->env;
}

static Pattern *wildcard(const PatternScope *scope, Span span, Type *type) {
    return pattern_new(scope->ck, scope->env, PATTERN_ANY, span, type);
}

static void report_pattern_mismatch(const PatternScope *scope, Span span, Type *type,
                                    Type *expected, const Mismatch *why) {
    report_mismatch(scope->ck, scope->env, span, "This pattern matches values of type", type,
                    "but a pattern was expected which matches values of type", expected, why);
}

static Pattern *pattern_shaped(const PatternScope *scope, PatternKind kind, Span span, Type *type,
                               Type *expected) {
    Mismatch why;
    if (!unify(scope->ck, scope->env, type, expected, &why))
        report_pattern_mismatch(scope, span, type, expected, &why);
    return pattern_new(scope->ck, scope->env, kind, span, type);
}

static const Variable *find_variable(Variables variables, uint32_t from, Symbol name) {
    for (uint32_t i = variables.count; i-- > from;)
        if (variables.items[i].ident->name == name) return &variables.items[i];
    return NULL;
}

enum { FEW_VARIABLES = 16 };

// An or-pattern takes variables away again, so a position may be stale.
static bool is_declared(const PatternScope *scope, Symbol name) {
    Variables first = scope->variables;
    first.count = MIN(first.count, FEW_VARIABLES);
    const uint32_t *position = map_get(&scope->positions, name);
    return find_variable(first, 0, name) || (position && *position < scope->variables.count &&
                                             scope->variables.items[*position].ident->name == name);
}

static Variable declare_variable(PatternScope *scope, AstName name, Type *type) {
    Checker *ck = scope->ck;
    if (is_declared(scope, name.symbol))
        diag_error(ck->comp, name.span, "Variable %s is bound several times in this matching",
                   name.symbol->text);
    const Variable *on_left = find_variable(scope->reusable, 0, name.symbol);
    Mismatch why;
    if (on_left && !unify(ck, scope->env, type, on_left->decl->type, &why))
        report_mismatch(ck, scope->env, name.span, "This variable has type", type,
                        "but on the left of the or-pattern it has type", on_left->decl->type, &why);
    Variable variable = on_left ? *on_left : variable_new(ck, name, type);
    if (scope->variables.count >= FEW_VARIABLES)
        map_put(ck->arena, &scope->positions, name.symbol,
                arena_copy(ck->arena, &scope->variables.count, sizeof(uint32_t)));
    VEC_PUSH(ck->arena, &scope->variables, variable);
    return variable;
}

static Pattern *infer_alias(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Checker *ck = scope->ck;
    Pattern *inner = infer_pattern(scope, ast->alias.pattern, expected);
    level_enter(ck);
    Type *type = pattern_alias_type(ck, inner);
    level_leave(ck);
    if (scope->or_depth)
        type_lower(ck, type);
    else
        type_generalize(ck, type);
    return pattern_bind(ck, inner, ast->span, declare_variable(scope, ast->alias.name, type));
}

static Pattern *infer_constant(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Type *type = constant_type(scope->ck, ast->constant);
    Pattern *pattern = pattern_shaped(scope, PATTERN_CONSTANT, ast->span, type, expected);
    pattern->constant = ast->constant;
    return pattern;
}

static Pattern *infer_range(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Type *type = predef_type(scope->ck, PREDEF_CHAR);
    Pattern *pattern = pattern_shaped(scope, PATTERN_RANGE, ast->span, type, expected);
    pattern->range.low = ast->range.low;
    pattern->range.high = ast->range.high;
    return pattern;
}

static Pattern *infer_tuple_pattern(PatternScope *scope, const AstPattern *ast, Type *expected) {
    bool unboxed = ast->kind == AST_PATTERN_UNBOXED_TUPLE;
    Type *type = tuple_unknown(scope->ck, unboxed, ast->elements.count);
    Pattern *pattern = pattern_shaped(scope, unboxed ? PATTERN_UNBOXED_TUPLE : PATTERN_TUPLE,
                                      ast->span, type, expected);
    FOR_INDEX (i, ast->elements)
        VEC_PUSH(scope->ck->arena, &pattern->elements,
                 infer_pattern(scope, ast->elements.items[i], type->elements.items[i]));
    return pattern;
}

static Pattern *infer_array_pattern(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Type *type = array_unknown(scope->ck);
    Pattern *pattern = pattern_shaped(scope, PATTERN_ARRAY, ast->span, type, expected);
    FOR_EACH (element, ast->elements)
        VEC_PUSH(scope->ck->arena, &pattern->elements,
                 infer_pattern(scope, element, type->constructor.arguments.items[0]));
    return pattern;
}

// Binds the variables of a pattern whose mistake has been reported, so that their uses are not.
static void infer_after_error(PatternScope *scope, const AstPattern *ast) {
    if (ast) infer_pattern(scope, ast, type_error(scope->ck));
}

static bool contains(Types types, const Type *type) {
    FOR_EACH (member, types)
        if (member == type) return true;
    return false;
}

// The variables of the arguments that the result lacks become new abstract types.
static void open_existentials(PatternScope *scope, const AstPattern *ast, Types arguments,
                              Type *result) {
    Checker *ck = scope->ck;
    Types universal = type_variables(ck, result);
    Types variables = type_variables(ck, type_tuple(ck, TYPE_TUPLE, arguments));
    FOR_EACH (variable, variables) {
        if (contains(universal, variable) || variable->level < ck->unit.level) continue;
        if (!scope->allows_existentials)
            diag_error(ck->comp, ast->span,
                       "This constructor introduces existential types, which are not allowed in "
                       "top-level, recursive or simultaneous bindings");
        if (variable->kind == TYPE_VARIANT)
            type_make_rigid(variable);
        else
            unify(ck, scope->env, variable, type_declare_existential(ck, &scope->env, variable),
                  NULL);
    }
}

// An annotation on all the arguments at once, as in `C (p, q : t * u)`, or NULL.
static const AstType *arguments_annotation(const AstPattern *ast, uint32_t arity) {
    const AstPattern *argument = ast->construct.argument;
    bool is_whole = arity > 1 || ast->construct.existentials.count;
    return is_whole && argument && argument->kind == AST_PATTERN_CONSTRAINT
               ? argument->constraint.type
               : NULL;
}

// In `C (type a) (p : t)`, each name becomes whatever the constructor has at its place in `t`.
static void annotate_arguments(PatternScope *scope, const AstPattern *ast, Types arguments) {
    Checker *ck = scope->ck;
    const AstType *annotation = arguments_annotation(ast, arguments.count);
    if (!annotation) {
        if (ast->construct.existentials.count)
            diag_error(ck->comp, ast->span,
                       "Naming existential types needs a type annotation on the argument");
        return;
    }
    FOR_EACH (name, ast->construct.existentials) {
        const Type *local =
            type_declare_local(ck, &scope->env, name.name.symbol, KIND_VALUE, name.name.span);
        if (scope->opened)
            scope->opened = env_add_type(ck, scope->opened, type_path(local)->ident,
                                         env_find_type(ck, scope->env, type_path(local)));
        scope->env = env_add_equation(ck, scope->env, type_path(local), type_unknown(ck));
    }
    Type *declared =
        arguments.count == 1 ? arguments.items[0] : type_tuple(ck, TYPE_TUPLE, arguments);
    pattern_shaped(scope, PATTERN_ANY, annotation->span,
                   translate_type(ck, names_of(scope), annotation), declared);
}

static void match_result(PatternScope *scope, const Pattern *pattern, Type *expected) {
    Mismatch why;
    bool unified = pattern->construct.constructor->is_gadt && scope->allows_existentials
                       ? unify_with_equations(scope->ck, &scope->env, pattern->type, expected, &why)
                       : unify(scope->ck, scope->env, pattern->type, expected, &why);
    if (!unified) report_pattern_mismatch(scope, pattern->span, pattern->type, expected, &why);
}

// One `_` stands for any number of arguments.
static AstPatterns written_arguments(Checker *ck, const AstPattern *ast, uint32_t arity) {
    AstPattern *written = ast->construct.argument;
    if (arguments_annotation(ast, arity)) written = written->constraint.pattern;
    if (written && written->kind == AST_PATTERN_TUPLE && arity != 1) return written->elements;
    uint32_t count = !written ? 0 : written->kind == AST_PATTERN_ANY ? arity : 1;
    AstPatterns arguments = {0};
    while (arguments.count < count) VEC_PUSH(ck->arena, &arguments, written);
    return arguments;
}

static Pattern *infer_construct_pattern(PatternScope *scope, const AstPattern *ast,
                                        Type *expected) {
    Checker *ck = scope->ck;
    const ConstructorDecl *constructor =
        choose_constructor(ck, names_of(scope), ast->construct.path, expected);
    AstPatterns written =
        written_arguments(ck, ast, constructor ? constructor->arguments.count : 1);
    if (!constructor || !constructor_takes(ck, constructor, written.count, ast->span)) {
        infer_after_error(scope, ast->construct.argument);
        return wildcard(scope, ast->span, expected);
    }
    TypeCopier copier = instance_copier(ck);
    Type *result = type_copy(&copier, constructor->result);
    Types arguments = {0};
    FOR_EACH (argument, constructor->arguments)
        VEC_PUSH(ck->arena, &arguments, type_copy(&copier, argument->type));
    Pattern *pattern = pattern_new(ck, scope->env, PATTERN_CONSTRUCT, ast->span, result);
    pattern->construct.constructor = constructor;
    scope->matches_gadt |= constructor->is_gadt;
    if (constructor->is_gadt) open_existentials(scope, ast, arguments, result);
    match_result(scope, pattern, expected);
    if (constructor->is_gadt) pattern->type = expected;
    annotate_arguments(scope, ast, arguments);
    FOR_INDEX (i, written)
        VEC_PUSH(ck->arena, &pattern->construct.arguments,
                 infer_pattern(scope, written.items[i], arguments.items[i]));
    pattern->env = scope->env;
    return pattern;
}

// Until `close_rows`, the tag is allowed but not required.
static Pattern *tag_pattern(PatternScope *scope, Span span, Symbol tag, Type *argument,
                            Type *expected) {
    Checker *ck = scope->ck;
    Type *type = variant_of_tag(ck, tag, false, argument);
    Type *known = type_expand(ck, scope->env, expected);
    if (known->kind == TYPE_VARIANT && row_is_static(&known->row) && !row_find(&known->row, tag))
        report_pattern_mismatch(scope, span, type, expected,
                                &(Mismatch){MISMATCH_TAG, known, .tag = tag});
    else
        pattern_shaped(scope, PATTERN_ANY, span, type, expected);
    Pattern *pattern = pattern_new(ck, scope->env, PATTERN_VARIANT, span, expected);
    pattern->variant.tag = tag;
    return pattern;
}

static Pattern *infer_variant_pattern(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Type *argument = ast->variant.argument ? type_var(scope->ck, KIND_VALUE_OR_NULL) : NULL;
    Pattern *pattern = tag_pattern(scope, ast->span, ast->variant.tag, argument, expected);
    if (argument) pattern->variant.argument = infer_pattern(scope, ast->variant.argument, argument);
    return pattern;
}

static Pattern *pattern_or(const PatternScope *scope, Span span, Type *type, Pattern *left,
                           Pattern *right) {
    Pattern *pattern = pattern_new(scope->ck, scope->env, PATTERN_OR, span, type);
    pattern->either.left = left;
    pattern->either.right = right;
    return pattern;
}

// `#t` is the or-pattern of the tags of `t`.
static Pattern *infer_type_pattern(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Checker *ck = scope->ck;
    const Path *path;
    const TypeDecl *decl = lookup_type(ck, names_of(scope), ast->type, &path);
    if (!decl) return wildcard(scope, ast->span, expected);
    TypeCopier copier = instance_copier(ck);
    Type *variant = type_expand(ck, scope->env,
                                type_constructor(ck, path, type_copy_all(&copier, decl->params)));
    if (variant->kind != TYPE_VARIANT || !variant->row.tags.count) {
        diag_error(ck->comp, ast->span, "The type %s is not a polymorphic variant type",
                   path_text(ck, path));
        return wildcard(scope, ast->span, expected);
    }
    Pattern *all = NULL;
    FOR_EACH (tag, variant->row.tags) {
        Type *argument = tag.arguments.count ? tag.arguments.items[0] : NULL;
        Pattern *one = tag_pattern(scope, ast->span, tag.name, argument, expected);
        if (argument) one->variant.argument = wildcard(scope, ast->span, argument);
        all = all ? pattern_or(scope, ast->span, expected, all, one) : one;
    }
    return all;
}

// A variable bound to a polymorphic field is polymorphic.
static Pattern *infer_field_pattern(PatternScope *scope, TypeCopier *copier, const FieldDecl *field,
                                    const AstPattern *ast) {
    if (!field->quantified.count) return infer_pattern(scope, ast, type_copy(copier, field->type));
    level_enter(scope->ck);
    Type *type = type_copy(copier, field->type);
    Pattern *pattern = infer_pattern(scope, ast, type);
    level_leave(scope->ck);
    type_generalize(scope->ck, type);
    return pattern;
}

static Pattern *infer_record_pattern(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Checker *ck = scope->ck;
    FieldUse use = {.unboxed = ast->kind == AST_PATTERN_UNBOXED_RECORD};
    FOR_EACH (field, ast->record.fields) VEC_PUSH(ck->arena, &use.names, field.label);
    const FieldDecl **fields = choose_fields(ck, names_of(scope), use, expected);
    if (!fields) {
        FOR_EACH (field, ast->record.fields) infer_after_error(scope, field.pattern);
        return wildcard(scope, ast->span, expected);
    }
    const TypeDecl *decl = fields[0]->owner;
    TypeCopier copier = instance_copier(ck);
    Pattern *pattern =
        pattern_shaped(scope, PATTERN_RECORD, ast->span, record_instance(&copier, decl), expected);
    pattern->record.decl = decl;
    const AstPattern **written = NEW_ARRAY(ck->arena, const AstPattern *, decl->fields.count);
    FOR_INDEX (i, ast->record.fields)
        written[fields[i]->position] = ast->record.fields.items[i].pattern;
    FOR_EACH (field, decl->fields)
        VEC_PUSH(ck->arena, &pattern->record.fields,
                 written[field->position]
                     ? infer_field_pattern(scope, &copier, field, written[field->position])
                     : wildcard(scope, ast->span, type_copy(&copier, field->type)));
    return pattern;
}

static void require_on_both_sides(Checker *ck, Span span, Variables one, uint32_t from,
                                  Variables other, uint32_t other_from) {
    for (uint32_t i = from; i < one.count; i++)
        if (!find_variable(other, other_from, one.items[i].ident->name))
            diag_error(ck->comp, span, "Variable %s must occur on both sides of this | pattern",
                       one.items[i].ident->name->text);
}

// The equations of one side do not hold when the other matches, so neither side keeps them.
void infer_alternatives(PatternScope *scope, Span span, Alternative *left, Alternative *right) {
    const Env *env = scope->env;
    uint32_t first = scope->variables.count, first_reusable = scope->reusable.count;
    left->pattern = infer_pattern(scope, left->ast, left->expected);
    for (uint32_t i = first; i < scope->variables.count; i++)
        VEC_PUSH(scope->ck->arena, &scope->reusable, scope->variables.items[i]);
    scope->variables.count = first;
    scope->env = env;
    right->pattern = infer_pattern(scope, right->ast, right->expected);
    require_on_both_sides(scope->ck, span, scope->reusable, first_reusable, scope->variables,
                          first);
    require_on_both_sides(scope->ck, span, scope->variables, first, scope->reusable,
                          first_reusable);
    scope->reusable.count = first_reusable;
    scope->env = env;
}

static Pattern *infer_or(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Alternative left = {ast->either.left, expected, NULL},
                right = {ast->either.right, expected, NULL};
    scope->or_depth++;
    infer_alternatives(scope, ast->span, &left, &right);
    scope->or_depth--;
    return pattern_or(scope, ast->span, expected, left.pattern, right.pattern);
}

static Pattern *infer_constraint(PatternScope *scope, const AstPattern *ast, AstModes outer_modes,
                                 Type *expected) {
    Checker *ck = scope->ck;
    Type *type = expected;
    AstModes modes = ast->constraint.modes;
    if (ast->constraint.type) {
        type = translate_type_at(ck, names_of(scope), ast->constraint.type,
                                 modes.count ? modes : outer_modes);
        Mismatch why;
        if (!type_subsumes(ck, scope->env, expected, type, &why))
            report_pattern_mismatch(scope, ast->span, type, expected, &why);
    }
    Pattern *pattern = infer_pattern(scope, ast->constraint.pattern, type);
    pattern->annotation = annotation_add(ck, pattern->annotation, modes);
    if (ast->constraint.type) {
        pattern->type = type;
        pattern->is_constrained = true;
    }
    return pattern;
}

static Pattern *infer_lazy_pattern(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Type *contents = type_var(scope->ck, KIND_VALUE);
    Type *type = type_constructor1(scope->ck, predef_path(scope->ck, PREDEF_LAZY), contents);
    Pattern *pattern = pattern_shaped(scope, PATTERN_LAZY, ast->span, type, expected);
    pattern->inner = infer_pattern(scope, ast->inner, contents);
    return pattern;
}

// The module's fields have the modes of plain OCaml, so the package must have them too.
static Pattern *infer_unpack(PatternScope *scope, const AstPattern *ast, Type *expected) {
    Checker *ck = scope->ck;
    const ModuleType *type = package_contents(ck, scope->env, expected, ast->span);
    if (scope->or_depth)
        diag_error(ck->comp, ast->span, "A module in an or-pattern is not supported");
    Variable variable = variable_new(ck, ast->name, expected);
    variable.decl->mode = mode_legacy(ck);
    scope->env = env_add_module(ck, scope->env, variable.ident, type);
    scope->binds_modules = true;
    return pattern_variable(ck, scope->env, variable);
}

static Pattern *infer_open(PatternScope *scope, const AstPattern *ast, Type *expected) {
    const Env *outer = scope->opened;
    scope->opened = lookup_open(scope->ck, names_of(scope), ast->open.path);
    Pattern *pattern = infer_pattern(scope, ast->open.pattern, expected);
    scope->opened = outer;
    return pattern;
}

static Pattern *refuse_case_pattern(PatternScope *scope, const AstPattern *ast, Type *expected) {
    bool is_effect = ast->kind == AST_PATTERN_EFFECT;
    diag_error(scope->ck->comp, ast->span, "%s patterns are not allowed in this position",
               is_effect ? "Effect" : "Exception");
    infer_after_error(scope, is_effect ? ast_pattern_pair(scope->ck, ast->effect.pattern,
                                                          ast->effect.continuation)
                                       : ast->inner);
    return wildcard(scope, ast->span, expected);
}

Pattern *infer_pattern(PatternScope *scope, const AstPattern *ast, Type *expected) {
    AstModes outer_modes = scope->outer_modes;
    scope->outer_modes = (AstModes){0};
    switch (ast->kind) {
    case AST_PATTERN_ANY: return wildcard(scope, ast->span, expected);
    case AST_PATTERN_VAR:
        return pattern_bind(scope->ck, wildcard(scope, ast->span, expected), ast->span,
                            declare_variable(scope, ast->name, expected));
    case AST_PATTERN_ALIAS: return infer_alias(scope, ast, expected);
    case AST_PATTERN_CONSTANT: return infer_constant(scope, ast, expected);
    case AST_PATTERN_RANGE: return infer_range(scope, ast, expected);
    case AST_PATTERN_TUPLE:
    case AST_PATTERN_UNBOXED_TUPLE: return infer_tuple_pattern(scope, ast, expected);
    case AST_PATTERN_CONSTRUCT: return infer_construct_pattern(scope, ast, expected);
    case AST_PATTERN_VARIANT: return infer_variant_pattern(scope, ast, expected);
    case AST_PATTERN_RECORD:
    case AST_PATTERN_UNBOXED_RECORD: return infer_record_pattern(scope, ast, expected);
    case AST_PATTERN_ARRAY: return infer_array_pattern(scope, ast, expected);
    case AST_PATTERN_OR: return infer_or(scope, ast, expected);
    case AST_PATTERN_CONSTRAINT: return infer_constraint(scope, ast, outer_modes, expected);
    case AST_PATTERN_TYPE: return infer_type_pattern(scope, ast, expected);
    case AST_PATTERN_LAZY: return infer_lazy_pattern(scope, ast, expected);
    case AST_PATTERN_UNPACK: return infer_unpack(scope, ast, expected);
    case AST_PATTERN_EXCEPTION:
    case AST_PATTERN_EFFECT: return refuse_case_pattern(scope, ast, expected);
    case AST_PATTERN_OPEN: return infer_open(scope, ast, expected);
    }
    UNREACHABLE();
}
