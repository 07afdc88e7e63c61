// Arrays with elements of any layout. An unboxed element is its flat words, one after another.
// Nothing here checks bounds.
#pragma once

#include "lower/repr.h"

// `words` are those of all the elements.
IrValue *array_new(Frame *frame, const Repr *element, IrPlace place, IrValues words);
// Its elements, which must hold no pointers, are arbitrary.
IrValue *array_create(Frame *frame, const Repr *element, IrValue *length);
// The operands are those of Array.blit.
void array_blit(Frame *frame, const Repr *element, IrValues operands);
IrValue *array_make(Frame *frame, const Repr *element, IrValue *length, IrValues initial);
IrValue *array_length(Frame *frame, const Repr *element, IrValue *array);
IrValues array_get(Frame *frame, const Repr *element, IrValue *array, IrValue *index);
void array_set(Frame *frame, const Repr *element, IrValue *array, IrValue *index, IrValues words);
