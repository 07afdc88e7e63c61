// Hash tables in an arena. They have no iteration, so no output can depend on an address.
#pragma once

#include "support/arena.h"

typedef struct MapEntry MapEntry;

// A zeroed Map is empty. Use one map with one kind of key. NULL stands for an absent value.
typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

// Makes room for `count` keys in all, which saves growing in steps.
void map_reserve(Arena *arena, Map *map, uint32_t count);

// Keys that are compared by identity.
void *map_get(const Map *map, const void *key);
void map_put(Arena *arena, Map *map, const void *key, void *value);

// The same in every run.
uint32_t map_hash_bytes(Slice bytes);

// Keys that are compared by content. The bytes must outlive the map.
void *map_get_bytes(const Map *map, Slice key);
void map_put_bytes(Arena *arena, Map *map, Slice key, void *value);
