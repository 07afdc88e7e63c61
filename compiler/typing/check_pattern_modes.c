// The modes of the variables that a pattern binds. Modes are deep: a part has the mode of the
// whole, but for its modality.
#include "typing/mode_flow.h"
#include "typing/print_type.h"
#include "typing/type_kind.h"

void require_layout(const ModeChecker *checker, const Env *env, Type *type, Span span) {
    Checker *ck = checker->ck;
    if (ck->saw_layout_any && type_layout(ck, env, type).kind == LAYOUT_ANY)
        diag_error(ck->comp, span, "The layout of %s is any, so its values cannot be handled",
                   type_text(ck, type));
}

static Use use_of_pattern(const ModeChecker *checker, const Pattern *pattern) {
    return use_of(checker, pattern->env, pattern->type, pattern->span);
}

static View annotated(ModeChecker *checker, const Pattern *pattern, View actual) {
    Mode *mode = mode_annotated(checker->ck, *pattern->annotation);
    flow(checker, use_of_pattern(checker, pattern), actual, (Reason){0},
         demand_mode(mode, (Reason){0}));
    return view_of(mode);
}

static void require_access(ModeChecker *checker, const Pattern *pattern, View actual,
                           Point contention, Reason reason) {
    flow(checker, (Use){.span = pattern->span}, actual, (Reason){0},
         demand_access(contention, reason));
}

static void check_fields(ModeChecker *checker, const Pattern *whole, FieldDecls fields,
                         Patterns patterns, View actual) {
    FOR_INDEX (i, patterns) {
        const FieldDecl *field = fields.items[i];
        if (patterns.items[i]->kind == PATTERN_ANY) continue;
        if (field->is_mutable)
            require_access(checker, whole, actual, MODE_SHARED,
                           (Reason){REASON_READ, whole->span, field->name});
        check_pattern(checker, patterns.items[i],
                      view_field(actual, field->modality, field->is_mutable));
    }
}

static void check_all(ModeChecker *checker, Patterns patterns, View actual) {
    FOR_EACH (pattern, patterns) check_pattern(checker, pattern, actual);
}

// In `None as x`, the variable is no pointer, whatever its type.
static bool matches_only_immediates(const Pattern *pattern) {
    if (pattern->kind == PATTERN_OR)
        return matches_only_immediates(pattern->either.left) &&
               matches_only_immediates(pattern->either.right);
    if (pattern->kind == PATTERN_VARIANT) return !pattern->variant.argument;
    return pattern->kind == PATTERN_CONSTRUCT &&
           pattern->construct.constructor->form == CONSTRUCTOR_CONSTANT;
}

static void bind_variable(ModeChecker *checker, const Pattern *pattern, View actual) {
    Variable variable = pattern->bind.variable;
    variable.decl->lock_depth = checker->locks.count;
    Use use = use_of(checker, pattern->env, variable.decl->type, pattern->span);
    if (matches_only_immediates(pattern->bind.pattern)) use.crossed = PROMISES_CROSSING;
    flow(checker, use, actual, (Reason){0},
         demand_mode(variable.decl->mode,
                     (Reason){REASON_BOUND, variable.decl->span, variable.ident->name}));
}

void check_pattern(ModeChecker *checker, const Pattern *pattern, View actual) {
    if (pattern->annotation) actual = annotated(checker, pattern, actual);
    switch (pattern->kind) {
    case PATTERN_ANY: require_layout(checker, pattern->env, pattern->type, pattern->span); break;
    case PATTERN_CONSTANT:
    case PATTERN_RANGE: break;
    case PATTERN_BIND:
        bind_variable(checker, pattern, actual);
        check_pattern(checker, pattern->bind.pattern, actual);
        break;
    case PATTERN_TUPLE:
    case PATTERN_UNBOXED_TUPLE: check_all(checker, pattern->elements, actual); break;
    case PATTERN_CONSTRUCT:
        check_fields(checker, pattern, pattern->construct.constructor->arguments,
                     pattern->construct.arguments, actual);
        break;
    case PATTERN_VARIANT:
        if (pattern->variant.argument) check_pattern(checker, pattern->variant.argument, actual);
        break;
    case PATTERN_RECORD:
        check_fields(checker, pattern, pattern->record.decl->fields, pattern->record.fields,
                     actual);
        break;
    case PATTERN_ARRAY:
        if (pattern->elements.count)
            require_access(checker, pattern, actual, MODE_SHARED,
                           (Reason){REASON_READ, pattern->span, NULL});
        check_all(checker, pattern->elements, view_field(actual, (ModeWords){0}, true));
        break;
    case PATTERN_OR:
        check_pattern(checker, pattern->either.left, actual);
        check_pattern(checker, pattern->either.right, actual);
        break;
    case PATTERN_LAZY:
        require_access(checker, pattern, actual, MODE_UNCONTENDED,
                       (Reason){REASON_FORCED, pattern->span, NULL});
        check_pattern(checker, pattern->inner, view_of(mode_legacy(checker->ck)));
        break;
    }
}
