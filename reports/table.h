// Tables of plain text, and documents of headings, paragraphs and tables for a terminal or for
// Markdown. Escaping happens here, so callers pass text as it is.
#pragma once

#include "common/strings.h"

typedef struct {
    const char *title;
    bool is_left_aligned;
} Column;

// A column that is empty in every row is not shown.
typedef struct {
    VEC(Column) columns;
    VEC(Strings) rows;
} Table;

// `titles` is like "<name|count": bars part the columns, and `<` aligns one to the left.
Table table_new(Arena *arena, const char *titles);

#define TABLE_ADD_ROW(arena, table, ...)                                                           \
    table_add_row(arena, table, (const char *[]){__VA_ARGS__, NULL})
void table_add_row(Arena *arena, Table *table, const char *const *null_terminated);

const char *table_html(Arena *arena, Table table);

// Start with `Document document = {.text.arena = arena}`.
typedef struct {
    Text text;
    bool is_markdown;
} Document;

void document_add_heading(Document *document, const char *heading);
void document_add_text(Document *document, const char *lines);
void document_add_table(Document *document, Table table);
const char *document_finish(const Document *document);
