// Finds the name that a misspelt one was probably meant to be.
#pragma once

#include "support/symbol.h"

// Start with `{.written = name}`. The result does not depend on the order of the candidates.
typedef struct {
    Symbol written;
    Symbol closest; // NULL while no candidate is close enough.
    uint32_t distance;
} Spelling;

void spelling_consider(Spelling *spelling, Symbol candidate);
