// Modes, modalities and kinds.
#include "syntax/template.h"

// mode-prefixes = {"local_" | "unique_" | "once_"}
void parse_mode_prefixes(Parser *parser, AstModes *modes) {
    while (at(parser, TOKEN_MODE_PREFIX))
        VEC_PUSH(parser->arena, modes, parse_mode_keyword(parser));
}

// The older spelling of a mode is its name and an underscore.
AstName parse_mode_keyword(Parser *parser) {
    const Token *keyword = advance(parser);
    Slice name = {keyword->symbol->text, keyword->symbol->length - 1};
    return (AstName){symbol_intern(parser->comp, name), keyword->span};
}

// modes = [marker lower-name {lower-name}], where the marker is "@", "@@" or "mod"
void parse_modes(Parser *parser, TokenKind marker, AstModes *modes) {
    if (!accept(parser, marker)) return;
    do {
        if (!at(parser, TOKEN_LOWER_NAME)) fail_expecting(parser, "a mode");
        AstName mode = expect_name(parser, TOKEN_LOWER_NAME);
        const AstKind *bound = template_lookup(parser, TEMPLATE_MODE, mode.symbol);
        if (bound) mode.symbol = bound->name;
        VEC_PUSH(parser->arena, modes, mode);
    } while (at(parser, TOKEN_LOWER_NAME));
}

// annotated-modes = [("@" | "@@") lower-name {lower-name}]
// After the type of a pattern, a binding or an expression, OxCaml used to want "@@".
void parse_annotated_modes(Parser *parser, AstModes *modes) {
    parse_modes(parser, at(parser, TOKEN_AT_AT) ? TOKEN_AT_AT : TOKEN_AT, modes);
}

static AstKind *make_kind(Parser *parser, AstKind kind, Span start) {
    kind.span = since(parser, start);
    return arena_copy(parser->arena, &kind, sizeof kind);
}

// atomic-kind = lower-name | "_" | "(" kind ")"
static AstKind *parse_atomic_kind(Parser *parser) {
    const Token *first = parser->token;
    if (accept(parser, TOKEN_LEFT_PAREN)) {
        AstKind *kind = parse_kind(parser);
        expect_closer(parser, TOKEN_RIGHT_PAREN, first);
        return kind;
    }
    if (accept(parser, TOKEN_LOWER_NAME)) {
        const AstKind *bound = template_lookup(parser, TEMPLATE_KIND, first->symbol);
        AstKind named = {.kind = AST_KIND_NAME, .name = first->symbol};
        return make_kind(parser, bound ? *bound : named, first->span);
    }
    if (!accept(parser, TOKEN_UNDERSCORE)) fail_expecting(parser, "a kind");
    return make_kind(parser, (AstKind){.kind = AST_KIND_DEFAULT}, first->span);
}

// bounded-kind = atomic-kind {"mod" lower-name {lower-name} | "with" type ["@@" modalities]}
static AstKind *parse_bounded_kind(Parser *parser) {
    Span start = here(parser);
    AstKind *kind = parse_atomic_kind(parser);
    while (at(parser, TOKEN_MOD) || at(parser, TOKEN_WITH)) {
        descend(parser);
        AstKind bounded = {.kind = AST_KIND_MOD, .bounded.base = kind};
        if (accept(parser, TOKEN_WITH)) {
            bounded.kind = AST_KIND_WITH;
            bounded.bounded.type = parse_type(parser);
        }
        parse_modes(parser, bounded.bounded.type ? TOKEN_AT_AT : TOKEN_MOD, &bounded.bounded.modes);
        kind = make_kind(parser, bounded, start);
    }
    return kind;
}

// kind = bounded-kind {"&" bounded-kind}
AstKind *parse_kind(Parser *parser) {
    uint32_t depth = descend(parser);
    Span start = here(parser);
    AstKind product = {.kind = AST_KIND_PRODUCT};
    do VEC_PUSH(parser->arena, &product.factors, parse_bounded_kind(parser));
    while (accept(parser, TOKEN_AMPERSAND));
    parser->depth = depth;
    return product.factors.count == 1 ? product.factors.items[0]
                                      : make_kind(parser, product, start);
}

// kind-annotation = [":" kind]
AstKind *parse_kind_annotation(Parser *parser) {
    return accept(parser, TOKEN_COLON) ? parse_kind(parser) : NULL;
}
