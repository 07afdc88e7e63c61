// Custom blocks: raw data with its own finaliser, order, hash and serialised form.
#pragma once

#include "mlvalues.h"

OXRT_BEGIN_DECLARATIONS

struct custom_fixed_length {
    intnat bsize_32;
    intnat bsize_64;
};

struct custom_operations {
    const char *identifier;
    void (*finalize)(value block); // Runs during a collection: it must not allocate or call back.
    int (*compare)(value left, value right);
    intnat (*hash)(value block);
    void (*serialize)(value block, uintnat *bsize_32, uintnat *bsize_64);
    uintnat (*deserialize)(void *data);
    int (*compare_ext)(value left, value right);
    const struct custom_fixed_length *fixed_length;
};

#define custom_finalize_default NULL
#define custom_compare_default NULL
#define custom_hash_default NULL
#define custom_serialize_default NULL
#define custom_deserialize_default NULL
#define custom_compare_ext_default NULL
#define custom_fixed_length_default NULL

#define Custom_ops_val(v) (*(const struct custom_operations **)(v))

// The block holds `used` out of `most` of some resource; collections come sooner as they add up.
value caml_alloc_custom(const struct custom_operations *operations, uintnat bytes, mlsize_t used,
                        mlsize_t most);

// The block owns `outside_bytes` of memory beyond the heap.
value caml_alloc_custom_mem(const struct custom_operations *operations, uintnat bytes,
                            mlsize_t outside_bytes);

// Lets Marshal read blocks with these operations back.
void caml_register_custom_operations(const struct custom_operations *operations);

// A comparison sets this to say that its operands have no order.
extern __thread int caml_compare_unordered;

extern const struct custom_operations caml_int32_ops, caml_int64_ops, caml_nativeint_ops;

OXRT_END_DECLARATIONS
