// How a bigarray is freed, compared, hashed and marshalled.
#include <caml/hash.h>
#include <caml/intext.h>
#include <string.h>

#include "gc/collect.h"
#include "prims/bigarray.h"
#include "prims/compare.h"
#include "prims/marshal.h"

static const intnat kind_and_layout = CAML_BA_KIND_MASK | CAML_BA_LAYOUT_MASK;

static uintnat number_count(const Bigarray *array) {
    return caml_ba_num_elts(array) * oxrt_bigarray_kind(array).parts;
}

static void finalise(value block) {
    struct caml_ba_proxy *proxy = Caml_ba_array_val(block)->proxy;
    if (!proxy || --proxy->views > 0) return;
    free(proxy->data);
    free(proxy);
}

static int compare_numbers(const Bigarray *left, const Bigarray *right, uintnat index) {
    if (!oxrt_bigarray_kind(left).is_float) {
        int64_t a = oxrt_bigarray_integer(left, index), b = oxrt_bigarray_integer(right, index);
        return OXRT_ORDER(a, b);
    }
    double a = oxrt_bigarray_float(left, index), b = oxrt_bigarray_float(right, index);
    if (__builtin_isunordered(a, b)) caml_compare_unordered = 1;
    return oxrt_float_order(a, b);
}

// As in OCaml, more dimensions come first, but longer ones come last.
static int compare(value left_block, value right_block) {
    const Bigarray *left = Caml_ba_array_val(left_block), *right = Caml_ba_array_val(right_block);
    int order = OXRT_ORDER(right->flags & kind_and_layout, left->flags & kind_and_layout);
    if (!order) order = OXRT_ORDER(right->num_dims, left->num_dims);
    for (intnat i = 0; !order && i < left->num_dims; i++)
        order = OXRT_ORDER(left->dim[i], right->dim[i]);
    for (uintnat i = 0, count = number_count(left); !order && i < count; i++)
        order = compare_numbers(left, right, i);
    return order;
}

static uint32_t mix_number(uint32_t hash, const Bigarray *array, uintnat index) {
    ElementKind kind = oxrt_bigarray_kind(array);
    if (kind.is_float && kind.width == 8)
        return caml_hash_mix_double(hash, oxrt_bigarray_float(array, index));
    if (kind.is_float) return caml_hash_mix_float(hash, oxrt_bigarray_float(array, index));
    int64_t number = oxrt_bigarray_integer(array, index);
    bool is_int64 = (array->flags & CAML_BA_KIND_MASK) == CAML_BA_INT64;
    return is_int64 ? caml_hash_mix_int64(hash, number) : caml_hash_mix_intnat(hash, number);
}

// The first 256 bytes count, or 512 of word-sized integers. Small integers mix four bytes at once.
static intnat hash(value block) {
    const Bigarray *array = Caml_ba_array_val(block);
    ElementKind kind = oxrt_bigarray_kind(array);
    int code = array->flags & CAML_BA_KIND_MASK;
    uintnat bytes = caml_ba_byte_size(array);
    uintnat limit = code == CAML_BA_CAML_INT || code == CAML_BA_NATIVE_INT ? 512 : 256;
    if (bytes > limit) bytes = limit;
    uint32_t sum = 0;
    if (kind.is_float || kind.width >= 4) {
        for (uintnat i = 0; i < bytes / kind.width; i++) sum = mix_number(sum, array, i);
        return sum;
    }
    for (uintnat offset = 0; offset < bytes; offset += 4) {
        uint32_t word = 0;
        memcpy(&word, (const char *)array->data + offset, bytes - offset < 4 ? bytes - offset : 4);
        sum = caml_hash_mix_uint32(sum, word);
    }
    return sum;
}

// A dimension is written in 16 bits, or as this and then 64 bits.
enum { LONG_DIMENSION = 0xFFFF };

// Word-sized integers go in 32 bits each if they all fit there, after a byte that says which.
static bool holds_words(const Bigarray *array) {
    int code = array->flags & CAML_BA_KIND_MASK;
    return code == CAML_BA_CAML_INT || code == CAML_BA_NATIVE_INT;
}

static void serialize_words(const Bigarray *array) {
    const intnat *words = array->data;
    intnat bound = 1L << ((array->flags & CAML_BA_KIND_MASK) == CAML_BA_CAML_INT ? 30 : 31);
    uintnat count = number_count(array);
    bool is_wide = false;
    for (uintnat i = 0; i < count; i++) is_wide |= words[i] < -bound || words[i] >= bound;
    caml_serialize_int_1(is_wide);
    if (is_wide) return oxrt_serialize_block(words, count, 8);
    for (uintnat i = 0; i < count; i++) caml_serialize_int_4((int32_t)words[i]);
}

static void deserialize_words(Bigarray *array) {
    intnat *words = array->data;
    bool is_wide = caml_deserialize_uint_1();
    for (uintnat i = 0, count = number_count(array); i < count; i++)
        words[i] = is_wide ? caml_deserialize_sint_8() : caml_deserialize_sint_4();
}

static uintnat block_size(const Bigarray *array) {
    return sizeof *array + array->num_dims * sizeof(intnat);
}

static void serialize(value block, uintnat *bytes_32, uintnat *bytes_64) {
    const Bigarray *array = Caml_ba_array_val(block);
    caml_serialize_int_4(array->num_dims);
    caml_serialize_int_4(array->flags & kind_and_layout);
    for (intnat i = 0; i < array->num_dims; i++) {
        caml_serialize_int_2(array->dim[i] < LONG_DIMENSION ? array->dim[i] : LONG_DIMENSION);
        if (array->dim[i] >= LONG_DIMENSION) caml_serialize_int_8(array->dim[i]);
    }
    if (holds_words(array))
        serialize_words(array);
    else
        oxrt_serialize_block(array->data, number_count(array), oxrt_bigarray_kind(array).width);
    *bytes_64 = block_size(array);
    *bytes_32 = *bytes_64 / 2;
}

static uintnat deserialize(void *data) {
    Bigarray *array = data;
    array->num_dims = caml_deserialize_uint_4();
    array->flags = caml_deserialize_uint_4() & kind_and_layout;
    if (array->num_dims > CAML_BA_MAX_NUM_DIMS ||
        (array->flags & CAML_BA_KIND_MASK) > CAML_BA_FLOAT16)
        caml_deserialize_error("input_value: bad bigarray");
    for (intnat i = 0; i < array->num_dims; i++) {
        array->dim[i] = caml_deserialize_uint_2();
        if (array->dim[i] == LONG_DIMENSION) array->dim[i] = caml_deserialize_sint_8();
        if (array->dim[i] < 0) caml_deserialize_error("input_value: bad bigarray");
    }
    if (caml_ba_num_elts(array) > oxrt_deserialize_remaining())
        caml_deserialize_error("input_value: bad bigarray");
    oxrt_collect_before_taking(0, caml_ba_byte_size(array));
    oxrt_bigarray_allocate_data(array);
    if (holds_words(array))
        deserialize_words(array);
    else
        oxrt_deserialize_block(array->data, number_count(array), oxrt_bigarray_kind(array).width);
    return block_size(array);
}

const struct custom_operations oxrt_bigarray_operations = {.identifier = "_bigarr02",
                                                           .finalize = finalise,
                                                           .compare = compare,
                                                           .hash = hash,
                                                           .serialize = serialize,
                                                           .deserialize = deserialize};
