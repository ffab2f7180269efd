#include "support/arena.h"
#include "support/heap.h"
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 16, BLOCK_SIZE = 4 << 20 };

static _Thread_local char *next_free;
static _Thread_local size_t room;

void *arena_alloc(size_t size) {
#ifdef __SANITIZE_ADDRESS__
    /* The sanitizer guards only the ends of what it allocated itself. */
    void *guarded = calloc(1, size);
    if (guarded) return guarded;
#endif
    if (size > BLOCK_SIZE / 4) return heap_fresh_pages(size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size >= room) {
        next_free = heap_fresh_pages(BLOCK_SIZE);
        room = BLOCK_SIZE;
    }
    next_free += size;
    room -= size;
    return next_free - size;
}

void *arena_copy(const void *source, size_t size) {
    void *copy = arena_alloc(size);
    if (size) memcpy(copy, source, size);
    return copy;
}
