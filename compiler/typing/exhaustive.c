// Both checks ask one question (Maranget, "Warnings for pattern matching", 2007): is there a value
// that a query matches and that none of some rows of patterns does? The search splits on the first
// column, and offers each answer that it finds to the type checker, which rules out those that
// GADTs make impossible (Garrigue and Le Normand, "GADTs and exhaustiveness", 2015).
#include "typing/exhaustive.h"
#include "typing/exhaustive_witness.h"
#include "typing/scheme.h"

// The question is NP-hard, so the search may give up. A match then keeps its failure branch. Unused
// cases do no harm, and get less patience.
enum { MOST_STEPS = 2000000, MOST_STEPS_FOR_UNUSED = 200000, STEPS_TO_TYPE_A_WITNESS = 20 };

enum { WARNING_PARTIAL_MATCH = 8, WARNING_REDUNDANT_CASE = 11 };

// The patterns of one row that are still to be matched. NULL is the empty row.
typedef struct Cell Cell;
struct Cell {
    const Pattern *pattern;
    const Cell *next;
    bool matches_all; // This and the rest are wildcards.
};
typedef VEC(const Cell *) Rows;

typedef struct {
    Checker *ck;
    Arena arena;
    const Env *env;
    Type *type; // Of the subject; NULL to accept a witness without typing it.
    Witness witness;
    size_t steps, most_steps;
} Search;

static const Pattern wildcard = {.kind = PATTERN_ANY};

static const Pattern *without_bindings(const Pattern *pattern) {
    while (pattern->kind == PATTERN_BIND) pattern = pattern->bind.pattern;
    return pattern;
}

static const Cell *prepend(Search *search, const Pattern *pattern, const Cell *rest) {
    pattern = without_bindings(pattern);
    Cell cell = {pattern, rest, pattern->kind == PATTERN_ANY && (!rest || rest->matches_all)};
    search->steps++;
    return arena_copy(&search->arena, &cell, sizeof cell);
}

static const Pattern *child(const Pattern *pattern, uint32_t index) {
    if (pattern->kind == PATTERN_ANY) return pattern;
    if (pattern->kind == PATTERN_CONSTRUCT) return pattern->construct.arguments.items[index];
    if (pattern->kind == PATTERN_VARIANT) return pattern->variant.argument;
    if (pattern->kind == PATTERN_RECORD) return pattern->record.fields.items[index];
    return pattern->kind == PATTERN_LAZY ? pattern->inner : pattern->elements.items[index];
}

// Replaces the row's first pattern with its parts.
static const Cell *open_first(Search *search, const Cell *row, uint32_t arity) {
    const Cell *rest = row->next;
    for (uint32_t i = arity; i-- > 0;) rest = prepend(search, child(row->pattern, i), rest);
    return rest;
}

static const Pattern *new_head(Search *search, Pattern head) {
    return arena_copy(&search->arena, &head, sizeof head);
}

static const Pattern *character_head(Search *search, unsigned code) {
    return new_head(search, (Pattern){.kind = PATTERN_CONSTANT,
                                      .constant = {.kind = AST_CONSTANT_CHAR, .integer = code}});
}

// Adds one row for each alternative of the row's first pattern, so that each begins with a head.
static void add_alternatives(Search *search, const Cell *row, Rows *rows) {
    const Pattern *first = row->pattern;
    if (first->kind == PATTERN_OR) {
        add_alternatives(search, prepend(search, first->either.left, row->next), rows);
        add_alternatives(search, prepend(search, first->either.right, row->next), rows);
    } else if (first->kind == PATTERN_RANGE) {
        for (unsigned code = first->range.low; code <= first->range.high; code++)
            add_alternatives(search, prepend(search, character_head(search, code), row->next),
                             rows);
    } else {
        search->steps++;
        VEC_PUSH(&search->arena, rows, row);
    }
}

// Equal for two heads if they match the same values. It has no padding.
typedef struct {
    uint64_t identity;
    uint32_t kind, arity;
} HeadKey;

static HeadKey head_key(Search *search, const Pattern *head) {
    HeadKey key = {0, head->kind, head_arity(head)};
    if (head->kind == PATTERN_VARIANT) key.identity = (uintptr_t)head->variant.tag;
    if (head->kind == PATTERN_CONSTRUCT) {
        const ConstructorDecl *constructor = head->construct.constructor;
        key.identity = constructor->owner ? (uintptr_t)constructor->name : (uintptr_t)constructor;
    }
    if (head->kind == PATTERN_CONSTANT)
        key.identity = head->constant.kind == AST_CONSTANT_STRING
                           ? (uintptr_t)symbol_intern(search->ck->comp, head->constant.string)
                           : (uint64_t)head->constant.integer;
    return key;
}

typedef struct {
    HeadKey key;
    const Pattern *head;
    Rows rows;
} Group;

// Rows, sorted by their first head.
typedef struct {
    VEC(Group *) groups;
    Map by_key;
    Rows wildcards;
} Column;

static Group *find_group(Search *search, const Column *column, const Pattern *head) {
    HeadKey key = head_key(search, head);
    return map_get_bytes(&column->by_key, (Slice){(const char *)&key, sizeof key});
}

static Rows *rows_for(Search *search, Column *column, const Pattern *head) {
    if (head->kind == PATTERN_ANY) return &column->wildcards;
    Group *group = find_group(search, column, head);
    if (!group) {
        group = NEW(&search->arena, Group);
        *group = (Group){.key = head_key(search, head), .head = head};
        map_put_bytes(&search->arena, &column->by_key,
                      (Slice){(const char *)&group->key, sizeof group->key}, group);
        VEC_PUSH(&search->arena, &column->groups, group);
    }
    return &group->rows;
}

static void add_row(Search *search, Column *column, const Cell *row) {
    Rows alternatives = {0};
    add_alternatives(search, row, &alternatives);
    FOR_EACH (choice, alternatives)
        VEC_PUSH(&search->arena, rows_for(search, column, choice->pattern), choice);
}

typedef VEC(const Pattern *) Heads;

static void add_if_absent(Search *search, const Column *column, Pattern head, Heads *absent) {
    search->steps++;
    if (!find_group(search, column, &head))
        VEC_PUSH(&search->arena, absent, new_head(search, head));
}

// The constant after `attempt` others of the sample's type, in an order that reads well.
static AstConstant nth_constant(Search *search, AstConstant sample, uint32_t attempt) {
    if (sample.kind == AST_CONSTANT_STRING)
        sample.string = slice_of(attempt ? arena_printf(&search->arena, "%u", attempt) : "");
    else if (sample.kind == AST_CONSTANT_FLOAT)
        sample.real = attempt;
    else
        sample.integer = sample.kind == AST_CONSTANT_CHAR ? (uint8_t)('a' + attempt) : attempt;
    return sample;
}

// Constants and array lengths are alike to the type checker, so one example serves for all.
static void add_absent_example(Search *search, const Column *column, Pattern head, Heads *absent) {
    for (uint32_t attempt = 0; attempt <= column->groups.count && absent->count == 0; attempt++) {
        if (head.kind == PATTERN_ARRAY)
            head.elements = (Patterns){.count = attempt};
        else
            head.constant = nth_constant(search, head.constant, attempt);
        add_if_absent(search, column, head, absent);
    }
}

static void add_absent_constructors(Search *search, const Column *column, Pattern head,
                                    Heads *absent) {
    const TypeDecl *variant = head.construct.constructor->owner;
    if (!variant) {
        VEC_PUSH(&search->arena, absent, &wildcard);
        return;
    }
    FOR_EACH (constructor, variant->constructors) {
        head.construct.constructor = constructor;
        add_if_absent(search, column, head, absent);
    }
}

static void add_absent_tags(Search *search, const Column *column, Pattern head, Heads *absent) {
    const Type *type = type_expand_private(search->ck, head.env, head.type);
    if (type->kind == TYPE_VARIANT)
        FOR_EACH (tag, type->row.tags) {
            head.variant.tag = tag.name;
            head.variant.argument = tag.constant ? NULL : (Pattern *)&wildcard;
            add_if_absent(search, column, head, absent);
        }
    if (type->kind != TYPE_VARIANT || !type->row.closed)
        VEC_PUSH(&search->arena, absent, &wildcard);
}

// Heads for the values of the column's type that begin with none of its own. A wildcard stands for
// those that have no name.
static Heads absent_heads(Search *search, const Column *column) {
    Heads absent = {0};
    Pattern sample = column->groups.count > 0 ? *column->groups.items[0]->head : wildcard;
    if (sample.kind == PATTERN_ANY) VEC_PUSH(&search->arena, &absent, &wildcard);
    if (sample.kind == PATTERN_CONSTRUCT) add_absent_constructors(search, column, sample, &absent);
    if (sample.kind == PATTERN_VARIANT) add_absent_tags(search, column, sample, &absent);
    if (sample.kind == PATTERN_CONSTANT || sample.kind == PATTERN_ARRAY)
        add_absent_example(search, column, sample, &absent);
    return absent;
}

static bool gave_up(const Search *search) {
    return search->steps > search->most_steps;
}

static bool find_witness(Search *search, Rows rows, const Cell *query);

// Looks among the values that begin with `head`, which the query's first pattern must match.
static bool find_under(Search *search, const Column *column, const Pattern *head,
                       const Cell *query) {
    uint32_t arity = head_arity(head), length = search->witness.count;
    const Group *group = head->kind == PATTERN_ANY ? NULL : find_group(search, column, head);
    Rows rows = {0};
    if (group)
        FOR_EACH (row, group->rows) VEC_PUSH(&search->arena, &rows, open_first(search, row, arity));
    FOR_EACH (row, column->wildcards)
        VEC_PUSH(&search->arena, &rows, open_first(search, row, arity));
    search->steps += rows.count;
    VEC_PUSH(&search->arena, &search->witness, head);
    if (find_witness(search, rows, open_first(search, query, arity))) return true;
    search->witness.count = length;
    return false;
}

// Whether the rows that begin with a wildcard match all that the query does, whatever the types.
// It saves a search under each head.
static bool wildcards_cover(Search *search, const Column *column, const Cell *query) {
    Type *type = search->type;
    uint32_t length = search->witness.count;
    search->type = NULL;
    bool covered = !find_under(search, column, &wildcard, query);
    search->type = type;
    search->witness.count = length;
    return covered;
}

static bool find_under_any(Search *search, const Column *column, const Cell *query) {
    Heads absent = absent_heads(search, column);
    FOR_EACH (head, absent)
        if (find_under(search, column, head, query)) return true;
    if (absent.count > 0 &&
        (column->groups.count == 0 || !search->type || wildcards_cover(search, column, query)))
        return false;
    FOR_EACH (group, column->groups)
        if (find_under(search, column, group->head, query)) return true;
    return false;
}

static bool find_in_column(Search *search, const Column *column, const Cell *query) {
    Rows queries = {0};
    add_alternatives(search, query, &queries);
    FOR_EACH (choice, queries)
        if (choice->pattern->kind == PATTERN_ANY
                ? find_under_any(search, column, choice)
                : find_under(search, column, choice->pattern, choice))
            return true;
    return false;
}

// Returns true, with `search->witness` complete, if there is a value that only the query matches.
// It also returns true if it gives up.
static bool find_witness(Search *search, Rows rows, const Cell *query) {
    FOR_EACH (row, rows)
        if (!row || row->matches_all) return false;
    if (gave_up(search)) return true;
    if (!query) {
        search->steps += STEPS_TO_TYPE_A_WITNESS;
        return !search->type ||
               witness_is_possible(search->ck, search->env, search->witness, search->type);
    }
    Column column = {0};
    FOR_EACH (row, rows) add_row(search, &column, row);
    return find_in_column(search, &column, query);
}

// `cases` holds the patterns of the earlier cases.
static bool is_useful(Search *search, const Column *cases, const Pattern *query, Type *type) {
    search->type = type;
    search->witness.count = 0;
    return cases->wildcards.count == 0 &&
           find_in_column(search, cases, prepend(search, query, NULL));
}

static void add_case(Search *search, Column *cases, Case arm) {
    if (arm.pattern && !arm.guard) add_row(search, cases, prepend(search, arm.pattern, NULL));
}

static void note_witness(Search *search, Diag *diag, const char *introduction) {
    Checker *ck = search->ck;
    if (gave_up(search))
        diag_note(ck->comp, diag, (Span){0}, "The patterns are too complex to be sure.");
    else
        diag_note(ck->comp, diag, (Span){0}, "%s: %s", introduction,
                  witness_text(ck, search->witness));
}

static void check_refutation(Checker *ck, const Env *env, Cases earlier, const Pattern *pattern) {
    Search search = {.ck = ck, .env = env, .most_steps = MOST_STEPS};
    Column column = {0};
    FOR_EACH (arm, earlier) add_case(&search, &column, arm);
    if (is_useful(&search, &column, pattern, pattern->type))
        note_witness(&search,
                     diag_error(ck->comp, pattern->span, "This match case could not be refuted"),
                     "Such a value would reach it");
    arena_free(&search.arena);
}

// After a type error the patterns mean little, and may not even agree with each other.
static bool is_checkable(const Checker *ck) {
    return ck->comp->error_count == 0;
}

void cases_check_used(Checker *ck, const Env *env, Cases cases) {
    Search search = {.ck = ck, .env = env, .most_steps = MOST_STEPS_FOR_UNUSED};
    Column column = {0};
    for (uint32_t i = 0; i < cases.count && is_checkable(ck); i++) {
        Case arm = cases.items[i];
        if (arm.body->kind == EXPR_UNREACHABLE)
            check_refutation(ck, env, (Cases){cases.items, i, i},
                             arm.pattern ? arm.pattern : arm.exception_pattern);
        else if (!ck->unit.is_library && !arm.exception_pattern && !gave_up(&search) &&
                 !is_useful(&search, &column, arm.pattern, NULL))
            diag_warning(ck->comp, arm.pattern->span, WARNING_REDUNDANT_CASE, "redundant-case",
                         "this match case is unused.");
        add_case(&search, &column, arm);
    }
    arena_free(&search.arena);
}

static bool check_total(Checker *ck, const Env *env, Cases cases, Span span) {
    Search search = {.ck = ck, .env = env, .most_steps = MOST_STEPS};
    Column column = {0};
    Type *type = NULL;
    FOR_EACH (arm, cases) {
        add_case(&search, &column, arm);
        if (arm.pattern && !type) type = arm.pattern->type;
    }
    bool total = !is_useful(&search, &column, &wildcard, type);
    if (!total && !ck->unit.is_library)
        note_witness(&search,
                     diag_warning(ck->comp, span, WARNING_PARTIAL_MATCH, "partial-match",
                                  "this pattern-matching is not exhaustive."),
                     "Here is an example of a case that is not matched");
    arena_free(&search.arena);
    return total;
}

bool cases_check_total(Checker *ck, const Env *env, Cases cases, Span span) {
    bool total = is_checkable(ck) && check_total(ck, env, cases, span);
    cases_check_used(ck, env, cases);
    return total;
}

bool pattern_check_total(Checker *ck, const Env *env, Pattern *pattern) {
    if (without_bindings(pattern)->kind == PATTERN_ANY) return true;
    Case only = {.pattern = pattern};
    return is_checkable(ck) && check_total(ck, env, (Cases){&only, 1, 1}, pattern->span);
}
