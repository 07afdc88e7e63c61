// Infers the types of the expressions that build data and take it apart.
#include "typing/disambiguate.h"
#include "typing/infer_expr.h"

Type *tuple_unknown(Checker *ck, bool unboxed, uint32_t count) {
    Types elements = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(ck->arena, &elements, type_var(ck, unboxed ? KIND_UNKNOWN : KIND_VALUE_OR_NULL));
    return type_tuple(ck, unboxed ? TYPE_UNBOXED_TUPLE : TYPE_TUPLE, elements);
}

Type *array_unknown(Checker *ck) {
    Type *element = type_var(ck, KIND_OF(LAYOUT_UNKNOWN, KIND_SEPARABLE));
    return type_constructor1(ck, predef_path(ck, PREDEF_ARRAY), element);
}

Type *variant_of_tag(Checker *ck, Symbol name, bool required, Type *argument) {
    Tag tag = {name, required, .constant = !argument};
    if (argument) tag.arguments = types_of_one(ck, argument);
    Row row = {0};
    VEC_PUSH(ck->arena, &row.tags, tag);
    return type_variant(ck, row);
}

// Meeting the expected type first tells the parts what is expected of them.
static Expr *expr_shaped(Checker *ck, const Env *env, ExprKind kind, Span span, Type *type,
                         Type *expected) {
    return expr_expect(ck, expr_new(ck, env, kind, span, type), expected);
}

Expr *infer_tuple(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    bool unboxed = ast->kind == AST_EXPR_UNBOXED_TUPLE;
    Type *type = tuple_unknown(ck, unboxed, ast->elements.count);
    Expr *expr =
        expr_shaped(ck, env, unboxed ? EXPR_UNBOXED_TUPLE : EXPR_TUPLE, ast->span, type, expected);
    FOR_INDEX (i, ast->elements)
        VEC_PUSH(ck->arena, &expr->elements,
                 infer_expr(ck, env, ast->elements.items[i], type->elements.items[i]));
    return expr;
}

Expr *infer_array(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Type *type = array_unknown(ck);
    Expr *expr = expr_shaped(ck, env, EXPR_ARRAY, ast->span, type, expected);
    FOR_EACH (element, ast->elements)
        VEC_PUSH(ck->arena, &expr->elements,
                 infer_expr(ck, env, element, type->constructor.arguments.items[0]));
    return expr;
}

bool constructor_takes(Checker *ck, const ConstructorDecl *constructor, uint32_t count, Span span) {
    if (count == constructor->arguments.count) return true;
    diag_error(ck->comp, span,
               "The constructor %s expects %u argument(s), but is applied here to %u argument(s)",
               constructor->name->text, constructor->arguments.count, count);
    return false;
}

static void report_private(Checker *ck, Span span, Type *type) {
    diag_error(ck->comp, span, "Cannot create values of the private type %s", type_text(ck, type));
}

Expr *infer_construct(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    const ConstructorDecl *constructor = choose_constructor(ck, env, ast->construct.path, expected);
    if (!constructor) return expr_error(ck, env, ast->span, expected);
    AstExpr *written = ast->construct.argument;
    AstExprs arguments = {&written, written != NULL, 1};
    if (written && written->kind == AST_EXPR_TUPLE && constructor->arguments.count != 1)
        arguments = written->elements;
    if (!constructor_takes(ck, constructor, arguments.count, ast->span))
        return expr_error(ck, env, ast->span, expected);
    TypeCopier copier = instance_copier(ck);
    Type *type = type_copy(&copier, constructor->result);
    Expr *expr = expr_shaped(ck, env, EXPR_CONSTRUCT, ast->span, type, expected);
    expr->construct.constructor = constructor;
    if (constructor->is_private) report_private(ck, ast->span, type);
    FOR_INDEX (i, arguments) {
        Type *wanted = type_copy(&copier, constructor->arguments.items[i]->type);
        VEC_PUSH(ck->arena, &expr->construct.arguments,
                 constructor->inline_record ? infer_record_operand(ck, env, written, wanted)
                                            : infer_argument(ck, env, arguments.items[i], wanted));
    }
    return expr;
}

Expr *infer_variant(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Type *argument = ast->variant.argument ? type_var(ck, KIND_VALUE_OR_NULL) : NULL;
    Type *type = variant_of_tag(ck, ast->variant.tag, true, argument);
    Expr *expr = expr_shaped(ck, env, EXPR_VARIANT, ast->span, type, expected);
    expr->variant.tag = ast->variant.tag;
    if (argument) expr->variant.argument = infer_argument(ck, env, ast->variant.argument, argument);
    return expr;
}

// The value of a polymorphic field is checked with rigid variables, which nothing outside may see.
static Expr *infer_field_value(TypeCopier *copier, const Env *env, const FieldDecl *field,
                               const AstExpr *ast) {
    Checker *ck = copier->ck;
    if (!field->quantified.count)
        return infer_argument(ck, env, ast, type_copy(copier, field->type));
    level_enter(ck);
    Type *type = type_copy(copier, field->type);
    FOR_EACH (variable, field->quantified) {
        Type *copy = type_copy(copier, variable);
        if (copy->kind == TYPE_VAR) copy->var = type_resolve(variable)->var;
        type_make_rigid(copy);
    }
    Expr *value = infer_argument(ck, env, ast, type);
    level_leave(ck);
    if (expr_is_expansive(value) && !type_restrict(ck, env, type))
        diag_error(
            ck->comp, ast->span,
            "This field value is not a function or a constant, so it is less general than %s",
            type_text(ck, field->type));
    return value;
}

// In `{base with ...}`, only the fields that are kept must have one type in both records.
static void keep_other_fields(TypeCopier *copier, Expr *expr) {
    Checker *ck = copier->ck;
    const TypeDecl *decl = expr->record.decl;
    TypeCopier old = instance_copier(ck);
    Type *base_type = record_instance(&old, decl);
    FOR_EACH (field, decl->fields)
        if (!expr->record.fields.items[field->position])
            unify(ck, expr->env, type_copy(&old, field->type), type_copy(copier, field->type),
                  NULL);
    expr_expect(ck, expr->record.base, base_type);
}

static void report_missing_fields(Checker *ck, const Expr *expr) {
    Text names = {.arena = ck->arena};
    FOR_EACH (field, expr->record.decl->fields)
        if (!expr->record.fields.items[field->position])
            text_printf(&names, " %s", field->name->text);
    if (names.length)
        diag_error(ck->comp, expr->span, "Some record fields are undefined:%s",
                   text_string(&names));
}

static const FieldDecl **choose_record_fields(Checker *ck, const Env *env, const AstExpr *ast,
                                              const Expr *base, Type *expected) {
    FieldUse use = {.unboxed = ast->kind == AST_EXPR_UNBOXED_RECORD, .complete = !base};
    FOR_EACH (field, ast->record.fields) VEC_PUSH(ck->arena, &use.names, field.label);
    return choose_fields(ck, env, use,
                         base && !type_head_decl(ck, env, expected) ? base->type : expected);
}

Expr *infer_record(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    Expr *base =
        ast->record.base ? infer_record_operand(ck, env, ast->record.base, type_unknown(ck)) : NULL;
    const FieldDecl **fields = choose_record_fields(ck, env, ast, base, expected);
    if (!fields) return expr_error(ck, env, ast->span, expected);
    const TypeDecl *decl = fields[0]->owner;
    TypeCopier copier = instance_copier(ck);
    Expr *expr =
        expr_shaped(ck, env, EXPR_RECORD, ast->span, record_instance(&copier, decl), expected);
    uint32_t count = decl->fields.count;
    expr->record.decl = decl;
    expr->record.base = base;
    expr->record.fields = (Exprs){NEW_ARRAY(ck->arena, Expr *, count), count, count};
    if (decl->is_private) report_private(ck, ast->span, expr->type);
    const AstExpr **values = NEW_ARRAY(ck->arena, const AstExpr *, count);
    FOR_INDEX (i, ast->record.fields)
        values[fields[i]->position] = ast->record.fields.items[i].value;
    FOR_EACH (field, decl->fields) {
        if (values[field->position])
            expr->record.fields.items[field->position] =
                infer_field_value(&copier, env, field, values[field->position]);
        VEC_PUSH(ck->arena, &expr->record.field_types, type_copy(&copier, field->type));
    }
    if (base)
        keep_other_fields(&copier, expr);
    else
        report_missing_fields(ck, expr);
    return expr;
}

// Checks the `e.x` of `ast`. Returns a node without a type, or NULL after a mistake.
static Expr *infer_access(TypeCopier *copier, const Env *env, const AstExpr *ast, ExprKind kind) {
    Checker *ck = copier->ck;
    Expr *record = infer_record_operand(ck, env, ast->field.record, type_unknown(ck));
    const AstPath *name = ast->field.label;
    FieldUse use = {{&name, 1, 1}, .unboxed = ast->kind == AST_EXPR_UNBOXED_FIELD};
    const FieldDecl **fields = choose_fields(ck, env, use, record->type);
    if (!fields) return NULL;
    Expr *expr = expr_new(ck, env, kind, ast->span, NULL);
    expr->field.record = expr_expect(ck, record, record_instance(copier, fields[0]->owner));
    expr->field.field = fields[0];
    return expr;
}

Expr *infer_field(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    TypeCopier copier = instance_copier(ck);
    Expr *expr = infer_access(&copier, env, ast, EXPR_FIELD);
    if (!expr) return expr_error(ck, env, ast->span, expected);
    expr->type = type_copy(&copier, expr->field.field->type);
    return expr_expect(ck, expr, expected);
}

Expr *infer_set_field(Checker *ck, const Env *env, const AstExpr *ast, Type *expected) {
    TypeCopier copier = instance_copier(ck);
    Expr *expr = infer_access(&copier, env, ast, EXPR_SET_FIELD);
    if (!expr) return expr_error(ck, env, ast->span, expected);
    const FieldDecl *field = expr->field.field;
    if (!field->is_mutable)
        diag_error(ck->comp, ast->span, "The record field %s is not mutable", field->name->text);
    else if (field->owner->is_private)
        diag_error(ck->comp, ast->span, "Cannot assign field %s of the private type %s",
                   field->name->text, type_text(ck, expr->field.record->type));
    expr->field.value = infer_field_value(&copier, env, field, ast->field.value);
    expr->type = predef_type(ck, PREDEF_UNIT);
    return expr_expect(ck, expr, expected);
}
