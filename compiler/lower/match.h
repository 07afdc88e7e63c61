// Match compilation: from patterns to the tests that choose between them.
#pragma once

#include "lower/frame.h"
#include "lower/pattern.h"

// Where code goes on once a pattern has matched. Several clauses may share one.
typedef struct {
    Idents variables;
    Join join; // It receives the words of the variables.
} MatchAction;

typedef struct {
    const Pattern *pattern;
    const Expr *guard; // May be NULL.
    MatchAction *action;
} Clause;

typedef VEC(Clause) Clauses;

MatchAction *match_action_new(Frame *frame, const Pattern *pattern);
// Goes on where the action's clauses have matched, with its variables bound.
void match_action_enter(Frame *frame, MatchAction *action);

// Leads to the action of the first clause that matches, and goes on where none does.
void match_clauses(Frame *frame, IrValues subject, Clauses clauses);
