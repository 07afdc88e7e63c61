#include "support/source.h"
#include "support/text.h"

Source *source_add(Compilation *comp, const char *path, Slice text) {
    Text copy = {.arena = &comp->arena};
    text_add_slice(&copy, text);
    Source *source = NEW(&comp->arena, Source);
    source->path = arena_printf(&comp->arena, "%s", path);
    source->text = text_slice(&copy);
    VEC_PUSH(&comp->arena, &source->line_starts, 0);
    for (uint32_t i = 0; i < text.length; i++)
        if (text.data[i] == '\n') VEC_PUSH(&comp->arena, &source->line_starts, i + 1);
    VEC_PUSH(&comp->arena, &comp->sources, source);
    source->id = comp->sources.count;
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
    const Source *source = comp->sources.items[source_id - 1];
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
