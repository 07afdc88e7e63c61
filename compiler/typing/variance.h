// The variance of type parameters: where their arguments end up in a value.
#pragma once

#include "syntax/ast_type.h"
#include "typing/checker.h"

// Sets what the annotations of `written` alone imply.
void variances_start(Checker *ck, TypeDecl *decl, AstTypeParams written);
// Completes them from the definitions of a recursive group.
void variances_infer(Checker *ck, const Env *env, TypeDecl *const *decls, uint32_t count);
// Reports an annotation that the definition contradicts.
void variances_check(Checker *ck, const TypeDecl *decl, AstTypeParams written);
// Reports a new constructor of `extended` that does not keep to its variances.
void variances_check_extension(Checker *ck, const Env *env, const TypeDecl *extended,
                               const ConstructorDecl *constructor);
// Whether a parameter of variance `actual` can be passed off as one of variance `claimed`.
bool variance_satisfies(unsigned actual, unsigned claimed);
