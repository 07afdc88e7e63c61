// Type declarations.
#pragma once

#include "syntax/ast_type.h"
#include "typing/module_types.h"

// Checks `type ... and ...`, and returns an item for each declaration.
Signature declare_types(Checker *ck, const Env *env, const AstTypeGroup *written);
// A type with only the name, the parameters and the kind of `written`.
SigItem declare_abstract_type(Checker *ck, const Env *env, const AstTypeDecl *written);
// For `type t = u = A | B`: reports unless `u` has that very definition. `env` must bind `decl`.
void require_same_definition(Checker *ck, const Env *env, const TypeDecl *decl, Span span);
