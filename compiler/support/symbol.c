#include "support/symbol.h"

static Symbol create(Arena *arena, Slice name) {
    SymbolData *symbol = arena_alloc(arena, sizeof(SymbolData) + name.length + 1);
    symbol->length = (uint32_t)name.length;
    if (name.length) memcpy(symbol->text, name.data, name.length);
    return symbol;
}

static Symbol ask_parent(Compilation *parent, Slice name) {
    pthread_mutex_lock(&parent->lock);
    Symbol symbol = symbol_intern(parent, name);
    pthread_mutex_unlock(&parent->lock);
    return symbol;
}

Symbol symbol_intern(Compilation *comp, Slice name) {
    Symbol symbol = map_get_bytes(&comp->symbols, name);
    if (symbol) return symbol;
    symbol = comp->parent ? ask_parent(comp->parent, name) : create(&comp->arena, name);
    map_put_bytes(&comp->arena, &comp->symbols, (Slice){symbol->text, name.length}, (void *)symbol);
    return symbol;
}

Symbol symbol_of(Compilation *comp, const char *name) {
    return symbol_intern(comp, slice_of(name));
}
