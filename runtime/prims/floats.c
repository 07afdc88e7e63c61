// Floats to and from text, and the parts of libm that need more than a plain call.
#include <caml/alloc.h>
#include <caml/fail.h>
#include <math.h>

#include "prims/decimal.h"

value caml_format_float(value format, value number) {
    OxrtText text;
    oxrt_text_init(&text);
    oxrt_text_printf(&text, String_val(format), Double_val(number));
    return oxrt_text_finish(&text);
}

value oxrt_float_lexeme(value digits) {
    OxrtText text;
    oxrt_text_init(&text);
    oxrt_text_add_value(&text, digits);
    oxrt_text_mark_as_float(&text, 0);
    return oxrt_text_finish(&text);
}

value oxrt_string_of_float(value number) {
    OxrtText text;
    oxrt_text_init(&text);
    oxrt_text_add_float(&text, 'g', 12, Double_val(number));
    oxrt_text_mark_as_float(&text, 0);
    return oxrt_text_finish(&text);
}

static value without_underscores(value string) {
    OxrtText text;
    oxrt_text_init(&text);
    for (size_t i = 0; i < caml_string_length(string); i++)
        if (Byte(string, i) != '_') oxrt_text_add_char(&text, Byte(string, i));
    return oxrt_text_finish(&text);
}

value caml_float_of_string(value string) {
    double number;
    size_t length = caml_string_length(string);
    if (oxrt_read_short_decimal(String_val(string), length, &number))
        return caml_copy_double(number);
    if (memchr(String_val(string), '_', length))
        return caml_float_of_string(without_underscores(string));
    char *end;
    number = strtod(String_val(string), &end);
    if (length == 0 || end != String_val(string) + length) caml_failwith("float_of_string");
    return caml_copy_double(number);
}

static value make_pair(value first, value second) {
    value pair = caml_alloc_small(2, 0);
    Field(pair, 0) = first;
    Field(pair, 1) = second;
    return pair;
}

value caml_frexp_float(value number) {
    int exponent;
    value fraction = caml_copy_double(frexp(Double_val(number), &exponent));
    return make_pair(fraction, Val_long(exponent));
}

value caml_modf_float(value number) {
    double whole;
    value fraction = caml_copy_double(modf(Double_val(number), &whole));
    return make_pair(fraction, caml_copy_double(whole));
}

double caml_ldexp_float_unboxed(double number, intnat exponent) {
    return scalbln(number, exponent);
}

// In the order of the constructors of Stdlib.fpclass.
value caml_classify_float_unboxed(double number) {
    enum { NORMAL, SUBNORMAL, ZERO, INFINITE, NOT_A_NUMBER };
    return Val_long(__builtin_fpclassify(NOT_A_NUMBER, INFINITE, NORMAL, SUBNORMAL, ZERO, number));
}

// The library calls libm directly. These are the names that programs' own externals use: one that
// takes boxed floats, and one that takes them raw.
#define DEFINE_UNARY(name)                                                                         \
    value caml_##name##_float(value x) {                                                           \
        return caml_copy_double(name(Double_val(x)));                                              \
    }                                                                                              \
    double caml_##name(double x) {                                                                 \
        return name(x);                                                                            \
    }

#define DEFINE_BINARY(name, function)                                                              \
    value caml_##name##_float(value x, value y) {                                                  \
        return caml_copy_double(function(Double_val(x), Double_val(y)));                           \
    }                                                                                              \
    double caml_##name(double x, double y) {                                                       \
        return function(x, y);                                                                     \
    }

// clang-format off
DEFINE_UNARY(sqrt)  DEFINE_UNARY(cbrt)  DEFINE_UNARY(exp)   DEFINE_UNARY(exp2)  DEFINE_UNARY(expm1)
DEFINE_UNARY(log)   DEFINE_UNARY(log2)  DEFINE_UNARY(log10) DEFINE_UNARY(log1p) DEFINE_UNARY(erf)
DEFINE_UNARY(erfc)  DEFINE_UNARY(sin)   DEFINE_UNARY(cos)   DEFINE_UNARY(tan)   DEFINE_UNARY(asin)
DEFINE_UNARY(acos)  DEFINE_UNARY(atan)  DEFINE_UNARY(sinh)  DEFINE_UNARY(cosh)  DEFINE_UNARY(tanh)
DEFINE_UNARY(asinh) DEFINE_UNARY(acosh) DEFINE_UNARY(atanh) DEFINE_UNARY(ceil)  DEFINE_UNARY(floor)
DEFINE_UNARY(trunc) DEFINE_UNARY(round)
DEFINE_BINARY(power, pow)   DEFINE_BINARY(atan2, atan2)       DEFINE_BINARY(fmod, fmod)
DEFINE_BINARY(hypot, hypot) DEFINE_BINARY(copysign, copysign) DEFINE_BINARY(nextafter, nextafter)
