// Questions about patterns.
#pragma once

#include "typing/typed_module.h"

// The patterns directly inside. Both sides of an or-pattern are among them.
Patterns subpatterns(const Pattern *pattern);
// Whether the test holds for the pattern or for any inside it.
bool pattern_contains(const Pattern *pattern, bool (*test)(const Pattern *));
void pattern_add_variables(Arena *arena, const Pattern *pattern, Idents *variables);

// These two look only at the outermost node.
bool pattern_refines_types(const Pattern *pattern); // It is the constructor of a GADT.
bool pattern_sees_state(const Pattern *pattern);    // It reads mutable memory, or forces.
