// A digital search tree: each node holds one entry, and successive digits of a key's hash choose
// the way down. An addition copies only the nodes on that way.
#include "typing/scope_table.h"

enum { DIGIT_BITS = 2, FAN_OUT = 1 << DIGIT_BITS };

struct ScopeTable {
    const void *key;
    void *value;
    const ScopeTable *children[FAN_OUT];
};

static uint64_t hash_key(const void *key) {
    return (uintptr_t)key * 0x9e3779b97f4a7c15U;
}

static unsigned take_digit(uint64_t *hash) {
    unsigned digit = *hash >> (64 - DIGIT_BITS);
    *hash <<= DIGIT_BITS;
    return digit;
}

void *scope_table_get(const ScopeTable *table, const void *key) {
    uint64_t hash = hash_key(key);
    while (table && table->key != key) table = table->children[take_digit(&hash)];
    return table ? table->value : NULL;
}

const ScopeTable *scope_table_put(Arena *arena, const ScopeTable *table, const void *key,
                                  void *value) {
    uint64_t hash = hash_key(key);
    const ScopeTable **place = &table;
    while (true) {
        ScopeTable *node = NEW(arena, ScopeTable);
        *node = *place ? **place : (ScopeTable){.key = key};
        *place = node;
        if (node->key == key) {
            node->value = value;
            return table;
        }
        place = &node->children[take_digit(&hash)];
    }
}

void scope_table_each(const ScopeTable *table, void (*visit)(void *context, void *value),
                      void *context) {
    if (!table) return;
    visit(context, table->value);
    for (int i = 0; i < FAN_OUT; i++) scope_table_each(table->children[i], visit, context);
}
