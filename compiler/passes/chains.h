// Chains: recursion with one call on each path, which is as deep as its input is long.
#pragma once

#include "ir/builder.h"

bool follows_own_call(const IrBlock *block, const IrFunc *self);

// Whether the function is at most a chain, has one result, and need not keep its calls.
bool chain_may_loop(const IrFunc *func);

// Whether the block calls its function on a part of its data, and the next block returns.
bool chain_goes_on(const IrBlock *block, const IrFunc *self);

// If the builder's block returns or ends in a tail call, gives the result and goes on after it.
IrValue *chain_take_result(IrBuilder *b, IrTypes results);
