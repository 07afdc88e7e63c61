#include "reports/escape.h"
#include <ctype.h>

const char *escape_html(Arena *arena, const char *text) {
    Text escaped = {.arena = arena};
    for (const char *c = string_printable(arena, text); *c; c++) switch (*c) {
        case '&': text_add(&escaped, "&amp;"); break;
        case '<': text_add(&escaped, "&lt;"); break;
        case '>': text_add(&escaped, "&gt;"); break;
        case '"': text_add(&escaped, "&quot;"); break;
        case '\'': text_add(&escaped, "&#39;"); break;
        default: text_add_char(&escaped, *c);
        }
    return text_string(&escaped);
}

const char *escape_line(Arena *arena, const char *text) {
    return string_replace(arena, string_replace(arena, string_printable(arena, text), "\n", " "),
                          "\t", " ");
}

// At the start of a line, "- ", "+ " and "1. " are markup too.
const char *escape_markdown(Arena *arena, const char *text) {
    const char *line = string_trim(arena, escape_line(arena, text));
    const char *marker = line + strspn(line, "0123456789");
    bool is_marker = *marker && strchr(marker == line ? "-+" : ".)", *marker) &&
                     (!marker[1] || strchr(" -", marker[1]));
    Text escaped = {.arena = arena};
    for (const char *c = line; *c; c++) {
        if (*c == '<' || *c == '>' || *c == '&') {
            text_add(&escaped, escape_html(arena, (char[]){*c, 0}));
            continue;
        }
        if (strchr("\\`*_[]|~#$@", *c) || (is_marker && c == marker)) text_add_char(&escaped, '\\');
        text_add_char(&escaped, *c);
    }
    return text_string(&escaped);
}

const char *escape_csv(Arena *arena, const char *text) {
    text = string_printable(arena, text);
    if (*text && strchr("=+-@\t", *text)) text = arena_printf(arena, "'%s", text);
    if (!strpbrk(text, "\",\n")) return text;
    return arena_printf(arena, "\"%s\"", string_replace(arena, text, "\"", "\"\""));
}

// gnuplot runs what is between backquotes, even in a string, and reads a digit after an octal
// escape as part of it. So everything but a letter is an escape.
const char *escape_gnuplot(Arena *arena, const char *text) {
    Text escaped = {.arena = arena};
    for (const char *c = escape_line(arena, text); *c; c++)
        if (isalpha((unsigned char)*c))
            text_add_char(&escaped, *c);
        else
            text_printf(&escaped, "\\%03o", (unsigned char)*c);
    return arena_printf(arena, "\"%s\"", text_string(&escaped));
}
