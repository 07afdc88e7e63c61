// Functions, each lifted to an IrFunc and paired with its captures in a closure.
#pragma once

#include "lower/frame.h"

IrValue *lower_function(Frame *frame, const Expr *expr, const char *name, Span span);

// Fills in a new frame with the function's parameters and body.
void lower_function_body(Frame *frame, const Expr *expr);
IrZeroAlloc zero_alloc_of(ZeroAllocClaim claim);
