#include "prims/decimal.h"

#include <math.h>

enum {
    MOST_DECIMALS = 18,
    MANTISSA_BITS = 53,
    USUAL_PRECISION = 6,
    LEAST_FIXED_EXPONENT = -4, // Below this, %g writes an exponent.
    MOST_EXACT_DIGITS = 15,
};

static uint64_t power_of_ten(int exponent) {
    uint64_t power = 1;
    while (exponent-- > 0) power *= 10;
    return power;
}

// A float is a 53-bit number times a power of two, so ten to the `decimals` times it fits in 128
// bits. Gives that, rounded with ties to even, or UINT64_MAX where it is out of range.
static uint64_t scale(double size, int decimals) {
    if (decimals < 0 || decimals > MOST_DECIMALS || !(size >= 0x1p-60 && size < 0x1p52))
        return UINT64_MAX;
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    int shift = MANTISSA_BITS - exponent;
    unsigned __int128 exact = (unsigned __int128)mantissa * power_of_ten(decimals);
    unsigned __int128 half = (unsigned __int128)1 << (shift - 1);
    unsigned __int128 rounded = (exact + half - 1 + (exact >> shift & 1)) >> shift;
    return rounded < UINT64_MAX ? (uint64_t)rounded : UINT64_MAX;
}

static bool add_scaled(OxrtText *text, bool is_negative, uint64_t scaled, int decimals) {
    if (scaled == UINT64_MAX) return false;
    char digits[4 * MOST_DECIMALS], *end = digits + sizeof digits, *first = end;
    for (; decimals > 0; decimals--, scaled /= 10) *--first = (char)('0' + scaled % 10);
    if (first != end) *--first = '.';
    first = oxrt_write_decimal(first, scaled);
    if (is_negative) *--first = '-';
    oxrt_text_add(text, first, end - first);
    return true;
}

// The exponent that counts is the one after rounding. The first guess is never too high.
static bool add_general(OxrtText *text, int digits, double number) {
    double size = fabs(number);
    if (digits < 1 || digits > MOST_DECIMALS || !isnormal(size)) return false;
    int decimals = digits - 1 - (int)floor(ilogb(size) * (M_LN2 / M_LN10));
    uint64_t scaled, limit = power_of_ten(digits);
    for (; (scaled = scale(size, decimals)) >= limit; decimals--)
        if (scaled == UINT64_MAX) return false;
    if (digits - 1 - decimals < LEAST_FIXED_EXPONENT) return false;
    for (; decimals > 0 && scaled % 10 == 0; decimals--) scaled /= 10;
    return add_scaled(text, number < 0, scaled, decimals);
}

void oxrt_text_add_float(OxrtText *text, char conversion, int precision, double number) {
    int count = precision < 0 ? USUAL_PRECISION : precision;
    if (conversion == 'f' && add_scaled(text, number < 0, scale(fabs(number), count), count))
        return;
    if (conversion == 'g' && add_general(text, count, number)) return;
    oxrt_text_printf(text, (char[]){'%', '.', '*', conversion, 0}, precision, number);
}

// The digits and the power of ten are both exact as floats, so one division rounds correctly.
bool oxrt_read_short_decimal(const char *text, size_t length, double *number) {
    const char *end = text + length, *point = NULL;
    bool is_negative = length > 0 && *text == '-';
    uint64_t digits = 0;
    int count = 0;
    for (const char *c = text + is_negative; c < end; c++) {
        if (*c == '.' && !point)
            point = c;
        else if (*c >= '0' && *c <= '9' && ++count <= MOST_EXACT_DIGITS)
            digits = digits * 10 + (*c - '0');
        else
            return false;
    }
    double size = (double)digits / (double)power_of_ten(point ? (int)(end - point - 1) : 0);
    *number = is_negative ? -size : size;
    return count > 0;
}
