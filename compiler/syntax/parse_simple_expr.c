// Simple expressions: those that may be a function's argument without parentheses.
#include "syntax/parser.h"

// constraint = annotation [":>" type]
AstConstraint parse_constraint(Parser *parser) {
    AstConstraint constraint = {0};
    constraint.type = parse_annotation(parser, &constraint.modes);
    if (accept(parser, TOKEN_COLON_GREATER)) constraint.coercion = parse_type(parser);
    return constraint;
}

// separated = expr {";" expr} [";"]
static AstExprs parse_separated(Parser *parser, TokenKind closer) {
    AstExprs elements = {0};
    do VEC_PUSH(parser->arena, &elements, parse_expr(parser));
    while (another_element(parser, closer));
    return elements;
}

// elements = opener [separated] closer
static AstExprs parse_elements(Parser *parser, TokenKind closer) {
    const Token *opener = advance(parser);
    if (at(parser, TOKEN_COLON)) fail_unsupported(parser, "Immutable array literals");
    AstExprs elements = at(parser, closer) ? (AstExprs){0} : parse_separated(parser, closer);
    if (at(parser, TOKEN_FOR)) fail_unsupported(parser, "Comprehensions");
    expect_closer(parser, closer, opener);
    return elements;
}

// list = "[" elements "]"
static AstExpr *parse_list(Parser *parser) {
    Span start = here(parser);
    AstExprs elements = parse_elements(parser, TOKEN_RIGHT_BRACKET);
    check_list_length(parser, elements.count, start);
    Span whole = since(parser, start);
    AstExpr *list = constructor_expr(parser, builtin_path(parser, "[]", whole));
    for (uint32_t i = elements.count; i-- > 0;) list = cons_expr(parser, elements.items[i], list);
    list->span = whole;
    return list;
}

static AstExpr *array_expr(Parser *parser, AstExprs elements, Span start) {
    return make_expr(parser, (AstExpr){.kind = AST_EXPR_ARRAY, .elements = elements}, start);
}

// field-value = field-path constraint ["=" expr]
static AstFieldValue parse_field_value(Parser *parser) {
    const AstPath *label = parse_field_path(parser);
    AstConstraint constraint = parse_constraint(parser);
    AstExpr *value =
        accept(parser, TOKEN_EQUAL) ? parse_expr(parser) : name_expr(parser, last_name(label));
    return (AstFieldValue){label, constrain_expr(parser, value, constraint, value->span)};
}

// Tells `{M.x = ...` from `{M.x with ...`.
static bool at_field_value(const Parser *parser) {
    uint32_t distance = 0;
    while (peek(parser, distance) == TOKEN_UPPER_NAME && peek(parser, distance + 1) == TOKEN_DOT)
        distance += 2;
    TokenKind next = peek(parser, distance + 1);
    return peek(parser, distance) == TOKEN_LOWER_NAME &&
           (next == TOKEN_EQUAL || next == TOKEN_SEMI || next == TOKEN_RIGHT_BRACE ||
            next == TOKEN_COLON || next == TOKEN_COLON_GREATER);
}

// record = ("{" | "#{") [simple-expr "with"] field-value {";" field-value} [";"] "}"
static AstExpr *parse_record(Parser *parser, AstExprKind kind) {
    const Token *opener = advance(parser);
    AstExpr expr = {.kind = kind};
    if (!at_field_value(parser)) {
        expr.record.base = parse_simple_expr(parser);
        expect(parser, TOKEN_WITH);
    }
    do VEC_PUSH(parser->arena, &expr.record.fields, parse_field_value(parser));
    while (another_element(parser, TOKEN_RIGHT_BRACE));
    expect_closer(parser, TOKEN_RIGHT_BRACE, opener);
    return make_expr(parser, expr, opener->span);
}

// pack = "module" module [":" package-type]
static AstExpr *parse_pack(Parser *parser) {
    Span start = advance(parser)->span;
    parse_keyword_attributes(parser);
    AstExpr *pack =
        make_expr(parser, (AstExpr){.kind = AST_EXPR_PACK, .pack = parse_module(parser)}, start);
    AstType *type = accept(parser, TOKEN_COLON) ? parse_package_type(parser) : NULL;
    return constrain_expr(parser, pack, (AstConstraint){.type = type}, start);
}

// parenthesized = "(" (pack | sequence constraint) ")"
static AstExpr *parse_parenthesized(Parser *parser) {
    const Token *opener = advance(parser);
    AstExpr *expr = at(parser, TOKEN_MODULE) ? parse_pack(parser) : parse_sequence(parser);
    if (!at(parser, TOKEN_RIGHT_PAREN))
        expr = constrain_expr(parser, expr, parse_constraint(parser), opener->span);
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    expr->span = since(parser, opener->span);
    return expr;
}

// unboxed-tuple = "#(" components ")"
static AstExpr *parse_unboxed_tuple(Parser *parser) {
    const Token *opener = advance(parser);
    AstExprs components = parse_components(parser, NULL);
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    return make_expr(parser, (AstExpr){.kind = AST_EXPR_UNBOXED_TUPLE, .elements = components},
                     opener->span);
}

// block = "begin" {attribute} [sequence] "end"
static AstExpr *parse_block(Parser *parser) {
    const Token *opener = advance(parser);
    AstAttributes attributes = parse_keyword_attributes(parser);
    AstExpr *expr = at(parser, TOKEN_END)
                        ? constructor_expr(parser, builtin_path(parser, "()", opener->span))
                        : parse_sequence(parser);
    expect_closer(parser, TOKEN_END, opener);
    add_attributes(parser, &expr->attributes, attributes);
    add_warning_scopes(parser, attributes, opener->span);
    expr->span = since(parser, opener->span);
    return expr;
}

// extension = "[%" "extension_constructor" constructor-path "]"
static AstExpr *parse_extension(Parser *parser) {
    const Token *opener = advance(parser);
    if (!symbol_is(parse_attribute_name(parser), "extension_constructor"))
        parser_fail(parser, since(parser, opener->span), "This extension node is not supported");
    AstExpr expr = {.kind = AST_EXPR_EXTENSION_CONSTRUCTOR, .path = parse_constructor_path(parser)};
    expect_closer(parser, TOKEN_RIGHT_BRACKET, opener);
    return make_expr(parser, expr, opener->span);
}

static AstExpr *parse_atom(Parser *parser);

// named = qualifier (value-name | constructor-name) | module-path "." bracketed
static AstExpr *parse_named(Parser *parser) {
    const AstPath *module = parse_qualifier(parser);
    if (at(parser, TOKEN_LOWER_NAME) || at_operator_name(parser))
        return path_expr(parser, make_path(parser, module, parse_value_name(parser)));
    if (!module || !at_opened_brackets(parser))
        return constructor_expr(parser, make_path(parser, module, parse_constructor_name(parser)));
    AstExpr open = {.kind = AST_EXPR_OPEN,
                    .open = {path_module(parser, module), parse_atom(parser)}};
    return make_expr(parser, open, module->span);
}

// prefixed = prefix-operator atom
static AstExpr *parse_prefixed(Parser *parser) {
    uint32_t depth = descend(parser);
    AstName operation = parse_operator(parser);
    AstExpr *operand = parse_atom(parser);
    parser->depth = depth;
    return prefix_expr(parser, operation, operand);
}

// atom = named | constant | tag | prefixed | block | extension | bracketed
// bracketed = parenthesized | unboxed-tuple | list | "[|" elements "|]" | record
static AstExpr *parse_atom(Parser *parser) {
    if (at(parser, TOKEN_LOWER_NAME) || at_constructor_name(parser) || at_operator_name(parser))
        return parse_named(parser);
    Span start = here(parser);
    AstExpr expr = {.kind = AST_EXPR_CONSTANT};
    switch (parser->token->kind) {
    case TOKEN_LEFT_PAREN: return parse_parenthesized(parser);
    case TOKEN_HASH_PAREN: return parse_unboxed_tuple(parser);
    case TOKEN_LEFT_BRACKET: return parse_list(parser);
    case TOKEN_LEFT_ARRAY:
        return array_expr(parser, parse_elements(parser, TOKEN_RIGHT_ARRAY), start);
    case TOKEN_LEFT_BRACE: return parse_record(parser, AST_EXPR_RECORD);
    case TOKEN_HASH_BRACE: return parse_record(parser, AST_EXPR_UNBOXED_RECORD);
    case TOKEN_BEGIN: return parse_block(parser);
    case TOKEN_EXTENSION: return parse_extension(parser);
    case TOKEN_BANG:
    case TOKEN_PREFIX_OPERATOR: return parse_prefixed(parser);
    case TOKEN_CONSTANT: expr.constant = *advance(parser)->constant; break;
    case TOKEN_BACKQUOTE:
        expr = (AstExpr){.kind = AST_EXPR_VARIANT, .variant.tag = parse_tag(parser).symbol};
        break;
    case TOKEN_TILDE:
    case TOKEN_LABEL: fail_unsupported(parser, "Labeled tuples"); break;
    default: fail_expecting(parser, "an expression"); break;
    }
    return make_expr(parser, expr, start);
}

// assigned-value = ["<-" expr]
static AstExpr *parse_assigned_value(Parser *parser, bool may_assign) {
    return may_assign && accept(parser, TOKEN_LEFT_ARROW) ? parse_expr(parser) : NULL;
}

// A read or a write of an element, on its way to becoming a call.
typedef struct {
    const AstPath *module; // As written before a user's operator, or NULL.
    Symbol operation;      // NULL for the built-in forms.
    const IndexBrackets *brackets;
    AstExprs indices;
} Indexing;

// Names the library's module for a built-in form. A big array takes up to three indices apart, and
// more as an array.
static const AstPath *builtin_index_module(Parser *parser, Indexing *indexing, Span span) {
    if (indexing->brackets->opener == TOKEN_LEFT_PAREN) return builtin_path(parser, "Array", span);
    if (indexing->brackets->opener == TOKEN_LEFT_BRACKET)
        return builtin_path(parser, "String", span);
    static const char *const modules[] = {"Array1", "Array2", "Array3", "Genarray"};
    AstExpr *index = indexing->indices.items[0];
    if (index->kind == AST_EXPR_TUPLE) indexing->indices = index->elements;
    Symbol name =
        symbol_of(parser->comp, modules[MIN(indexing->indices.count, COUNT_OF(modules)) - 1]);
    return make_path(parser, builtin_path(parser, "Bigarray", span), (AstName){name, span});
}

static AstExpr *index_expr(Parser *parser, AstExpr *subject, Indexing indexing, AstExpr *value) {
    Span span = since(parser, subject->span);
    AstName name = {.span = span};
    if (indexing.operation) {
        name.symbol = index_operator_name(parser, indexing.operation, indexing.brackets,
                                          indexing.indices.count > 1, value != NULL);
    } else {
        indexing.module = builtin_index_module(parser, &indexing, span);
        name.symbol = symbol_of(parser->comp, value ? "set" : "get");
    }
    AstExprs arguments = {0};
    VEC_PUSH(parser->arena, &arguments, subject);
    if (indexing.indices.count > (indexing.operation ? 1 : 3))
        VEC_PUSH(parser->arena, &arguments, array_expr(parser, indexing.indices, span));
    else
        FOR_EACH (index, indexing.indices) VEC_PUSH(parser->arena, &arguments, index);
    if (value) VEC_PUSH(parser->arena, &arguments, value);
    return call_expr(parser, path_expr(parser, make_path(parser, indexing.module, name)), arguments,
                     span);
}

// indexing = ("." opener sequence | ["." module-path] dot-operator opener separated) closer
//            assigned-value
static AstExpr *parse_indexing(Parser *parser, AstExpr *subject, bool may_assign) {
    Indexing indexing = {0};
    if (accept(parser, TOKEN_DOT) && at(parser, TOKEN_UPPER_NAME))
        indexing.module = parse_module_path(parser);
    if (indexing.module || at(parser, TOKEN_DOT_OPERATOR))
        indexing.operation = expect(parser, TOKEN_DOT_OPERATOR)->symbol;
    const Token *opener = parser->token;
    indexing.brackets = expect_index_opener(parser);
    if (indexing.operation)
        indexing.indices = parse_separated(parser, indexing.brackets->closer);
    else
        VEC_PUSH(parser->arena, &indexing.indices, parse_sequence(parser));
    expect_closer(parser, indexing.brackets->closer, opener);
    return index_expr(parser, subject, indexing, parse_assigned_value(parser, may_assign));
}

// field-access = "." field-path assigned-value | ".#" field-path
static AstExpr *parse_field_access(Parser *parser, AstExpr *record, bool may_assign) {
    bool unboxed = advance(parser)->kind == TOKEN_DOT_HASH;
    const AstPath *label = parse_field_path(parser);
    AstExpr *value = parse_assigned_value(parser, may_assign && !unboxed);
    AstExprKind kind = unboxed ? AST_EXPR_UNBOXED_FIELD
                       : value ? AST_EXPR_SET_FIELD
                               : AST_EXPR_FIELD;
    return make_expr(parser, (AstExpr){.kind = kind, .field = {record, label, value}},
                     record->span);
}

static bool at_field_access(const Parser *parser) {
    uint32_t distance = 0;
    while (peek(parser, distance) == TOKEN_DOT && peek(parser, distance + 1) == TOKEN_UPPER_NAME)
        distance += 2;
    return at(parser, TOKEN_DOT_HASH) ||
           (peek(parser, distance) == TOKEN_DOT && peek(parser, distance + 1) == TOKEN_LOWER_NAME);
}

// access = atom {field-access | indexing}
static AstExpr *parse_access(Parser *parser, bool may_assign) {
    AstExpr *expr = parse_atom(parser);
    while (at(parser, TOKEN_DOT) || at(parser, TOKEN_DOT_HASH) || at(parser, TOKEN_DOT_OPERATOR)) {
        expr = at_field_access(parser) ? parse_field_access(parser, expr, may_assign)
                                       : parse_indexing(parser, expr, may_assign);
        descend(parser);
    }
    return expr;
}

// simple-expr = access {hash-operator access}
static AstExpr *parse_hash_operations(Parser *parser, bool may_assign) {
    uint32_t depth = parser->depth;
    AstExpr *expr = parse_access(parser, may_assign);
    while (at(parser, TOKEN_HASH_OPERATOR)) {
        AstName operation = parse_operator(parser);
        expr = infix_expr(parser, operation, expr, parse_access(parser, false));
        descend(parser);
    }
    parser->depth = depth;
    return expr;
}

bool at_simple_expr(const Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_BEGIN:
    case TOKEN_BANG:
    case TOKEN_PREFIX_OPERATOR: return true;
    default: return starts_atom(parser->token->kind);
    }
}

AstExpr *parse_simple_expr(Parser *parser) {
    uint32_t depth = descend(parser);
    AstExpr *expr = parse_hash_operations(parser, false);
    parser->depth = depth;
    return expr;
}

// assignment = lower-name "<-" expr | an access that ends in an assigned value
AstExpr *parse_simple_expr_or_assignment(Parser *parser) {
    const Token *first = parser->token;
    if (!accept_pair(parser, TOKEN_LOWER_NAME, TOKEN_LEFT_ARROW))
        return parse_hash_operations(parser, true);
    AstName name = {first->symbol, first->span};
    AstExpr expr = {.kind = AST_EXPR_SET_VARIABLE, .set_variable = {name, parse_expr(parser)}};
    return make_expr(parser, expr, first->span);
}
