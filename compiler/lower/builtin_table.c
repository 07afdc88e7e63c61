// The table of `%` primitives.
#include "lower/builtin.h"
#include "oxrt/abi.h"

// clang-format off
#define INT SHAPE_IMMEDIATE

// The operations of one type of integer, whose names are `before`, the operation, then `after`.
#define INTEGER(before, after, type)                                                               \
    {before "neg" after, 1, expand_negate, .shape = type},                                         \
    {before "succ" after, 1, expand_with_constant, OP_ADD, type, .number = 1},                     \
    {before "pred" after, 1, expand_with_constant, OP_SUB, type, .number = 1},                     \
    {before "add" after, 2, expand_arithmetic, OP_ADD, .shape = type},                             \
    {before "sub" after, 2, expand_arithmetic, OP_SUB, .shape = type},                             \
    {before "mul" after, 2, expand_arithmetic, OP_MUL, .shape = type},                             \
    {before "div" after, 2, expand_divide, OP_DIV, .shape = type},                                 \
    {before "mod" after, 2, expand_divide, OP_MOD, .shape = type},                                 \
    {before "and" after, 2, expand_arithmetic, OP_AND, .shape = type},                             \
    {before "or" after, 2, expand_arithmetic, OP_OR, .shape = type},                               \
    {before "xor" after, 2, expand_arithmetic, OP_XOR, .shape = type},                             \
    {before "lsl" after, 2, expand_shift, OP_SHIFT_LEFT, .shape = type},                           \
    {before "lsr" after, 2, expand_shift, OP_SHIFT_RIGHT_LOGICAL, .shape = type},                  \
    {before "asr" after, 2, expand_shift, OP_SHIFT_RIGHT, .shape = type}

#define FLOAT(name, arity, op) {name, arity, expand_arithmetic, op, .shape = SHAPE_FLOAT}
#define TEST(name, op, type) {name, 2, expand_test, op, .shape = type}

#define ORDER(suffix, type)                                                                        \
    TEST("%lt" suffix, OP_LESS, type),                                                             \
    TEST("%le" suffix, OP_LESS_EQUAL, type),                                                       \
    {"%gt" suffix, 2, expand_swapped_test, OP_LESS, .shape = type},                                \
    {"%ge" suffix, 2, expand_swapped_test, OP_LESS_EQUAL, .shape = type},                          \
    TEST("%compare_" suffix "s", OP_COMPARE, type)

#define CONVERT(name, from, to) {name, 1, expand_convert, .shape = from, .target = to}
#define FLOAT_BITS(name, op, from, to) {name, 1, expand_float_bits, op, from, .target = to}

#define BOXED_INTEGER(name, type)                                                                  \
    INTEGER("%" name "_", "", type),                                                               \
    TEST("%" name "_compare", OP_COMPARE, type),                                                   \
    CONVERT("%box_" name, type, type),                                                             \
    CONVERT("%unbox_" name, type, type),                                                           \
    CONVERT("%" name "_of_int", INT, type),                                                        \
    CONVERT("%" name "_to_int", type, INT),                                                        \
    CONVERT("%" name "_of_float", SHAPE_FLOAT, type),                                              \
    CONVERT("%" name "_to_float", type, SHAPE_FLOAT)

#define ARRAY(name, type)                                                                          \
    {name "_length", 1, expand_array_length, .shape = type},                                       \
    {name "_safe_get", 2, expand_array_get, .shape = type, .is_checked = true},                    \
    {name "_safe_set", 3, expand_array_set, .shape = type, .is_checked = true},                    \
    {name "_unsafe_get", 2, expand_array_get, .shape = type},                                      \
    {name "_unsafe_set", 3, expand_array_set, .shape = type}

#define ACCESS(safe, unsafe, arity, expand, type, width)                                           \
    {safe, arity, expand, .shape = type, .number = width, .is_checked = true},                     \
    {unsafe, arity, expand, .shape = type, .number = width}

#define WIDE_ACCESS(name, arity, expand)                                                           \
    ACCESS(name "16", name "16u", arity, expand, INT, 2),                                          \
    ACCESS(name "32", name "32u", arity, expand, SHAPE_INT32, 4),                                  \
    ACCESS(name "64", name "64u", arity, expand, SHAPE_INT64, 8)

#define BYTES(name)                                                                                \
    {"%" name "_length", 1, expand_inspect, .op = OP_STRING_LENGTH},                               \
    ACCESS("%" name "_safe_get", "%" name "_unsafe_get", 2, expand_bytes_access, INT, 1),          \
    ACCESS("%" name "_safe_set", "%" name "_unsafe_set", 3, expand_bytes_access, INT, 1),          \
    WIDE_ACCESS("%caml_" name "_get", 2, expand_bytes_access),                                     \
    WIDE_ACCESS("%caml_" name "_set", 3, expand_bytes_access)

#define BIGARRAY_ACCESS(name, c_name, arity, rank)                                                 \
    {"%caml_ba_" name #rank, arity, expand_bigarray_access, .number = rank,                        \
     .function = "caml_ba_" c_name #rank, .is_checked = true},                                     \
    {"%caml_ba_unsafe_" name #rank, arity, expand_bigarray_access, .number = rank,                 \
     .function = "caml_ba_" c_name #rank}

#define BIGARRAY(rank)                                                                             \
    {"%caml_ba_dim_" #rank, 1, expand_bigarray_dimension, .number = rank - 1},                     \
    BIGARRAY_ACCESS("ref_", "get_", rank + 1, rank),                                               \
    BIGARRAY_ACCESS("set_", "set_", rank + 2, rank)
// clang-format on

static const Builtin builtins[] = {
    {"%identity", 1, .expand = expand_identity},
    {"%obj_magic", 1, .expand = expand_identity},
    {"%bytes_to_string", 1, .expand = expand_bytes_to_string},
    {"%bytes_of_string", 1, .expand = expand_identity},
    {"%opaque", 1, .expand = expand_opaque},
    {"%ignore", 1, .expand = expand_constant},
    {"%raise", 1, .expand = expand_raise},
    {"%reraise", 1, .expand = expand_raise},
    {"%raise_notrace", 1, .expand = expand_raise},
    {"%raise_with_backtrace", 2, .expand = expand_raise},
    {"%apply", 2, expand_apply, .number = 0},
    {"%revapply", 2, expand_apply, .number = 1},
    {"%lazy_force", 1, .expand = expand_force},
    {"%poll", 1, .expand = expand_poll},

    {"%loc_LOC", 0, expand_location, .number = LOCATION_TEXT},
    {"%loc_FILE", 0, expand_location, .number = LOCATION_FILE},
    {"%loc_LINE", 0, expand_location, .number = LOCATION_LINE},
    {"%loc_MODULE", 0, expand_location, .number = LOCATION_MODULE},
    {"%loc_POS", 0, expand_location, .number = LOCATION_POSITION},
    {"%loc_FUNCTION", 0, expand_location, .number = LOCATION_FUNCTION},

    {"%big_endian", 1, expand_constant, .number = false},
    {"%word_size", 1, expand_constant, .number = 64},
    {"%int_size", 1, expand_constant, .number = 63},
    {"%max_wosize", 1, expand_constant, .number = ((int64_t)1 << OXRT_HEADER_SIZE_BITS) - 1},
    {"%ostype_unix", 1, expand_constant, .number = true},
    {"%ostype_win32", 1, expand_constant, .number = false},
    {"%ostype_cygwin", 1, expand_constant, .number = false},
    {"%backend_type", 1, expand_constant, .number = 0}, // Sys.Native
    {"%sys_argv", 0, expand_runtime_call, .function = "caml_sys_argv"},

    {"%boolnot", 1, expand_with_constant, OP_XOR, INT, .number = 1, .connective = CONNECTIVE_NOT},
    {"%sequand", 2, expand_arithmetic, OP_AND, INT, .connective = CONNECTIVE_AND},
    {"%sequor", 2, expand_arithmetic, OP_OR, INT, .connective = CONNECTIVE_OR},

    TEST("%eq", OP_EQUAL, INT),
    TEST("%noteq", OP_NOT_EQUAL, INT),
    {"%equal", 2, expand_compare, .number = COMPARISON_EQUAL},
    {"%notequal", 2, expand_compare, .number = COMPARISON_NOT_EQUAL},
    {"%lessthan", 2, expand_compare, .number = COMPARISON_LESS},
    {"%lessequal", 2, expand_compare, .number = COMPARISON_LESS_EQUAL},
    {"%greaterthan", 2, expand_compare, .number = COMPARISON_GREATER},
    {"%greaterequal", 2, expand_compare, .number = COMPARISON_GREATER_EQUAL},
    {"%compare", 2, expand_compare, .number = COMPARISON_THREE_WAY},

    INTEGER("%", "int", INT),
    ORDER("int", INT),
    BOXED_INTEGER("int32", SHAPE_INT32),
    BOXED_INTEGER("int64", SHAPE_INT64),
    BOXED_INTEGER("nativeint", SHAPE_NATIVEINT),
    CONVERT("%int64_of_int32", SHAPE_INT32, SHAPE_INT64),
    CONVERT("%int64_to_int32", SHAPE_INT64, SHAPE_INT32),
    CONVERT("%int64_of_nativeint", SHAPE_NATIVEINT, SHAPE_INT64),
    CONVERT("%int64_to_nativeint", SHAPE_INT64, SHAPE_NATIVEINT),
    CONVERT("%nativeint_of_int32", SHAPE_INT32, SHAPE_NATIVEINT),
    CONVERT("%nativeint_to_int32", SHAPE_NATIVEINT, SHAPE_INT32),
    {"%bswap16", 1, expand_swap_bytes, .shape = INT, .number = 2},
    {"%bswap_int32", 1, expand_swap_bytes, .shape = SHAPE_INT32, .number = 4},
    {"%bswap_int64", 1, expand_swap_bytes, .shape = SHAPE_INT64, .number = 8},
    {"%bswap_native", 1, expand_swap_bytes, .shape = SHAPE_NATIVEINT, .number = 8},

    FLOAT("%negfloat", 1, OP_NEGATE),
    FLOAT("%absfloat", 1, OP_ABS),
    FLOAT("%truncfloat", 1, OP_TRUNC),
    FLOAT("%fmafloat", 3, OP_FMA),
    FLOAT("%addfloat", 2, OP_ADD),
    FLOAT("%subfloat", 2, OP_SUB),
    FLOAT("%mulfloat", 2, OP_MUL),
    FLOAT("%divfloat", 2, OP_DIV),
    FLOAT("%float_neg", 1, OP_NEGATE),
    FLOAT("%float_abs", 1, OP_ABS),
    FLOAT("%float_add", 2, OP_ADD),
    FLOAT("%float_sub", 2, OP_SUB),
    FLOAT("%float_mul", 2, OP_MUL),
    FLOAT("%float_div", 2, OP_DIV),
    TEST("%eqfloat", OP_EQUAL, SHAPE_FLOAT),
    TEST("%noteqfloat", OP_NOT_EQUAL, SHAPE_FLOAT),
    ORDER("float", SHAPE_FLOAT),
    CONVERT("%box_float", SHAPE_FLOAT, SHAPE_FLOAT),
    CONVERT("%unbox_float", SHAPE_FLOAT, SHAPE_FLOAT),
    CONVERT("%floatofint", INT, SHAPE_FLOAT),
    CONVERT("%intoffloat", SHAPE_FLOAT, INT),
    FLOAT_BITS("%int64_bits_of_float", OP_BITCAST, SHAPE_FLOAT, SHAPE_INT64),
    FLOAT_BITS("%int64_float_of_bits", OP_BITCAST, SHAPE_INT64, SHAPE_FLOAT),
    FLOAT_BITS("%int32_bits_of_float", OP_NARROW, SHAPE_FLOAT, SHAPE_INT32),
    FLOAT_BITS("%int32_float_of_bits", OP_WIDEN, SHAPE_INT32, SHAPE_FLOAT),

    {"%makeblock", 1, expand_make_block, .number = false},
    {"%makemutable", 1, expand_make_block, .number = true},
    {"%field0", 1, expand_field, .number = 0},
    {"%field1", 1, expand_field, .number = 1},
    {"%field0_immut", 1, expand_field, .number = 0},
    {"%field1_immut", 1, expand_field, .number = 1},
    {"%setfield0", 2, expand_set_field, .number = 0},
    {"%setfield1", 2, expand_set_field, .number = 1},
    {"%incr", 1, expand_step_field, .number = 1},
    {"%decr", 1, expand_step_field, .number = -1},
    {"%atomic_load", 1, expand_inspect, .op = OP_ATOMIC_LOAD},
    {"%atomic_exchange", 2, expand_runtime_call, .function = "caml_atomic_exchange"},
    {"%atomic_cas", 3, expand_runtime_call, .function = "caml_atomic_cas"},
    {"%atomic_fetch_add", 2, expand_runtime_call, .function = "caml_atomic_fetch_add"},

    {"%is_null", 1, .expand = expand_is_null},
    {"%obj_is_int", 1, expand_inspect, .op = OP_IS_INT},
    {"%obj_tag", 1, expand_inspect, .op = OP_CURRENT_TAG},
    {"%obj_size", 1, expand_inspect, .op = OP_SIZE},
    {"%obj_field", 2, .expand = expand_obj_field},
    {"%obj_set_field", 3, .expand = expand_obj_set_field},
    {"%effect_start", 3, expand_runtime_apply, .function = "oxrt_start"},
    {"%effect_perform", 2, expand_runtime_apply, .function = "oxrt_perform"},
    {"%effect_forward", 3, expand_runtime_apply, .function = "oxrt_forward"},
    {"%effect_resume", 3, expand_runtime_apply, .function = "oxrt_resume"},
    {"%effect_resume_with", 4, expand_runtime_apply, .function = "oxrt_resume_with"},
    {"%effect_interrupt", 3, expand_runtime_apply, .function = "oxrt_interrupt"},
    {"%effect_interrupt_with", 4, expand_runtime_apply, .function = "oxrt_interrupt_with"},
    {"%obj_dup", 1, expand_runtime_call, .function = "caml_obj_dup"},

    {"%makearray_dynamic", 2, .expand = expand_array_make},
    {"%makearray_dynamic_uninit", 1, .expand = expand_array_create},
    {"%arrayblit", 5, .expand = expand_array_blit},
    {"caml_make_local_vect", 2, .expand = expand_array_make},
    {"caml_create_local_bytes", 1, expand_runtime_call, .function = "caml_create_bytes"},
    ARRAY("%array", SHAPE_ANY),
    ARRAY("%floatarray", SHAPE_FLOAT),
    BYTES("string"),
    BYTES("bytes"),
    WIDE_ACCESS("%caml_bigstring_get", 2, expand_bigstring_access),
    WIDE_ACCESS("%caml_bigstring_set", 3, expand_bigstring_access),
    BIGARRAY(1),
    BIGARRAY(2),
    BIGARRAY(3),
};

void primitive_prepare(Lowerer *lowerer) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        Symbol name = symbol_of(lowerer->comp, builtins[i].name);
        map_put(lowerer->arena, &lowerer->builtins, name, (Builtin *)&builtins[i]);
    }
}

// OxCaml marks unboxed operands with `#`, and an unboxed index with `_indexed_by_int64#` or the
// like. The declared types tell the same, so the name is looked up without these marks.
static Symbol without_layouts(Lowerer *lowerer, Symbol name) {
    Text plain = {.arena = lowerer->arena};
    const char *index_mark = strstr(name->text, "_indexed_by_");
    for (const char *c = name->text; *c && c != index_mark; c++)
        if (*c != '#') text_add_char(&plain, *c);
    return symbol_intern(lowerer->comp, text_slice(&plain));
}

const Builtin *builtin_find(Lowerer *lowerer, const Primitive *primitive) {
    const Builtin *builtin = map_get(&lowerer->builtins, primitive->name);
    if (builtin || primitive->name->text[0] != '%') return builtin;
    return map_get(&lowerer->builtins, without_layouts(lowerer, primitive->name));
}
