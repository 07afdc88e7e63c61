// The type of one use of a value.
#pragma once

#include "typing/checker.h"

// An instance of the value's scheme. Primitives and library functions also get new modes, tied
// together as the function ties them, which stands in for polymorphism in modes.
Type *value_instance(Checker *ck, const ValueDecl *decl);

// The type with variables for the modes of its arrows that are not legacy: a supertype of it if
// `upward`, and otherwise a subtype.
Type *type_loosen(Checker *ck, Type *type, bool upward);

// Whether the primitive returns its first argument, or a part of it.
bool primitive_is_projection(const Primitive *primitive);
// Whether `decl` is the primitive of that name.
bool value_is_primitive(const ValueDecl *decl, const char *name);

// Further arrows of a type must match in their modes exactly. Walks that let them differ do not
// remember what they have seen, and sharing can make the number of arrows exponential.
enum { MOST_FLEXIBLE_ARROWS = 300 };
