// The parts of type definitions, fields and constructors, and the constructors of extensible types.
#pragma once

#include "syntax/ast_type.h"
#include "typing/translate_type.h"
#include "typing/typed_module.h"

// These translate in the current scope of type variables.
Types declare_params(Checker *ck, const Env *env, AstTypeParams written);
// `record` is NULL for the arguments of a constructor.
FieldDecls declare_fields(Checker *ck, const Env *env, AstFieldDecls written,
                          const TypeDecl *record);
// A constructor of the type `owner`. One in GADT syntax has its own scope, and is generic already.
// An extension constructor is bound at `extension`, which is NULL for that of a variant.
ConstructorDecl *declare_constructor(Checker *ck, const Env *env, const AstConstructorDecl *written,
                                     const TypeDecl *owner, const Path *extension,
                                     Requirements *postponed);

// Gives the constructor the next free tag.
void variant_add_constructor(Checker *ck, TypeDecl *variant, ConstructorDecl *constructor);
// The constructor's arguments, or the fields of its inline record.
FieldDecls constructor_fields(const ConstructorDecl *constructor);
void constructor_generalize(Checker *ck, const ConstructorDecl *constructor);
// Reports a variable of `type` that occurs neither in `params` nor in `quantified`.
bool require_bound_variables(Checker *ck, Types params, Types quantified, Type *type, Span span);

// A constructor with a mistake may be missing from the result.
ExtensionBindings declare_exception(Checker *ck, const Env *env, const AstConstructorDecl *written);
ExtensionBindings declare_extension(Checker *ck, const Env *env, const AstTypeExtension *written,
                                    bool in_signature);
