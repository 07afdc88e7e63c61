// The mixed blocks that C can see.
//
// The boxed variant boxes the unboxed fields of records and constructors, but a C stub is the same
// in every variant. So a block keeps such fields flat if its words are those of one that the type
// of an external mentions. Going by words makes all the declarations of one type agree.
#pragma once

#include "lower/frame.h"

// Notes the blocks that can be reached from the type of an external.
void exposure_add(Lowerer *lowerer, const Env *env, Type *type);
bool exposure_covers(Lowerer *lowerer, const Env *env, FieldDecls fields);
