// `while` and `for` become loops of blocks.
#pragma once

#include "lower/frame.h"

void lower_while(Frame *frame, const Expr *expr);
void lower_for(Frame *frame, const Expr *expr);
