#include "support/map.h"
#include "support/arena.h"

/* An interned value is stored with no key and its hash as the number, so one probe sequence serves both uses. */
typedef struct MapEntry {
    const void *key;
    uint64_t number;
    const void *value;
} MapEntry;

static MapEntry *first_probe(const Map *map, const void *key, uint64_t number) {
    return &map->entries[hash_mix((uintptr_t)key * 0x100000001b3ULL, number) & (map->capacity - 1)];
}

static MapEntry *next_probe(const Map *map, MapEntry *entry) {
    return entry + 1 == map->entries + map->capacity ? map->entries : entry + 1;
}

static void insert(Map *map, MapEntry fresh) {
    MapEntry *entry = first_probe(map, fresh.key, fresh.number);
    while (entry->value) entry = next_probe(map, entry);
    *entry = fresh;
    map->count++;
}

static void add(Map *map, MapEntry fresh) {
    if (map->count * 2 >= map->capacity) {
        Map larger = {.capacity = map->capacity ? map->capacity * 2 : 16};
        larger.entries = NEW_ARRAY(MapEntry, larger.capacity);
        for (uint32_t i = 0; i < map->capacity; i++)
            if (map->entries[i].value) insert(&larger, map->entries[i]);
        *map = larger;
    }
    insert(map, fresh);
}

static MapEntry *find(const Map *map, const void *key, uint64_t number) {
    if (!map->count) return NULL;
    for (MapEntry *entry = first_probe(map, key, number); entry->value; entry = next_probe(map, entry))
        if (entry->key == key && entry->number == number) return entry;
    return NULL;
}

void *map_get(const Map *map, const void *key, uint64_t number) {
    const MapEntry *entry = find(map, key, number);
    return entry ? (void *)entry->value : NULL;
}

void map_put(Map *map, const void *key, uint64_t number, const void *value) {
    MapEntry *entry = find(map, key, number);
    if (entry)
        entry->value = value;
    else
        add(map, (MapEntry){key, number, value});
}

void *map_find_hashed(const Map *map, uint64_t hash, const void *wanted,
                      bool (*equal)(const void *stored, const void *wanted)) {
    if (!map->count) return NULL;
    for (MapEntry *entry = first_probe(map, NULL, hash); entry->value; entry = next_probe(map, entry))
        if (entry->number == hash && equal(entry->value, wanted)) return (void *)entry->value;
    return NULL;
}

void map_add_hashed(Map *map, uint64_t hash, const void *value) { add(map, (MapEntry){NULL, hash, value}); }
