// `val` and `external`.
#pragma once

#include "syntax/ast.h"
#include "typing/module_types.h"

// `defaults` gives the modalities on the axes that the declaration does not mention.
SigItem declare_value(Checker *ck, const Env *env, const AstValueDecl *written, ModeWords defaults);
