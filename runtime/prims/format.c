// Rendering the directives of Printf and Format. It stops at those that call back into OCaml.
#include <caml/alloc.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <ctype.h>
#include <math.h>

#include "prims/decimal.h"
#include "prims/directive.h"
#include "prims/short_string.h"

// These two mirror Internal_format's `cursor` and `stop`.
enum { CURSOR_SOURCE, CURSOR_POSITION, CURSOR_ARGUMENTS, CURSOR_STOP };

typedef enum {
    STOP_END,
    STOP_TEXT,
    STOP_FLUSH,
    STOP_PRINTER,
    STOP_PRINTER_WITH_ARGUMENT,
    STOP_SUBFORMAT,
} Stop;

static value take(value *arguments) {
    value cell = *arguments;
    *arguments = Field(cell, 1);
    return Field(cell, 0);
}

// The length of the sign or "0x" that zeros go after.
static size_t prefix_length(const char *number, size_t length) {
    if (length > 0 && (number[0] == '-' || number[0] == '+' || number[0] == ' ')) return 1;
    return length > 1 && number[0] == '0' && tolower(number[1]) == 'x' ? 2 : 0;
}

// Widens what was added from `start` on.
static void pad(OxrtText *text, size_t start, const Directive *directive) {
    size_t length = text->length - start;
    if (directive->width <= (intnat)length) return;
    size_t missing = directive->width - length;
    if (directive->left)
        oxrt_text_insert(text, text->length, ' ', missing);
    else if (directive->zeros)
        oxrt_text_insert(text, start + prefix_length(text->bytes + start, length), '0', missing);
    else
        oxrt_text_insert(text, start, ' ', missing);
}

// These write backwards from `end`, and return the first digit.

static char *write_grouped(char *end, uint64_t number) {
    for (; number >= 1000; number /= 1000)
        *(end = oxrt_write_decimal(end, number % 1000 + 1000)) = '_';
    return oxrt_write_decimal(end, number);
}

static inline char *write_signed(char *end, intnat number) {
    char *first = oxrt_write_decimal(end, labs(number));
    if (number < 0) *--first = '-';
    return first;
}

static char *write_bits(char *end, uint64_t number, int bits, const char *alphabet) {
    do *--end = alphabet[number & ((1 << bits) - 1)];
    while (number >>= bits);
    return end;
}

static char *write_digits(char *end, uint64_t number, const Directive *directive) {
    switch (directive->conversion) {
    case 'x': return write_bits(end, number, 4, "0123456789abcdef");
    case 'X': return write_bits(end, number, 4, "0123456789ABCDEF");
    case 'o': return write_bits(end, number, 3, "01234567");
    default:
        return directive->alternate ? write_grouped(end, number) : oxrt_write_decimal(end, number);
    }
}

enum { LONGEST_INTEGER = 32 };

static void add_integer(OxrtText *text, const Directive *directive, value argument) {
    int64_t number = directive->size ? Int64_val(argument) : Long_val(argument);
    int unused_bits = directive->size == 'l' ? 32 : !directive->size;
    uint64_t magnitude = (uint64_t)number << unused_bits >> unused_bits;
    char conversion = directive->conversion;
    if (conversion == 'd' || conversion == 'i') {
        magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
        if (number < 0 || directive->sign)
            oxrt_text_add_char(text, number < 0 ? '-' : directive->sign);
    }
    char digits[LONGEST_INTEGER], *end = digits + sizeof digits;
    char *first = write_digits(end, magnitude, directive);
    if (directive->alternate && magnitude != 0) {
        if (conversion == 'o') *--first = '0';
        if (tolower(conversion) == 'x') oxrt_text_add(text, (char[]){'0', conversion}, 2);
    }
    if (directive->precision > end - first)
        oxrt_text_insert(text, text->length, '0', directive->precision - (end - first));
    oxrt_text_add(text, first, end - first);
}

// %F writes OCaml source, and %h writes hexadecimal.
static void add_float(OxrtText *text, const Directive *directive, double number) {
    char conversion = directive->conversion;
    int precision = directive->precision;
    size_t start = text->length;
    if (conversion == 'F' && !isfinite(number)) {
        oxrt_text_add_c_string(text, isnan(number) ? "nan"
                                     : number < 0  ? "neg_infinity"
                                                   : "infinity");
        return;
    }
    if (directive->sign && !signbit(number)) oxrt_text_add_char(text, directive->sign);
    if (conversion == 'F' && !directive->alternate) {
        oxrt_text_add_float(text, 'g', precision < 0 ? 12 : precision, number);
        oxrt_text_mark_as_float(text, start);
    } else if (conversion == 'F' || conversion == 'h' || conversion == 'H') {
        oxrt_text_add_float(text, conversion == 'H' ? 'A' : 'a', precision, number);
        if (isinf(number)) oxrt_text_add_c_string(text, conversion == 'H' ? "INITY" : "inity");
    } else {
        oxrt_text_add_float(text, conversion, precision, number);
    }
}

static void take_stars(Directive *directive, value *arguments) {
    if (directive->width == DIRECTIVE_STAR) {
        intnat width = Long_val(take(arguments));
        directive->left |= width < 0;
        directive->width = labs(width);
    }
    if (directive->precision == DIRECTIVE_STAR) {
        intnat precision = Long_val(take(arguments));
        bool is_hexadecimal = tolower(directive->conversion) == 'h';
        directive->precision = precision < 0 && is_hexadecimal ? DIRECTIVE_ABSENT : labs(precision);
    }
}

// On text, a lone precision acts as a width, and the padding is always blank.
static void add_string(OxrtText *text, Directive *directive, value argument) {
    if (directive->width == DIRECTIVE_ABSENT) directive->width = directive->precision;
    directive->zeros = false;
    if (directive->conversion == 's')
        oxrt_text_add_value(text, argument);
    else if (directive->conversion == 'S')
        oxrt_text_add_quoted(text, String_val(argument), caml_string_length(argument), '"');
    else
        oxrt_text_add_c_string(text, Bool_val(argument) ? "true" : "false");
}

static void add_conversion(OxrtText *text, Directive *directive, value argument) {
    size_t start = text->length;
    switch (directive->conversion) {
    case 'c': oxrt_text_add_char(text, Int_val(argument)); return;
    case 'C': oxrt_text_add_quoted(text, (char[]){Int_val(argument)}, 1, '\''); return;
    case '{': oxrt_add_format_type(text, directive->body, directive->body_end); return;
    case '[':
    case 'r': caml_invalid_argument("Printf: bad conversion %[");
    case 's':
    case 'S':
    case 'b':
    case 'B': add_string(text, directive, argument); break;
    default:
        if (!directive->size && Is_block(argument)) {
            add_float(text, directive, Double_val(argument));
            break;
        }
        if (directive->precision != DIRECTIVE_ABSENT) directive->zeros = false;
        add_integer(text, directive, argument);
    }
    pad(text, start, directive);
}

static Stop add_directive(OxrtText *text, Directive *directive, value *arguments) {
    if (directive->discarded) caml_invalid_argument("Printf: bad conversion %_");
    take_stars(directive, arguments);
    switch (directive->conversion) {
    case '!': return STOP_FLUSH;
    case 't': return STOP_PRINTER;
    case 'a': return STOP_PRINTER_WITH_ARGUMENT;
    case '(': return STOP_SUBFORMAT;
    case ',': return STOP_TEXT;
    case '%':
    case '@': oxrt_text_add_char(text, directive->conversion); return STOP_TEXT;
    default: add_conversion(text, directive, take(arguments)); return STOP_TEXT;
    }
}

// The text may be scribbled on past its end.
static inline void add_padded(OxrtText *text, const char *bytes, size_t count) {
    if (count > MAX_SHORT_STRING) return oxrt_text_add(text, bytes, count);
    short_string_copy(oxrt_text_room(text, count + WORD_BYTES), bytes, count);
    text->length += count;
}

// Nearly all directives are %d or %s, which need no parsing.
static inline bool add_plain(OxrtText *text, char conversion, value *arguments) {
    if (conversion == 'd') {
        char digits[LONGEST_INTEGER + WORD_BYTES], *end = digits + LONGEST_INTEGER;
        char *first = write_signed(end, Long_val(take(arguments)));
        add_padded(text, first, end - first);
    } else if (conversion == 's') {
        value string = take(arguments);
        add_padded(text, String_val(string), caml_string_length(string));
    }
    return conversion == 'd' || conversion == 's';
}

static value render(value cursor, bool only_one) {
    value source = Field(cursor, CURSOR_SOURCE), arguments = Field(cursor, CURSOR_ARGUMENTS);
    CAMLparam1(source);
    const char *next = String_val(source) + Long_val(Field(cursor, CURSOR_POSITION));
    const char *end = String_val(source) + caml_string_length(source);
    OxrtText text;
    oxrt_text_init(&text);
    Stop stop;
    do {
        const char *literal = next;
        next = oxrt_find_percent(next, end);
        if (next > literal) add_padded(&text, literal, next - literal);
        stop = STOP_END;
        if (next == end) break;
        if (add_plain(&text, next[1], &arguments)) {
            next += 2;
            stop = STOP_TEXT;
            continue;
        }
        Directive directive = oxrt_parse_directive(next, end);
        next = directive.next;
        stop = add_directive(&text, &directive, &arguments);
    } while (stop == STOP_TEXT && !only_one);
    Field(cursor, CURSOR_POSITION) = Val_long(next - String_val(source));
    Field(cursor, CURSOR_STOP) = Val_long(stop);
    store_value(&Field(cursor, CURSOR_ARGUMENTS), arguments);
    return oxrt_text_finish(&text);
}

value oxrt_format_render(value cursor) {
    return render(cursor, false);
}

value oxrt_format_render_directive(value cursor) {
    return render(cursor, true);
}

value oxrt_format_next_argument(value cursor) {
    value arguments = Field(cursor, CURSOR_ARGUMENTS), first = take(&arguments);
    caml_modify(&Field(cursor, CURSOR_ARGUMENTS), arguments);
    return first;
}

value oxrt_string_of_int(value number) {
    char digits[LONGEST_INTEGER + WORD_BYTES], *end = digits + LONGEST_INTEGER;
    char *first = write_signed(end, Long_val(number));
    return copy_padded_string(first, end - first);
}

// The format is one integer directive, whose size letter is ignored.
static value format_integer(value format, char size, value number) {
    const char *start = String_val(format);
    Directive directive = oxrt_parse_directive(start, start + caml_string_length(format));
    directive.size = size;
    OxrtText text;
    oxrt_text_init(&text);
    add_integer(&text, &directive, number);
    pad(&text, 0, &directive);
    return oxrt_text_finish(&text);
}

value caml_format_int(value format, value number) {
    return format_integer(format, 0, number);
}

value caml_int32_format(value format, value number) {
    return format_integer(format, 'l', number);
}

value caml_int64_format(value format, value number) {
    return format_integer(format, 'L', number);
}

__typeof__(caml_int64_format) caml_nativeint_format __attribute__((alias("caml_int64_format")));
