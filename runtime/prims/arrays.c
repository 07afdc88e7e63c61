// Making and copying arrays. An array of floats is flat, and every empty array is the same atom.
#include <caml/alloc.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <stdbool.h>
#include <string.h>

#include "gc/allocate.h"

static bool is_float(value v) {
    return Is_block(v) && !Is_null(v) && Tag_val(v) == Double_tag;
}

// The caller fills it before anything else is allocated.
static inline value allocate(mlsize_t length, tag_t tag, const char *caller) {
    if (length == 0) return Atom(0);
    if (length <= Max_young_wosize) return allocate_young(Make_header(length, tag));
    if (length > Max_wosize) caml_invalid_argument(caller);
    return caml_alloc_shr(length, tag);
}

static void copy_elements(value target, mlsize_t index, const value *source, mlsize_t count) {
    if (Tag_val(target) >= No_scan_tag)
        memmove(&Field(target, index), source, Bsize_wsize(count));
    else
        oxrt_blit_values(&Field(target, index), source, count);
}

// The same into an array that was just allocated. A small one is young, and needs no barrier.
static inline void initialise_elements(value target, mlsize_t index, const value *source,
                                       mlsize_t count) {
    if (Wosize_val(target) <= Max_young_wosize)
        memcpy(&Field(target, index), source, Bsize_wsize(count));
    else
        copy_elements(target, index, source, count);
}

value caml_array_fill(value array, value start, value count, value element) {
    value *first = &Field(array, Long_val(start));
    if (Tag_val(array) == Double_array_tag)
        fill_words(first, Field(element, 0), Long_val(count));
    else
        oxrt_fill_values(first, element, Long_val(count));
    return Val_unit;
}

value caml_array_make(value length, value element) {
    value array =
        allocate(Long_val(length), is_float(element) ? Double_array_tag : 0, "Array.make");
    if (Tag_val(array) == 0 && Long_val(length) <= Max_young_wosize)
        fill_words(Op_val(array), element, Long_val(length));
    else
        caml_array_fill(array, Val_long(0), length, element);
    return array;
}

value caml_floatarray_create(value length) {
    return allocate(Long_val(length), Double_array_tag, "Float.Array.create");
}

__typeof__(caml_array_make) caml_make_vect __attribute__((alias("caml_array_make")));
value caml_array_create_float(value length) __attribute__((alias("caml_floatarray_create")));
value caml_make_float_vect(value length) __attribute__((alias("caml_floatarray_create")));

static value allocate_flat(value length, mlsize_t words_per_element, tag_t tag) {
    if (Unsigned_long_val(length) > Max_wosize) caml_invalid_argument("Array.make");
    return allocate(Long_val(length) * words_per_element, tag, "Array.make");
}

// An array of unboxed elements, which compiled code then fills in.
value oxrt_array_create(value length, value words_per_element, value tag) {
    value array = allocate_flat(length, Long_val(words_per_element), Int_val(tag));
    fill_words(Op_val(array), Val_unit, Wosize_val(array));
    return array;
}

// Array.make for an array that the optimiser has flattened: each element is the raw words of a
// boxed number or a record of numbers.
value oxrt_array_repeat(value length, value element) {
    mlsize_t first = Tag_val(element) == Custom_tag, stride = Wosize_val(element) - first;
    value array = allocate_flat(length, stride, Double_array_tag);
    if (stride == 1) {
        fill_words(Op_val(array), Field(element, first), Wosize_val(array));
        return array;
    }
    for (mlsize_t i = 0; i < Wosize_val(array); i += stride)
        for (mlsize_t j = 0; j < stride; j++) Field(array, i + j) = Field(element, first + j);
    return array;
}

// Finishes an array literal whose element type was not known.
value caml_make_array(value boxed) {
    mlsize_t length = Wosize_val(boxed);
    if (length == 0 || !is_float(Field(boxed, 0))) return boxed;
    value flat = caml_floatarray_create(Val_long(length));
    for (mlsize_t i = 0; i < length; i++) Double_field(flat, i) = Double_val(Field(boxed, i));
    return flat;
}

value caml_array_blit(value source, value start, value target, value target_start, value count) {
    copy_elements(target, Long_val(target_start), &Field(source, Long_val(start)), Long_val(count));
    return Val_unit;
}

value caml_array_sub(value array, value start, value count) {
    value part = allocate(Long_val(count), Tag_val(array), "Array.sub");
    initialise_elements(part, 0, &Field(array, Long_val(start)), Long_val(count));
    return part;
}

value caml_array_concat(value arrays) {
    mlsize_t total = 0;
    tag_t tag = 0;
    for (value cell = arrays; cell != Val_emptylist; cell = Field(cell, 1)) {
        total += Wosize_val(Field(cell, 0));
        if (Wosize_val(Field(cell, 0)) > 0) tag = Tag_val(Field(cell, 0));
    }
    value result = allocate(total, tag, "Array.concat");
    mlsize_t filled = 0;
    for (value cell = arrays; cell != Val_emptylist; cell = Field(cell, 1)) {
        value array = Field(cell, 0);
        initialise_elements(result, filled, Op_val(array), Wosize_val(array));
        filled += Wosize_val(array);
    }
    return result;
}

value caml_array_append(value front, value back) {
    mlsize_t split = Wosize_val(front), rest = Wosize_val(back);
    value result = allocate(split + rest, Tag_val(split ? front : back), "Array.concat");
    initialise_elements(result, 0, Op_val(front), split);
    initialise_elements(result, split, Op_val(back), rest);
    return result;
}
