// From the type expression of a polymorphic variant to its row.
#pragma once

#include "syntax/ast_type.h"
#include "typing/checker.h"

Type *translate_row(Checker *ck, const Env *env, const AstType *type);
