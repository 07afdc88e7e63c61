// What the parts of the parser share. It is a recursive descent over the file's tokens.
//
// Only the first syntax error is reported. After it the parser sees the end of the file, so every
// loop ends and every function returns a harmless node; the tree is then thrown away.
//
// In the grammar rules, [x] is optional, {x} repeats, and "x" is a token.
#pragma once

#include "support/diag.h"
#include "syntax/ast.h"
#include "syntax/token.h"

typedef struct TemplateVar TemplateVar;

typedef struct {
    Compilation *comp;
    Arena *arena;
    Source *source;
    Tokens tokens;
    const Token *token; // The next one.
    bool failed;
    uint32_t depth;                   // Of the tree, at the node being read.
    const TemplateVar *template_vars; // Those in scope.
    size_t template_tokens;           // How many tokens templates have had read again.
} Parser;

static inline bool at(const Parser *parser, TokenKind kind) {
    return parser->token->kind == kind;
}

static inline bool at_word(const Parser *parser, const char *word) {
    return at(parser, TOKEN_LOWER_NAME) && symbol_is(parser->token->symbol, word);
}

static inline bool at_string(const Parser *parser) {
    return at(parser, TOKEN_CONSTANT) && parser->token->constant->kind == AST_CONSTANT_STRING;
}

// The kind of the token that lies `distance` after the next one.
static inline TokenKind peek(const Parser *parser, uint32_t distance) {
    const Token *last = &VEC_LAST(parser->tokens);
    return last - parser->token > distance ? parser->token[distance].kind : TOKEN_END_OF_FILE;
}

static inline const Token *advance(Parser *parser) {
    return at(parser, TOKEN_END_OF_FILE) ? parser->token : parser->token++;
}

static inline bool accept(Parser *parser, TokenKind kind) {
    if (!at(parser, kind)) return false;
    advance(parser);
    return true;
}

static inline bool accept_pair(Parser *parser, TokenKind first, TokenKind second) {
    if (!at(parser, first) || peek(parser, 1) != second) return false;
    parser->token += 2;
    return true;
}

static inline void move_to(Parser *parser, const Token *token) {
    if (!parser->failed) parser->token = token;
}

static inline Span here(const Parser *parser) {
    return parser->token->span;
}

// From the start of `start` to the end of the last token read.
static inline Span since(const Parser *parser, Span start) {
    return parser->token == parser->tokens.items ? start : span_join(start, parser->token[-1].span);
}

// Whether the token may begin both a simple expression and a simple pattern.
static inline bool starts_atom(TokenKind kind) {
    switch (kind) {
    case TOKEN_LOWER_NAME:
    case TOKEN_UPPER_NAME:
    case TOKEN_CONSTANT:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_BACKQUOTE:
    case TOKEN_LEFT_PAREN:
    case TOKEN_LEFT_BRACKET:
    case TOKEN_LEFT_ARRAY:
    case TOKEN_LEFT_BRACE:
    case TOKEN_HASH_PAREN:
    case TOKEN_HASH_BRACE:
    case TOKEN_EXTENSION: return true;
    default: return false;
    }
}

// parser.c: errors and limits.
void parser_fail(Parser *parser, Span span, const char *message);
void fail_expecting(Parser *parser, const char *expected);
void fail_unsupported(Parser *parser, const char *features);
const Token *expect(Parser *parser, TokenKind kind);
void expect_closer(Parser *parser, TokenKind kind, const Token *opener);
// Goes one level down the tree, and returns the depth that the caller puts back afterwards.
uint32_t descend(Parser *parser);
void check_list_length(Parser *parser, uint32_t length, Span start);
// Steps over the ";" after an element, and tells whether another element follows.
bool another_element(Parser *parser, TokenKind closer);

// parse_name.c: names, paths and attributes.
typedef struct {
    TokenKind opener, closer;
    const char *text;
} IndexBrackets;

const AstPath *make_path(Parser *parser, const AstPath *prefix, AstName name);
const AstPath *builtin_path(Parser *parser, const char *name, Span span);
AstName last_name(const AstPath *path);
AstName expect_name(Parser *parser, TokenKind kind);
bool at_operator_name(const Parser *parser);
AstName parse_value_name(Parser *parser);
AstName parse_operator(Parser *parser);
const IndexBrackets *expect_index_opener(Parser *parser);
Symbol index_operator_name(Parser *parser, Symbol dot, const IndexBrackets *brackets, bool several,
                           bool assigns);
AstName parse_module_name(Parser *parser);
bool at_constructor_name(const Parser *parser);
AstName parse_constructor_name(Parser *parser);
AstName parse_any_name(Parser *parser);
AstName parse_tag(Parser *parser);
const AstPath *parse_qualifier(Parser *parser);
bool at_opened_brackets(const Parser *parser);
const AstPath *parse_module_path(Parser *parser);
const AstPath *parse_field_path(Parser *parser);
const AstPath *parse_applied_path(Parser *parser);
const AstPath *parse_module_type_path(Parser *parser);
const AstPath *parse_type_qualifier(Parser *parser);
const AstPath *parse_type_path(Parser *parser);
const AstPath *parse_constructor_path(Parser *parser);
Symbol parse_attribute_name(Parser *parser);
AstAttribute parse_attribute(Parser *parser);
void parse_attributes(Parser *parser, TokenKind opener, AstAttributes *attributes);
AstAttributes parse_keyword_attributes(Parser *parser);
void add_warning_scopes(Parser *parser, AstAttributes attributes, Span start);
void add_attributes(Parser *parser, AstAttributes *attributes, AstAttributes more);

// parse_mode.c: modes, modalities and kinds.
void parse_mode_prefixes(Parser *parser, AstModes *modes);
AstName parse_mode_keyword(Parser *parser);
void parse_modes(Parser *parser, TokenKind marker, AstModes *modes);
void parse_annotated_modes(Parser *parser, AstModes *modes);
AstKind *parse_kind(Parser *parser);
AstKind *parse_kind_annotation(Parser *parser);

// parse_type.c
AstType *parse_type(Parser *parser);
AstType *parse_bare_type(Parser *parser);
AstType *parse_applied_type(Parser *parser);
AstType *parse_poly_type(Parser *parser, AstType *(*parse_body)(Parser *));
AstType *parse_package_type(Parser *parser);
AstTypeVar parse_type_var(Parser *parser);
AstTypeVars parse_quantifier(Parser *parser);
AstTypeVars parse_abstract_types(Parser *parser);
bool at_abstract_types(const Parser *parser);
AstTypeVars parse_abstract_type_params(Parser *parser);

// parse_type_decl.c
typedef struct {
    bool is_extension, is_substitution;
    AstTypeGroup group;
    AstTypeExtension extension;
} TypeItem;

TypeItem parse_type_item(Parser *parser);
AstWith parse_with_type(Parser *parser);
AstConstructorDecl *parse_exception_decl(Parser *parser);

// parse_pattern.c
AstPattern *make_pattern(Parser *parser, AstPattern pattern, Span start);
AstPattern *variable_pattern(Parser *parser, AstName name);
AstPattern *constrain_pattern(Parser *parser, AstPattern *pattern, AstType *type, AstModes modes);
AstType *parse_annotation(Parser *parser, AstModes *modes);
bool at_simple_pattern(const Parser *parser);
AstPattern *parse_simple_pattern(Parser *parser);
AstPattern *parse_pattern(Parser *parser);

// make_expr.c: nodes, and the forms that stand for other forms.
AstExpr *make_expr(Parser *parser, AstExpr expr, Span start);
AstExpr *path_expr(Parser *parser, const AstPath *path);
AstExpr *name_expr(Parser *parser, AstName name);
AstExpr *call_expr(Parser *parser, AstExpr *function, AstExprs arguments, Span start);
AstExpr *constructor_expr(Parser *parser, const AstPath *path);
AstExpr *cons_expr(Parser *parser, AstExpr *head, AstExpr *tail);
AstExpr *constrain_expr(Parser *parser, AstExpr *value, AstConstraint to, Span start);
AstExpr *prefix_expr(Parser *parser, AstName operation, AstExpr *operand);
AstExpr *infix_expr(Parser *parser, AstName operation, AstExpr *left, AstExpr *right);
bool is_number(AstConstant constant);
AstConstant negate_constant(AstConstant constant);

// parse_simple_expr.c
bool at_simple_expr(const Parser *parser);
AstExpr *parse_simple_expr(Parser *parser);
AstExpr *parse_simple_expr_or_assignment(Parser *parser);
AstConstraint parse_constraint(Parser *parser);

// parse_expr.c
bool at_expr(const Parser *parser);
AstExpr *parse_expr(Parser *parser);
AstExpr *parse_sequence(Parser *parser);
AstExprs parse_components(Parser *parser, AstExpr *first);
bool at_label(const Parser *parser);
AstLabel parse_label(Parser *parser);
AstCases parse_cases(Parser *parser);

// parse_binding.c
AstExpr *parse_fun(Parser *parser);
AstExpr *parse_function(Parser *parser);
AstBindings parse_let_bindings(Parser *parser);
AstExpr *parse_let_body(Parser *parser, AstBindings bindings, Span start);
bool at_local_definition(const Parser *parser);
AstExpr *parse_let(Parser *parser);
AstExpr *parse_let_operator(Parser *parser);

// parse_module.c
AstModule *path_module(Parser *parser, const AstPath *path);
AstModule *parse_module(Parser *parser);
AstModule *parse_module_definition(Parser *parser);
AstModuleType *parse_module_type(Parser *parser);
AstModuleType *parse_module_declaration(Parser *parser);

// parse_item.c
void parse_open_keyword(Parser *parser);
AstStructure parse_structure(Parser *parser);
AstSignature parse_signature(Parser *parser);
