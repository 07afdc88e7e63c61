#include "lower/pattern.h"

bool pattern_contains(Checker *ck, const Pattern *pattern, bool (*test)(const Pattern *)) {
    if (test(pattern)) return true;
    Patterns children = pattern_children(ck, pattern);
    FOR_EACH (child, children)
        if (pattern_contains(ck, child, test)) return true;
    return false;
}

void pattern_add_variables(Checker *ck, const Pattern *pattern, Idents *variables) {
    if (pattern->kind == PATTERN_BIND) VEC_PUSH(ck->arena, variables, pattern->bind.variable.ident);
    Patterns children = pattern_children(ck, pattern);
    if (pattern->kind == PATTERN_OR) children.count = 1;
    FOR_EACH (child, children) pattern_add_variables(ck, child, variables);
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
