// The kinds of types. Those of records, variants and abbreviations follow from their definitions.
#pragma once

#include "typing/unify.h"

// The layout of the values of `type`. A part that inference left open is `value`.
Layout type_layout(Checker *ck, const Env *env, Type *type);
// What represents the values of `type`, once abbreviations and [@@unboxed] wrappers are taken off.
Type *type_representation(Checker *ck, const Env *env, Type *type);

bool type_is_boxed_number(Checker *ck, const Env *env, Type *type);

// Those of the KindPromise bits `wanted` that `type` is known to keep. Changes no type. A type is
// immediate if it has layout `value` and keeps KIND_EXTERNAL.
unsigned type_promises(Checker *ck, const Env *env, Type *type, unsigned wanted);
// Makes `type` have `kind`, narrowing the kinds of its variables unless they are rigid or generic.
bool type_constrain_kind(Checker *ck, const Env *env, Type *type, Kind kind, Mismatch *why);
// The same for a resolved variable.
bool type_var_narrow(Checker *ck, Type *var, Kind kind);
// Like `type_constrain_kind`, but reports a failure at `span`.
bool type_require_kind(Checker *ck, const Env *env, Type *type, Kind kind, Span span);
// Whether `type`, which is `decl` or an implementation of it applied to the parameters of `decl`,
// has the declared kind of `decl`, given its `with` bounds.
bool type_has_declared_kind(Checker *ck, const Env *env, Type *type, const TypeDecl *decl,
                            Mismatch *why);
