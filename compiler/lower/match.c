// A row is what remains to be tested of one clause. The first test of the first row picks a
// subject, and one dispatch on it serves a group of rows.
//
// A row that does not test the subject must follow every outcome. Copying it there gives a decision
// tree, which never tests twice but can grow exponentially (Maranget, "Compiling pattern matching
// to good decision trees", 2008). Ending the group before it gives a backtracking automaton, which
// is linear in size (Le Fessant and Maranget, "Optimizing pattern matching", 2001). So rows are
// copied until a budget, linear in the size of the match, is spent. Or-patterns are alike: their
// alternatives become rows while the budget lasts, and are matched on their own afterwards.
#include "lower/match.h"
#include "lower/array.h"
#include "lower/block.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/head.h"

enum {
    BASE_BUDGET = 128,
    BUDGET_PER_CLAUSE = 8,
    // How many rows in a row may ignore the subject in a group. It keeps the search for groups
    // linear.
    MAX_BYSTANDERS = 8,
};

// A subject is told from the others by the address of its words.
typedef struct {
    const IrValues *subject;
    const Pattern *pattern; // Neither a wildcard nor a binding.
} Test;

typedef struct Alias Alias;
struct Alias {
    const Ident *ident;
    const IrValues *subject;
    const Alias *next;
};

typedef struct {
    // From left to right, since a test may rely on the GADT equations of those before it.
    VEC(Test) tests;
    const Alias *aliases;
    const Expr *guard;
    MatchAction *action;
} MatchRow;

typedef VEC(const MatchRow *) MatchRows;

// One way for a row to match the subject.
typedef struct {
    const Pattern *head; // NULL if it takes any value.
    HeadKey key;
    Patterns children;    // Of the head.
    const MatchRow *rest; // Without the test.
    uint32_t position;    // Where the test was.
} Choice;

typedef VEC(Choice) Choices;

// The choices that one outcome leaves.
typedef struct {
    Choice first; // Of those with this very head.
    Choices choices;
    Join entry;
} Branch;

typedef VEC(Branch *) Branches;

typedef struct {
    Frame *frame;
    Arena *arena;
    uint32_t budget;
    // With a GADT, the type of a pattern may rest on a test that has not been made yet.
    bool distrusts_types;
} Matcher;

static void match_rows(Matcher *m, MatchRows rows, Join *failure);

MatchAction *match_action_new(Frame *frame, const Pattern *pattern) {
    MatchAction *action = NEW(frame->lowerer->arena, MatchAction);
    pattern_add_variables(frame->lowerer->ck, pattern, &action->variables);
    return action;
}

void match_action_enter(Frame *frame, MatchAction *action) {
    IrValues words = join_enter(&frame->b, &action->join, NO_TYPES);
    if (!frame_is_reachable(frame)) return;
    uint32_t start = 0;
    FOR_EACH (ident, action->variables) {
        uint32_t end = start + local_of(frame, ident)->words.count;
        local_bind(frame, ident, ir_values_slice(words, start, end));
        start = end;
    }
}

static const Pattern *take_aliases(Matcher *m, const Pattern *pattern, const IrValues *subject,
                                   const Alias **aliases) {
    for (; pattern->kind == PATTERN_BIND; pattern = pattern->bind.pattern) {
        Alias alias = {pattern->bind.variable.ident, subject, *aliases};
        *aliases = arena_copy(m->arena, &alias, sizeof alias);
    }
    return pattern;
}

static void add_test(Matcher *m, MatchRow *row, const IrValues *subject, const Pattern *pattern) {
    pattern = take_aliases(m, pattern, subject, &row->aliases);
    if (pattern->kind != PATTERN_ANY) VEC_PUSH(m->arena, &row->tests, (Test){subject, pattern});
}

static const MatchRow *row_new(Matcher *m, const IrValues *subject, Clause clause) {
    MatchRow *row = NEW(m->arena, MatchRow);
    *row = (MatchRow){.guard = clause.guard, .action = clause.action};
    add_test(m, row, subject, clause.pattern);
    return row;
}

// A copy of the row in which the patterns take the place of `removed` tests at `position`.
static MatchRow *row_splice(Matcher *m, const MatchRow *row, uint32_t position, uint32_t removed,
                            const IrValues *subjects, Patterns patterns) {
    MatchRow *copy = NEW(m->arena, MatchRow);
    *copy = (MatchRow){.aliases = row->aliases, .guard = row->guard, .action = row->action};
    for (uint32_t i = 0; i < position; i++) VEC_PUSH(m->arena, &copy->tests, row->tests.items[i]);
    FOR_INDEX (i, patterns) add_test(m, copy, &subjects[i], patterns.items[i]);
    for (uint32_t i = position + removed; i < row->tests.count; i++)
        VEC_PUSH(m->arena, &copy->tests, row->tests.items[i]);
    return copy;
}

static const MatchRow *row_without(Matcher *m, const MatchRow *row, uint32_t position) {
    return row_splice(m, row, position, 1, NULL, (Patterns){0});
}

static bool always_matches(const MatchRow *row) {
    return row->tests.count == 0 && !row->guard;
}

static void add_choices(Matcher *m, const IrValues *subject, const Pattern *pattern, Choice choice,
                        Choices *choices) {
    if (pattern->kind == PATTERN_BIND) {
        MatchRow *named = arena_copy(m->arena, choice.rest, sizeof *choice.rest);
        pattern = take_aliases(m, pattern, subject, &named->aliases);
        choice.rest = named;
    }
    choice.head = pattern->kind == PATTERN_ANY ? NULL : pattern;
    if (pattern->kind == PATTERN_OR) {
        add_choices(m, subject, pattern->either.left, choice, choices);
        add_choices(m, subject, pattern->either.right, choice, choices);
    } else if (pattern->kind == PATTERN_RANGE) {
        for (int c = pattern->range.low; c <= pattern->range.high; c++) {
            choice.key.number = c;
            VEC_PUSH(m->arena, choices, choice);
        }
    } else {
        choice.key = head_key(pattern);
        choice.children = pattern_children(m->frame->lowerer->ck, pattern);
        VEC_PUSH(m->arena, choices, choice);
    }
}

static Choices choices_of(Matcher *m, const MatchRow *row, const IrValues *subject) {
    Choices choices = {0};
    FOR_INDEX (i, row->tests) {
        if (row->tests.items[i].subject != subject) continue;
        Choice choice = {.rest = row_without(m, row, i), .position = i};
        add_choices(m, subject, row->tests.items[i].pattern, choice, &choices);
        return choices;
    }
    VEC_PUSH(m->arena, &choices, (Choice){.rest = row});
    return choices;
}

static bool spend(Matcher *m, uint64_t cost) {
    if (cost > m->budget) return false;
    m->budget -= cost;
    return true;
}

// Rows that one dispatch on `subject` serves.
typedef struct {
    const IrValues *subject;
    const Pattern *model; // The first head.
    Choices choices;
    uint32_t row_count;
    uint32_t head_count, wildcard_count;
} Group;

// A guard is evaluated once, so its row must not be able to match in two ways.
static bool admits(Matcher *m, const Group *group, const MatchRow *row, Choices choices) {
    uint64_t heads = 0, wildcards = 0;
    bool may_overlap = false;
    FOR_EACH (choice, choices) {
        if (choice.head && !heads_are_alternatives(group->model, choice.head)) return false;
        *(choice.head ? &heads : &wildcards) += 1;
        may_overlap |=
            !choice.head || choice.rest != choices.items[0].rest || choice.children.count > 0;
    }
    if (row->guard && choices.count > 1 && may_overlap) return false;
    uint64_t copies = always_matches(choices.items[0].rest) ? 0 : choices.count - 1;
    return spend(m,
                 copies + wildcards * (group->head_count + heads) + heads * group->wildcard_count);
}

// Tuples, records and the like have one outcome, so other rows follow it at no cost.
static bool has_one_outcome(const Pattern *head) {
    if (head->kind == PATTERN_CONSTRUCT) {
        const TypeDecl *type = head->construct.constructor->owner;
        return type && type->constructors.count == 1;
    }
    return head->kind == PATTERN_TUPLE || head->kind == PATTERN_UNBOXED_TUPLE ||
           head->kind == PATTERN_RECORD || head->kind == PATTERN_LAZY;
}

static void group_add(Matcher *m, Group *group, Choices choices) {
    FOR_EACH (choice, choices) {
        if (!has_one_outcome(group->model))
            *(choice.head ? &group->head_count : &group->wildcard_count) += 1;
        VEC_PUSH(m->arena, &group->choices, choice);
    }
    group->row_count++;
}

// Rows that ignore the subject join the group only on the way to one that tests it, or if they
// need no copying. Otherwise they are better matched once, where the group has failed.
static void group_extend(Matcher *m, Group *group, MatchRows rows) {
    Group kept = *group;
    bool copies_bystanders = !has_one_outcome(group->model);
    while (group->row_count < rows.count && group->row_count - kept.row_count <= MAX_BYSTANDERS) {
        const MatchRow *row = rows.items[group->row_count];
        Choices choices = choices_of(m, row, group->subject);
        bool is_bystander = choices.items[0].rest == row && copies_bystanders;
        if (always_matches(row) || (is_bystander && row->guard)) break;
        if (!admits(m, group, row, choices)) break;
        group_add(m, group, choices);
        if (!is_bystander) kept = *group;
    }
    *group = kept;
}

// It has no rows if the first row's test is an or-pattern that must be matched on its own.
static Group group_first_rows(Matcher *m, MatchRows rows) {
    const MatchRow *first = rows.items[0];
    Group group = {.subject = first->tests.items[0].subject};
    Choices choices = choices_of(m, first, group.subject);
    group.model = choices.items[0].head;
    bool is_single = first->tests.items[0].pattern->kind != PATTERN_OR;
    if (!is_single && (!group.model || !admits(m, &group, first, choices))) return group;
    group_add(m, &group, choices);
    group_extend(m, &group, rows);
    return group;
}

// After an alternative that tests nothing more, the others of its or-pattern add nothing.
static void branch_add(Matcher *m, Branch *branch, Choice choice) {
    const Choice *last = branch->choices.count ? &VEC_LAST(branch->choices) : NULL;
    if (last && last->rest == choice.rest && last->children.count == 0) return;
    VEC_PUSH(m->arena, &branch->choices, choice);
}

// One branch for each distinct head. `others` gets the choices for any other value.
static Branches split_into_branches(Matcher *m, const Group *group, Branch *others) {
    Branches branches = {0};
    Map by_key = {0};
    FOR_EACH (choice, group->choices) {
        if (!choice.head) {
            FOR_EACH (branch, branches) branch_add(m, branch, choice);
            branch_add(m, others, choice);
            continue;
        }
        Slice key = head_key_bytes(m->arena, choice.key);
        Branch *branch = map_get_bytes(&by_key, key);
        if (!branch) {
            branch = NEW(m->arena, Branch);
            branch->first = choice;
            FOR_EACH (earlier, others->choices) branch_add(m, branch, earlier);
            map_put_bytes(m->arena, &by_key, key, branch);
            VEC_PUSH(m->arena, &branches, branch);
        }
        branch_add(m, branch, choice);
    }
    return branches;
}

// The heads of `'a' .. 'z'` or of `A | B` leave the very same rows, and so share their code.
static Branch *shared_branch(Matcher *m, Map *by_rows, Branch *branch) {
    if (branch->first.children.count) return branch;
    MatchRows rows = {0};
    FOR_EACH (choice, branch->choices) VEC_PUSH(m->arena, &rows, choice.rest);
    Slice key = {(const char *)rows.items, rows.count * sizeof *rows.items};
    Branch *shared = map_get_bytes(by_rows, key);
    if (!shared) map_put_bytes(m->arena, by_rows, key, shared = branch);
    return shared;
}

static const BlockPlan *plan_of_head(Lowerer *lowerer, const Pattern *head) {
    if (head->kind == PATTERN_RECORD) return plan_of_record(lowerer, head->env, head->record.decl);
    if (head->kind != PATTERN_CONSTRUCT) return NULL;
    return plan_of_constructor(lowerer, head->env, head->construct.constructor);
}

static IrValues load_child(Matcher *m, IrValues subject, Choice choice, uint32_t index) {
    const Pattern *head = choice.head;
    Frame *frame = m->frame;
    Lowerer *lowerer = frame->lowerer;
    const BlockPlan *plan = plan_of_head(lowerer, head);
    if (plan && m->distrusts_types)
        return block_get(frame, plan, subject, index, plan->fields.items[index].repr);
    bool is_product = head->kind == PATTERN_UNBOXED_TUPLE;
    const Pattern *typed = is_product ? head : choice.children.items[index];
    const Repr *repr = repr_of(lowerer, typed->env, typed->type);
    if (m->distrusts_types) repr = repr_without_shapes(lowerer, repr);
    if (plan) return block_get(frame, plan, subject, index, repr);
    if (is_product) return product_part(frame, repr, subject, index);

    IrValue *block = subject.items[0];
    IrType type = repr->words.items[0];
    if (head->kind == PATTERN_ARRAY)
        return array_get(frame, repr, block, ir_int(frame->b.program, index));
    if (head->kind == PATTERN_LAZY) return one_value(frame, lazy_force(frame, block, type));
    uint32_t field = head->kind == PATTERN_VARIANT ? 1 : index;
    return one_value(frame, ir_field(&frame->b, block, NULL, field, type));
}

// Loads the parts that some row looks at, and matches the rows against them.
static void match_branch(Matcher *m, IrValues subject, Branch *branch, Join *failure) {
    join_enter(&m->frame->b, &branch->entry, NO_TYPES);
    if (!frame_is_reachable(m->frame)) return;
    uint32_t arity = branch->first.children.count;
    IrValues *parts = NEW_ARRAY(m->arena, IrValues, arity);
    MatchRows rows = {0};
    FOR_EACH (choice, branch->choices) {
        if (!choice.children.count) {
            VEC_PUSH(m->arena, &rows, choice.rest);
            continue;
        }
        Patterns children = choice.children;
        FOR_INDEX (i, children) {
            bool is_needed =
                children.items[i]->kind != PATTERN_ANY || choice.head->kind == PATTERN_LAZY;
            if (is_needed && !parts[i].count) parts[i] = load_child(m, subject, choice, i);
        }
        VEC_PUSH(m->arena, &rows, row_splice(m, choice.rest, choice.position, 0, parts, children));
    }
    match_rows(m, rows, failure);
}

static void match_group(Matcher *m, const Group *group, Join *failure) {
    Branch others = {0};
    Branches branches = split_into_branches(m, group, &others);
    Outcomes outcomes = {0};
    Map by_rows = {0};
    FOR_EACH (branch, branches) {
        Join *target = &shared_branch(m, &by_rows, branch)->entry;
        VEC_PUSH(m->arena, &outcomes, (Outcome){branch->first.head, branch->first.key, target});
    }
    m->frame->b.span = group->model->span;
    head_dispatch(m->frame, *group->subject, outcomes, &others.entry);
    FOR_EACH (branch, branches) match_branch(m, *group->subject, branch, failure);
    match_branch(m, *group->subject, &others, failure);
}

static void add_alternatives(Matcher *m, const IrValues *subject, Clause clause, MatchRows *rows) {
    if (clause.pattern->kind != PATTERN_OR) {
        VEC_PUSH(m->arena, rows, row_new(m, subject, clause));
        return;
    }
    Patterns sides = pattern_children(m->frame->lowerer->ck, clause.pattern);
    FOR_EACH (side, sides) add_alternatives(m, subject, (Clause){side, NULL, clause.action}, rows);
}

// Matches the or-pattern that the row tests first, and then the rest of the row just once.
static void match_alternatives(Matcher *m, const MatchRow *row, Join *failure) {
    Test test = row->tests.items[0];
    MatchAction *matched = match_action_new(m->frame, test.pattern);
    MatchRows alternatives = {0};
    add_alternatives(m, test.subject, (Clause){test.pattern, NULL, matched}, &alternatives);
    match_rows(m, alternatives, failure);
    match_action_enter(m->frame, matched);
    const MatchRow *rest = row_without(m, row, 0);
    match_rows(m, (MatchRows){&rest, 1, 0}, failure);
}

static void finish_row(Matcher *m, const MatchRow *row, Join *failure) {
    Frame *frame = m->frame;
    for (const Alias *alias = row->aliases; alias; alias = alias->next)
        local_bind(frame, alias->ident, *alias->subject);
    IrValues words = {0};
    FOR_EACH (ident, row->action->variables)
        values_append(frame, &words, local_of(frame, ident)->words);
    if (row->guard) {
        Join holds = {0};
        lower_condition(frame, row->guard, &holds, failure);
        join_enter(&frame->b, &holds, NO_TYPES);
    }
    join_reach(&frame->b, &row->action->join, words);
}

// Returns how many of the rows it has dealt with.
static uint32_t match_first_rows(Matcher *m, MatchRows rows, Join *failure) {
    if (rows.items[0]->tests.count == 0) {
        finish_row(m, rows.items[0], failure);
        return 1;
    }
    Group group = group_first_rows(m, rows);
    if (group.row_count == 0) {
        match_alternatives(m, rows.items[0], failure);
        return 1;
    }
    match_group(m, &group, failure);
    return group.row_count;
}

static void match_rows(Matcher *m, MatchRows rows, Join *failure) {
    while (rows.count && frame_is_reachable(m->frame)) {
        Join next = {0};
        uint32_t done = match_first_rows(m, rows, &next);
        rows = (MatchRows){rows.items + done, rows.count - done, 0};
        join_enter(&m->frame->b, &next, NO_TYPES);
    }
    join_reach(&m->frame->b, failure, NO_VALUES);
}

void match_clauses(Frame *frame, IrValues subject, Clauses clauses) {
    Matcher m = {frame, frame->lowerer->arena, BASE_BUDGET + BUDGET_PER_CLAUSE * clauses.count,
                 false};
    MatchRows rows = {0};
    FOR_EACH (clause, clauses) {
        m.distrusts_types |=
            pattern_contains(frame->lowerer->ck, clause.pattern, pattern_refines_types);
        VEC_PUSH(m.arena, &rows, row_new(&m, &subject, clause));
    }
    Join unmatched = {0};
    match_rows(&m, rows, &unmatched);
    join_enter(&frame->b, &unmatched, NO_TYPES);
}
