// The two halves of the inference of modules: structures, and the other module expressions.
#pragma once

#include "typing/infer_module.h"

// Where a module expression stands.
typedef struct {
    // In the body of an applicative functor, whose applications to one argument share their types.
    bool is_applicative;
    const Path *recursive_self; // The recursive module that it defines, or NULL.
} Setting;

TypedModule *infer_module(Checker *ck, const Env *env, const AstModule *module, Setting setting);
TypedModule *infer_structure(Checker *ck, const Env *env, const AstStructure *structure,
                             Setting setting);

TypedModule *typed_module_new(Checker *ck, TypedModule module);
// `module` at the less specific `type`.
TypedModule *typed_module_coerce(Checker *ck, TypedModule *module, const ModuleType *type,
                                 const Coercion *coercion);
