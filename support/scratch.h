/* support/scratch.h - Working memory that is given back in the reverse order of its taking.
 * A pass that runs many times takes its tables from here, so they cost no fresh pages. For one thread only. */
#ifndef MIRC_SCRATCH_H
#define MIRC_SCRATCH_H
#include <stddef.h>

typedef struct {
    struct ScratchBlock *block;
    size_t used;
} ScratchMark;

ScratchMark scratch_mark(void);
/* Gives back all that was taken since the mark. */
void scratch_release(ScratchMark mark);
/* Zeroed, and aligned for any type. */
void *scratch_alloc(size_t size) __attribute__((returns_nonnull));
#define SCRATCH_ARRAY(T, count) ((T *)scratch_alloc(sizeof(T) * (size_t)(count)))
#endif
