// Whether patterns cover every value, and whether each of them is of any use.
//
// The types of the patterns must be final. `env` is the one outside the patterns.
#pragma once

#include "typing/typedtree.h"

// Returns whether some case is certain to match. Warns if not, and does what the next function
// does.
bool cases_check_total(Checker *ck, const Env *env, Cases cases, Span span);
// Warns of cases that can never be chosen, and checks refutation cases. It suits handlers too.
void cases_check_used(Checker *ck, const Env *env, Cases cases);
// For the pattern of a `let` or of a parameter.
bool pattern_check_total(Checker *ck, const Env *env, Pattern *pattern);
