// `module rec`, after Leroy, "A proposal for recursive modules in Objective Caml", 2003.
#pragma once

#include "typing/infer_structure.h"

typedef struct {
    AstName name;
    const AstModuleType *type;
    const AstModule *body; // NULL in a signature.
} RecursiveModule;
typedef VEC(RecursiveModule) RecursiveModules;

// Translates the module types, and returns an item for each module.
Signature recursive_modules_declare(Checker *ck, const Env *env, RecursiveModules modules);
// Checks the bodies against those items. `env` does not have them yet.
ModuleBindings recursive_modules_define(Checker *ck, const Env *env, RecursiveModules modules,
                                        Signature items, Setting setting);
// Inside the recursive module `self`, a new type `t` is also known to be `self.t`.
const TypeDecl *recursive_type_identify(Checker *ck, const Env *env, const Path *self,
                                        const TypeDecl *decl);
