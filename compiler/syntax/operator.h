// The precedence and associativity of infix operators.
#pragma once

#include "syntax/token.h"

// From the loosest to the tightest. Patterns use the same scale as expressions.
typedef enum {
    LEVEL_NONE,
    LEVEL_ASSIGN,      // :=
    LEVEL_ALIAS,       // as
    LEVEL_ALTERNATIVE, // |
    LEVEL_TUPLE,       // ,
    LEVEL_OR,          // || or
    LEVEL_AND,         // && &
    LEVEL_COMPARE,     // = < > |... &... $... !=
    LEVEL_CONCAT,      // @... ^...
    LEVEL_ATTRIBUTE,   // [@name]
    LEVEL_CONS,        // ::
    LEVEL_ADD,         // +... -...
    LEVEL_MULTIPLY,    // *... /... %... mod land lor lxor
    LEVEL_POWER,       // **... lsl lsr asr
    LEVEL_OPERAND,     // No operator is this tight.
} Level;

// The level of a token that names a binary function, or LEVEL_NONE.
static inline Level operator_level(TokenKind kind) {
    switch (kind) {
    case TOKEN_COLON_EQUAL: return LEVEL_ASSIGN;
    case TOKEN_BAR_BAR:
    case TOKEN_OR: return LEVEL_OR;
    case TOKEN_AMPERSAND_AMPERSAND:
    case TOKEN_AMPERSAND: return LEVEL_AND;
    case TOKEN_EQUAL:
    case TOKEN_LESS:
    case TOKEN_GREATER:
    case TOKEN_COMPARE_OPERATOR: return LEVEL_COMPARE;
    case TOKEN_AT:
    case TOKEN_AT_AT:
    case TOKEN_CONCAT_OPERATOR: return LEVEL_CONCAT;
    case TOKEN_PLUS:
    case TOKEN_PLUS_DOT:
    case TOKEN_PLUS_EQUAL:
    case TOKEN_MINUS:
    case TOKEN_MINUS_DOT:
    case TOKEN_ADD_OPERATOR: return LEVEL_ADD;
    case TOKEN_STAR:
    case TOKEN_PERCENT:
    case TOKEN_MOD:
    case TOKEN_MULTIPLY_OPERATOR: return LEVEL_MULTIPLY;
    case TOKEN_POWER_OPERATOR: return LEVEL_POWER;
    default: return LEVEL_NONE;
    }
}

// The loosest level that may appear in the right operand of an operator.
static inline Level right_operand_level(Level level) {
    bool groups_left = level == LEVEL_COMPARE || level == LEVEL_ADD || level == LEVEL_MULTIPLY;
    return groups_left ? level + 1 : level;
}
