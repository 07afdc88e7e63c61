// Arrays that the optimiser has narrowed to a byte an element. oxrt/abi.h gives their layout.
#include <caml/alloc.h>
#include <caml/fail.h>
#include <string.h>

#include "gc/allocate.h"

static uint8_t *element_at(value array, value index) {
    return Bytes_val(array) + OXRT_NARROW_START + Long_val(index);
}

static value length_of(value array) {
    return Field(array, 0);
}

static value allocate(intnat length) {
    if ((uintnat)length > Max_wosize) caml_invalid_argument("Array.make");
    mlsize_t words = Wsize_bsize(OXRT_NARROW_START + length + sizeof(value) - 1);
    value array = words <= Max_young_wosize ? allocate_young(Make_header(words, Double_array_tag))
                                            : caml_alloc_shr(words, Double_array_tag);
    Field(array, words - 1) = 0; // Marshal writes the padding too.
    Field(array, 0) = Val_long(length);
    return array;
}

value oxrt_narrow_fill(value array, value start, value count, value element) {
    memset(element_at(array, start), Int_val(element), Long_val(count));
    return Val_unit;
}

value oxrt_narrow_blit(value source, value start, value target, value target_start, value count) {
    memmove(element_at(target, target_start), element_at(source, start), Long_val(count));
    return Val_unit;
}

value oxrt_narrow_make(value length, value element) {
    value array = allocate(Long_val(length));
    oxrt_narrow_fill(array, Val_long(0), length, element);
    return array;
}

value oxrt_narrow_sub(value array, value start, value count) {
    value part = allocate(Long_val(count));
    oxrt_narrow_blit(array, start, part, Val_long(0), count);
    return part;
}

value oxrt_narrow_append(value front, value back) {
    value both = allocate(Long_val(length_of(front)) + Long_val(length_of(back)));
    oxrt_narrow_blit(front, Val_long(0), both, Val_long(0), length_of(front));
    oxrt_narrow_blit(back, Val_long(0), both, length_of(front), length_of(back));
    return both;
}
