// The lexer: blanks, comments, names, operators and punctuation. Literals are in lex_literal.c.
#include "syntax/lexer.h"
#include "syntax/scanner.h"

typedef struct {
    const char *text;
    TokenKind kind;
} Spelling;

#define SPELLING(name, text) {text, TOKEN_##name},

static const Spelling marks[] = {TOKEN_MARKS(SPELLING)};
static const Spelling words[] = {TOKEN_WORDS(SPELLING)};

// Reserved words that belong to a class of tokens.
static const Spelling class_words[] = {
    {"land", TOKEN_MULTIPLY_OPERATOR},    {"lor", TOKEN_MULTIPLY_OPERATOR},
    {"lxor", TOKEN_MULTIPLY_OPERATOR},    {"lsl", TOKEN_POWER_OPERATOR},
    {"lsr", TOKEN_POWER_OPERATOR},        {"asr", TOKEN_POWER_OPERATOR},
    {"!=", TOKEN_COMPARE_OPERATOR},       {"local_", TOKEN_MODE_PREFIX},
    {"unique_", TOKEN_MODE_PREFIX},       {"once_", TOKEN_MODE_PREFIX},
    {"class", TOKEN_OBJECT_SYNTAX},       {"inherit", TOKEN_OBJECT_SYNTAX},
    {"initializer", TOKEN_OBJECT_SYNTAX}, {"method", TOKEN_OBJECT_SYNTAX},
    {"new", TOKEN_OBJECT_SYNTAX},         {"object", TOKEN_OBJECT_SYNTAX},
    {"virtual", TOKEN_OBJECT_SYNTAX},
};

static void reserve(Scanner *scanner, Arena *scratch, const Spelling *table, size_t count) {
    for (size_t i = 0; i < count; i++)
        map_put(scratch, &scanner->words, symbol_of(scanner->comp, table[i].text),
                (void *)&table[i]);
}

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static bool is_operator_byte(char c) {
    return is_one_of(c, "!$%&*+-./:<=>?@^|~");
}

// The bytes of an operator that follows a dot or a keyword.
static const char dot_operator_bytes[] = "!$%&*+-/:=>?@^|";

// Names may hold the letters of Latin-9, which take two bytes in UTF-8.
typedef enum { LETTER_NONE, LETTER_LOWER, LETTER_UPPER } LetterCase;

static LetterCase accented_letter(const char *at) {
    if (at[0] == '\xc5' && is_one_of(at[1], "\x92\xa0\xb8\xbd")) return LETTER_UPPER;
    if (at[0] == '\xc5' && is_one_of(at[1], "\x93\xa1\xbe")) return LETTER_LOWER;
    if (at[0] != '\xc3' || (at[1] & 0xc0) != 0x80 || is_one_of(at[1], "\x97\xb7"))
        return LETTER_NONE;
    return (uint8_t)at[1] < 0x9f ? LETTER_UPPER : LETTER_LOWER;
}

static LetterCase letter_case(const char *at) {
    return is_lower(*at) ? LETTER_LOWER : is_upper(*at) ? LETTER_UPPER : accented_letter(at);
}

static const char *name_end(const char *at) {
    for (;; at += 2) {
        while (is_name_byte(*at)) at++;
        if (accented_letter(at) == LETTER_NONE) return at;
    }
}

// Returns the end of one piece of a comment, or NULL for a string that never ends.
static const char *skip_comment_piece(const Scanner *scanner, const char *at) {
    if (is_lower(*at) || is_upper(*at)) return name_end(at);
    if (*at == '"' || *at == '{')
        return starts_string_literal(at) ? string_literal_end(scanner, at) : at + 1;
    if (*at != '\'') return at + 1;
    const char *end = char_literal_end(at);
    return end ? end : at + 1 + (at[1] == '\'');
}

static void skip_comment(Scanner *scanner) {
    const char *start = scanner->at, *at = start;
    for (size_t depth = 0; at && at < scanner->end;) {
        if (at[0] == '(' && at[1] == '*') {
            depth++;
            at += 2;
        } else if (at[0] == '*' && at[1] == ')') {
            scanner->at = at += 2;
            if (--depth == 0) return;
        } else {
            at = skip_comment_piece(scanner, at);
        }
    }
    scanner_fail(scanner, start, start + 2,
                 at ? "Comment not terminated"
                    : "This comment contains an unterminated string literal");
}

static const char *next_line(const Scanner *scanner, const char *at) {
    const char *newline = memchr(at, '\n', (size_t)(scanner->end - at));
    return newline ? newline + 1 : scanner->end;
}

// line-directive = "#" digits string, at the start of a line
static bool skip_line_directive(Scanner *scanner) {
    const char *text = scanner->source->text.data;
    const char *digits = skip_blanks(scanner->at + 1);
    if ((scanner->at > text && scanner->at[-1] != '\n') || !is_digit(*digits)) return false;
    char *digits_end;
    uint32_t line = (uint32_t)strtoul(digits, &digits_end, 10);
    const char *quote = skip_blanks(digits_end);
    if (*quote != '"') return false;
    int length = (int)strcspn(quote + 1, "\"\n");
    if (quote[length + 1] != '"') return false;
    scanner->at = next_line(scanner, quote);
    Arena *arena = &scanner->comp->arena;
    const char *path = arena_printf(arena, "%.*s", length, quote + 1);
    VEC_PUSH(arena, &scanner->source->directives, {(uint32_t)(scanner->at - text), line, path});
    return true;
}

static void skip_trivia(Scanner *scanner) {
    for (;;) {
        char c = *scanner->at;
        if (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f')
            scanner->at++;
        else if (c == '(' && scanner->at[1] == '*')
            skip_comment(scanner);
        else if (c != '#' || !skip_line_directive(scanner))
            return;
    }
}

// A byte-order mark and a `#!` line are not part of the program.
static void skip_preamble(Scanner *scanner) {
    if (strncmp(scanner->at, "\xef\xbb\xbf", 3) == 0) scanner->at += 3;
    if (strncmp(scanner->at, "#!", 2) == 0) scanner->at = next_line(scanner, scanner->at);
}

// Takes the text up to `end` as the symbol of a token of that kind.
static Token take_symbol(Scanner *scanner, TokenKind kind, const char *end) {
    Slice text = {scanner->at, (size_t)(end - scanner->at)};
    scanner->at = end;
    return (Token){.kind = kind, .symbol = symbol_intern(scanner->comp, text)};
}

// Likewise, unless the text is reserved.
static Token take_word(Scanner *scanner, TokenKind kind, const char *end) {
    Token token = take_symbol(scanner, kind, end);
    const Spelling *reserved = map_get(&scanner->words, token.symbol);
    if (reserved) token.kind = reserved->kind;
    return token;
}

static Token constant_token(Scanner *scanner, AstConstant constant) {
    return (Token){.kind = TOKEN_CONSTANT,
                   .constant = arena_copy(&scanner->comp->arena, &constant, sizeof constant)};
}

// Tells `float#` from the start of `a#b`, `a##b` and `f#(a, b)`.
static bool is_hash_suffix(const char *at) {
    return *at == '#' && !is_name_byte(at[1]) && !is_operator_byte(at[1]) &&
           !is_one_of(at[1], "#({");
}

static Token lex_lower_name(Scanner *scanner) {
    const char *start = scanner->at, *end = name_end(start);
    if (is_hash_suffix(end)) return take_symbol(scanner, TOKEN_HASH_NAME, end + 1);
    Token token = take_word(scanner, TOKEN_LOWER_NAME, end);
    if ((token.kind != TOKEN_LET && token.kind != TOKEN_AND) || !is_one_of(*end, "$&*+-/<=>@^|"))
        return token;
    scanner->at = start;
    return take_symbol(scanner, token.kind == TOKEN_LET ? TOKEN_LET_OPERATOR : TOKEN_AND_OPERATOR,
                       end + 1 + strspn(end + 1, dot_operator_bytes));
}

// An operator's first bytes decide its precedence.
static TokenKind operator_class(const char *at) {
    switch (*at) {
    case '!':
    case '~':
    case '?': return TOKEN_PREFIX_OPERATOR;
    case '@':
    case '^': return TOKEN_CONCAT_OPERATOR;
    case '+':
    case '-': return TOKEN_ADD_OPERATOR;
    case '*': return at[1] == '*' ? TOKEN_POWER_OPERATOR : TOKEN_MULTIPLY_OPERATOR;
    case '/':
    case '%': return TOKEN_MULTIPLY_OPERATOR;
    case '#': return TOKEN_HASH_OPERATOR;
    default: return TOKEN_COMPARE_OPERATOR;
    }
}

static Token lex_operator(Scanner *scanner) {
    TokenKind kind = operator_class(scanner->at);
    bool takes_hash = kind == TOKEN_PREFIX_OPERATOR || kind == TOKEN_HASH_OPERATOR;
    const char *end = scanner->at + 1;
    while (is_operator_byte(*end) || (takes_hash && *end == '#')) end++;
    return take_word(scanner, kind, end);
}

// label = ("~" | "?") lower-name ":"
static Token lex_label_or_operator(Scanner *scanner) {
    const char *name = scanner->at + 1;
    if (letter_case(name) != LETTER_LOWER || *name_end(name) != ':') return lex_operator(scanner);
    TokenKind kind = *scanner->at++ == '~' ? TOKEN_LABEL : TOKEN_OPTIONAL_LABEL;
    Token token = take_symbol(scanner, kind, name_end(name));
    scanner->at++;
    return token;
}

static Token lex_mark_or_operator(Scanner *scanner) {
    const char *at = scanner->at;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (marks[i].text[0] != *at) continue;
        size_t length = strlen(marks[i].text);
        if (strncmp(marks[i].text, at, length) != 0) continue;
        scanner->at += length;
        return (Token){.kind = marks[i].kind};
    }
    if (is_operator_byte(*at) || *at == '#') return lex_operator(scanner);
    if (at < scanner->end)
        scanner_fail(
            scanner, at, at + 1,
            arena_printf(&scanner->comp->arena, "Illegal character (byte 0x%02X)", (uint8_t)*at));
    return (Token){.kind = TOKEN_END_OF_FILE, .symbol = symbol_of(scanner->comp, "")};
}

static Token lex_token(Scanner *scanner) {
    const char *at = scanner->at;
    switch (letter_case(at)) {
    case LETTER_LOWER: return lex_lower_name(scanner);
    case LETTER_UPPER: return take_symbol(scanner, TOKEN_UPPER_NAME, name_end(at));
    case LETTER_NONE: break;
    }
    if (is_digit(at[*at == '#'])) return constant_token(scanner, lex_number(scanner));
    if (starts_string_literal(at)) return constant_token(scanner, lex_string(scanner));
    if (*at == '\'' && char_literal_end(at)) return constant_token(scanner, lex_char(scanner));
    if (*at == '~' || *at == '?') return lex_label_or_operator(scanner);
    if (*at == '.' && is_one_of(at[1], dot_operator_bytes)) {
        const char *end = at + 1;
        while (is_operator_byte(*end)) end++;
        return take_symbol(scanner, TOKEN_DOT_OPERATOR, end);
    }
    if (*at == '\\' && at[1] == '#' && is_lower(at[2])) { // `\#let` is a name, not a keyword.
        scanner->at += 2;
        return take_symbol(scanner, TOKEN_LOWER_NAME, name_end(scanner->at));
    }
    if (*at == '\'' && at[1] == '\\')
        scanner_fail(scanner, at, at + 2, "Illegal backslash escape in a character literal");
    return lex_mark_or_operator(scanner);
}

enum { MOST_TOKENS = 8000000, BYTES_PER_TOKEN = 3 };

Tokens lex_source(Compilation *comp, Source *source, Arena *scratch) {
    Slice text = source->text;
    Scanner scanner = {
        .comp = comp, .source = source, .at = text.data, .end = text.data + text.length};
    map_reserve(scratch, &scanner.words, COUNT_OF(words) + COUNT_OF(class_words));
    reserve(&scanner, scratch, words, COUNT_OF(words));
    reserve(&scanner, scratch, class_words, COUNT_OF(class_words));
    skip_preamble(&scanner);
    uint32_t estimate = MIN(text.length / BYTES_PER_TOKEN + 1, MOST_TOKENS);
    Tokens tokens = {NEW_ARRAY(scratch, Token, estimate), 0, estimate};
    do {
        skip_trivia(&scanner);
        const char *start = scanner.at;
        if (tokens.count == MOST_TOKENS - 1)
            scanner_fail(&scanner, start, start,
                         arena_printf(&comp->arena, "This file is too long: the limit is %d tokens",
                                      MOST_TOKENS));
        Token token = lex_token(&scanner);
        token.span = scanner_span(&scanner, start, scanner.at);
        VEC_PUSH(scratch, &tokens, token);
    } while (VEC_LAST(tokens).kind != TOKEN_END_OF_FILE);
    return scanner.failed ? (Tokens){0} : tokens;
}
