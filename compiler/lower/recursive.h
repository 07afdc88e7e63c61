// `let rec`, of functions and of other values.
#pragma once

#include "lower/frame.h"

void lower_recursive_bindings(Frame *frame, const Bindings *bindings);
