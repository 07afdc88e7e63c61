// Interned names: two symbols of one compilation are equal exactly when their pointers are.
#pragma once

#include "support/compilation.h"

typedef struct {
    uint32_t length;
    char text[]; // Ends in a zero byte.
} SymbolData;

typedef const SymbolData *Symbol;

Symbol symbol_intern(Compilation *comp, Slice name);
Symbol symbol_of(Compilation *comp, const char *name);

static inline bool symbol_is(Symbol symbol, const char *name) {
    return strcmp(symbol->text, name) == 0;
}
