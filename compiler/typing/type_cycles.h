// Recursive types must be finite to expand and to lay out: an abbreviation may reach itself only
// through a polymorphic variant and with its own parameters, and an unboxed record not at all.
#pragma once

#include "typing/module_types.h"

// Reports the declarations that are not, and replaces the definitions at fault with errors.
bool type_cycles_check(Checker *ck, const Env *env, TypeDecl *const *decls, uint32_t count);
// The same for all the types of a recursive module, which it leaves as they are.
bool type_cycles_check_module(Checker *ck, const Env *env, const Path *module, Span span);
// The same for the result of a functor, whose argument may close a cycle through a recursive
// module.
bool type_cycles_check_application(Checker *ck, const Env *env, const ModuleType *result,
                                   Span span);
