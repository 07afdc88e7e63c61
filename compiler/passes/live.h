// Live constants: the blocks of the running program, as values in the IR.
//
// To the passes each is a global, which they never look into. Only an instruction that the IR
// itself calls pure is answered from the heap, so nothing here needs to know what is mutable.
#pragma once

#include "ir/value.h"
#include "passes/image.h"

// The constant that stands for this word. Equal words give the same pointer.
IrValue *live_constant(Image *image, IrLayout layout, uintptr_t word);

// Another constant for a block, which is known never to change if it is a string.
IrValue *live_string(Image *image, uintptr_t block);

// 0 unless the value is a live constant.
uintptr_t live_address(const Image *image, const IrValue *value);

// The size of a block.
size_t live_words(uintptr_t block);

// The result of an instruction whose arguments are these, if it is fixed for good. Else NULL.
IrValue *live_fold(Image *image, const IrInstr *instr, IrValues args);

// The result of a call that compares two strings, if both are known. Else NULL.
IrValue *live_compare(const Image *image, const IrExternal *external, IrValues args);

// An application, closure first, with the closures that the runtime made seen through.
IrValues live_unwrap(Image *image, IrValues args);
