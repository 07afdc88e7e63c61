// Bump allocation. An arena owns all that it hands out, and frees it at once.
#pragma once

#include "support/base.h"
#include <pthread.h>

typedef struct ArenaChunk ArenaChunk;
typedef struct ArenaPool ArenaPool;

// A zeroed Arena is empty and ready for use.
typedef struct {
    ArenaChunk *chunk;
    char *next, *end;
    ArenaPool *pool; // Where it gets its memory, or NULL for the system.
} Arena;

// Lets many small arenas, on any threads, share huge pages and reuse what others have freed. A
// zeroed pool is ready for use.
struct ArenaPool {
    pthread_mutex_t lock;
    Arena pages;
    ArenaChunk *spare;
};

// Returns zeroed memory, aligned for pointers and doubles.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
size_t arena_size(const Arena *arena); // The bytes that it holds, used or not.
void arena_free(Arena *arena);
void arena_pool_free(ArenaPool *pool); // After the arenas that use it.

// Nothing can recover from that, so this is the one message that the library prints itself.
_Noreturn void abort_for_lack_of_memory(void);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))
