// Orders on numbers and strings. Each gives -1, 0 or 1.
#pragma once

#include <caml/custom.h>
#include <string.h>

#define OXRT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

// Nan equals itself, and comes before every number.
static inline int oxrt_float_order(double left, double right) {
    if (left == left && right == right) return OXRT_ORDER(left, right);
    return (left == left) - (right == right);
}

static inline int oxrt_string_order(value left, value right) {
    size_t left_length = caml_string_length(left), right_length = caml_string_length(right);
    size_t common = left_length < right_length ? left_length : right_length;
    uint64_t difference = Field(left, 0) ^ Field(right, 0);
    if (difference) { // Most strings differ early, which spares a call.
        size_t index = __builtin_ctzll(difference) / 8;
        if (index < common) return Byte_u(left, index) < Byte_u(right, index) ? -1 : 1;
    } else if (common > sizeof(value)) {
        int order = memcmp(Op_val(left) + 1, Op_val(right) + 1, common - sizeof(value));
        if (order) return order < 0 ? -1 : 1;
    }
    return OXRT_ORDER(left_length, right_length);
}
