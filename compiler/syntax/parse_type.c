// Type expressions.
#include "syntax/parser.h"

static AstType *make_type(Parser *parser, AstType type, Span start) {
    type.span = since(parser, start);
    return arena_copy(parser->arena, &type, sizeof type);
}

// type-var = "'" name | "_"
AstTypeVar parse_type_var(Parser *parser) {
    Span start = here(parser);
    if (accept(parser, TOKEN_UNDERSCORE)) return (AstTypeVar){.name = {NULL, start}};
    expect(parser, TOKEN_QUOTE);
    Symbol name = parse_any_name(parser).symbol;
    return (AstTypeVar){.name = {name, since(parser, start)}};
}

// abstract-name = lower-name
static AstTypeVar parse_abstract_name(Parser *parser) {
    return (AstTypeVar){.name = expect_name(parser, TOKEN_LOWER_NAME)};
}

// binder(name) = name | "(" name ":" kind ")"
static AstTypeVar parse_binder(Parser *parser, AstTypeVar (*parse_name)(Parser *)) {
    const Token *opener = parser->token;
    if (!accept(parser, TOKEN_LEFT_PAREN)) return parse_name(parser);
    AstTypeVar var = parse_name(parser);
    expect(parser, TOKEN_COLON);
    var.kind = parse_kind(parser);
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    return var;
}

// abstract-types = "type" (abstract-name ":" kind | binder(abstract-name) {binder(abstract-name)})
AstTypeVars parse_abstract_types(Parser *parser) {
    expect(parser, TOKEN_TYPE);
    AstTypeVars vars = {0};
    do VEC_PUSH(parser->arena, &vars, parse_binder(parser, parse_abstract_name));
    while (at(parser, TOKEN_LOWER_NAME) || at(parser, TOKEN_LEFT_PAREN));
    if (vars.count == 1 && !vars.items[0].kind) vars.items[0].kind = parse_kind_annotation(parser);
    return vars;
}

bool at_abstract_types(const Parser *parser) {
    return at(parser, TOKEN_LEFT_PAREN) && peek(parser, 1) == TOKEN_TYPE;
}

// "(" abstract-types ")"
AstTypeVars parse_abstract_type_params(Parser *parser) {
    const Token *opener = advance(parser);
    AstTypeVars vars = parse_abstract_types(parser);
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    return vars;
}

// Looks past what may be binders, for the dot that makes them so.
static bool at_quantifier(const Parser *parser) {
    uint32_t distance = 0;
    for (;;) {
        if (peek(parser, distance) == TOKEN_QUOTE) {
            distance += 2;
        } else if (peek(parser, distance) == TOKEN_LEFT_PAREN &&
                   peek(parser, distance + 1) == TOKEN_QUOTE &&
                   peek(parser, distance + 3) == TOKEN_COLON) {
            int open = 0;
            do {
                TokenKind kind = peek(parser, distance++);
                if (kind == TOKEN_END_OF_FILE) return false;
                open += (kind == TOKEN_LEFT_PAREN) - (kind == TOKEN_RIGHT_PAREN);
            } while (open > 0);
        } else {
            return distance > 0 && peek(parser, distance) == TOKEN_DOT;
        }
    }
}

// quantifier = [binder(type-var) {binder(type-var)} "."]
AstTypeVars parse_quantifier(Parser *parser) {
    AstTypeVars vars = {0};
    if (!at_quantifier(parser)) return vars;
    do VEC_PUSH(parser->arena, &vars, parse_binder(parser, parse_type_var));
    while (!parser->failed && !accept(parser, TOKEN_DOT));
    return vars;
}

// poly-type = quantifier type
AstType *parse_poly_type(Parser *parser, AstType *(*parse_body)(Parser *)) {
    Span start = here(parser);
    AstTypeVars vars = parse_quantifier(parser);
    AstType *body = parse_body(parser);
    if (vars.count == 0) return body;
    return make_type(parser, (AstType){.kind = AST_TYPE_POLY, .poly = {vars, body}}, start);
}

// package-type = module-type-path ["with" package-constraint {"and" package-constraint}]
// package-constraint = "type" field-path "=" type
AstType *parse_package_type(Parser *parser) {
    Span start = here(parser);
    AstType type = {.kind = AST_TYPE_PACKAGE, .package.path = parse_module_type_path(parser)};
    for (TokenKind link = TOKEN_WITH; accept(parser, link); link = TOKEN_AND) {
        expect(parser, TOKEN_TYPE);
        const AstPath *path = parse_field_path(parser);
        expect(parser, TOKEN_EQUAL);
        VEC_PUSH(parser->arena, &type.package.constraints, {path, parse_type(parser)});
    }
    parse_attributes(parser, TOKEN_ATTRIBUTE, &type.attributes);
    return make_type(parser, type, start);
}

// row-field = tag ["of" ["&"] type {"&" type}] {attribute} | type
static AstRowField parse_row_field(Parser *parser) {
    if (!at(parser, TOKEN_BACKQUOTE)) return (AstRowField){.inherited = parse_type(parser)};
    AstRowField field = {.tag = parse_tag(parser), .constant = true};
    if (accept(parser, TOKEN_OF)) {
        field.constant = accept(parser, TOKEN_AMPERSAND);
        do VEC_PUSH(parser->arena, &field.arguments, parse_bare_type(parser));
        while (accept(parser, TOKEN_AMPERSAND));
    }
    parse_keyword_attributes(parser);
    return field;
}

// variant-type = "[" row "]" | "[>" [row] "]" | "[<" row [">" tag {tag}] "]"
// row = ["|"] row-field {"|" row-field}
static AstType *parse_variant_type(Parser *parser, AstRowKind kind) {
    const Token *opener = advance(parser);
    AstType type = {.kind = AST_TYPE_VARIANT, .variant.kind = kind};
    if (kind != AST_ROW_AT_LEAST || !at(parser, TOKEN_RIGHT_BRACKET)) {
        accept(parser, TOKEN_BAR);
        do VEC_PUSH(parser->arena, &type.variant.fields, parse_row_field(parser));
        while (accept(parser, TOKEN_BAR));
    }
    if (kind == AST_ROW_AT_MOST && accept(parser, TOKEN_GREATER)) {
        do VEC_PUSH(parser->arena, &type.variant.present, parse_tag(parser));
        while (at(parser, TOKEN_BACKQUOTE));
    }
    expect_closer(parser, TOKEN_RIGHT_BRACKET, opener);
    return make_type(parser, type, opener->span);
}

static AstType *parse_type_constructor(Parser *parser, AstTypes arguments, Span start) {
    AstType type = {.kind = AST_TYPE_CONSTRUCTOR,
                    .constructor = {parse_type_path(parser), arguments}};
    return make_type(parser, type, start);
}

// type-argument = type | type-var ":" kind
static AstType *parse_type_argument(Parser *parser) {
    AstType *type = parse_type(parser);
    if (type->kind == AST_TYPE_VAR && !type->var.kind)
        type->var.kind = parse_kind_annotation(parser);
    return type;
}

// parenthesized-type = "(" "module" package-type ")" | "(" type-argument ")"
//                    | "(" type-argument {"," type-argument} ")" type-path
static AstType *parse_parenthesized_type(Parser *parser) {
    const Token *opener = advance(parser);
    AstTypes types = {0};
    if (accept(parser, TOKEN_MODULE)) {
        parse_keyword_attributes(parser);
        VEC_PUSH(parser->arena, &types, parse_package_type(parser));
    } else {
        do VEC_PUSH(parser->arena, &types, parse_type_argument(parser));
        while (accept(parser, TOKEN_COMMA));
    }
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    if (types.count > 1) return parse_type_constructor(parser, types, opener->span);
    types.items[0]->parenthesized = true;
    return types.items[0];
}

// factors = applied-type {"*" applied-type}, of which the first has been read
static AstTypes parse_factors(Parser *parser, AstType *first) {
    AstTypes factors = {0};
    VEC_PUSH(parser->arena, &factors, first);
    do {
        expect(parser, TOKEN_STAR);
        if (at(parser, TOKEN_LOWER_NAME) && peek(parser, 1) == TOKEN_COLON)
            fail_unsupported(parser, "Labeled tuples");
        VEC_PUSH(parser->arena, &factors, parse_applied_type(parser));
    } while (at(parser, TOKEN_STAR));
    return factors;
}

// unboxed-tuple-type = "#(" factors ")"
static AstType *parse_unboxed_tuple_type(Parser *parser) {
    const Token *opener = advance(parser);
    AstTypes factors = parse_factors(parser, parse_applied_type(parser));
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    return make_type(parser, (AstType){.kind = AST_TYPE_UNBOXED_TUPLE, .tuple = factors},
                     opener->span);
}

static AstType *parse_atomic_type(Parser *parser);

// named-type = type-path | applied-path "." (parenthesized-type | variant-type)
static AstType *parse_named_type(Parser *parser) {
    const Token *first = parser->token;
    const AstPath *module = parse_type_qualifier(parser);
    if (!module || at(parser, TOKEN_LOWER_NAME) || at(parser, TOKEN_HASH_NAME)) {
        move_to(parser, first);
        return parse_type_constructor(parser, (AstTypes){0}, first->span);
    }
    AstType type = {.kind = AST_TYPE_OPEN, .open = {module, parse_atomic_type(parser)}};
    return make_type(parser, type, first->span);
}

static bool at_type_path(const Parser *parser) {
    return at(parser, TOKEN_LOWER_NAME) || at(parser, TOKEN_UPPER_NAME) ||
           at(parser, TOKEN_HASH_NAME);
}

// atomic-type = type-var | named-type | parenthesized-type | unboxed-tuple-type | variant-type
static AstType *parse_atomic_type(Parser *parser) {
    if (at_type_path(parser)) return parse_named_type(parser);
    switch (parser->token->kind) {
    case TOKEN_LEFT_PAREN: return parse_parenthesized_type(parser);
    case TOKEN_HASH_PAREN: return parse_unboxed_tuple_type(parser);
    case TOKEN_LEFT_BRACKET: return parse_variant_type(parser, AST_ROW_EXACT);
    case TOKEN_LEFT_AT_LEAST: return parse_variant_type(parser, AST_ROW_AT_LEAST);
    case TOKEN_LEFT_AT_MOST: return parse_variant_type(parser, AST_ROW_AT_MOST);
    case TOKEN_QUOTE:
    case TOKEN_UNDERSCORE: break;
    case TOKEN_LESS: fail_unsupported(parser, "Objects and classes"); break;
    default: fail_expecting(parser, "a type"); break;
    }
    Span start = here(parser);
    return make_type(parser, (AstType){.kind = AST_TYPE_VAR, .var = parse_type_var(parser)}, start);
}

// applied-type = atomic-type {type-path}
AstType *parse_applied_type(Parser *parser) {
    uint32_t depth = descend(parser);
    Span start = here(parser);
    AstType *type = parse_atomic_type(parser);
    while (at_type_path(parser)) {
        descend(parser);
        AstTypes arguments = {0};
        VEC_PUSH(parser->arena, &arguments, type);
        type = parse_type_constructor(parser, arguments, start);
    }
    parser->depth = depth;
    return type;
}

// tuple-type = applied-type | factors
static AstType *parse_tuple_type(Parser *parser) {
    Span start = here(parser);
    AstType *first = parse_applied_type(parser);
    if (!at(parser, TOKEN_STAR)) return first;
    AstType type = {.kind = AST_TYPE_TUPLE, .tuple = parse_factors(parser, first)};
    return make_type(parser, type, start);
}

// arrow-label = [lower-name ":" | optional-label | "?" lower-name ":"]
static AstLabel parse_arrow_label(Parser *parser) {
    if (at(parser, TOKEN_OPTIONAL_LABEL))
        return (AstLabel){AST_LABEL_OPTIONAL, advance(parser)->symbol};
    bool optional = accept(parser, TOKEN_QUESTION);
    if (!optional && (!at(parser, TOKEN_LOWER_NAME) || peek(parser, 1) != TOKEN_COLON))
        return (AstLabel){AST_LABEL_NONE, NULL};
    Symbol name = expect_name(parser, TOKEN_LOWER_NAME).symbol;
    expect(parser, TOKEN_COLON);
    return (AstLabel){optional ? AST_LABEL_OPTIONAL : AST_LABEL_NAMED, name};
}

// arrow-type = arrow-label moded-type "->" (arrow-type | moded-type) | tuple-type
// moded-type = mode-prefixes tuple-type ["@" modes]
// The modes of a last result go to `result_modes`. Where that is NULL the type is no result, and
// modes after it belong to whatever it annotates.
static AstType *parse_arrow_type(Parser *parser, AstModes *result_modes) {
    Span start = here(parser);
    AstLabel label = parse_arrow_label(parser);
    AstModes modes = {0};
    parse_mode_prefixes(parser, &modes);
    bool must_be_arrow = label.kind != AST_LABEL_NONE || (modes.count > 0 && !result_modes);
    AstType *first = parse_tuple_type(parser);
    const Token *after_type = parser->token;
    parse_modes(parser, TOKEN_AT, &modes);
    if (!must_be_arrow && !at(parser, TOKEN_ARROW)) {
        if (result_modes)
            *result_modes = modes;
        else
            move_to(parser, after_type);
        return first;
    }
    expect(parser, TOKEN_ARROW);
    AstType type = {.kind = AST_TYPE_ARROW,
                    .arrow = {.label = label, .parameter = first, .parameter_modes = modes}};
    uint32_t depth = descend(parser);
    type.arrow.result = parse_arrow_type(parser, &type.arrow.result_modes);
    parser->depth = depth;
    return make_type(parser, type, start);
}

// bare-type = arrow-type {"as" binder(type-var)}
AstType *parse_bare_type(Parser *parser) {
    if (at_quantifier(parser))
        parser_fail(parser, here(parser),
                    "A polymorphic type is not supported here, only in a let binding or a field");
    uint32_t depth = parser->depth;
    Span start = here(parser);
    AstType *type = parse_arrow_type(parser, NULL);
    while (accept(parser, TOKEN_AS)) {
        descend(parser);
        AstType alias = {.kind = AST_TYPE_ALIAS,
                         .alias = {type, parse_binder(parser, parse_type_var)}};
        type = make_type(parser, alias, start);
    }
    parser->depth = depth;
    return type;
}

// type = bare-type {attribute}
AstType *parse_type(Parser *parser) {
    AstType *type = parse_bare_type(parser);
    parse_attributes(parser, TOKEN_ATTRIBUTE, &type->attributes);
    return type;
}
