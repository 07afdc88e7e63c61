// Bump allocation. An arena owns all that it hands out, and frees it at once.
#pragma once

#include "support/base.h"

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct {
    ArenaChunk *chunk;
    char *next, *end;
} Arena;

// Returns zeroed memory, aligned for pointers and doubles.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))
