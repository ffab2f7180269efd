#include "support/vec.h"
#include <string.h>

void *vec_enlarge(void *items, uint32_t count, uint32_t *capacity, uint32_t total, size_t item_size) {
    if (total <= *capacity) return items;
    *capacity = total;
    void *larger = arena_alloc(total * item_size);
    if (count) memcpy(larger, items, count * item_size);
    return larger;
}

void *vec_make_room(void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    return count < *capacity ? items : vec_enlarge(items, count, capacity, count < 2 ? 4 : count * 2, item_size);
}
