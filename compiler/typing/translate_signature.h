// From the module types that a program writes to the checker's own.
#pragma once

#include "syntax/ast.h"
#include "typing/module_types.h"

const ModuleType *translate_module_type(Checker *ck, const Env *env, const AstModuleType *type);
const ModuleType *translate_interface(Checker *ck, const Env *env, const AstSignature *signature);

SigItem declare_module_type(Checker *ck, const Env *env, const AstModuleTypeDecl *written);

// The identifier for a module's name, which may be `_`.
const Ident *module_ident_new(Checker *ck, AstName name);
// Enters a level, and binds the parameter in `*env`. The caller adds the result, and leaves the
// level.
FunctorType functor_start(Checker *ck, const Env **env, const AstFunctorParam *param);
