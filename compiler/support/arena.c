#include "support/arena.h"
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <sys/mman.h>

// AddressSanitizer sees an overflow only if something lies between two allocations.
#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
enum { RED_ZONE = 16 };
#else
enum { RED_ZONE = 0 };
#endif

enum {
    ALIGNMENT = 8,
    SMALLEST_CHUNK = 4 << 10,
    POOLED_CHUNK = 32 << 10,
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

static void return_to_pool(ArenaPool *pool, ArenaChunk *chunk) {
    pthread_mutex_lock(&pool->lock);
    chunk->previous = pool->spare;
    pool->spare = chunk;
    pthread_mutex_unlock(&pool->lock);
}

// The page is first touched outside the lock and before others can use it. So threads that run
// short together wait for a page each, side by side, rather than all for the same one.
static void refill_pool(ArenaPool *pool) {
    ArenaChunk *page = map_huge_pages(HUGE_PAGE);
    if (!page) abort_for_lack_of_memory();
    page->size = HUGE_PAGE;
    pthread_mutex_lock(&pool->lock);
    page->previous = pool->pages.chunk;
    pool->pages.chunk = page;
    pthread_mutex_unlock(&pool->lock);
    for (size_t offset = HUGE_PAGE - POOLED_CHUNK; offset > 0; offset -= POOLED_CHUNK)
        return_to_pool(pool, (ArenaChunk *)((char *)page + offset));
}

// A chunk that has never been used has no size.
static ArenaChunk *take_from_pool(ArenaPool *pool) {
    pthread_mutex_lock(&pool->lock);
    ArenaChunk *chunk = pool->spare;
    if (chunk) pool->spare = chunk->previous;
    pthread_mutex_unlock(&pool->lock);
    if (chunk) return chunk->size ? memset(chunk, 0, POOLED_CHUNK) : chunk;
    refill_pool(pool);
    return take_from_pool(pool);
}

static bool is_pooled(const Arena *arena, size_t size) {
    return arena->pool && size == POOLED_CHUNK;
}

static bool is_huge(const Arena *arena, size_t size) {
    return size > (arena->pool ? HUGE_PAGE / 2 : LARGEST_SMALL_CHUNK);
}

// Without a pool chunks double, so that a short-lived scratch arena costs one small allocation.
static void add_chunk(Arena *arena, size_t needed) {
    size_t size = arena->pool    ? POOLED_CHUNK
                  : arena->chunk ? MIN(arena->chunk->size * 2, HUGE_PAGE)
                                 : SMALLEST_CHUNK;
    size = MAX(size, sizeof(ArenaChunk) + needed);
    if (is_huge(arena, size)) size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    ArenaChunk *chunk = is_pooled(arena, size) ? take_from_pool(arena->pool)
                        : is_huge(arena, size) ? map_huge_pages(size)
                                               : calloc(1, size);
    if (!chunk) abort_for_lack_of_memory();
    *chunk = (ArenaChunk){arena->chunk, size};
    *arena = (Arena){chunk, chunk->data, (char *)chunk + size, arena->pool};
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    size_t spaced = size + RED_ZONE;
    if (!arena->next || spaced > (size_t)(arena->end - arena->next)) add_chunk(arena, spaced);
    char *memory = arena->next;
    arena->next += spaced;
    ASAN_POISON_MEMORY_REGION(memory + size, RED_ZONE);
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

size_t arena_size(const Arena *arena) {
    size_t size = 0;
    for (const ArenaChunk *chunk = arena->chunk; chunk; chunk = chunk->previous)
        size += chunk->size;
    return size;
}

void arena_free(Arena *arena) {
    while (arena->chunk) {
        ArenaChunk *chunk = arena->chunk;
        arena->chunk = chunk->previous;
        ASAN_UNPOISON_MEMORY_REGION(chunk, chunk->size);
        if (is_pooled(arena, chunk->size))
            return_to_pool(arena->pool, chunk);
        else if (is_huge(arena, chunk->size))
            munmap(chunk, chunk->size);
        else
            free(chunk);
    }
    *arena = (Arena){.pool = arena->pool};
}

void arena_pool_free(ArenaPool *pool) {
    arena_free(&pool->pages);
    pool->spare = NULL;
}

void abort_for_lack_of_memory(void) {
    (void)fputs("oxopt: out of memory\n", stderr);
    abort();
}
