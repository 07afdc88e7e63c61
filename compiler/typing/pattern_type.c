// What the shape of checked patterns adds to their types.
#include "typing/disambiguate.h"
#include "typing/infer_expr.h"
#include "typing/infer_pattern.h"

static Patterns patterns_of(Checker *ck, Pattern *first, Pattern *second) {
    Patterns patterns = {0};
    if (first) VEC_PUSH(ck->arena, &patterns, first);
    if (second) VEC_PUSH(ck->arena, &patterns, second);
    return patterns;
}

Patterns pattern_children(Checker *ck, const Pattern *pattern) {
    switch (pattern->kind) {
    case PATTERN_ANY:
    case PATTERN_CONSTANT:
    case PATTERN_RANGE: return (Patterns){0};
    case PATTERN_BIND: return patterns_of(ck, pattern->bind.pattern, NULL);
    case PATTERN_TUPLE:
    case PATTERN_UNBOXED_TUPLE:
    case PATTERN_ARRAY: return pattern->elements;
    case PATTERN_CONSTRUCT: return pattern->construct.arguments;
    case PATTERN_VARIANT: return patterns_of(ck, pattern->variant.argument, NULL);
    case PATTERN_RECORD: return pattern->record.fields;
    case PATTERN_OR: return patterns_of(ck, pattern->either.left, pattern->either.right);
    case PATTERN_LAZY: return patterns_of(ck, pattern->inner, NULL);
    }
    UNREACHABLE();
}

// What the patterns of one match do with one open row.
typedef struct {
    Type *variant;
    Map mentioned; // Its tags.
    bool has_catch_all;
} RowUse;

typedef struct {
    Checker *ck;
    VEC(RowUse *) rows;
    Map uses; // By variant.
    Types wildcards;
} RowSurvey;

static void note_tag(RowSurvey *survey, const Pattern *pattern) {
    Arena *arena = survey->ck->arena;
    Type *variant = type_expand(survey->ck, pattern->env, pattern->type);
    if (variant->kind != TYPE_VARIANT || variant->row.closed || variant->row.is_rigid) return;
    RowUse *use = map_get(&survey->uses, variant);
    if (!use) {
        use = NEW(arena, RowUse);
        use->variant = variant;
        map_put(arena, &survey->uses, variant, use);
        VEC_PUSH(arena, &survey->rows, use);
    }
    map_put(arena, &use->mentioned, pattern->variant.tag, use);
}

static void survey_pattern(RowSurvey *survey, const Pattern *pattern) {
    if (pattern->kind == PATTERN_VARIANT) note_tag(survey, pattern);
    if (pattern->kind == PATTERN_ANY)
        VEC_PUSH(survey->ck->arena, &survey->wildcards, pattern->type);
    Patterns children = pattern_children(survey->ck, pattern);
    FOR_EACH (child, children) survey_pattern(survey, child);
}

static void note_catch_alls(const RowSurvey *survey) {
    Types reached =
        type_variables(survey->ck, type_tuple(survey->ck, TYPE_TUPLE, survey->wildcards));
    FOR_EACH (variable, reached) {
        RowUse *use = map_get(&survey->uses, variable);
        if (use) use->has_catch_all = true;
    }
}

static void finish_row(Checker *ck, const RowUse *use) {
    Row *row = &use->variant->row;
    bool closes = !use->has_catch_all;
    FOR_EACH (tag, row->tags) closes &= map_get(&use->mentioned, tag.name) != NULL;
    Tags tags = {0};
    FOR_EACH (tag, row->tags) {
        tag.required |=
            !closes && !(tag.constant && tag.arguments.count) && tag.arguments.count < 2;
        VEC_PUSH(ck->arena, &tags, tag);
    }
    *row = (Row){tags, .closed = closes};
}

void close_rows(Checker *ck, Patterns patterns) {
    RowSurvey survey = {.ck = ck};
    FOR_EACH (pattern, patterns) survey_pattern(&survey, pattern);
    if (!survey.rows.count) return;
    note_catch_alls(&survey);
    FOR_EACH (use, survey.rows) finish_row(ck, use);
}

static bool part_fits(TypeCopier *copier, const Pattern *whole, const Pattern *part,
                      const FieldDecl *field) {
    Checker *ck = copier->ck;
    return unify_or_undo(ck, whole->env, pattern_alias_type(ck, part),
                         type_copy(copier, field->type));
}

static bool has_existentials(Checker *ck, const ConstructorDecl *constructor) {
    if (!constructor->is_gadt) return false;
    Types all = types_of_one(ck, constructor->result);
    FOR_EACH (argument, constructor->arguments) VEC_PUSH(ck->arena, &all, argument->type);
    return type_variables(ck, type_tuple(ck, TYPE_TUPLE, all)).count >
           type_variables(ck, constructor->result).count;
}

static Type *construct_alias_type(Checker *ck, const Pattern *pattern) {
    const ConstructorDecl *constructor = pattern->construct.constructor;
    if (constructor->is_private || has_existentials(ck, constructor)) return pattern->type;
    TypeCopier copier = instance_copier(ck);
    FOR_INDEX (i, constructor->arguments)
        if (!part_fits(&copier, pattern, pattern->construct.arguments.items[i],
                       constructor->arguments.items[i]))
            return pattern->type;
    return type_copy(&copier, constructor->result);
}

static Type *tuple_alias_type(Checker *ck, const Pattern *pattern) {
    Types elements = {0};
    FOR_EACH (element, pattern->elements)
        VEC_PUSH(ck->arena, &elements, pattern_alias_type(ck, element));
    return type_tuple(ck, TYPE_TUPLE, elements);
}

static Type *record_alias_type(Checker *ck, const Pattern *pattern) {
    const TypeDecl *decl = pattern->record.decl;
    FOR_EACH (field, decl->fields)
        if (field->is_mutable || field->quantified.count || decl->is_private) return pattern->type;
    TypeCopier copier = instance_copier(ck);
    FOR_EACH (field, decl->fields)
        if (!part_fits(&copier, pattern, pattern->record.fields.items[field->position], field))
            return pattern->type;
    return record_instance(&copier, decl);
}

static Type *or_alias_type(Checker *ck, const Pattern *pattern) {
    Type *left = pattern_alias_type(ck, pattern->either.left);
    Type *right = pattern_alias_type(ck, pattern->either.right);
    return unify_or_undo(ck, pattern->env, left, right) ? left : pattern->type;
}

Type *pattern_alias_type(Checker *ck, const Pattern *pattern) {
    if (pattern->is_constrained) return pattern->type;
    switch (pattern->kind) {
    case PATTERN_BIND: return pattern_alias_type(ck, pattern->bind.pattern);
    case PATTERN_TUPLE: return tuple_alias_type(ck, pattern);
    case PATTERN_CONSTRUCT: return construct_alias_type(ck, pattern);
    case PATTERN_VARIANT: {
        const Pattern *argument = pattern->variant.argument;
        return variant_of_tag(ck, pattern->variant.tag, true,
                              argument ? pattern_alias_type(ck, argument) : NULL);
    }
    case PATTERN_RECORD: return record_alias_type(ck, pattern);
    case PATTERN_OR: return or_alias_type(ck, pattern);
    case PATTERN_ANY:
    case PATTERN_CONSTANT:
    case PATTERN_RANGE:
    case PATTERN_UNBOXED_TUPLE:
    case PATTERN_ARRAY:
    case PATTERN_LAZY: return pattern->type;
    }
    UNREACHABLE();
}
