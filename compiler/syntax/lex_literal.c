// Numbers, characters and strings: where each ends, and what it means.
#include "syntax/scanner.h"

enum { NOT_A_DIGIT = 99 };

static unsigned digit_value(char c) {
    if (is_digit(c)) return c - '0';
    if (c >= 'a' && c <= 'f') return c - 'a' + 10;
    if (c >= 'A' && c <= 'F') return c - 'A' + 10;
    return NOT_A_DIGIT;
}

static const char *skip_digits(const char *at, unsigned base) {
    while (digit_value(*at) < base || *at == '_') at++;
    return at;
}

static unsigned number_base(const char *at) {
    if (at[0] != '0') return 10;
    char letter = (char)(at[1] | 0x20);
    unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    return base != 10 && digit_value(at[2]) < base ? base : 10;
}

static const char *skip_fraction_and_exponent(const char *at, unsigned base) {
    if (base < 10) return at;
    if (*at == '.') at = skip_digits(at + 1, base);
    if ((*at | 0x20) != (base == 16 ? 'p' : 'e')) return at;
    const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
    return is_digit(*digits) ? skip_digits(digits, 10) : at;
}

static double float_value(Scanner *scanner, const char *start, const char *end) {
    Text digits = {.arena = &scanner->comp->arena};
    for (const char *at = start; at < end; at++)
        if (*at != '_') text_add_char(&digits, *at);
    return strtod(text_string(&digits), NULL);
}

typedef struct {
    char suffix;
    AstConstantKind kind;
    unsigned bits;
    const char *name;
} IntegerType;

static const IntegerType *integer_type(char suffix) {
    static const IntegerType types[] = {
        {0, AST_CONSTANT_INT, 63, "int"},
        {'l', AST_CONSTANT_INT32, 32, "int32"},
        {'L', AST_CONSTANT_INT64, 64, "int64"},
        {'n', AST_CONSTANT_NATIVEINT, 64, "nativeint"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].suffix == suffix) return &types[i];
    return NULL;
}

// A decimal literal may reach the magnitude of the least value, since a minus may precede it. One
// in another base may use every bit. Both wrap round.
static bool integer_value(Slice digits, unsigned base, unsigned bits, int64_t *result) {
    uint64_t limit = base == 10 ? (uint64_t)1 << (bits - 1) : UINT64_MAX >> (64 - bits);
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (digits.data[i] == '_') continue;
        unsigned digit = digit_value(digits.data[i]);
        if (value > (limit - digit) / base) return false;
        value = value * base + digit;
    }
    *result = (int64_t)(value << (64 - bits)) >> (64 - bits);
    return true;
}

AstConstant lex_number(Scanner *scanner) {
    const char *start = scanner->at;
    AstConstant constant = {.unboxed = *start == '#'};
    const char *number = start + constant.unboxed;
    unsigned base = number_base(number);
    const char *digits = base == 10 ? number : number + 2;
    const char *digits_end = skip_digits(digits, base);
    const char *suffix = skip_fraction_and_exponent(digits_end, base);
    const char *end = suffix;
    while (is_name_byte(*end)) end++;
    scanner->at = end;

    bool is_float = suffix != digits_end;
    char letter = end == suffix ? 0 : *suffix;
    const IntegerType *type = integer_type(letter);
    bool untagged = constant.unboxed && !is_float && !letter;
    if (untagged || (end == suffix + 1 && (letter | 0x20) == 's')) {
        scanner_fail(scanner, start, end, "Small and untagged numbers are not supported");
    } else if (end > suffix + 1 || !type || (is_float && letter)) {
        scanner_fail(scanner, start, end, "Invalid literal: a number cannot end like this");
    } else if (is_float) {
        constant.kind = AST_CONSTANT_FLOAT;
        constant.real = float_value(scanner, number, end);
    } else {
        constant.kind = type->kind;
        Slice text = {digits, (size_t)(digits_end - digits)};
        if (!integer_value(text, base, type->bits, &constant.integer))
            scanner_fail(scanner, start, end,
                         arena_printf(&scanner->comp->arena,
                                      "Integer literal exceeds the range of type %s", type->name));
    }
    return constant;
}

// An escape sequence that stands for one byte. `end` is NULL if there is none.
typedef struct {
    unsigned value;
    const char *end;
} Escape;

static Escape numeric_escape(const char *digits, unsigned count, unsigned base) {
    Escape escape = {0, digits + count};
    for (unsigned i = 0; i < count; i++) {
        if (digit_value(digits[i]) >= base) return (Escape){0};
        escape.value = escape.value * base + digit_value(digits[i]);
    }
    return escape;
}

static Escape byte_escape(const char *backslash) {
    const char *end = backslash + 2;
    switch (backslash[1]) {
    case '\\':
    case '\'':
    case '"':
    case ' ': return (Escape){(unsigned)backslash[1], end};
    case 'n': return (Escape){'\n', end};
    case 't': return (Escape){'\t', end};
    case 'b': return (Escape){'\b', end};
    case 'r': return (Escape){'\r', end};
    case 'x': return numeric_escape(end, 2, 16);
    case 'o': return numeric_escape(end, 3, 8);
    default: return numeric_escape(backslash + 1, 3, 10);
    }
}

static char escaped_byte(Scanner *scanner, const char *backslash, Escape escape) {
    if (escape.value > UINT8_MAX)
        scanner_fail(scanner, backslash, escape.end,
                     "Illegal backslash escape: a character's code is at most 255");
    return (char)escape.value;
}

static bool is_crlf(const char *at) {
    return at[0] == '\r' && at[1] == '\n';
}

const char *char_literal_end(const char *at) {
    if (at[1] == '\'' || at[1] == 0) return NULL;
    const char *quote = at[1] == '\\' ? byte_escape(at + 1).end : at + 2 + is_crlf(at + 1);
    return quote && *quote == '\'' ? quote + 1 : NULL;
}

AstConstant lex_char(Scanner *scanner) {
    const char *body = scanner->at + 1;
    scanner->at = char_literal_end(scanner->at);
    char byte =
        *body == '\\' ? escaped_byte(scanner, body, byte_escape(body)) : body[is_crlf(body)];
    return (AstConstant){.kind = AST_CONSTANT_CHAR, .integer = (uint8_t)byte};
}

// The length of the `"` or `{name|` that opens a string, or 0. The closer is just as long.
static size_t opener_length(const char *at) {
    if (*at != '{') return *at == '"';
    size_t length = 1;
    while (is_lower(at[length])) length++;
    return at[length] == '|' ? length + 1 : 0;
}

bool starts_string_literal(const char *at) {
    return opener_length(at) > 0;
}

static const char *quoted_string_end(const Scanner *scanner, const char *opener) {
    size_t length = opener_length(opener);
    for (const char *at = opener + length; at + length <= scanner->end; at++)
        if (*at == '|' && at[length - 1] == '}' && strncmp(at + 1, opener + 1, length - 2) == 0)
            return at + length;
    return NULL;
}

const char *string_literal_end(const Scanner *scanner, const char *at) {
    if (*at == '{') return quoted_string_end(scanner, at);
    for (at++; at < scanner->end; at += *at == '\\' ? 2 : 1)
        if (*at == '"') return at + 1;
    return NULL;
}

static void add_utf8(Text *text, uint32_t code) {
    static const uint8_t lead_marks[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text_add_char(text, (char)(lead_marks[trailing] | code >> (6 * trailing)));
    while (trailing-- > 0) text_add_char(text, (char)(0x80 | (code >> (6 * trailing) & 0x3f)));
}

// Decodes \u{...}, and returns its end.
static const char *add_unicode_escape(Scanner *scanner, const char *backslash, Text *text) {
    const char *digits = backslash + 3;
    unsigned count = 0;
    while (digit_value(digits[count]) < 16) count++;
    unsigned code = numeric_escape(digits, count, 16).value;
    bool is_scalar = code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
    if (count >= 1 && count <= 6 && digits[count] == '}' && is_scalar)
        add_utf8(text, code);
    else
        scanner_fail(scanner, backslash, digits + count,
                     "Illegal backslash escape: this is not a Unicode scalar value");
    return digits + count + 1;
}

// Decodes the escape sequence, and returns its end. An unknown one stands for itself.
static const char *add_escape(Scanner *scanner, const char *backslash, Text *text) {
    const char *newline = backslash + 1 + is_crlf(backslash + 1);
    if (*newline == '\n') return skip_blanks(newline + 1);
    if (backslash[1] == 'u' && backslash[2] == '{')
        return add_unicode_escape(scanner, backslash, text);
    Escape escape = byte_escape(backslash);
    if (!escape.end) escape = (Escape){'\\', backslash + 1};
    text_add_char(text, escaped_byte(scanner, backslash, escape));
    return escape.end;
}

AstConstant lex_string(Scanner *scanner) {
    const char *start = scanner->at, *end = string_literal_end(scanner, start);
    size_t delimiter = opener_length(start);
    if (!end) {
        scanner_fail(scanner, start, start + delimiter, "String literal not terminated");
        return (AstConstant){0};
    }
    scanner->at = end;
    Text text = {.arena = &scanner->comp->arena};
    for (const char *at = start + delimiter; at < end - delimiter;) {
        if (*at == '\\' && *start == '"') {
            at = add_escape(scanner, at, &text);
        } else {
            at += is_crlf(at);
            text_add_char(&text, *at++);
        }
    }
    return (AstConstant){.kind = AST_CONSTANT_STRING, .string = text_slice(&text)};
}
