/* lower/placement.h - Which of the GPU's memories a static lives in. */
#ifndef MIRC_PLACEMENT_H
#define MIRC_PLACEMENT_H
#include "importer/model/type.h"

typedef struct {
    unsigned space;       /* SPACE_GLOBAL, SPACE_SHARED or SPACE_CONSTANT. A shared static has no initial value */
    uint64_t align;       /* at least the type's */
    const char *exported; /* the name by which the host fills a constant; else NULL */
} Placement;

/* Shared if the type is, or holds, a struct marked `#[mirc::shared]`, whose last generic argument, if that is a
 * constant, is an alignment. Constant if the static is marked `#[mirc::constant]`. */
Placement static_placement(const Item *item, const Type *type);
#endif
