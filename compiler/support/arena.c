#include "support/arena.h"

enum { ALIGNMENT = 8, SMALLEST_CHUNK = 4 << 10, LARGEST_CHUNK = 1 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    char data[];
};

// Chunks double, so that a short-lived scratch arena costs one small allocation.
static void add_chunk(Arena *arena, size_t needed) {
    size_t size = arena->chunk ? MIN(arena->chunk->size * 2, LARGEST_CHUNK) : SMALLEST_CHUNK;
    size = MAX(size, needed);
    ArenaChunk *chunk = calloc(1, sizeof(ArenaChunk) + size);
    if (!chunk) abort();
    *chunk = (ArenaChunk){arena->chunk, size};
    *arena = (Arena){chunk, chunk->data, chunk->data + size};
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->next || size > (size_t)(arena->end - arena->next)) add_chunk(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

void arena_free(Arena *arena) {
    while (arena->chunk) {
        ArenaChunk *previous = arena->chunk->previous;
        free(arena->chunk);
        arena->chunk = previous;
    }
    *arena = (Arena){0};
}
