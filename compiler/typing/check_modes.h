// The second pass over an item of a structure: with its types known, constrains its modes.
#pragma once

#include "typing/typedtree.h"

void check_modes(Checker *ck, Bindings *item);
