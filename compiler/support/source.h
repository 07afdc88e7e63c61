// Source files, and places in them.
#pragma once

#include "support/symbol.h"

// The bytes from `start` up to `end`. A zeroed Span is no place at all.
typedef struct {
    uint32_t source; // A Source's id.
    uint32_t start, end;
} Span;

// A `# 12 "parser.mly"` line: the line that begins at `offset` has that number and path.
typedef struct {
    uint32_t offset, line;
    const char *path;
} LineDirective;

// The stretch of text that a `[@warning "..."]` or `[@warnerror "..."]` attribute governs.
typedef struct {
    uint32_t start, end;
    const char *specification;
    bool about_errors;
} WarningScope;

struct Source {
    uint32_t id; // Counts from 1.
    const char *path;
    Slice text; // Followed by a zero byte.
    VEC(uint32_t) line_starts;

    // Notes, which last as long as the syntax tree.
    VEC(LineDirective) directives;    // The lexer adds them, in order.
    VEC(WarningScope) warning_scopes; // The parser adds them.
    VEC(Symbol) module_names;         // And these: each name that starts the path of a module.
};

typedef struct {
    const char *path;
    uint32_t line;   // Counts from 1.
    uint32_t column; // Bytes, from 0.
    Slice line_text; // Without its line end.
} Position;

// The same in two steps, for a source whose text may be replaced.
void source_register(Compilation *comp, Source *source);
void source_set_text(Source *source, Arena *arena, Slice text);
void source_clear_notes(Source *source);

const Source *source_get(const Compilation *comp, uint32_t id);
Position span_start(const Compilation *comp, Span span);
Position span_end(const Compilation *comp, Span span);

static inline Span span_join(Span first, Span last) {
    return (Span){first.source, first.start, last.end};
}
