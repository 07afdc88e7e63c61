// Whether an integer is certainly from 0 to 255, by following it back to all its sources.
#pragma once

#include "passes/families.h"

typedef struct {
    IrFunc *func;
    const IrExit *exit;
} CallSite;

typedef VEC(CallSite) CallSites;

typedef struct {
    Families *families;
    const bool *holds_small; // By family: its arrays' elements may be taken to be small.
    CallSites *callers;      // By function.
    const IrBlock ***homes;  // By function, then variable: the block that it is a parameter of.
} SmallValues;

SmallValues small_values_new(Families *families, const bool *holds_small);
bool is_small_value(const SmallValues *values, const IrFunc *func, const IrValue *value);
