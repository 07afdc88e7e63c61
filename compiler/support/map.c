#include "support/map.h"

// The length that marks a key as compared by identity.
#define BY_IDENTITY UINT32_MAX

typedef struct {
    const void *data;
    uint32_t length;
    uint32_t hash; // Never zero, which marks a free entry.
} Key;

struct MapEntry {
    Key key;
    void *value;
};

static uint32_t finish_hash(uint64_t bits) {
    return (uint32_t)((bits * 0x9e3779b97f4a7c15U) >> 32) | 1U << 31;
}

static Key identity_key(const void *pointer) {
    return (Key){pointer, BY_IDENTITY, finish_hash((uintptr_t)pointer)};
}

static Key content_key(Slice bytes) {
    uint64_t fnv = 0xcbf29ce484222325U;
    for (size_t i = 0; i < bytes.length; i++) fnv = (fnv ^ (uint8_t)bytes.data[i]) * 0x100000001b3U;
    return (Key){bytes.data, (uint32_t)bytes.length, finish_hash(fnv)};
}

uint32_t map_hash_bytes(Slice bytes) {
    return content_key(bytes).hash;
}

static bool same_key(Key a, Key b) {
    if (a.hash != b.hash || a.length != b.length) return false;
    if (a.length == BY_IDENTITY) return a.data == b.data;
    return slice_equal((Slice){a.data, a.length}, (Slice){b.data, b.length});
}

static MapEntry *find_entry(const Map *map, Key key) {
    for (uint32_t probe = key.hash;; probe++) {
        MapEntry *entry = &map->entries[probe & (map->capacity - 1)];
        if (!entry->key.hash || same_key(entry->key, key)) return entry;
    }
}

void map_reserve(Arena *arena, Map *map, uint32_t count) {
    if (count * 2 <= map->capacity) return;
    Map old = *map;
    for (map->capacity = 8; map->capacity < count * 2;) map->capacity *= 2;
    map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key.hash) *find_entry(map, old.entries[i].key) = old.entries[i];
}

static void put(Arena *arena, Map *map, Key key, void *value) {
    map_reserve(arena, map, map->count + 1);
    MapEntry *entry = find_entry(map, key);
    if (!entry->key.hash) map->count++;
    *entry = (MapEntry){key, value};
}

void *map_get(const Map *map, const void *key) {
    return map->count ? find_entry(map, identity_key(key))->value : NULL;
}

void map_put(Arena *arena, Map *map, const void *key, void *value) {
    put(arena, map, identity_key(key), value);
}

void *map_get_bytes(const Map *map, Slice key) {
    return map->count ? find_entry(map, content_key(key))->value : NULL;
}

void map_put_bytes(Arena *arena, Map *map, Slice key, void *value) {
    put(arena, map, content_key(key), value);
}
