// What [@zero_alloc] attributes claim. The optimised code is checked against that much later.
#pragma once

#include "typing/typedtree.h"

// Warns of a payload that it does not know.
ZeroAllocClaim zero_alloc_claim_read(Checker *ck, AstAttributes attributes);

// Gives the function that a `let` names the claim of the binding's attributes.
void zero_alloc_claim_bind(Checker *ck, const Binding *binding);

// After `[@@@zero_alloc all]`, a structure's functions are checked unless they say otherwise.
void zero_alloc_claim_floating(Checker *ck, const AstAttribute *attribute);
void zero_alloc_claim_default(const Checker *ck, const Binding *binding);

// Makes `actual` keep what a signature claims of it. Returns why it cannot, or NULL.
const char *zero_alloc_claim_require(const ValueDecl *actual, ZeroAllocClaim wanted);
