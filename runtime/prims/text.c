#include "prims/text.h"

#include "prims/short_string.h"

#include <caml/alloc.h>
#include <stdarg.h>
#include <stdio.h>

void oxrt_text_grow(OxrtText *text, size_t more) {
    size_t capacity = 2 * text->capacity + more;
    char *bytes = Bp_val(caml_alloc_string(capacity));
    memcpy(bytes, text->bytes, text->length);
    text->bytes = bytes;
    text->capacity = capacity;
}

void oxrt_text_printf(OxrtText *text, const char *format, ...) {
    for (size_t wanted = 64;;) {
        char *room = oxrt_text_room(text, wanted);
        size_t available = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        int written = vsnprintf(room, available, format, arguments);
        va_end(arguments);
        if (written < 0) return;
        if ((size_t)written < available) {
            text->length += written;
            return;
        }
        wanted = (size_t)written + 1;
    }
}

void oxrt_text_insert(OxrtText *text, size_t index, char c, size_t count) {
    oxrt_text_room(text, count);
    memmove(text->bytes + index + count, text->bytes + index, text->length - index);
    memset(text->bytes + index, c, count);
    text->length += count;
}

// What follows the backslash in a character's short escape, or 0 if it has none.
static char escape_letter(char c, char quote) {
    switch (c) {
    case '\n': return 'n';
    case '\t': return 't';
    case '\r': return 'r';
    case '\b': return 'b';
    case '\\': return '\\';
    default: return c == quote ? quote : 0;
    }
}

void oxrt_text_add_escaped(OxrtText *text, const char *bytes, size_t count, char quote) {
    for (size_t i = 0; i < count; i++) {
        unsigned char c = bytes[i];
        char letter = escape_letter(c, quote);
        if (letter)
            oxrt_text_add(text, (char[]){'\\', letter}, 2);
        else if (c < ' ' || c > '~')
            oxrt_text_add(text, (char[]){'\\', '0' + c / 100, '0' + c / 10 % 10, '0' + c % 10}, 4);
        else
            oxrt_text_add_char(text, c);
    }
}

void oxrt_text_add_quoted(OxrtText *text, const char *bytes, size_t count, char quote) {
    oxrt_text_add_char(text, quote);
    oxrt_text_add_escaped(text, bytes, count, quote);
    oxrt_text_add_char(text, quote);
}

void oxrt_text_mark_as_float(OxrtText *text, size_t start) {
    for (const char *c = text->bytes + start; c < text->bytes + text->length; c++)
        if ((*c < '0' || *c > '9') && *c != '+' && *c != '-' && *c != ' ') return;
    oxrt_text_add_char(text, '.');
}

value oxrt_text_finish(const OxrtText *text) {
    return copy_padded_string(text->bytes, text->length);
}
