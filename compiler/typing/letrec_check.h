// Which right sides `let rec` allows.
#pragma once

#include "typing/typedtree.h"

// Reports each right side that could read a variable of the group before it has a value, and sets
// `mentions_group`. The types of the right sides must be known.
void letrec_check(Checker *ck, Bindings *group);
