#include "reports/table.h"
#include "reports/escape.h"
#include <wchar.h>

Table table_new(Arena *arena, const char *titles) {
    Table table = {0};
    Strings pieces = string_split(arena, titles, '|');
    FOR_EACH (title, pieces)
        VEC_PUSH(arena, &table.columns, (Column){title + (*title == '<'), *title == '<'});
    return table;
}

void table_add_row(Arena *arena, Table *table, const char *const *null_terminated) {
    Strings cells = {0};
    strings_add_array(arena, &cells, null_terminated);
    assert(cells.count == table->columns.count);
    VEC_PUSH(arena, &table->rows, cells);
}

static bool is_column_empty(Table table, uint32_t column) {
    FOR_EACH (row, table.rows)
        if (*row.items[column]) return false;
    return true;
}

// The table as it is shown: escaped, with no empty column, and with the titles as its first row.
static Table prepare(Arena *arena, Table table, const char *(*escape)(Arena *, const char *)) {
    Table shown = {0};
    for (uint32_t i = 0; i <= table.rows.count; i++) VEC_PUSH(arena, &shown.rows, (Strings){0});
    FOR_INDEX (column, table.columns) {
        if (is_column_empty(table, column)) continue;
        VEC_PUSH(arena, &shown.columns, table.columns.items[column]);
        FOR_INDEX (i, shown.rows) {
            const char *cell =
                i ? table.rows.items[i - 1].items[column] : table.columns.items[column].title;
            VEC_PUSH(arena, &shown.rows.items[i], escape(arena, cell));
        }
    }
    return shown;
}

const char *table_html(Arena *arena, Table table) {
    Table shown = prepare(arena, table, escape_html);
    Text html = {.arena = arena};
    text_add(&html, "<div class=\"scroll\"><table>\n");
    FOR_INDEX (i, shown.rows) {
        const char *tag = i ? "td" : "th";
        text_add(&html, "<tr>");
        FOR_INDEX (column, shown.columns)
            text_printf(&html, "<%s%s>%s</%s>", tag,
                        shown.columns.items[column].is_left_aligned ? " class=\"left\"" : "",
                        shown.rows.items[i].items[column], tag);
        text_add(&html, "</tr>\n");
    }
    text_add(&html, "</table></div>\n");
    return text_string(&html);
}

// In a terminal's cells. The text is printable.
static int display_width(const char *text) {
    int width = 0;
    wchar_t character = 0;
    for (int length; (length = mbtowc(&character, text, MB_CUR_MAX)) > 0; text += length)
        width += MAX(wcwidth(character), 0);
    return width;
}

static int *column_widths(Arena *arena, Table shown) {
    int *widths = NEW_ARRAY(arena, int, shown.columns.count);
    FOR_EACH (row, shown.rows)
        FOR_INDEX (i, row) widths[i] = MAX(widths[i], display_width(row.items[i]));
    return widths;
}

static void add_table_line(Document *document, Table shown, const int widths[], Strings cells) {
    Text line = {.arena = document->text.arena};
    FOR_INDEX (i, cells) {
        int padding = MAX(widths[i] - display_width(cells.items[i]), 0);
        int before = shown.columns.items[i].is_left_aligned ? 0 : padding;
        text_printf(&line, "%s%*s%s%*s", document->is_markdown ? " | " : "  ", before, "",
                    cells.items[i], padding - before, "");
    }
    if (document->is_markdown) {
        text_printf(&document->text, "%s |\n", text_string(&line) + (line.length > 0));
        return;
    }
    while (line.length && line.data[line.length - 1] == ' ') line.length--;
    text_printf(&document->text, "%.*s\n", (int)line.length, text_string(&line));
}

void document_add_table(Document *document, Table table) {
    Arena *arena = document->text.arena;
    Table shown = prepare(arena, table, document->is_markdown ? escape_markdown : escape_line);
    const int *widths = column_widths(arena, shown);
    Strings rule = {0};
    FOR_EACH (column, shown.columns) VEC_PUSH(arena, &rule, column.is_left_aligned ? ":--" : "--:");
    FOR_INDEX (i, shown.rows) {
        add_table_line(document, shown, widths, shown.rows.items[i]);
        if (i == 0 && document->is_markdown) add_table_line(document, shown, widths, rule);
    }
    text_add_char(&document->text, '\n');
}

void document_add_heading(Document *document, const char *heading) {
    Arena *arena = document->text.arena;
    if (document->is_markdown)
        text_printf(&document->text, "### %s\n\n", escape_markdown(arena, heading));
    else
        text_printf(&document->text, "%s\n", escape_line(arena, heading));
}

void document_add_text(Document *document, const char *lines) {
    Arena *arena = document->text.arena;
    Strings pieces = string_split(arena, string_printable(arena, lines), '\n');
    FOR_INDEX (i, pieces) {
        const char *line =
            document->is_markdown ? escape_markdown(arena, pieces.items[i]) : pieces.items[i];
        // In Markdown, a backslash at the end of a line keeps the break.
        bool keeps_break = document->is_markdown && i + 1 < pieces.count;
        text_printf(&document->text, "%s%s\n", line, keeps_break ? "\\" : "");
    }
    text_add_char(&document->text, '\n');
}

const char *document_finish(const Document *document) {
    return string_copy(document->text.arena, text_string(&document->text),
                       document->text.length - (document->text.length > 0));
}
