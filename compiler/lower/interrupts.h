// Interrupts: in a program that sets a signal handler, the handler's exception can end any loop.
// Most loops get a poll that raises out of their function, in passes/safepoints.c. That would miss
// a handler in the same function, so a loop under one polls here, and none is inlined under one.
#pragma once

#include "lower/frame.h"

// Sets the program's `interrupts_loops` if the variable is one that sets a handler.
void interrupts_note_variable(const Frame *frame, const Expr *variable);

// Goes at the start of each turn of a loop.
void interrupts_poll(Frame *frame);
