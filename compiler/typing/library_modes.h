// Where the modules of the standard library promise more, or less, than their signatures say.
#pragma once

#include "typing/typed_module.h"

bool functor_is_in_library(Checker *ck, const TypedModule *functor);

// A functor of the library has no state of its own, so the functions of `Map.Make (Key)` are as
// portable as those that it takes from `Key`. No signature can say that. For any other functor this
// returns `result` as it is.
const ModuleType *functor_result_with_modes(Checker *ck, const TypedModule *application,
                                            const ModuleType *result);

// The library's values promise more than plain OCaml can, which is wrong in a module type that a
// program may implement. The first gives their variables the kind `value`; the second also drops
// their modes.
const ModuleType *module_type_with_plain_kinds(Checker *ck, const ModuleType *type);
const ModuleType *module_type_as_plain_ocaml(Checker *ck, const ModuleType *type);
