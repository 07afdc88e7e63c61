// A fragment's constants. Its code may be freed while they are still in use, so they are all on
// the heap or in the program, and one block, the pool, keeps them alive.
#pragma once

#include "passes/image.h"

// Leaves the finished fragment with no data of its own. Returns the pool, or 0 if memory ran out.
uintptr_t pool_bind(Image *image);
