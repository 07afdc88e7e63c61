#include "sexp.h"
#include <ctype.h>

enum { DEEPEST_NESTING = 100 };

typedef struct {
    Arena *arena;
    const char *path, *at;
    long line;
} Parser;

void sexp_reject(Arena *arena, const Sexp *sexp, const char *format, ...) {
    Text cause = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    fail("%s:%ld: %s", sexp->path, sexp->line, text_string(&cause));
}

static void skip_blanks(Parser *parser) {
    while (isspace((unsigned char)*parser->at) || *parser->at == ';') {
        parser->line += *parser->at == '\n';
        parser->at = *parser->at == ';' ? strchrnul(parser->at, '\n') : parser->at + 1;
    }
}

// "\| and "\> quote the rest of their line. Only names and flags are ever used, so of the escapes,
// only those that stand for the next character matter.
static const char *read_quoted(Parser *parser, const Sexp *start) {
    Text text = {.arena = parser->arena};
    if (string_starts_with(parser->at, "\"\\|") || string_starts_with(parser->at, "\"\\>")) {
        parser->at = strchrnul(parser->at, '\n');
        return "";
    }
    for (parser->at++; *parser->at != '"'; parser->at++) {
        parser->at += *parser->at == '\\';
        if (!*parser->at) sexp_reject(parser->arena, start, "this string is never closed");
        parser->line += *parser->at == '\n';
        text_add_char(&text, *parser->at);
    }
    parser->at++;
    return text_string(&text);
}

static const char *read_atom(Parser *parser) {
    const char *start = parser->at;
    parser->at += strcspn(start, " \t\n\v\f\r();\"");
    return string_copy(parser->arena, start, parser->at - start);
}

static Sexps read_items(Parser *parser, int depth);

static const Sexp *read_sexp(Parser *parser, int depth) {
    Sexp *sexp = NEW(parser->arena, Sexp);
    *sexp = (Sexp){.path = parser->path, .line = parser->line};
    if (*parser->at != '(') {
        sexp->atom = *parser->at == '"' ? read_quoted(parser, sexp) : read_atom(parser);
        return sexp;
    }
    if (depth == DEEPEST_NESTING)
        sexp_reject(parser->arena, sexp, "lists nest more than %d deep", DEEPEST_NESTING);
    parser->at++;
    sexp->items = read_items(parser, depth + 1);
    if (!*parser->at) sexp_reject(parser->arena, sexp, "this parenthesis is never closed");
    parser->at++;
    return sexp;
}

static Sexps read_items(Parser *parser, int depth) {
    Sexps items = {0};
    for (skip_blanks(parser); *parser->at && *parser->at != ')'; skip_blanks(parser))
        VEC_PUSH(parser->arena, &items, read_sexp(parser, depth));
    return items;
}

Sexps sexp_parse(Arena *arena, const char *path, const char *text) {
    Parser parser = {arena, path, text, 1};
    Sexps all = read_items(&parser, 0);
    if (*parser.at) fail("%s:%ld: this parenthesis closes nothing", path, parser.line);
    return all;
}

const char *sexp_head(const Sexp *sexp) {
    return sexp->items.count && sexp->items.items[0]->atom ? sexp->items.items[0]->atom : "";
}

Sexps sexp_tail(const Sexp *sexp) {
    if (!sexp || !sexp->items.count) return (Sexps){0};
    return (Sexps){.items = sexp->items.items + 1, .count = sexp->items.count - 1};
}

const Sexp *sexp_field(const Sexp *sexp, const char *name) {
    FOR_EACH (item, sexp->items)
        if (string_equal(sexp_head(item), name)) return item;
    return NULL;
}
