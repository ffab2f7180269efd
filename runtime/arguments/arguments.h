/* runtime/arguments/arguments.h - A launch's arguments, from NAME=VALUE words to bytes in the device's layout. */
#ifndef MIRC_ARGUMENTS_H
#define MIRC_ARGUMENTS_H
#include "runtime/signature/signature.h"
#include "support/string_list.h"

enum { DIMENSION_LIMIT = 8 };

/* The host's copy of a buffer, or of a parameter's own bytes. */
typedef struct {
    const char *name; /* such as `out` or `scene.spheres` */
    const Shape *element;
    uint64_t count;
    uint64_t dimensions[DIMENSION_LIMIT]; /* their product is `count`; none means a plain list */
    uint32_t dimension_count;
    uint8_t *bytes;
    bool is_writable, is_text;
    uint64_t address; /* on the device, once the buffer is there */
} HostBuffer;

/* The eight bytes at `offset` in `holder` are to be the address of `target`. */
typedef struct {
    HostBuffer *holder;
    uint64_t offset;
    const HostBuffer *target;
} PointerPatch;

typedef struct {
    VEC(HostBuffer *) parameters; /* one for each of the signature's */
    VEC(HostBuffer *) constants;  /* those that were given; the device sets the address of each that it has */
    VEC(HostBuffer *) buffers;
    VEC(PointerPatch) patches;
} Arguments;

/* A missing, unknown or wrong argument is an error that shows the signature. So is more than `memory_limit` bytes. */
Arguments arguments_bind(const Signature *kernel, const Strings *words, uint64_t memory_limit);

static inline uint64_t host_buffer_size(const HostBuffer *buffer) { return buffer->count * buffer->element->size; }
#endif
