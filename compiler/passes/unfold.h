// Unfolding, which starts a specialisation at run time.
#pragma once

#include "passes/image.h"

// Gives the image's program a `main`, which returns a static closure that does what the live one
// does. That is the program's only closure, and all its globals are live constants (live.h).
// Returns NULL, or why that cannot be done.
const char *unfold_closure(Image *image, uintptr_t closure);
