#include "lower/cases.h"
#include "lower/apply.h"
#include "lower/block.h"
#include "lower/data.h"
#include "lower/expr.h"
#include "lower/match.h"
#include "lower/path.h"

// Even a total match can fail if a guard or another thread changes its subject between two tests.
static void fail_match(Frame *frame, Clauses clauses, bool is_partial, Span span) {
    if (!frame_is_reachable(frame)) return;
    FOR_EACH (clause, clauses)
        is_partial |= pattern_contains(frame->lowerer->ck, clause.pattern, pattern_sees_state);
    if (is_partial) raise_located(frame, "Match_failure", span);
    ir_unreachable(&frame->b);
}

void bind_pattern(Frame *frame, const Pattern *pattern, IrValues words, bool is_partial,
                  Span span) {
    for (; pattern->kind == PATTERN_BIND; pattern = pattern->bind.pattern) {
        Variable variable = pattern->bind.variable;
        bool is_mutable = variable.decl && variable.decl->is_mutable;
        local_bind(frame, variable.ident, is_mutable ? IR_LIST(cell_new(frame, words)) : words);
    }
    if (pattern->kind == PATTERN_ANY) return;
    Clause clause = {pattern, NULL, match_action_new(frame, pattern)};
    Clauses clauses = {&clause, 1, 0};
    match_clauses(frame, words, clauses);
    fail_match(frame, clauses, is_partial, span);
    match_action_enter(frame, clause.action);
}

// The cases of one expression, by what they match.
typedef struct {
    Clauses values, exceptions;
    MatchAction **actions; // One for each case.
} CaseTable;

static CaseTable tabulate(Frame *frame, Cases cases) {
    Arena *arena = frame->lowerer->arena;
    CaseTable table = {.actions = NEW_ARRAY(arena, MatchAction *, cases.count)};
    FOR_INDEX (i, cases) {
        Case one = cases.items[i];
        MatchAction *action =
            match_action_new(frame, one.pattern ? one.pattern : one.exception_pattern);
        table.actions[i] = action;
        if (one.pattern) VEC_PUSH(arena, &table.values, (Clause){one.pattern, one.guard, action});
        if (one.exception_pattern)
            VEC_PUSH(arena, &table.exceptions, (Clause){one.exception_pattern, one.guard, action});
    }
    return table;
}

static void lower_bodies(Frame *frame, Cases cases, const CaseTable *table, Destination to) {
    FOR_INDEX (i, cases) {
        match_action_enter(frame, table->actions[i]);
        lower_into(frame, cases.items[i].body, to);
    }
}

// Goes on where the expression has given its value. Exceptions go to the clauses' actions.
static IrValues lower_catching(Frame *frame, const Expr *expr, Clauses clauses) {
    IrBuilder *b = &frame->b;
    IrBlock *outer = b->handler;
    IrBlock *handler = b->handler = ir_join_new(b, IR_ONE_TYPE(IR_ANY));
    IrValues words = lower_value(frame, expr);
    IrBlock *returned = b->block;
    b->handler = outer;
    b->block = handler;
    match_clauses(frame, handler->params, clauses);
    ir_raise(b, handler->params.items[0]);
    b->block = returned;
    return words;
}

// ocamlopt evaluates a tuple from left to right when it is written as the subject of a match.
static IrValues lower_subject(Frame *frame, const Expr *subject) {
    if (subject->kind != EXPR_TUPLE) return lower_value(frame, subject);
    IrValues fields = {0};
    FOR_EACH (element, subject->elements)
        values_append(frame, &fields, lower_value(frame, element));
    return one_value(frame, lower_tuple(frame, subject, fields));
}

static void reperform(Frame *frame, const Expr *expr, IrValue *pair, Destination to) {
    IrType types[] = {IR_ANY, IR_ANY};
    IrValues arguments = tuple_fields(frame, pair, (IrTypes){types, 2, 0});
    IrValue *function = lower_library_value(frame, "Effect", "Deep", "reperform");
    call_into(frame, expr, function, arguments, to);
}

void lower_match(Frame *frame, const Expr *expr, Destination to) {
    CaseTable table = tabulate(frame, expr->match.cases);
    IrValues subject = table.exceptions.count
                           ? lower_catching(frame, expr->match.subject, table.exceptions)
                           : lower_subject(frame, expr->match.subject);
    match_clauses(frame, subject, table.values);
    frame->b.span = expr->span;
    switch (expr->match.unmatched) {
    case UNMATCHED_IMPOSSIBLE: fail_match(frame, table.values, false, expr->span); break;
    case UNMATCHED_FAILS: fail_match(frame, table.values, true, expr->span); break;
    case UNMATCHED_RERAISES: ir_raise(&frame->b, subject.items[0]); break;
    case UNMATCHED_REPERFORMS: reperform(frame, expr, subject.items[0], to); break;
    }
    lower_bodies(frame, expr->match.cases, &table, to);
}

void lower_try(Frame *frame, const Expr *expr, Destination to) {
    CaseTable table = tabulate(frame, expr->match.cases);
    deliver(frame, to, lower_catching(frame, expr->match.subject, table.values));
    lower_bodies(frame, expr->match.cases, &table, to);
}

void lower_handle(Frame *frame, const Expr *expr, Destination to) {
    Expr *parts[] = {expr->handle.body, expr->handle.on_value, expr->handle.on_exception,
                     expr->handle.on_effect};
    IrValues closures = lower_operands(frame, (Exprs){parts, COUNT_OF(parts), 0});
    IrValue *function = lower_library_value(frame, "Effect", "Deep", "handle_syntax");
    call_into(frame, expr, function, closures, to);
}
