// Numbers in decimal. The usual cases are done exactly in integers, at a fraction of the C
// library's cost.
#pragma once

#include "prims/text.h"

// Writes backwards from `end`, and returns the first digit.
static inline char *oxrt_write_decimal(char *end, uint64_t number) {
    do *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

// As C's printf with "%.*" and the conversion.
void oxrt_text_add_float(OxrtText *text, char conversion, int precision, double number);

// Reads a number of up to 19 digits that is neither huge nor tiny, and says whether the text is
// just that. A zero byte follows the text.
bool oxrt_read_short_decimal(const char *text, size_t length, double *number);
