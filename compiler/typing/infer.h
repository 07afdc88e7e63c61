// What the module language needs from the inference of expressions.
#pragma once

#include "syntax/ast.h"
#include "typing/typedtree.h"

// Checks a structure's `let`, types and modes, and adds its variables to `*env`.
Bindings *infer_structure_let(Checker *ck, const Env **env, const AstBindings *ast);
// Checks an expression that is an item of a structure, as `let _ = expr`.
Bindings *infer_structure_expr(Checker *ck, const Env *env, const AstExpr *expr);
// Checks the `expr` of `(val expr)`, which must have type `expected`, as `let _ = expr`.
Bindings *infer_unpacked(Checker *ck, const Env *env, const AstExpr *expr, Type *expected);

// Settles the layouts and modes that the unit left open, and with them where each block is
// allocated. Call it after the unit has been compared with its interface. If there is none, other
// units will see the inferred types, whose modes become those of plain OCaml wherever they can.
void infer_finish_unit(Checker *ck, bool has_interface);
