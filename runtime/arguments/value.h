/* runtime/arguments/value.h - The VALUE of NAME=VALUE, read as the type that its parameter has.
 * It is spelled as in Rust. Outermost brackets and the names of types and fields may be left out. */
#ifndef MIRC_ARGUMENT_VALUE_H
#define MIRC_ARGUMENT_VALUE_H
#include "runtime/arguments/arguments.h"

/* Where a value goes. */
typedef struct Slot {
    const Shape *shape;
    HostBuffer *holder;
    uint64_t offset;
    const struct Slot *parent; /* NULL for a whole argument, whose name is `field` */
    const char *field;         /* NULL for an element, which is at `index` */
    uint64_t index;
} Slot;

/* Adds the buffers that the value holds to `arguments`, and takes their sizes from `memory_left`. */
void argument_parse(const char *text, const Slot *slot, Arguments *arguments, uint64_t *memory_left);
/* Zeroed bytes for `buffer->count` elements. */
void host_buffer_reserve(HostBuffer *buffer, uint64_t *memory_left);
#endif
