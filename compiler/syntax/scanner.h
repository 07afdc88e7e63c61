// The lexer's state, which lexer.c and lex_literal.c share. The text ends in a zero byte, so a
// scan for any other byte may look ahead without checking the length.
#pragma once

#include "support/diag.h"
#include "syntax/token.h"

typedef struct {
    Compilation *comp;
    Source *source;
    const char *at, *end;
    Map words; // From a Symbol to its entry in the table of reserved words.
    bool failed;
} Scanner;

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_lower(char c) {
    return (c >= 'a' && c <= 'z') || c == '_';
}

static inline bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool is_name_byte(char c) {
    return is_lower(c) || is_upper(c) || is_digit(c) || c == '\'';
}

static inline const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}

static inline Span scanner_span(const Scanner *scanner, const char *start, const char *end) {
    const char *text = scanner->source->text.data;
    return (Span){scanner->source->id, (uint32_t)(start - text), (uint32_t)(end - text)};
}

// Records the first error, and moves to the end of the text.
static inline void scanner_fail(Scanner *scanner, const char *start, const char *end,
                                const char *message) {
    if (!scanner->failed)
        diag_error(scanner->comp, scanner_span(scanner, start, end), "%s", message);
    scanner->failed = true;
    scanner->at = scanner->end;
}

// These return where the literal that starts at `at` ends, or NULL if there is none or it never
// ends. Comments need this much, since they skip literals without judging them.
const char *char_literal_end(const char *at);
const char *string_literal_end(const Scanner *scanner, const char *at);
bool starts_string_literal(const char *at);

// Each reads the literal at the scanner's position.
AstConstant lex_number(Scanner *scanner);
AstConstant lex_char(Scanner *scanner);
AstConstant lex_string(Scanner *scanner);
