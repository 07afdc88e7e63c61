// Questions about patterns.
#pragma once

#include "typing/infer_pattern.h"
#include "typing/typed_module.h"

// Whether the test holds for the pattern or for any inside it.
bool pattern_contains(Checker *ck, const Pattern *pattern, bool (*test)(const Pattern *));
void pattern_add_variables(Checker *ck, const Pattern *pattern, Idents *variables);

// These two look only at the outermost node.
bool pattern_refines_types(const Pattern *pattern); // It is the constructor of a GADT.
bool pattern_sees_state(const Pattern *pattern);    // It reads mutable memory, or forces.
