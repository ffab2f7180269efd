/* support/vec.h - Growing arrays in the arena. A zeroed one is empty. */
#ifndef MIRC_VEC_H
#define MIRC_VEC_H
#include "support/arena.h"
#include <stdint.h>

#define VEC(T)                                                                                                         \
    struct {                                                                                                           \
        T *items;                                                                                                      \
        uint32_t count, capacity;                                                                                      \
    }

/* Returns `items`, or a larger copy if there is no room for one more. */
void *vec_make_room(void *items, uint32_t count, uint32_t *capacity, size_t item_size) __attribute__((returns_nonnull));

/* The value is computed first, so it may itself push to the same vector. */
#define vec_push(vec, ...)                                                                                             \
    do {                                                                                                               \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__;                                                               \
        if ((vec)->count >= (vec)->capacity)                                                                           \
            (vec)->items = (__typeof__((vec)->items))vec_make_room((void *)(vec)->items, (vec)->count,                 \
                                                                   &(vec)->capacity, sizeof pushed_);                  \
        (vec)->items[(vec)->count++] = pushed_;                                                                        \
    } while (0)

/* Makes room for `total` elements in all. */
void *vec_enlarge(void *items, uint32_t count, uint32_t *capacity, uint32_t total, size_t item_size);
#define vec_reserve(vec, total)                                                                                        \
    ((vec)->items = (__typeof__((vec)->items))vec_enlarge((void *)(vec)->items, (vec)->count, &(vec)->capacity, total, \
                                                          sizeof *(vec)->items))

#define vec_last(vec) ((vec)->items[(vec)->count - 1])

/* Declares `item` as a pointer to each element in turn. The vector must not grow meanwhile. */
#define vec_each(item, vec)                                                                                            \
    for (__typeof__ (&*(vec)->items)(item) = (vec)->items; (item) && (item) < (vec)->items + (vec)->count; (item)++)
#endif
