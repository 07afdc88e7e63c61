// The parser's entry points, errors and limits.
#include "syntax/parser.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"

// Later phases recurse over the tree, so its depth must fit their stack. Each element of a list
// literal and each operator of a chain counts as a level.
enum { DEEPEST_TREE = 200000 };

// A longer token, such as a string, is named by its class instead.
enum { LONGEST_QUOTED_TOKEN = 40 };

#define PLAIN(name, text) text,
#define QUOTED(name, text) "\"" text "\"",
static const char *const token_names[] = {TOKEN_CLASSES(PLAIN) TOKEN_WORDS(QUOTED)
                                              TOKEN_MARKS(QUOTED)};

void parser_fail(Parser *parser, Span span, const char *message) {
    if (!parser->failed) diag_error(parser->comp, span, "%s", message);
    parser->failed = true;
    parser->token = &VEC_LAST(parser->tokens);
}

void fail_unsupported(Parser *parser, const char *features) {
    parser_fail(parser, here(parser),
                arena_printf(parser->arena, "%s are not supported", features));
}

// The feature that an unexpected token belongs to, if it is one that the parser knows and refuses.
static const char *unsupported_feature(const Parser *parser) {
    if (at(parser, TOKEN_OBJECT_SYNTAX) || at(parser, TOKEN_HASH)) return "Objects and classes";
    if (at(parser, TOKEN_EXTENSION) || at(parser, TOKEN_PERCENT)) return "Extension nodes";
    return NULL;
}

static const char *describe_next_token(const Parser *parser) {
    Span span = here(parser);
    const char *text = parser->source->text.data + span.start;
    int length = (int)(span.end - span.start);
    if (length == 0 || length > LONGEST_QUOTED_TOKEN || at(parser, TOKEN_CONSTANT))
        return token_names[parser->token->kind];
    return arena_printf(parser->arena, "\"%.*s\"", length, text);
}

void fail_expecting(Parser *parser, const char *expected) {
    if (parser->failed) return;
    const char *feature = unsupported_feature(parser);
    if (feature)
        fail_unsupported(parser, feature);
    else
        parser_fail(parser, here(parser),
                    arena_printf(parser->arena, "Syntax error: expected %s, but found %s", expected,
                                 describe_next_token(parser)));
}

const Token *expect(Parser *parser, TokenKind kind) {
    if (!at(parser, kind)) fail_expecting(parser, token_names[kind]);
    return advance(parser);
}

void expect_closer(Parser *parser, TokenKind kind, const Token *opener) {
    bool unmatched = !parser->failed && !at(parser, kind) && !unsupported_feature(parser);
    expect(parser, kind);
    if (unmatched)
        diag_note(parser->comp, VEC_LAST(parser->comp->diags), opener->span,
                  "This %s might be unmatched", token_names[opener->kind]);
}

uint32_t descend(Parser *parser) {
    if (parser->depth == DEEPEST_TREE)
        parser_fail(parser, here(parser),
                    arena_printf(parser->arena, "This is nested too deeply: the limit is %d levels",
                                 DEEPEST_TREE));
    return parser->depth++;
}

void check_list_length(Parser *parser, uint32_t length, Span start) {
    if (parser->depth + length > DEEPEST_TREE)
        parser_fail(parser, start,
                    arena_printf(parser->arena, "This list is too long: the limit is %d elements",
                                 DEEPEST_TREE));
}

bool another_element(Parser *parser, TokenKind closer) {
    return accept(parser, TOKEN_SEMI) && !at(parser, closer);
}

static Parser open_parser(Compilation *comp, Source *source, Arena *scratch) {
    Tokens tokens = lex_source(comp, source, scratch);
    return (Parser){.comp = comp,
                    .arena = &comp->arena,
                    .source = source,
                    .tokens = tokens,
                    .token = tokens.items,
                    .failed = tokens.count == 0};
}

// Returns the tree, unless the file has an error.
static void *close_parser(Parser *parser, Arena *scratch, void *tree) {
    if (!parser->failed && !at(parser, TOKEN_END_OF_FILE)) fail_expecting(parser, "a definition");
    arena_free(scratch);
    return parser->failed ? NULL : tree;
}

AstStructure *parse_implementation(Compilation *comp, Source *source) {
    Arena scratch = {0};
    Parser parser = open_parser(comp, source, &scratch);
    AstStructure *structure = NEW(&comp->arena, AstStructure);
    if (!parser.failed) *structure = parse_structure(&parser);
    return close_parser(&parser, &scratch, structure);
}

AstSignature *parse_interface(Compilation *comp, Source *source) {
    Arena scratch = {0};
    Parser parser = open_parser(comp, source, &scratch);
    AstSignature *signature = NEW(&comp->arena, AstSignature);
    if (!parser.failed) *signature = parse_signature(&parser);
    return close_parser(&parser, &scratch, signature);
}
