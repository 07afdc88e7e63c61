// Persistent tables with keys compared by identity: adding to one leaves it as it was.
#pragma once

#include "support/arena.h"

// NULL is the empty table.
typedef struct ScopeTable ScopeTable;

void *scope_table_get(const ScopeTable *table, const void *key);
const ScopeTable *scope_table_put(Arena *arena, const ScopeTable *table, const void *key,
                                  void *value);
// Visits the values in an order that depends on addresses, which must not show in any output.
void scope_table_each(const ScopeTable *table, void (*visit)(void *context, void *value),
                      void *context);
