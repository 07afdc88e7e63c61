#include "support/diag.h"

// Longer lines are machine-made, and an excerpt would bury the message.
enum { LONGEST_EXCERPT = 400 };

static const char *format_message(Compilation *comp, const char *format, va_list arguments) {
    Text text = {.arena = &comp->arena};
    text_vprintf(&text, format, arguments);
    return text_string(&text);
}

void diag_add(Compilation *comp, Diag *diag) {
    VEC_PUSH(&comp->arena, &comp->diags, diag);
    comp->error_count += !diag->warning;
}

static Diag *record(Compilation *comp, Diag diag) {
    diag_add(comp, arena_copy(&comp->arena, &diag, sizeof diag));
    return VEC_LAST(comp->diags);
}

Diag *diag_error(Compilation *comp, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_message(comp, format, arguments);
    va_end(arguments);
    return record(comp, (Diag){.span = span, .message = message});
}

Diag *diag_warning(Compilation *comp, Span span, int number, const char *name, const char *format,
                   ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = format_message(comp, format, arguments);
    va_end(arguments);
    return record(comp, (Diag){number, name, span, message, {0}});
}

void diag_note(Compilation *comp, Diag *diag, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    VEC_PUSH(&comp->arena, &diag->notes, {span, format_message(comp, format, arguments)});
    va_end(arguments);
}

// Shows the span's first line, underlined. Tabs are repeated so that the marks line up.
static void render_excerpt(Position start, size_t end_column, Text *out) {
    if (start.line_text.length > LONGEST_EXCERPT) return;
    size_t line_start = out->length;
    text_printf(out, "%u | ", start.line);
    int margin = (int)(out->length - line_start);
    text_add_slice(out, start.line_text);
    text_printf(out, "\n%*s", margin, "");
    for (size_t i = 0; i < start.column && i < start.line_text.length; i++)
        text_add_char(out, start.line_text.data[i] == '\t' ? '\t' : ' ');
    for (size_t i = start.column; i < MAX(end_column, start.column + 1); i++)
        text_add_char(out, '^');
    text_add_char(out, '\n');
}

static void render_place(const Compilation *comp, Span span, Text *out) {
    if (!span.source) return;
    Position start = span_start(comp, span), end = span_end(comp, span);
    bool one_line = start.line == end.line;
    text_printf(out, "File \"%s\", ", start.path);
    if (one_line)
        text_printf(out, "line %u", start.line);
    else
        text_printf(out, "lines %u-%u", start.line, end.line);
    text_printf(out, ", characters %u-%u:\n", start.column, end.column);
    render_excerpt(start, one_line ? end.column : start.line_text.length, out);
}

void diag_render(const Compilation *comp, const Diag *diag, Text *out) {
    render_place(comp, diag->span, out);
    if (diag->warning)
        text_printf(out, "Warning %d [%s]: %s\n", diag->warning, diag->warning_name, diag->message);
    else
        text_printf(out, "Error: %s\n", diag->message);
    FOR_EACH (note, diag->notes) {
        render_place(comp, note.span, out);
        text_printf(out, "  %s\n", note.message);
    }
}
