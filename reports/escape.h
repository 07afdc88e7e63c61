// Users' text, made safe for each kind of output. Whatever it holds, it stays text.
#pragma once

#include "common/strings.h"

// For element content and for quoted attributes.
const char *escape_html(Arena *arena, const char *text);

// For one line, in a paragraph or a table cell.
const char *escape_markdown(Arena *arena, const char *text);

// A whole field. One that a spreadsheet would run as a formula gets a leading apostrophe.
const char *escape_csv(Arena *arena, const char *text);

// A whole string literal.
const char *escape_gnuplot(Arena *arena, const char *text);

// Printable, with spaces for its tabs and newlines.
const char *escape_line(Arena *arena, const char *text);
