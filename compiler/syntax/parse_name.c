// Names, paths and attributes.
#include "syntax/operator.h"
#include "syntax/parser.h"

static const AstPath *store_path(Parser *parser, AstPath path) {
    return arena_copy(parser->arena, &path, sizeof path);
}

static const AstPath *note_module(Parser *parser, const AstPath *module) {
    if (module->kind == AST_PATH_NAME && module->name)
        VEC_PUSH(parser->arena, &parser->source->module_names, module->name);
    return module;
}

// The prefix may be NULL.
const AstPath *make_path(Parser *parser, const AstPath *prefix, AstName name) {
    if (prefix) note_module(parser, prefix);
    return store_path(parser,
                      (AstPath){.kind = prefix ? AST_PATH_DOT : AST_PATH_NAME,
                                .span = prefix ? span_join(prefix->span, name.span) : name.span,
                                .name = name.symbol,
                                .prefix = prefix});
}

const AstPath *builtin_path(Parser *parser, const char *name, Span span) {
    return make_path(parser, NULL, (AstName){symbol_of(parser->comp, name), span});
}

AstName last_name(const AstPath *path) {
    return (AstName){path->name, path->span};
}

AstName expect_name(Parser *parser, TokenKind kind) {
    const Token *token = expect(parser, kind);
    return (AstName){token->symbol, token->span};
}

bool at_operator_name(const Parser *parser) {
    if (!at(parser, TOKEN_LEFT_PAREN)) return false;
    TokenKind kind = peek(parser, 1);
    if (kind == TOKEN_DOT_OPERATOR) return true;
    return peek(parser, 2) == TOKEN_RIGHT_PAREN &&
           (operator_level(kind) != LEVEL_NONE || kind == TOKEN_PREFIX_OPERATOR ||
            kind == TOKEN_BANG || kind == TOKEN_HASH_OPERATOR || kind == TOKEN_LET_OPERATOR ||
            kind == TOKEN_AND_OPERATOR);
}

// index-operator = dot-operator opener [";" ".."] closer ["<-"]
static Symbol parse_index_operator(Parser *parser) {
    Symbol dot = advance(parser)->symbol;
    const IndexBrackets *brackets = expect_index_opener(parser);
    bool several = accept_pair(parser, TOKEN_SEMI, TOKEN_DOT_DOT);
    expect(parser, brackets->closer);
    return index_operator_name(parser, dot, brackets, several, accept(parser, TOKEN_LEFT_ARROW));
}

// value-name = lower-name | "(" operator ")"
AstName parse_value_name(Parser *parser) {
    if (!at_operator_name(parser)) return expect_name(parser, TOKEN_LOWER_NAME);
    Span start = advance(parser)->span;
    Symbol name = at(parser, TOKEN_DOT_OPERATOR) ? parse_index_operator(parser)
                                                 : parse_operator(parser).symbol;
    expect(parser, TOKEN_RIGHT_PAREN);
    return (AstName){name, since(parser, start)};
}

AstName parse_operator(Parser *parser) {
    const Token *token = advance(parser);
    bool is_mark = token->kind == TOKEN_COLON_EQUAL;
    return (AstName){is_mark ? symbol_of(parser->comp, ":=") : token->symbol, token->span};
}

const IndexBrackets *expect_index_opener(Parser *parser) {
    static const IndexBrackets table[] = {
        {TOKEN_LEFT_PAREN, TOKEN_RIGHT_PAREN, "()"},
        {TOKEN_LEFT_BRACKET, TOKEN_RIGHT_BRACKET, "[]"},
        {TOKEN_LEFT_BRACE, TOKEN_RIGHT_BRACE, "{}"},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (accept(parser, table[i].opener)) return &table[i];
    fail_expecting(parser, "a field's name or an opening bracket");
    return table;
}

Symbol index_operator_name(Parser *parser, Symbol dot, const IndexBrackets *brackets, bool several,
                           bool assigns) {
    return symbol_of(parser->comp,
                     arena_printf(parser->arena, "%s%c%s%c%s", dot->text, brackets->text[0],
                                  several ? ";.." : "", brackets->text[1], assigns ? "<-" : ""));
}

// module-name = upper-name | "_"
AstName parse_module_name(Parser *parser) {
    if (at(parser, TOKEN_UNDERSCORE)) return (AstName){NULL, advance(parser)->span};
    return expect_name(parser, TOKEN_UPPER_NAME);
}

// The name of the constructor that is spelt with the next several tokens, or NULL.
static const char *bracketed_constructor(const Parser *parser) {
    if (at(parser, TOKEN_LEFT_BRACKET)) return peek(parser, 1) == TOKEN_RIGHT_BRACKET ? "[]" : NULL;
    if (!at(parser, TOKEN_LEFT_PAREN)) return NULL;
    if (peek(parser, 1) == TOKEN_RIGHT_PAREN) return "()";
    return peek(parser, 1) == TOKEN_COLON_COLON ? "::" : NULL;
}

bool at_constructor_name(const Parser *parser) {
    return at(parser, TOKEN_UPPER_NAME) || at(parser, TOKEN_TRUE) || at(parser, TOKEN_FALSE) ||
           bracketed_constructor(parser);
}

// constructor-name = upper-name | "true" | "false" | "[" "]" | "(" ")" | "(" "::" ")"
AstName parse_constructor_name(Parser *parser) {
    if (at(parser, TOKEN_TRUE) || at(parser, TOKEN_FALSE))
        return expect_name(parser, parser->token->kind);
    const char *name = bracketed_constructor(parser);
    if (!name) return expect_name(parser, TOKEN_UPPER_NAME);
    Span start = advance(parser)->span;
    if (advance(parser)->kind == TOKEN_COLON_COLON) expect(parser, TOKEN_RIGHT_PAREN);
    return (AstName){symbol_of(parser->comp, name), since(parser, start)};
}

// name = lower-name | upper-name
AstName parse_any_name(Parser *parser) {
    return expect_name(parser, at(parser, TOKEN_LOWER_NAME) ? TOKEN_LOWER_NAME : TOKEN_UPPER_NAME);
}

// tag = "`" name
AstName parse_tag(Parser *parser) {
    Span start = expect(parser, TOKEN_BACKQUOTE)->span;
    Symbol name = parse_any_name(parser).symbol;
    return (AstName){name, since(parser, start)};
}

// qualifier = {upper-name "."}
// Returns NULL if it is empty.
const AstPath *parse_qualifier(Parser *parser) {
    uint32_t depth = parser->depth;
    const AstPath *path = NULL;
    while (at(parser, TOKEN_UPPER_NAME) && peek(parser, 1) == TOKEN_DOT) {
        path = make_path(parser, path, expect_name(parser, TOKEN_UPPER_NAME));
        advance(parser);
        descend(parser);
    }
    parser->depth = depth;
    return path;
}

// Whether the qualifier just read opens its module, as in `M.(x)`, rather than prefixes a name.
bool at_opened_brackets(const Parser *parser) {
    return at(parser, TOKEN_LEFT_BRACKET) || at(parser, TOKEN_LEFT_ARRAY) ||
           at(parser, TOKEN_LEFT_BRACE) ||
           (at(parser, TOKEN_LEFT_PAREN) && peek(parser, 1) != TOKEN_COLON_COLON);
}

// module-path = qualifier upper-name
const AstPath *parse_module_path(Parser *parser) {
    const AstPath *prefix = parse_qualifier(parser);
    return note_module(parser, make_path(parser, prefix, expect_name(parser, TOKEN_UPPER_NAME)));
}

// field-path = qualifier lower-name
const AstPath *parse_field_path(Parser *parser) {
    const AstPath *prefix = parse_qualifier(parser);
    return make_path(parser, prefix, expect_name(parser, TOKEN_LOWER_NAME));
}

// constructor-path = qualifier constructor-name
const AstPath *parse_constructor_path(Parser *parser) {
    const AstPath *prefix = parse_qualifier(parser);
    return make_path(parser, prefix, parse_constructor_name(parser));
}

// applied-path = upper-name {"." upper-name | "(" applied-path ")"}
const AstPath *parse_applied_path(Parser *parser) {
    uint32_t depth = parser->depth;
    const AstPath *path = make_path(parser, NULL, expect_name(parser, TOKEN_UPPER_NAME));
    for (;;) {
        descend(parser);
        if (at(parser, TOKEN_DOT) && peek(parser, 1) == TOKEN_UPPER_NAME) {
            advance(parser);
            path = make_path(parser, path, expect_name(parser, TOKEN_UPPER_NAME));
        } else if (at(parser, TOKEN_LEFT_PAREN) && peek(parser, 1) == TOKEN_UPPER_NAME) {
            const Token *opener = advance(parser);
            const AstPath *argument = parse_applied_path(parser);
            expect_closer(parser, TOKEN_RIGHT_PAREN, opener);
            path = store_path(parser, (AstPath){.kind = AST_PATH_APPLY,
                                                .span = since(parser, path->span),
                                                .prefix = path,
                                                .argument = argument});
        } else {
            parser->depth = depth;
            return path;
        }
    }
}

// module-type-path = applied-path | [applied-path "."] lower-name
const AstPath *parse_module_type_path(Parser *parser) {
    const AstPath *path = at(parser, TOKEN_LOWER_NAME) ? NULL : parse_applied_path(parser);
    if (path && path->kind != AST_PATH_APPLY && !at(parser, TOKEN_DOT)) return path;
    if (path) expect(parser, TOKEN_DOT);
    return make_path(parser, path, expect_name(parser, TOKEN_LOWER_NAME));
}

// type-qualifier = [applied-path "."]
const AstPath *parse_type_qualifier(Parser *parser) {
    if (!at(parser, TOKEN_UPPER_NAME)) return NULL;
    const AstPath *prefix = parse_applied_path(parser);
    expect(parser, TOKEN_DOT);
    return prefix;
}

// type-path = type-qualifier (lower-name | hash-name)
const AstPath *parse_type_path(Parser *parser) {
    const AstPath *prefix = parse_type_qualifier(parser);
    TokenKind kind = at(parser, TOKEN_HASH_NAME) ? TOKEN_HASH_NAME : TOKEN_LOWER_NAME;
    return make_path(parser, prefix, expect_name(parser, kind));
}

// attribute-name = word {"." word}, where a word may be a keyword
Symbol parse_attribute_name(Parser *parser) {
    if (at_word(parser, "ocaml") && peek(parser, 1) == TOKEN_DOT) parser->token += 2;
    Text name = {.arena = parser->arena};
    do {
        if (at(parser, TOKEN_CONSTANT) || !parser->token->symbol) fail_expecting(parser, "a name");
        text_printf(&name, "%s%s", name.length ? "." : "", advance(parser)->symbol->text);
    } while (accept(parser, TOKEN_DOT));
    return symbol_intern(parser->comp, text_slice(&name));
}

// By how much the token changes the number of open square brackets.
static int bracket_change(TokenKind kind) {
    switch (kind) {
    case TOKEN_FLOATING_ATTRIBUTE:
    case TOKEN_ITEM_ATTRIBUTE:
    case TOKEN_ATTRIBUTE:
    case TOKEN_EXTENSION:
    case TOKEN_LEFT_AT_MOST:
    case TOKEN_LEFT_AT_LEAST:
    case TOKEN_LEFT_BRACKET: return 1;
    case TOKEN_RIGHT_BRACKET: return -1;
    default: return 0;
    }
}

// attribute = ("[@" | "[@@" | "[@@@") attribute-name payload "]"
// A payload is any tokens whose square brackets balance.
AstAttribute parse_attribute(Parser *parser) {
    const Token *opener = advance(parser);
    AstAttribute attribute = {.name = parse_attribute_name(parser)};
    int open = 1;
    while (!at(parser, TOKEN_END_OF_FILE) && (open += bracket_change(parser->token->kind)) > 0) {
        if (at_string(parser) && !attribute.string.data)
            attribute.string = parser->token->constant->string;
        if (at(parser, TOKEN_LOWER_NAME) || at(parser, TOKEN_UPPER_NAME) ||
            at(parser, TOKEN_TRUE) || at(parser, TOKEN_FALSE))
            VEC_PUSH(parser->arena, &attribute.words, {parser->token->symbol, here(parser)});
        advance(parser);
    }
    expect_closer(parser, TOKEN_RIGHT_BRACKET, opener);
    attribute.span = since(parser, opener->span);
    return attribute;
}

void parse_attributes(Parser *parser, TokenKind opener, AstAttributes *attributes) {
    while (at(parser, opener)) VEC_PUSH(parser->arena, attributes, parse_attribute(parser));
}

// Reads the attributes that may follow a keyword, as in `fun[@inline]`.
AstAttributes parse_keyword_attributes(Parser *parser) {
    AstAttributes attributes = {0};
    parse_attributes(parser, TOKEN_ATTRIBUTE, &attributes);
    return attributes;
}

void add_attributes(Parser *parser, AstAttributes *attributes, AstAttributes more) {
    FOR_EACH (attribute, more) VEC_PUSH(parser->arena, attributes, attribute);
}

// Lets the attributes govern the warnings from `start` up to the last token read.
void add_warning_scopes(Parser *parser, AstAttributes attributes, Span start) {
    for (uint32_t i = attributes.count; i-- > 0;) {
        AstAttribute attribute = attributes.items[i];
        bool about_errors = symbol_is(attribute.name, "warnerror");
        if (attribute.string.data && (about_errors || symbol_is(attribute.name, "warning")))
            VEC_PUSH(parser->arena, &parser->source->warning_scopes,
                     {start.start, since(parser, start).end, attribute.string.data, about_errors});
    }
}
