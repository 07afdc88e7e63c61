// How hard LLVM works on a function. Its time is quadratic in a function's size, though only
// machine-made code is large enough for that to show.
#pragma once

#include "ir/ir.h"

typedef enum {
    EFFORT_FULL,
    EFFORT_REGISTERS, // No optimisation, but registers are allocated with care.
    EFFORT_LEAST,     // As at -O0.
} Effort;

Effort effort_for(const IrFunc *func);
