// Witnesses: descriptions of values that some patterns fail to match.
#pragma once

#include "typing/typedtree.h"

// A head is a pattern of which only the outermost node counts: a wildcard, a constant, a
// constructor, a tuple and so on, but never a binding, a range or an or-pattern. A witness lists
// the heads of a value in prefix order.
typedef VEC(const Pattern *) Witness;

uint32_t head_arity(const Pattern *head);

// Whether a value of `type` may have that shape. It is false only if none can: where the equations
// of GADT constructors contradict each other, or a part has a type without values.
bool witness_is_possible(Checker *ck, const Env *env, Witness witness, Type *type);

// The witness as a pattern.
const char *witness_text(Checker *ck, Witness witness);
