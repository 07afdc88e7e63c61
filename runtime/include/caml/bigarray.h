// Bigarrays as C sees them, under the names that the OCaml manual gives.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

#define CAML_BA_MAX_NUM_DIMS 16

// In the order of the constructors of Bigarray.kind.
enum caml_ba_kind {
    CAML_BA_FLOAT32,
    CAML_BA_FLOAT64,
    CAML_BA_SINT8,
    CAML_BA_UINT8,
    CAML_BA_SINT16,
    CAML_BA_UINT16,
    CAML_BA_INT32,
    CAML_BA_INT64,
    CAML_BA_CAML_INT,
    CAML_BA_NATIVE_INT,
    CAML_BA_COMPLEX32,
    CAML_BA_COMPLEX64,
    CAML_BA_CHAR,
    CAML_BA_FLOAT16,
};

// The flags hold a kind, a layout, and whether the collector frees the data.
#define CAML_BA_KIND_MASK 0xFF
#define CAML_BA_C_LAYOUT 0
#define CAML_BA_FORTRAN_LAYOUT 0x100
#define CAML_BA_LAYOUT_MASK 0x100
#define CAML_BA_EXTERNAL 0
#define CAML_BA_MANAGED 0x200
#define CAML_BA_MANAGED_MASK 0x600

// Between those and the constructors of Bigarray.kind and Bigarray.layout.
#define Caml_ba_kind_val(v) Int_val(v)
#define Val_caml_ba_kind(kind) Val_int(kind)
#define Caml_ba_layout_val(v) (Int_val(v) * CAML_BA_FORTRAN_LAYOUT)
#define Val_caml_ba_layout(layout) Val_int((layout) / CAML_BA_FORTRAN_LAYOUT)

struct caml_ba_array {
    void *data;
    intnat num_dims;
    intnat flags;
    struct caml_ba_proxy *proxy; // The owner of managed data, which all views of it share.
    intnat dim[];
};

#define Caml_ba_array_val(v) ((struct caml_ba_array *)&Field(v, 1))
#define Caml_ba_data_val(v) (Caml_ba_array_val(v)->data)

// With NULL for `data`, these allocate it. Managed data must come from malloc.
value caml_ba_alloc(int flags, int num_dims, void *data, const intnat *dim);
value caml_ba_alloc_dims(int flags, int num_dims, void *data, ...);

uintnat caml_ba_num_elts(const struct caml_ba_array *array);
uintnat caml_ba_byte_size(const struct caml_ba_array *array);

OXRT_END_DECLARATIONS
