// The portability of what the standard library's functors make.
#pragma once

#include "typing/typed_module.h"

// A functor of the library has no state of its own, so the functions of `Map.Make (Key)` are as
// portable as those that it takes from `Key`. No signature can say that. For any other functor this
// returns `result` as it is.
const ModuleType *functor_result_with_modes(Checker *ck, const TypedModule *application,
                                            const ModuleType *result);
