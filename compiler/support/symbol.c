#include "support/symbol.h"

Symbol symbol_intern(Compilation *comp, Slice name) {
    SymbolData *symbol = map_get_bytes(&comp->symbols, name);
    if (symbol) return symbol;
    symbol = arena_alloc(&comp->arena, sizeof(SymbolData) + name.length + 1);
    symbol->length = (uint32_t)name.length;
    if (name.length) memcpy(symbol->text, name.data, name.length);
    map_put_bytes(&comp->arena, &comp->symbols, (Slice){symbol->text, name.length}, symbol);
    return symbol;
}

Symbol symbol_of(Compilation *comp, const char *name) {
    return symbol_intern(comp, slice_of(name));
}
