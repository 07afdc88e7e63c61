// The expressions that match: `match`, `try`, effect handlers, and patterns that bind.
#pragma once

#include "lower/region.h"

void lower_match(Frame *frame, const Expr *expr, Destination to);
void lower_try(Frame *frame, const Expr *expr, Destination to);
void lower_handle(Frame *frame, const Expr *expr, Destination to);

// If the pattern is partial, Match_failure names `span`.
void bind_pattern(Frame *frame, const Pattern *pattern, IrValues words, bool is_partial, Span span);
