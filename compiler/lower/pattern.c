#include "lower/pattern.h"

static Patterns patterns_at(Pattern *const *first, uint32_t count) {
    return (Patterns){(Pattern **)first, count, 0};
}

Patterns subpatterns(const Pattern *pattern) {
    switch (pattern->kind) {
    case PATTERN_ANY:
    case PATTERN_CONSTANT:
    case PATTERN_RANGE: return (Patterns){0};
    case PATTERN_BIND: return patterns_at(&pattern->bind.pattern, 1);
    case PATTERN_TUPLE:
    case PATTERN_UNBOXED_TUPLE:
    case PATTERN_ARRAY: return pattern->elements;
    case PATTERN_CONSTRUCT: return pattern->construct.arguments;
    case PATTERN_VARIANT:
        return patterns_at(&pattern->variant.argument, pattern->variant.argument != NULL);
    case PATTERN_RECORD: return pattern->record.fields;
    case PATTERN_OR: return patterns_at((Pattern *const *)&pattern->either, 2);
    case PATTERN_LAZY: return patterns_at(&pattern->inner, 1);
    }
    UNREACHABLE();
}

bool pattern_contains(const Pattern *pattern, bool (*test)(const Pattern *)) {
    if (test(pattern)) return true;
    Patterns children = subpatterns(pattern);
    FOR_EACH (child, children)
        if (pattern_contains(child, test)) return true;
    return false;
}

void pattern_add_variables(Arena *arena, const Pattern *pattern, Idents *variables) {
    if (pattern->kind == PATTERN_BIND) VEC_PUSH(arena, variables, pattern->bind.variable.ident);
    Patterns children = subpatterns(pattern);
    if (pattern->kind == PATTERN_OR) children.count = 1;
    FOR_EACH (child, children) pattern_add_variables(arena, child, variables);
}

bool pattern_refines_types(const Pattern *pattern) {
    return pattern->kind == PATTERN_CONSTRUCT && pattern->construct.constructor->is_gadt;
}

bool pattern_sees_state(const Pattern *pattern) {
    if (pattern->kind != PATTERN_RECORD)
        return pattern->kind == PATTERN_LAZY || pattern->kind == PATTERN_ARRAY;
    FOR_INDEX (i, pattern->record.fields) {
        bool is_read = pattern->record.fields.items[i]->kind != PATTERN_ANY;
        if (is_read && pattern->record.decl->fields.items[i]->is_mutable) return true;
    }
    return false;
}
