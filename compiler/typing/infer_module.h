// Infers the types of modules, and builds their typed tree.
#pragma once

#include "syntax/ast.h"
#include "typing/typed_module.h"

// Checks a compilation unit, and coerces it to `interface` unless that is NULL. The result is a
// MODULE_STRUCTURE, inside a MODULE_COERCE if there is an interface.
TypedModule *infer_unit(Checker *ck, const Env *env, const AstStructure *structure,
                        const ModuleType *interface);

// `let module`, `let exception` and `let open`. Each extends `*env`; the last returns NULL if it
// opens a mere path. The caller enters a level first, and checks that no type escapes from it.
TypedItem *infer_local_module(Checker *ck, const Env **env, AstName name, const AstModule *module);
TypedItem *infer_local_exception(Checker *ck, const Env **env, const AstConstructorDecl *decl);
TypedItem *infer_local_open(Checker *ck, const Env **env, const AstModule *module);

// `(module m)`, where `expected` must be known to be a package type; if not, that is reported.
TypedModule *infer_pack(Checker *ck, const Env *env, const AstModule *written, Type *expected);
