/* support/arena.h - Memory that lasts the whole compilation.
 * Nothing is freed, so no node has an owner. Each thread allocates from blocks of its own. */
#ifndef MIRC_ARENA_H
#define MIRC_ARENA_H
#include <stddef.h>

/* Zeroed, and aligned for any type. Ends the process if memory runs out. */
void *arena_alloc(size_t size) __attribute__((returns_nonnull));
void *arena_copy(const void *source, size_t size) __attribute__((returns_nonnull));

#define NEW(T) ((T *)arena_alloc(sizeof(T)))
#define NEW_ARRAY(T, count) ((T *)arena_alloc(sizeof(T) * (size_t)(count)))
#define COPY_ARRAY(T, source, count) ((T *)arena_copy(source, sizeof(T) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#endif
