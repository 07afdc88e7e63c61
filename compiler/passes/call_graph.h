// Which calls may recur. A call through a closure may reach any function that has one.
#pragma once

#include "ir/value.h"

typedef struct {
    uint32_t *components; // By function: its strongly connected component.
    uint32_t closures;    // The component of calls through closures.
} CallGraph;

// Requires a pruned program.
CallGraph call_graph_find(const IrProgram *program, Arena *arena);
bool call_graph_may_recur(CallGraph graph, const IrFunc *caller, const IrExit *call);
