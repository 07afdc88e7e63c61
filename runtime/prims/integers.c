// Reading integers from text, and the custom operations of the boxed ones. Marshal knows these
// three by their operations, so that a program that never marshals does not link it.
#include <caml/alloc.h>
#include <caml/custom.h>
#include <caml/fail.h>
#include <stdbool.h>

#include "prims/compare.h"

static unsigned digit_value(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    unsigned letter = (c | 0x20) - 'a';
    return letter < 6 ? letter + 10 : UINT8_MAX;
}

// The base that "0x" and its like ask for, or 0 if the text has no such prefix.
static unsigned prefix_base(const char *text) {
    switch (text[0] == '0' ? text[1] | 0x20 : 0) {
    case 'b': return 2;
    case 'o': return 8;
    case 'u': return 10;
    case 'x': return 16;
    default: return 0;
    }
}

// A number with a prefix may use the sign bit too.
static int64_t parse_integer(value string, int bits, const char *failure) {
    const char *next = String_val(string), *end = next + caml_string_length(string);
    bool negative = *next == '-';
    next += negative || *next == '+';
    unsigned base = prefix_base(next);
    uint64_t largest = base ? UINT64_MAX >> (64 - bits) : (1ULL << (bits - 1)) - !negative;
    next += base ? 2 : 0;
    base = base ? base : 10;
    if (digit_value(*next) >= base) caml_failwith(failure);
    uint64_t magnitude = 0;
    for (; next < end; next++) {
        if (*next == '_') continue;
        unsigned digit = digit_value(*next);
        if (digit >= base || __builtin_mul_overflow(magnitude, base, &magnitude) ||
            __builtin_add_overflow(magnitude, digit, &magnitude) || magnitude > largest)
            caml_failwith(failure);
    }
    return negative ? -magnitude : magnitude;
}

value caml_int_of_string(value string) {
    return Val_long(parse_integer(string, 63, "int_of_string"));
}

value caml_int32_of_string(value string) {
    return caml_copy_int32(parse_integer(string, 32, "Int32.of_string"));
}

value caml_int64_of_string(value string) {
    return caml_copy_int64(parse_integer(string, 64, "Int64.of_string"));
}

value caml_nativeint_of_string(value string) {
    return caml_copy_nativeint(parse_integer(string, 64, "Nativeint.of_string"));
}

static int compare_boxed(value left, value right) {
    return OXRT_ORDER(Int64_val(left), Int64_val(right));
}

static intnat hash_nativeint(value boxed) {
    int64_t number = Int64_val(boxed);
    return number ^ number >> 32 ^ number >> 63;
}

static intnat hash_int64(value boxed) {
    return Int64_val(boxed) ^ Int64_val(boxed) >> 32;
}

const struct custom_operations
    caml_int32_ops = {.identifier = "_i", .compare = compare_boxed, .hash = hash_nativeint},
    caml_int64_ops = {.identifier = "_j", .compare = compare_boxed, .hash = hash_int64},
    caml_nativeint_ops = {.identifier = "_n", .compare = compare_boxed, .hash = hash_nativeint};
