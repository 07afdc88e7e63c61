// Functions that tail-call one another return to the same place, so they must agree on results.
#pragma once

#include "ir/ir.h"

// For each function, by id, the id of one member of its group.
uint32_t *tail_groups_find(const IrProgram *program, Arena *arena);

// Makes each closure entry's direct tail calls into ordinary ones, so that its fixed convention
// does not fix its function's results too. Where those are left as they are, which they must be
// in any group that has a tail call through a closure, tidying restores the tail call.
void tail_groups_free_entries(IrProgram *program);
