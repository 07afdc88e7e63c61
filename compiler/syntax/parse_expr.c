// Expressions: applications, operators and control flow.
#include "syntax/operator.h"
#include "syntax/template.h"

// case = pattern ["when" sequence] "->" (sequence | ".")
static AstCase parse_case(Parser *parser) {
    AstCase arm = {.pattern = parse_pattern(parser)};
    if (accept(parser, TOKEN_WHEN)) arm.guard = parse_sequence(parser);
    expect(parser, TOKEN_ARROW);
    Span start = here(parser);
    arm.body = !arm.guard && accept(parser, TOKEN_DOT)
                   ? make_expr(parser, (AstExpr){.kind = AST_EXPR_UNREACHABLE}, start)
                   : parse_sequence(parser);
    return arm;
}

// cases = ["|"] case {"|" case}
AstCases parse_cases(Parser *parser) {
    AstCases cases = {0};
    accept(parser, TOKEN_BAR);
    do VEC_PUSH(parser->arena, &cases, parse_case(parser));
    while (accept(parser, TOKEN_BAR));
    return cases;
}

// match = ("match" | "try") sequence "with" cases
static void parse_match(Parser *parser, AstExpr *expr) {
    expr->match.subject = parse_sequence(parser);
    expect(parser, TOKEN_WITH);
    expr->match.cases = parse_cases(parser);
}

// if = "if" sequence "then" expr ["else" expr]
static void parse_if(Parser *parser, AstExpr *expr) {
    expr->conditional.condition = parse_sequence(parser);
    expect(parser, TOKEN_THEN);
    expr->conditional.then_branch = parse_expr(parser);
    if (accept(parser, TOKEN_ELSE)) expr->conditional.else_branch = parse_expr(parser);
}

// loop-body = "do" sequence "done"
static AstExpr *parse_loop_body(Parser *parser) {
    const Token *opener = expect(parser, TOKEN_DO);
    AstExpr *body = parse_sequence(parser);
    expect_closer(parser, TOKEN_DONE, opener);
    return body;
}

// while = "while" sequence loop-body
static void parse_while(Parser *parser, AstExpr *expr) {
    expr->while_loop.condition = parse_sequence(parser);
    expr->while_loop.body = parse_loop_body(parser);
}

// for = "for" (value-name | "_") "=" sequence ("to" | "downto") sequence loop-body
static void parse_for(Parser *parser, AstExpr *expr) {
    const AstPattern *index = parse_simple_pattern(parser);
    if (index->kind == AST_PATTERN_VAR)
        expr->for_loop.index = index->name;
    else if (index->kind != AST_PATTERN_ANY)
        parser_fail(parser, index->span, "The index of a for loop must be a variable or _");
    expect(parser, TOKEN_EQUAL);
    expr->for_loop.first = parse_sequence(parser);
    expr->for_loop.downward = accept(parser, TOKEN_DOWNTO);
    if (!expr->for_loop.downward) expect(parser, TOKEN_TO);
    expr->for_loop.last = parse_sequence(parser);
    expr->for_loop.body = parse_loop_body(parser);
}

// ("assert" | "lazy") simple-expr
static void parse_simple_inner(Parser *parser, AstExpr *expr) {
    expr->inner = parse_simple_expr(parser);
}

static AstExpr *parse_tight_operand(Parser *parser);

// "stack_" operand
static void parse_stack(Parser *parser, AstExpr *expr) {
    expr->inner = parse_tight_operand(parser);
}

// "exclave_" sequence
static void parse_exclave(Parser *parser, AstExpr *expr) {
    expr->inner = parse_sequence(parser);
}

// Reads a keyword and its attributes, and then the rest of the form.
static AstExpr *parse_form(Parser *parser, AstExprKind kind,
                           void (*parse_rest)(Parser *, AstExpr *)) {
    Span start = advance(parser)->span;
    AstExpr *expr = NEW(parser->arena, AstExpr);
    expr->kind = kind;
    expr->attributes = parse_keyword_attributes(parser);
    parse_rest(parser, expr);
    add_warning_scopes(parser, expr->attributes, start);
    expr->span = since(parser, start);
    return expr;
}

// moded = mode-prefixes sequence
static AstExpr *parse_moded(Parser *parser) {
    Span start = here(parser);
    AstConstraint constraint = {0};
    parse_mode_prefixes(parser, &constraint.modes);
    return constrain_expr(parser, parse_sequence(parser), constraint, start);
}

// signed = ("-" | "-." | "+" | "+.") operand
static AstExpr *parse_signed(Parser *parser) {
    const Token *sign = advance(parser);
    AstExpr *operand = parse_tight_operand(parser);
    bool for_floats = sign->kind == TOKEN_MINUS_DOT || sign->kind == TOKEN_PLUS_DOT;
    if (operand->kind == AST_EXPR_CONSTANT &&
        (for_floats ? operand->constant.kind == AST_CONSTANT_FLOAT
                    : is_number(operand->constant))) {
        if (sign->symbol->text[0] == '-') operand->constant = negate_constant(operand->constant);
        operand->span = since(parser, sign->span);
        return operand;
    }
    Symbol name = symbol_of(parser->comp, arena_printf(parser->arena, "~%s", sign->symbol->text));
    return prefix_expr(parser, (AstName){name, sign->span}, operand);
}

bool at_label(const Parser *parser) {
    return at(parser, TOKEN_LABEL) || at(parser, TOKEN_OPTIONAL_LABEL) || at(parser, TOKEN_TILDE) ||
           at(parser, TOKEN_QUESTION);
}

// Reads "~name:" or "?name:", or else a lone "~" or "?", which gives a label without a name yet.
AstLabel parse_label(Parser *parser) {
    const Token *token = advance(parser);
    bool optional = token->kind == TOKEN_OPTIONAL_LABEL || token->kind == TOKEN_QUESTION;
    bool named = token->kind == TOKEN_OPTIONAL_LABEL || token->kind == TOKEN_LABEL;
    return (AstLabel){optional ? AST_LABEL_OPTIONAL : AST_LABEL_NAMED,
                      named ? token->symbol : NULL};
}

// argument = [label] simple-expr | ("~" | "?") (lower-name | "(" lower-name constraint ")")
static AstArgument parse_argument(Parser *parser) {
    if (!at_label(parser)) return (AstArgument){.value = parse_simple_expr(parser)};
    AstLabel label = parse_label(parser);
    if (label.name) return (AstArgument){label, parse_simple_expr(parser)};
    const Token *opener = parser->token;
    bool parenthesized = accept(parser, TOKEN_LEFT_PAREN);
    AstName name = expect_name(parser, TOKEN_LOWER_NAME);
    label.name = name.symbol;
    AstExpr *value = name_expr(parser, name);
    if (parenthesized) {
        value = constrain_expr(parser, value, parse_constraint(parser), name.span);
        expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    }
    return (AstArgument){label, value};
}

// application = assignment | (constructor-path | tag) simple-expr | simple-expr {argument}
static AstExpr *parse_application(Parser *parser) {
    bool is_bare = at(parser, TOKEN_BACKQUOTE) || at_constructor_name(parser);
    AstExpr *head = parse_simple_expr_or_assignment(parser);
    if (!at_simple_expr(parser) && !at_label(parser)) return head;
    if (is_bare && (head->kind == AST_EXPR_CONSTRUCT || head->kind == AST_EXPR_VARIANT)) {
        *(head->kind == AST_EXPR_CONSTRUCT ? &head->construct.argument : &head->variant.argument) =
            parse_simple_expr(parser);
        head->span = since(parser, head->span);
        return head;
    }
    AstExpr call = {.kind = AST_EXPR_APPLY, .apply.function = head};
    do VEC_PUSH(parser->arena, &call.apply.arguments, parse_argument(parser));
    while (at_simple_expr(parser) || at_label(parser));
    return make_expr(parser, call, head->span);
}

// operand = application | signed | moded | any form that begins with a keyword
// Forms such as `let` and `match` reach as far to the right as they can.
static AstExpr *parse_operand(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_LET: return parse_let(parser);
    case TOKEN_LET_OPERATOR: return parse_let_operator(parser);
    case TOKEN_FUN: return parse_fun(parser);
    case TOKEN_FUNCTION: return parse_function(parser);
    case TOKEN_MATCH: return parse_form(parser, AST_EXPR_MATCH, parse_match);
    case TOKEN_TRY: return parse_form(parser, AST_EXPR_TRY, parse_match);
    case TOKEN_IF: return parse_form(parser, AST_EXPR_IF, parse_if);
    case TOKEN_WHILE: return parse_form(parser, AST_EXPR_WHILE, parse_while);
    case TOKEN_FOR: return parse_form(parser, AST_EXPR_FOR, parse_for);
    case TOKEN_ASSERT: return parse_form(parser, AST_EXPR_ASSERT, parse_simple_inner);
    case TOKEN_LAZY: return parse_form(parser, AST_EXPR_LAZY, parse_simple_inner);
    case TOKEN_STACK: return parse_form(parser, AST_EXPR_STACK, parse_stack);
    case TOKEN_EXCLAVE: return parse_form(parser, AST_EXPR_EXCLAVE, parse_exclave);
    case TOKEN_MODE_PREFIX: return parse_moded(parser);
    case TOKEN_MINUS:
    case TOKEN_MINUS_DOT:
    case TOKEN_PLUS:
    case TOKEN_PLUS_DOT: return parse_signed(parser);
    default: return parse_application(parser);
    }
}

bool at_expr(const Parser *parser) {
    static const TokenKind starters[] = {
        TOKEN_LET,       TOKEN_IF,    TOKEN_MATCH,    TOKEN_FOR,          TOKEN_WHILE,
        TOKEN_TRY,       TOKEN_FUN,   TOKEN_FUNCTION, TOKEN_LET_OPERATOR, TOKEN_ASSERT,
        TOKEN_LAZY,      TOKEN_STACK, TOKEN_EXCLAVE,  TOKEN_MODE_PREFIX,  TOKEN_MINUS,
        TOKEN_MINUS_DOT, TOKEN_PLUS,  TOKEN_PLUS_DOT,
    };
    for (size_t i = 0; i < COUNT_OF(starters); i++)
        if (at(parser, starters[i])) return true;
    return at_simple_expr(parser);
}

static Level expr_level(TokenKind kind) {
    switch (kind) {
    case TOKEN_COMMA: return LEVEL_TUPLE;
    case TOKEN_ATTRIBUTE: return LEVEL_ATTRIBUTE;
    case TOKEN_COLON_COLON: return LEVEL_CONS;
    default: return operator_level(kind);
    }
}

static AstExpr *parse_expr_above(Parser *parser, Level lowest);

// components = expr "," expr {"," expr}
// `first` is NULL unless it has been read.
AstExprs parse_components(Parser *parser, AstExpr *first) {
    AstExprs components = {0};
    VEC_PUSH(parser->arena, &components, first ? first : parse_expr_above(parser, LEVEL_OR));
    do {
        expect(parser, TOKEN_COMMA);
        VEC_PUSH(parser->arena, &components, parse_expr_above(parser, LEVEL_OR));
    } while (at(parser, TOKEN_COMMA));
    return components;
}

// Reads one operator and what follows it.
static AstExpr *parse_operation(Parser *parser, AstExpr *left, Level level) {
    if (level == LEVEL_ATTRIBUTE) {
        parse_attributes(parser, TOKEN_ATTRIBUTE, &left->attributes);
        add_warning_scopes(parser, left->attributes, left->span);
        if (left->kind == AST_EXPR_IDENT) template_select_instance(parser, left);
        if (!template_wants_exclave(parser, left->attributes)) return left;
        return make_expr(parser, (AstExpr){.kind = AST_EXPR_EXCLAVE, .inner = left}, left->span);
    }
    if (level == LEVEL_TUPLE) {
        AstExpr tuple = {.kind = AST_EXPR_TUPLE, .elements = parse_components(parser, left)};
        return make_expr(parser, tuple, left->span);
    }
    AstName operation = parse_operator(parser);
    AstExpr *right = parse_expr_above(parser, right_operand_level(level));
    return level == LEVEL_CONS ? cons_expr(parser, left, right)
                               : infix_expr(parser, operation, left, right);
}

// Reads an expression whose operators are no looser than `lowest`.
static AstExpr *parse_expr_above(Parser *parser, Level lowest) {
    uint32_t depth = descend(parser);
    AstExpr *expr = parse_operand(parser);
    for (Level level; (level = expr_level(parser->token->kind)) >= lowest; descend(parser))
        expr = parse_operation(parser, expr, level);
    parser->depth = depth;
    return expr;
}

static AstExpr *parse_tight_operand(Parser *parser) {
    return parse_expr_above(parser, LEVEL_OPERAND);
}

// expr = operand | expr operator expr | expr attribute | components
AstExpr *parse_expr(Parser *parser) {
    return parse_expr_above(parser, LEVEL_ASSIGN);
}

// sequence = expr {";" expr} [";"]
AstExpr *parse_sequence(Parser *parser) {
    AstExpr *first = parse_expr(parser);
    if (!accept(parser, TOKEN_SEMI) || !at_expr(parser)) return first;
    AstExpr *sequence = make_expr(parser, (AstExpr){.kind = AST_EXPR_SEQUENCE}, first->span);
    VEC_PUSH(parser->arena, &sequence->elements, first);
    do VEC_PUSH(parser->arena, &sequence->elements, parse_expr(parser));
    while (accept(parser, TOKEN_SEMI) && at_expr(parser));
    sequence->span.end = VEC_LAST(sequence->elements)->span.end;
    return sequence;
}
