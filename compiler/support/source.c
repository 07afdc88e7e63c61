#include "support/source.h"
#include "support/text.h"

void source_register(Compilation *comp, Source *source) {
    pthread_mutex_lock(&comp->lock);
    VEC_PUSH(&comp->arena, &comp->sources, source);
    source->id = comp->sources.count;
    pthread_mutex_unlock(&comp->lock);
}

void source_clear_notes(Source *source) {
    *source = (Source){source->id, source->path, source->text, .line_starts = source->line_starts};
}

void source_set_text(Source *source, Arena *arena, Slice text) {
    Text copy = {.arena = arena};
    text_add_slice(&copy, text);
    source->text = text = text_slice(&copy);
    source->line_starts = (__typeof__(source->line_starts)){0};
    const char *end = text.data + text.length;
    for (const char *line = text.data; line; line = line ? line + 1 : NULL) {
        VEC_PUSH(arena, &source->line_starts, (uint32_t)(line - text.data));
        line = memchr(line, '\n', end - line);
    }
}

const Source *source_get(const Compilation *comp, uint32_t id) {
    if (id <= comp->sources.count) return comp->sources.items[id - 1];
    pthread_mutex_lock(&comp->parent->lock);
    const Source *source = source_get(comp->parent, id);
    pthread_mutex_unlock(&comp->parent->lock);
    return source;
}

static uint32_t line_index(const Source *source, uint32_t offset) {
    uint32_t low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(source->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

static Slice line_text(const Source *source, uint32_t index) {
    uint32_t start = source->line_starts.items[index];
    size_t end = index + 1 < source->line_starts.count ? source->line_starts.items[index + 1] - 1
                                                       : source->text.length;
    if (end > start && source->text.data[end - 1] == '\r') end--;
    return (Slice){source->text.data + start, end - start};
}

static Position position_at(const Compilation *comp, uint32_t source_id, uint32_t offset) {
    if (!source_id) return (Position){"_none_", 1, 0, slice_of("")};
    const Source *source = source_get(comp, source_id);
    uint32_t index = line_index(source, offset);
    Position position = {source->path, index + 1, offset - source->line_starts.items[index],
                         line_text(source, index)};
    for (uint32_t i = source->directives.count; i-- > 0;) {
        LineDirective directive = source->directives.items[i];
        if (directive.offset > offset) continue;
        position.path = directive.path;
        position.line = directive.line + index - line_index(source, directive.offset);
        break;
    }
    return position;
}

Position span_start(const Compilation *comp, Span span) {
    return position_at(comp, span.source, span.start);
}

Position span_end(const Compilation *comp, Span span) {
    return position_at(comp, span.source, span.end);
}
