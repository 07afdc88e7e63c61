// `S with type t = u`, and the other ways to refine an item of a signature or to substitute for it.
#pragma once

#include "syntax/ast.h"
#include "typing/module_types.h"

// Each reports its mistakes, and then returns an error.
const ModuleType *with_constraint_apply(Checker *ck, const Env *env, const ModuleType *base,
                                        const AstWith *written);
const ModuleType *with_package_constraint(Checker *ck, const Env *env, const ModuleType *base,
                                          PackageConstraint written, Span span);

// The components of a dotted name such as "M.t".
typedef VEC(Symbol) Names;
Names names_split(Checker *ck, const char *dotted);
// `root` followed by the names from index `first` on.
const Path *names_follow(Checker *ck, const Path *root, Names names, uint32_t first);
