// Tokens, and the one table of their spellings.
#pragma once

#include "syntax/ast_common.h"

// Tokens that stand for many texts, each with the words that name it in a message.
#define TOKEN_CLASSES(X)                                                                           \
    X(END_OF_FILE, "the end of the file")                                                          \
    X(LOWER_NAME, "a lowercase name")                                                              \
    X(UPPER_NAME, "a capitalized name")                                                            \
    X(HASH_NAME, "the name of an unboxed type")                                                    \
    X(CONSTANT, "a literal")                                                                       \
    X(LABEL, "a label")                                                                            \
    X(OPTIONAL_LABEL, "an optional label")                                                         \
    X(PREFIX_OPERATOR, "a prefix operator")                                                        \
    X(COMPARE_OPERATOR, "an operator")                                                             \
    X(CONCAT_OPERATOR, "an operator")                                                              \
    X(ADD_OPERATOR, "an operator")                                                                 \
    X(MULTIPLY_OPERATOR, "an operator")                                                            \
    X(POWER_OPERATOR, "an operator")                                                               \
    X(HASH_OPERATOR, "an operator")                                                                \
    X(DOT_OPERATOR, "an indexing operator")                                                        \
    X(LET_OPERATOR, "a binding operator")                                                          \
    X(AND_OPERATOR, "a binding operator")                                                          \
    X(MODE_PREFIX, "a mode")                                                                       \
    X(OBJECT_SYNTAX, "an object or a class")

// Keywords, and operators that have a second role in the grammar. The lexer reads each as a word
// and then looks it up.
// clang-format off
#define TOKEN_WORDS(X) \
    X(AND, "and") X(AS, "as") X(ASSERT, "assert") X(BEGIN, "begin") X(CONSTRAINT, "constraint") \
    X(DO, "do") X(DONE, "done") X(DOWNTO, "downto") X(EFFECT, "effect") X(ELSE, "else") \
    X(END, "end") X(EXCEPTION, "exception") X(EXCLAVE, "exclave_") X(EXTERNAL, "external") \
    X(FALSE, "false") X(FOR, "for") X(FUN, "fun") X(FUNCTION, "function") X(FUNCTOR, "functor") \
    X(GLOBAL, "global_") X(IF, "if") X(IN, "in") X(INCLUDE, "include") X(LAZY, "lazy") \
    X(LET, "let") X(MATCH, "match") X(MOD, "mod") X(MODULE, "module") X(MUTABLE, "mutable") \
    X(NONREC, "nonrec") X(OF, "of") X(OPEN, "open") X(OR, "or") X(PRIVATE, "private") \
    X(REC, "rec") X(SIG, "sig") X(STACK, "stack_") X(STRUCT, "struct") X(THEN, "then") \
    X(TO, "to") X(TRUE, "true") X(TRY, "try") X(TYPE, "type") X(UNDERSCORE, "_") X(VAL, "val") \
    X(WHEN, "when") X(WHILE, "while") X(WITH, "with") \
    X(AMPERSAND, "&") X(AMPERSAND_AMPERSAND, "&&") X(ARROW, "->") X(AT, "@") X(AT_AT, "@@") \
    X(BANG, "!") X(BAR, "|") X(BAR_BAR, "||") X(EQUAL, "=") X(GREATER, ">") X(HASH, "#") \
    X(LEFT_ARROW, "<-") X(LESS, "<") X(MINUS, "-") X(MINUS_DOT, "-.") X(PERCENT, "%") \
    X(PLUS, "+") X(PLUS_DOT, "+.") X(PLUS_EQUAL, "+=") X(QUESTION, "?") X(STAR, "*") X(TILDE, "~")

// Punctuation that ends whatever follows it. A spelling comes before its own prefixes.
#define TOKEN_MARKS(X) \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(COMMA, ",") X(SEMI_SEMI, ";;") X(SEMI, ";") \
    X(DOT_DOT, "..") X(DOT_HASH, ".#") X(DOT, ".") \
    X(COLON_COLON, "::") X(COLON_EQUAL, ":=") X(COLON_GREATER, ":>") X(COLON, ":") \
    X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(QUOTE, "'") X(BACKQUOTE, "`") \
    X(FLOATING_ATTRIBUTE, "[@@@") X(ITEM_ATTRIBUTE, "[@@") X(ATTRIBUTE, "[@") X(EXTENSION, "[%") \
    X(LEFT_ARRAY, "[|") X(LEFT_AT_MOST, "[<") X(LEFT_AT_LEAST, "[>") X(LEFT_BRACKET, "[") \
    X(RIGHT_BRACKET, "]") X(RIGHT_ARRAY, "|]") X(HASH_PAREN, "#(") X(HASH_BRACE, "#{")
// clang-format on

#define TOKEN_ENUMERATOR(name, text) TOKEN_##name,
typedef enum {
    TOKEN_CLASSES(TOKEN_ENUMERATOR) TOKEN_WORDS(TOKEN_ENUMERATOR) TOKEN_MARKS(TOKEN_ENUMERATOR)
} TokenKind;

typedef struct {
    TokenKind kind;
    Span span;
    union {
        // Of a name, a keyword or an operator; of a label, without its marks. NULL for punctuation.
        Symbol symbol;
        const AstConstant *constant; // TOKEN_CONSTANT
    };
} Token;
typedef VEC(Token) Tokens;
