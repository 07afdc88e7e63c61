// The memory of specialised code. It is written, then made executable, and never both.
//
// A pool holds its code's handle, whose finaliser frees the code. Each specialised closure holds
// the pool, and so does each stack that will return into the code.
#pragma once

#include "base/base.h"
#include "oxrt/jit.h"

typedef struct {
    OxrtCodeMemory memory;
    uintptr_t start;
    size_t bytes;
    void *unwind_info; // NULL unless it is registered.
} Code;

// It has no memory until the compiler asks for some.
Code oxrt_code_new(void);
void oxrt_code_free(const Code *code);

// Gives the code to the pool, and returns the handle for it to hold. May collect and raise.
value oxrt_code_adopt(Code code, value pool, uintptr_t unwind_info);

// Whether the address is in specialised code.
bool oxrt_code_contains(uintptr_t address);
