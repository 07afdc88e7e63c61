#include "prims/decimal.h"

#include <math.h>

typedef unsigned __int128 Wide;

enum {
    MOST_DIGITS = 19, // That always fit in a word.
    MOST_FIVES = 27,  // Likewise.
    FRACTION_BITS = 52,
    EXPONENT_BIAS = 1023,
    USUAL_PRECISION = 6,
    LEAST_FIXED_EXPONENT = -4, // Below this, %g writes an exponent.
    MOST_EXACT_TENS = 22,
};

#define FOUR_FROM(power) (power), (power) * 5, (power) * 25, (power) * 125
#define FIVE_TO_8 390625UL

static const uint64_t powers_of_five[MOST_FIVES + 1] = {FOUR_FROM(1UL),
                                                        FOUR_FROM(625UL),
                                                        FOUR_FROM(FIVE_TO_8),
                                                        FOUR_FROM(FIVE_TO_8 * 625),
                                                        FOUR_FROM(FIVE_TO_8 *FIVE_TO_8),
                                                        FOUR_FROM(FIVE_TO_8 *FIVE_TO_8 * 625),
                                                        FOUR_FROM(FIVE_TO_8 *FIVE_TO_8 *FIVE_TO_8)};

static uint64_t power_of_ten(int exponent) {
    return powers_of_five[exponent] << exponent;
}

// For a normal number.
static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

// A float's size is `mantissa` times two to the `exponent`, unless it is subnormal or not finite.
typedef struct {
    uint64_t mantissa;
    int exponent;
} Parts;

static Parts parts_of(double number) {
    uint64_t bits, leading = (uint64_t)1 << FRACTION_BITS;
    memcpy(&bits, &number, sizeof bits);
    if (number == 0) return (Parts){0, -FRACTION_BITS};
    return (Parts){bits % leading + leading,
                   (int)(bits << 1 >> (FRACTION_BITS + 1)) - EXPONENT_BIAS - FRACTION_BITS};
}

// The size times ten to the `decimals`, rounded with ties to even, or UINT64_MAX where the exact
// sum does not fit in 128 bits or its result in 64.
static uint64_t scale(Parts size, int decimals) {
    int twos = size.exponent + decimals;
    if (abs(decimals) > MOST_FIVES || twos <= -120 || twos >= 64) return UINT64_MAX;
    Wide rounded;
    if (decimals >= 0) {
        Wide exact = (Wide)size.mantissa * powers_of_five[decimals];
        if (twos >= 0 && exact > UINT64_MAX) return UINT64_MAX;
        rounded = twos >= 0
                      ? exact << twos
                      : (exact + ((Wide)1 << (-twos - 1)) - 1 + (exact >> -twos & 1)) >> -twos;
    } else {
        if (twos <= -64) return UINT64_MAX;
        Wide dividend = (Wide)size.mantissa << (twos > 0 ? twos : 0);
        Wide divisor = (Wide)powers_of_five[-decimals] << (twos < 0 ? -twos : 0);
        rounded = dividend / divisor;
        rounded += 2 * (dividend - rounded * divisor) + (rounded & 1) > divisor;
    }
    return rounded < UINT64_MAX ? (uint64_t)rounded : UINT64_MAX;
}

static void add_scaled(OxrtText *text, double number, uint64_t scaled, int decimals) {
    char digits[2 * MOST_FIVES], *end = digits + sizeof digits, *first = end;
    for (; decimals > 0; decimals--, scaled /= 10) *--first = (char)('0' + scaled % 10);
    if (first != end) *--first = '.';
    first = oxrt_write_decimal(first, scaled);
    if (signbit(number)) *--first = '-';
    oxrt_text_add(text, first, end - first);
}

static bool add_fixed(OxrtText *text, int decimals, double number) {
    uint64_t scaled = scale(parts_of(number), decimals);
    if (scaled != UINT64_MAX) add_scaled(text, number, scaled, decimals);
    return scaled != UINT64_MAX;
}

// For %e and %g. The exponent that counts is the one after rounding, and the first guess at it is
// never too high.
static bool add_significant(OxrtText *text, int digits, double number, bool is_general) {
    if (digits < 1 || digits >= MOST_DIGITS) return false;
    Parts size = parts_of(number);
    enum { LOG_OF_TWO = 78913, LOG_SHIFT = 18 };
    int exponent = (size.exponent + FRACTION_BITS) * LOG_OF_TWO >> LOG_SHIFT;
    uint64_t scaled;
    for (; (scaled = scale(size, digits - 1 - exponent)) >= power_of_ten(digits); exponent++)
        if (scaled == UINT64_MAX) return false;
    bool is_fixed = is_general && exponent >= LEAST_FIXED_EXPONENT && exponent < digits;
    int decimals = digits - 1 - (is_fixed ? exponent : 0);
    for (; is_general && decimals > 0 && scaled % 10 == 0; decimals--) scaled /= 10;
    add_scaled(text, number, scaled, decimals);
    if (is_fixed) return true;
    char suffix[] = {'e', exponent < 0 ? '-' : '+', (char)('0' + abs(exponent) / 10),
                     (char)('0' + abs(exponent) % 10)};
    oxrt_text_add(text, suffix, sizeof suffix);
    return true;
}

void oxrt_text_add_float(OxrtText *text, char conversion, int precision, double number) {
    int count = precision < 0 ? USUAL_PRECISION : precision;
    if (conversion == 'f' && add_fixed(text, count, number)) return;
    if (conversion == 'g' && add_significant(text, count, number, true)) return;
    if (conversion == 'e' && count < MOST_DIGITS && add_significant(text, count + 1, number, false))
        return;
    oxrt_text_printf(text, (char[]){'%', '.', '*', conversion, 0}, precision, number);
}

// Each way rounds only once. A quotient has bits to spare, and its last tells of any remainder.
static double times_power_of_ten(uint64_t digits, int tens) {
    uint64_t fives = powers_of_five[abs(tens)];
    if (digits >> FRACTION_BITS == 0 && abs(tens) <= MOST_EXACT_TENS)
        return (tens < 0 ? (double)digits / (double)fives : (double)digits * (double)fives) *
               power_of_two(tens);
    if (tens >= 0 || digits == 0) return (double)((Wide)digits * fives) * power_of_two(tens);
    int shift = 62 + __builtin_clzl(digits) - __builtin_clzl(fives);
    Wide dividend = (Wide)digits << shift;
    int64_t quotient = (int64_t)(dividend / fives);
    return (double)(quotient | ((Wide)quotient * fives != dividend)) * power_of_two(tens - shift);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Past MOST_DIGITS that count, the sum is of no use.
static const char *read_digits(const char *next, uint64_t *sum, int *count) {
    for (; is_digit(*next) && *count <= MOST_DIGITS; next++) {
        *count += *sum || *next != '0';
        *sum = *sum * 10 + (*next - '0');
    }
    return next;
}

bool oxrt_read_short_decimal(const char *text, size_t length, double *number) {
    const char *first = text + (*text == '-');
    if (!is_digit(*first)) return false;
    uint64_t digits = 0, exponent = 0;
    int count = 0, exponent_count = 0;
    const char *next = read_digits(first, &digits, &count), *point = next;
    if (*point == '.') next = read_digits(++point, &digits, &count);
    long tens = point - next;
    if (*next == 'e' || *next == 'E') {
        bool is_negative = *++next == '-';
        next += is_negative || *next == '+';
        if (!is_digit(*next)) return false;
        next = read_digits(next, &exponent, &exponent_count);
        if (exponent_count > 2) return false;
        tens += is_negative ? -(long)exponent : (long)exponent;
    }
    if (next != text + length || count > MOST_DIGITS || labs(tens) > MOST_FIVES) return false;
    double size = times_power_of_ten(digits, (int)tens);
    *number = first == text ? size : -size;
    return true;
}
