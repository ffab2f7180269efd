/* support/map.h - Hash tables in the arena. A zeroed one is empty.
 * There is no iteration, so no output can depend on an address. */
#ifndef MIRC_MAP_H
#define MIRC_MAP_H
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    struct MapEntry *entries;
    uint32_t count, capacity;
} Map;

/* A key is a pointer and a number, either of which may be zero. A missing key gives NULL. */
void *map_get(const Map *map, const void *key, uint64_t number);
/* `value` is not NULL. */
void map_put(Map *map, const void *key, uint64_t number, const void *value);

/* For interning: among the values stored with `map_add_hashed`, the one that `equal` says is `wanted`. */
void *map_find_hashed(const Map *map, uint64_t hash, const void *wanted,
                      bool (*equal)(const void *stored, const void *wanted));
void map_add_hashed(Map *map, uint64_t hash, const void *value);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    unsigned __int128 product = (unsigned __int128)(hash ^ word ^ 0x2545f4914f6cdd1dULL) * 0x9e3779b97f4a7c15ULL;
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) + word;
}
#endif
