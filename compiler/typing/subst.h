// Substitution of paths for identifiers, in declarations and module types.
#pragma once

#include "typing/module_types.h"

// Start with `{.ck = ck}`, or with a `parent` whose replacements also apply.
typedef struct Subst Subst;
struct Subst {
    Checker *ck;
    const Subst *parent;
    Map paths;
};

void subst_add(Subst *subst, const Ident *ident, const Path *path);

// Returns `path` itself if nothing in it is replaced.
const Path *subst_path(const Subst *subst, const Path *path);
// Leaves the item's own identifier.
SigItem subst_item(const Subst *subst, SigItem item);
// These rename whatever the signature or module type binds, so nothing is captured. The new
// identifiers have the current level as their scope.
Signature subst_signature(const Subst *subst, Signature signature);
const ModuleType *subst_module_type(const Subst *subst, const ModuleType *type);
const ModuleType *subst_functor_result(Checker *ck, const FunctorType *functor,
                                       const Path *argument);

// Copies a value, a type or an extension constructor, with its types passed through `copier` and
// its own paths through `subst`.
SigItem sig_item_copy(TypeCopier *copier, const Subst *subst, SigItem item);
