// Patterns.
#include "syntax/operator.h"
#include "syntax/parser.h"

AstPattern *make_pattern(Parser *parser, AstPattern pattern, Span start) {
    pattern.span = since(parser, start);
    return arena_copy(parser->arena, &pattern, sizeof pattern);
}

AstPattern *variable_pattern(Parser *parser, AstName name) {
    AstPattern pattern = {.kind = AST_PATTERN_VAR, .span = name.span, .name = name};
    return arena_copy(parser->arena, &pattern, sizeof pattern);
}

AstPattern *constrain_pattern(Parser *parser, AstPattern *pattern, AstType *type, AstModes modes) {
    if (!type && modes.count == 0) return pattern;
    AstPattern constraint = {.kind = AST_PATTERN_CONSTRAINT, .constraint = {pattern, type, modes}};
    return make_pattern(parser, constraint, pattern->span);
}

// annotation = [":" type] ["@" modes]
// Returns the type, or NULL.
AstType *parse_annotation(Parser *parser, AstModes *modes) {
    bool typed = accept(parser, TOKEN_COLON) && !at(parser, TOKEN_AT);
    AstType *type = typed ? parse_type(parser) : NULL;
    parse_annotated_modes(parser, modes);
    return type;
}

static AstPattern *constructor_pattern(Parser *parser, const AstPath *path, AstPattern *argument,
                                       Span start) {
    AstPattern pattern = {.kind = AST_PATTERN_CONSTRUCT,
                          .construct = {.path = path, .argument = argument}};
    return make_pattern(parser, pattern, start);
}

static AstPattern *cons_pattern(Parser *parser, AstPattern *head, AstPattern *tail) {
    AstPattern *pair = make_pattern(parser, (AstPattern){.kind = AST_PATTERN_TUPLE}, head->span);
    VEC_PUSH(parser->arena, &pair->elements, head);
    VEC_PUSH(parser->arena, &pair->elements, tail);
    return constructor_pattern(parser, builtin_path(parser, "::", pair->span), pair, head->span);
}

// elements = opener [pattern {";" pattern} [";"]] closer
static AstPatterns parse_elements(Parser *parser, TokenKind closer) {
    const Token *opener = advance(parser);
    AstPatterns elements = {0};
    for (bool more = !at(parser, closer); more; more = another_element(parser, closer))
        VEC_PUSH(parser->arena, &elements, parse_pattern(parser));
    expect_closer(parser, closer, opener);
    return elements;
}

// list-pattern = "[" elements "]"
static AstPattern *parse_list_pattern(Parser *parser) {
    Span start = here(parser);
    AstPatterns elements = parse_elements(parser, TOKEN_RIGHT_BRACKET);
    check_list_length(parser, elements.count, start);
    Span whole = since(parser, start);
    AstPattern *list = constructor_pattern(parser, builtin_path(parser, "[]", whole), NULL, start);
    for (uint32_t i = elements.count; i-- > 0;)
        list = cons_pattern(parser, elements.items[i], list);
    list->span = whole;
    return list;
}

// array-pattern = "[|" elements "|]"
static AstPattern *parse_array_pattern(Parser *parser) {
    Span start = here(parser);
    AstPattern array = {.kind = AST_PATTERN_ARRAY,
                        .elements = parse_elements(parser, TOKEN_RIGHT_ARRAY)};
    return make_pattern(parser, array, start);
}

// field-pattern = field-path [":" type] ["=" pattern]
static AstFieldPattern parse_field_pattern(Parser *parser) {
    const AstPath *label = parse_field_path(parser);
    AstType *type = accept(parser, TOKEN_COLON) ? parse_type(parser) : NULL;
    AstPattern *pattern = accept(parser, TOKEN_EQUAL) ? parse_pattern(parser)
                                                      : variable_pattern(parser, last_name(label));
    return (AstFieldPattern){label, constrain_pattern(parser, pattern, type, (AstModes){0})};
}

// record-pattern = ("{" | "#{") field-pattern {";" field-pattern} [";" "_"] [";"] "}"
static AstPattern *parse_record_pattern(Parser *parser, AstPatternKind kind) {
    const Token *opener = advance(parser);
    AstPattern pattern = {.kind = kind};
    do {
        pattern.record.open = pattern.record.fields.count > 0 && accept(parser, TOKEN_UNDERSCORE);
        if (!pattern.record.open)
            VEC_PUSH(parser->arena, &pattern.record.fields, parse_field_pattern(parser));
    } while (another_element(parser, TOKEN_RIGHT_BRACE) && !pattern.record.open);
    expect_closer(parser, TOKEN_RIGHT_BRACE, opener);
    return make_pattern(parser, pattern, opener->span);
}

// unpack-pattern = "module" module-name [":" package-type]
static AstPattern *parse_unpack_pattern(Parser *parser) {
    Span start = advance(parser)->span;
    parse_keyword_attributes(parser);
    AstPattern unpack = {.kind = AST_PATTERN_UNPACK, .name = parse_module_name(parser)};
    AstPattern *pattern = make_pattern(parser, unpack, start);
    AstType *type = accept(parser, TOKEN_COLON) ? parse_package_type(parser) : NULL;
    return constrain_pattern(parser, pattern, type, (AstModes){0});
}

// annotated-pattern = mode-prefixes pattern annotation
static AstPattern *parse_annotated_pattern(Parser *parser) {
    AstModes modes = {0};
    parse_mode_prefixes(parser, &modes);
    AstPattern *pattern = parse_pattern(parser);
    AstType *type = parse_annotation(parser, &modes);
    return constrain_pattern(parser, pattern, type, modes);
}

// parenthesized-pattern = "(" (unpack-pattern | annotated-pattern) ")"
static AstPattern *parse_parenthesized_pattern(Parser *parser) {
    const Token *opener = advance(parser);
    AstPattern *pattern =
        at(parser, TOKEN_MODULE) ? parse_unpack_pattern(parser) : parse_annotated_pattern(parser);
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    pattern->span = since(parser, opener->span);
    return pattern;
}

static AstPattern *parse_pattern_above(Parser *parser, Level lowest);

// components = pattern "," pattern {"," pattern}, of which the first has been read
static AstPatterns parse_pattern_components(Parser *parser, AstPattern *first) {
    AstPatterns components = {0};
    VEC_PUSH(parser->arena, &components, first);
    do {
        expect(parser, TOKEN_COMMA);
        VEC_PUSH(parser->arena, &components, parse_pattern_above(parser, LEVEL_ATTRIBUTE));
    } while (at(parser, TOKEN_COMMA));
    return components;
}

// unboxed-tuple-pattern = "#(" components ")"
static AstPattern *parse_unboxed_tuple_pattern(Parser *parser) {
    const Token *opener = advance(parser);
    AstPatterns components =
        parse_pattern_components(parser, parse_pattern_above(parser, LEVEL_ATTRIBUTE));
    expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
    AstPattern pattern = {.kind = AST_PATTERN_UNBOXED_TUPLE, .elements = components};
    return make_pattern(parser, pattern, opener->span);
}

// signed-constant = ["-" | "+"] number | character | string
static AstConstant parse_signed_constant(Parser *parser) {
    bool negative = accept(parser, TOKEN_MINUS);
    bool has_sign = negative || accept(parser, TOKEN_PLUS);
    if (!at(parser, TOKEN_CONSTANT) || (has_sign && !is_number(*parser->token->constant))) {
        fail_expecting(parser, has_sign ? "a number" : "a literal");
        return (AstConstant){0};
    }
    AstConstant constant = *advance(parser)->constant;
    return negative ? negate_constant(constant) : constant;
}

// constant-pattern = signed-constant [".." signed-constant]
static AstPattern *parse_constant_pattern(Parser *parser) {
    Span start = here(parser);
    AstConstant first = parse_signed_constant(parser);
    if (!accept(parser, TOKEN_DOT_DOT))
        return make_pattern(parser, (AstPattern){.kind = AST_PATTERN_CONSTANT, .constant = first},
                            start);
    AstConstant last = parse_signed_constant(parser);
    if (first.kind != AST_CONSTANT_CHAR || last.kind != AST_CONSTANT_CHAR)
        parser_fail(parser, since(parser, start),
                    "Only character intervals are supported in patterns");
    AstPattern range = {
        .kind = AST_PATTERN_RANGE,
        .range = {MIN(first.integer, last.integer), MAX(first.integer, last.integer)}};
    return make_pattern(parser, range, start);
}

// qualified-pattern = constructor-path | module-path "." bracketed-pattern
static AstPattern *parse_qualified_pattern(Parser *parser) {
    Span start = here(parser);
    const AstPath *module = parse_qualifier(parser);
    if (module && at_opened_brackets(parser)) {
        AstPattern open = {.kind = AST_PATTERN_OPEN,
                           .open = {module, parse_simple_pattern(parser)}};
        return make_pattern(parser, open, start);
    }
    const AstPath *path = make_path(parser, module, parse_constructor_name(parser));
    return constructor_pattern(parser, path, NULL, start);
}

bool at_simple_pattern(const Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_UNDERSCORE:
    case TOKEN_MINUS:
    case TOKEN_PLUS:
    case TOKEN_HASH: return true;
    default: return starts_atom(parser->token->kind);
    }
}

// simple-pattern = value-name | "_" | constant-pattern | qualified-pattern | tag | "#" type-path
//                | bracketed-pattern
// bracketed-pattern = parenthesized-pattern | unboxed-tuple-pattern | list-pattern | array-pattern
//                   | record-pattern
AstPattern *parse_simple_pattern(Parser *parser) {
    if (at(parser, TOKEN_LOWER_NAME) || at_operator_name(parser))
        return variable_pattern(parser, parse_value_name(parser));
    if (at_constructor_name(parser)) return parse_qualified_pattern(parser);
    Span start = here(parser);
    AstPattern pattern = {.kind = AST_PATTERN_ANY};
    switch (parser->token->kind) {
    case TOKEN_CONSTANT:
    case TOKEN_MINUS:
    case TOKEN_PLUS: return parse_constant_pattern(parser);
    case TOKEN_LEFT_PAREN: return parse_parenthesized_pattern(parser);
    case TOKEN_HASH_PAREN: return parse_unboxed_tuple_pattern(parser);
    case TOKEN_LEFT_BRACKET: return parse_list_pattern(parser);
    case TOKEN_LEFT_ARRAY: return parse_array_pattern(parser);
    case TOKEN_LEFT_BRACE: return parse_record_pattern(parser, AST_PATTERN_RECORD);
    case TOKEN_HASH_BRACE: return parse_record_pattern(parser, AST_PATTERN_UNBOXED_RECORD);
    case TOKEN_UNDERSCORE: advance(parser); break;
    case TOKEN_BACKQUOTE:
        pattern =
            (AstPattern){.kind = AST_PATTERN_VARIANT, .variant.tag = parse_tag(parser).symbol};
        break;
    case TOKEN_HASH:
        advance(parser);
        pattern = (AstPattern){.kind = AST_PATTERN_TYPE, .type = parse_type_path(parser)};
        break;
    case TOKEN_TILDE:
    case TOKEN_LABEL: fail_unsupported(parser, "Labeled tuples"); break;
    default: fail_expecting(parser, "a pattern"); break;
    }
    return make_pattern(parser, pattern, start);
}

static AstPattern *parse_operand_pattern(Parser *parser) {
    return parse_pattern_above(parser, LEVEL_OPERAND);
}

// keyword-pattern = "lazy" simple-pattern | "exception" operand-pattern
//                 | "effect" operand-pattern "," simple-pattern
static AstPattern *parse_keyword_pattern(Parser *parser, AstPatternKind kind) {
    Span start = advance(parser)->span;
    AstPattern pattern = {.kind = kind, .attributes = parse_keyword_attributes(parser)};
    if (kind == AST_PATTERN_EFFECT) {
        pattern.effect.pattern = parse_operand_pattern(parser);
        expect(parser, TOKEN_COMMA);
        pattern.effect.continuation = parse_simple_pattern(parser);
    } else {
        pattern.inner =
            kind == AST_PATTERN_LAZY ? parse_simple_pattern(parser) : parse_operand_pattern(parser);
    }
    return make_pattern(parser, pattern, start);
}

// operand-pattern = keyword-pattern | simple-pattern | tag operand-pattern
//                 | constructor-path ["(" abstract-types ")"] operand-pattern
static AstPattern *parse_applied_pattern(Parser *parser) {
    if (at(parser, TOKEN_LAZY)) return parse_keyword_pattern(parser, AST_PATTERN_LAZY);
    if (at(parser, TOKEN_EXCEPTION)) return parse_keyword_pattern(parser, AST_PATTERN_EXCEPTION);
    if (at(parser, TOKEN_EFFECT)) return parse_keyword_pattern(parser, AST_PATTERN_EFFECT);
    bool takes_argument = at(parser, TOKEN_BACKQUOTE) || at_constructor_name(parser);
    AstPattern *head = parse_simple_pattern(parser);
    if (!takes_argument || head->kind == AST_PATTERN_OPEN) return head;
    if (!at_simple_pattern(parser) && !at(parser, TOKEN_LAZY)) return head;
    if (head->kind == AST_PATTERN_VARIANT) {
        head->variant.argument = parse_operand_pattern(parser);
    } else {
        if (at_abstract_types(parser))
            head->construct.existentials = parse_abstract_type_params(parser);
        head->construct.argument = parse_operand_pattern(parser);
    }
    head->span = since(parser, head->span);
    return head;
}

static Level pattern_level(TokenKind kind) {
    switch (kind) {
    case TOKEN_AS: return LEVEL_ALIAS;
    case TOKEN_BAR: return LEVEL_ALTERNATIVE;
    case TOKEN_COMMA: return LEVEL_TUPLE;
    case TOKEN_ATTRIBUTE: return LEVEL_ATTRIBUTE;
    case TOKEN_COLON_COLON: return LEVEL_CONS;
    default: return LEVEL_NONE;
    }
}

// Reads one operator and what follows it.
static AstPattern *parse_pattern_operation(Parser *parser, AstPattern *left) {
    AstPattern pattern = {.kind = AST_PATTERN_TUPLE};
    if (at(parser, TOKEN_ATTRIBUTE)) {
        parse_attributes(parser, TOKEN_ATTRIBUTE, &left->attributes);
        return left;
    }
    if (accept(parser, TOKEN_COLON_COLON))
        return cons_pattern(parser, left, parse_pattern_above(parser, LEVEL_CONS));
    if (accept(parser, TOKEN_AS))
        pattern =
            (AstPattern){.kind = AST_PATTERN_ALIAS, .alias = {left, parse_value_name(parser)}};
    else if (accept(parser, TOKEN_BAR))
        pattern = (AstPattern){.kind = AST_PATTERN_OR,
                               .either = {left, parse_pattern_above(parser, LEVEL_TUPLE)}};
    else
        pattern.elements = parse_pattern_components(parser, left);
    return make_pattern(parser, pattern, left->span);
}

// Reads a pattern whose operators are no looser than `lowest`.
static AstPattern *parse_pattern_above(Parser *parser, Level lowest) {
    uint32_t depth = descend(parser);
    AstPattern *pattern = parse_applied_pattern(parser);
    while (pattern_level(parser->token->kind) >= lowest) {
        pattern = parse_pattern_operation(parser, pattern);
        descend(parser);
    }
    parser->depth = depth;
    return pattern;
}

// pattern = operand-pattern | pattern "::" pattern | pattern attribute | components
//         | pattern "|" pattern | pattern "as" value-name
AstPattern *parse_pattern(Parser *parser) {
    return parse_pattern_above(parser, LEVEL_ALIAS);
}
