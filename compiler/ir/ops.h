// The IR's operations, in the one table that every pass, the printer and the back end read.
#pragma once

typedef enum {
    IR_PURE,   // Depends only on its operands: it can be dropped, shared or moved down.
    IR_READS,  // Reads mutable memory, or makes something fresh: it can be dropped.
    IR_WRITES, // Stays where it is.
} IrEffect;

// Arithmetic and comparisons work in the layout of their first operand: tagged integers, raw
// 64-bit integers or floats. Conditions, shift counts and indices are tagged integers. Nothing
// here raises or checks: the builder makes each check an explicit branch. Late passes may give
// LOAD and STORE a raw offset.
//  X(name, text, effect)
#define IR_OPS(X)                                                                                  \
    X(ADD, "add", IR_PURE)                                                                         \
    X(SUB, "sub", IR_PURE)                                                                         \
    X(MUL, "mul", IR_PURE)                                                                         \
    X(DIV, "div", IR_PURE)                                                                         \
    X(MOD, "mod", IR_PURE)                                                                         \
    X(AND, "and", IR_PURE)                                                                         \
    X(OR, "or", IR_PURE)                                                                           \
    X(XOR, "xor", IR_PURE)                                                                         \
    X(SHIFT_LEFT, "shift_left", IR_PURE)                                                           \
    X(SHIFT_RIGHT, "shift_right", IR_PURE)                                                         \
    X(SHIFT_RIGHT_LOGICAL, "shift_right_logical", IR_PURE)                                         \
    X(EQUAL, "equal", IR_PURE) /* On values, physical equality. */                                 \
    X(NOT_EQUAL, "not_equal", IR_PURE)                                                             \
    X(LESS, "less", IR_PURE)                                                                       \
    X(LESS_EQUAL, "less_equal", IR_PURE)                                                           \
    X(BELOW, "below", IR_PURE)     /* Unsigned less. */                                            \
    X(COMPARE, "compare", IR_PURE) /* -1, 0 or 1; nan comes first. */                              \
    X(NEGATE, "negate", IR_PURE)   /* From here to FMA, floats only. */                            \
    X(ABS, "abs", IR_PURE)                                                                         \
    X(SQRT, "sqrt", IR_PURE)                                                                       \
    X(FLOOR, "floor", IR_PURE)                                                                     \
    X(CEIL, "ceil", IR_PURE)                                                                       \
    X(TRUNC, "trunc", IR_PURE)                                                                     \
    X(COPYSIGN, "copysign", IR_PURE)                                                               \
    X(FMA, "fma", IR_PURE)                                                                         \
    X(TAG, "tag", IR_PURE)         /* i64 to value, dropping the top bit. */                       \
    X(UNTAG, "untag", IR_PURE)     /* value to i64. */                                             \
    X(WRAP32, "wrap32", IR_PURE)   /* Sign-extends the low half of an i64. */                      \
    X(SWAP64, "swap64", IR_PURE)   /* Reverses the bytes of an i64. */                             \
    X(CONVERT, "convert", IR_PURE) /* i64 to f64 or back, by numeric value. */                     \
    X(BITCAST, "bitcast", IR_PURE) /* i64 to f64 or back, keeping the bits. */                     \
    X(WIDEN, "widen", IR_PURE)     /* The bits of a single-precision float to f64. */              \
    X(NARROW, "narrow", IR_PURE)   /* The reverse, sign-extended. */                               \
    X(IS_INT, "is_int", IR_PURE)                                                                   \
    X(TAG_OF, "tag_of", IR_PURE)            /* Of a block whose tag never changes. */              \
    X(CURRENT_TAG, "current_tag", IR_READS) /* Of any block, such as a lazy value. */              \
    X(SIZE, "size", IR_PURE)                /* In words, so also the length of any array. */       \
    X(STRING_LENGTH, "string_length", IR_PURE)                                                     \
    X(ALLOC, "alloc", IR_READS)                 /* Uses `form` and `place`. */                     \
    X(FIELD, "field", IR_PURE)                  /* These three use `form` and `index`. */          \
    X(MUTABLE_FIELD, "mutable_field", IR_READS) /* block */                                        \
    X(SET_FIELD, "set_field", IR_WRITES)        /* block, value */                                 \
    X(ATOMIC_LOAD, "atomic_load", IR_WRITES)    /* Field 0, sequentially consistent. */            \
    X(ELEMENT, "element", IR_READS)             /* array, index; in the result's layout. */        \
    X(SET_ELEMENT, "set_element", IR_WRITES)    /* array, index, value */                          \
    X(ANY_ELEMENT, "any_element", IR_READS)     /* The array may turn out to be of floats. */      \
    X(SET_ANY_ELEMENT, "set_any_element", IR_WRITES)                                               \
    X(LOAD, "load", IR_READS)    /* Bytes or i64 address, offset: `index` bytes, zero-extended. */ \
    X(STORE, "store", IR_WRITES) /* Bytes or i64 address, offset, i64. */                          \
    X(OPAQUE, "opaque", IR_WRITES)                                                                 \
    X(REGION_MARK, "region_mark", IR_READS)         /* Gives an i64. */                            \
    X(REGION_RELEASE, "region_release", IR_WRITES)  /* Frees all since the mark. */                \
    X(NEW_CONSTRUCTOR, "new_constructor", IR_READS) /* An extension constructor, from its name. */ \
    X(MODULE_VALUE, "module_value", IR_PURE)        /* The identity, on what a structure binds. */ \
    X(SET_GLOBAL, "set_global", IR_WRITES)          /* global, value */                            \
    X(KEEP_ALIVE, "keep_alive", IR_WRITES)   /* The collector can see the value until here. */     \
    X(PREFETCH, "prefetch", IR_WRITES)       /* Any word, and an offset in bytes from it. */       \
    X(STACK_CHECK, "stack_check", IR_WRITES) /* Also polls. */                                     \
    X(POLL_IS_DUE, "poll_is_due", IR_WRITES)                                                       \
    X(POLL, "poll", IR_WRITES)

typedef enum {
#define X(name, text, effect) OP_##name,
    IR_OPS(X)
#undef X
} IrOp;

const char *ir_op_name(IrOp op);
IrEffect ir_op_effect(IrOp op);
