// Parsing formats, and what follows from their directives alone: arity and type.
#include "prims/directive.h"

#include <caml/alloc.h>
#include <caml/fail.h>

// These readers may look at the zero byte that follows an OCaml string, and stop there.

static const char *parse_flags(const char *next, Directive *directive) {
    for (;; next++) {
        switch (*next) {
        case '-': directive->left = true; break;
        case '0': directive->zeros = true; break;
        case '#': directive->alternate = true; break;
        case '+': directive->sign = '+'; break;
        case ' ': directive->sign = directive->sign ? directive->sign : ' '; break;
        default: return next;
        }
    }
}

static const char *parse_number(const char *next, intnat *number) {
    if (*next == '*') {
        *number = DIRECTIVE_STAR;
        return next + 1;
    }
    for (intnat sum = 0; *next >= '0' && *next <= '9' && sum < Max_long / 16; next++)
        *number = sum = 10 * sum + (*next - '0');
    return next;
}

static bool is_integer_conversion(char c) {
    return c == 'd' || c == 'i' || c == 'u' || c == 'x' || c == 'X' || c == 'o';
}

static void parse_subformat(Directive *directive, char closer, const char *end) {
    directive->body = directive->next;
    for (const char *next = directive->body; (next = oxrt_find_percent(next, end)) < end;) {
        Directive inner = oxrt_parse_directive(next, end);
        if (!inner.conversion) break;
        if (inner.conversion == closer) {
            directive->body_end = next;
            directive->next = inner.next;
            return;
        }
        next = inner.next;
    }
    directive->conversion = 0;
}

// The first member of a set may be a bracket.
static void parse_character_set(Directive *directive, const char *end) {
    directive->body = directive->next;
    const char *second = directive->body + (*directive->body == '^' ? 2 : 1);
    directive->body_end = second < end ? memchr(second, ']', end - second) : NULL;
    if (directive->body_end)
        directive->next = directive->body_end + 1;
    else
        directive->conversion = 0;
}

// The usual directive is one such letter.
static bool is_bare_conversion(char c) {
    return c >= 'a' && c <= 'z' && c != 'l' && c != 'n';
}

Directive oxrt_parse_directive(const char *percent, const char *end) {
    Directive directive = {.width = DIRECTIVE_ABSENT, .precision = DIRECTIVE_ABSENT};
    char first = percent[1];
    if (is_bare_conversion(first)) {
        directive.conversion = first;
        directive.next = percent + 2;
        return directive;
    }
    directive.discarded = first == '_';
    const char *next = parse_flags(percent + 1 + directive.discarded, &directive);
    next = parse_number(next, &directive.width);
    if (*next == '.') {
        directive.precision = 0;
        directive.left |= next[1] == '-';
        next = parse_number(next + 1 + (next[1] == '-' || next[1] == '+'), &directive.precision);
    }
    if ((*next == 'l' || *next == 'n' || *next == 'L') && is_integer_conversion(next[1]))
        directive.size = *next++;
    directive.conversion = *next;
    directive.next = next < end ? next + 1 : end;
    if (*next == '(' || *next == '{') parse_subformat(&directive, *next == '(' ? ')' : '}', end);
    if (*next == '[') parse_character_set(&directive, end);
    return directive;
}

static intnat count_arguments(const char *next, const char *end) {
    intnat count = 0;
    while ((next = oxrt_find_percent(next, end)) < end) {
        if (is_bare_conversion(next[1])) {
            count += next[1] == 'a' ? 2 : 1;
            next += 2;
            continue;
        }
        Directive directive = oxrt_parse_directive(next, end);
        count += (directive.width == DIRECTIVE_STAR) + (directive.precision == DIRECTIVE_STAR);
        switch (directive.conversion) {
        case '!':
        case '%':
        case '@':
        case ',': break;
        case 'a': count += 2; break;
        case '(': count += 1 + count_arguments(directive.body, directive.body_end); break;
        default: count++;
        }
        next = directive.next;
    }
    return count;
}

value oxrt_format_arity(value source) {
    const char *start = String_val(source);
    return Val_long(count_arguments(start, start + caml_string_length(source)));
}

// The conversion that stands for all those of the same type, "" for one that takes no argument,
// or NULL for a character that is no conversion.
static const char *canonical_conversion(const Directive *directive) {
    static const char *const families[][2] = {
        {"diuxXolnLN", "%i"}, {"feEgGFhH", "%f"}, {"sS[", "%s"}, {"cC", "%c"}, {"bB", "%B"},
        {"a", "%a"},          {"t", "%t"},        {"r", "%r"},   {"!%@,", ""}, {"({", ""}};
    if (!directive->conversion) return NULL;
    if (directive->size)
        return directive->size == 'l' ? "%li" : directive->size == 'n' ? "%ni" : "%Li";
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (strchr(families[i][0], directive->conversion)) return families[i][1];
    return NULL;
}

void oxrt_add_format_type(OxrtText *text, const char *next, const char *end) {
    while ((next = oxrt_find_percent(next, end)) < end) {
        Directive directive = oxrt_parse_directive(next, end);
        char conversion = directive.conversion;
        const char *canonical = canonical_conversion(&directive);
        if (!canonical) caml_failwith("invalid format");
        if (directive.width == DIRECTIVE_STAR) oxrt_text_add_c_string(text, "%i");
        if (directive.precision == DIRECTIVE_STAR) oxrt_text_add_c_string(text, "%i");
        if (directive.discarded) {
            if (conversion == 'r') oxrt_text_add_c_string(text, "%_r");
            if (conversion == '(') oxrt_add_format_type(text, directive.body, directive.body_end);
        } else if (conversion == '(' || conversion == '{') {
            oxrt_text_add_c_string(text, conversion == '(' ? "%(" : "%{");
            oxrt_add_format_type(text, directive.body, directive.body_end);
            oxrt_text_add_c_string(text, conversion == '(' ? "%)" : "%}");
        } else {
            oxrt_text_add_c_string(text, canonical);
        }
        next = directive.next;
    }
}

value oxrt_format_type(value source) {
    OxrtText text;
    oxrt_text_init(&text);
    oxrt_add_format_type(&text, String_val(source),
                         String_val(source) + caml_string_length(source));
    return oxrt_text_finish(&text);
}

// Builds a Scanf.directive.
value oxrt_format_directive(value source, value position) {
    const char *start = String_val(source);
    Directive directive =
        oxrt_parse_directive(start + Long_val(position), start + caml_string_length(source));
    value body = Val_none;
    if (directive.body_end)
        body = caml_alloc_some(
            caml_alloc_initialized_string(directive.body_end - directive.body, directive.body));
    intnat width = directive.zeros && directive.width == DIRECTIVE_ABSENT ? 0 : directive.width;
    value fields[] = {Val_long(directive.conversion),  Val_long(directive.size),
                      Val_bool(directive.discarded),   Val_long(width),
                      Val_long(directive.precision),   body,
                      Val_long(directive.next - start)};
    value record = caml_alloc_small(sizeof fields / sizeof *fields, 0);
    // A wider copy would wait for the stores above.
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) Field(record, i) = fields[i];
    return record;
}
