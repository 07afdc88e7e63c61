#include "support/arena.h"
#include <sys/mman.h>

enum {
    ALIGNMENT = 8,
    SMALLEST_CHUNK = 4 << 10,
    LARGEST_SMALL_CHUNK = 128 << 10,
    HUGE_PAGE = 2 << 20
};

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size; // With this header.
    char data[];
};

// Touching small pages one at a time would take half of the front end's time. The kernel gives a
// huge page only to an aligned range, so the excess of a larger mapping is trimmed.
static ArenaChunk *map_huge_pages(size_t size) {
    char *mapped =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    size_t before = -(uintptr_t)mapped % HUGE_PAGE;
    if (before) munmap(mapped, before);
    munmap(mapped + before + size, HUGE_PAGE - before);
    madvise(mapped + before, size, MADV_HUGEPAGE);
    return (ArenaChunk *)(mapped + before);
}

// Chunks double, so that a short-lived scratch arena costs one small allocation.
static void add_chunk(Arena *arena, size_t needed) {
    size_t size = arena->chunk ? MIN(arena->chunk->size * 2, HUGE_PAGE) : SMALLEST_CHUNK;
    size = MAX(size, sizeof(ArenaChunk) + needed);
    bool is_huge = size > LARGEST_SMALL_CHUNK;
    if (is_huge) size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    ArenaChunk *chunk = is_huge ? map_huge_pages(size) : calloc(1, size);
    if (!chunk) abort();
    *chunk = (ArenaChunk){arena->chunk, size};
    *arena = (Arena){chunk, chunk->data, (char *)chunk + size};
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
        if (arena->chunk->size > LARGEST_SMALL_CHUNK)
            munmap(arena->chunk, arena->chunk->size);
        else
            free(arena->chunk);
        arena->chunk = previous;
    }
    *arena = (Arena){0};
}
