// What the bigarray primitives share with its custom operations.
#pragma once

#include <caml/bigarray.h>
#include <caml/custom.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct caml_ba_array Bigarray;

struct caml_ba_proxy {
    atomic_long views;
    void *data; // What C gave to be freed, or NULL.
};

// An element is one number, or two if it is complex.
typedef struct {
    unsigned char width, parts;
    bool is_float, is_signed;
} ElementKind;

extern const struct custom_operations oxrt_bigarray_operations;

ElementKind oxrt_bigarray_kind(const Bigarray *array);

// These count numbers, not elements.
double oxrt_bigarray_float(const Bigarray *array, uintnat index);
int64_t oxrt_bigarray_integer(const Bigarray *array, uintnat index);

// Gives the array storage of its own for its kind and dimensions. Raises Out_of_memory.
void oxrt_bigarray_allocate_data(Bigarray *array);
