/* importer/resolve/names/definitions.h - Follows the part of a printed path that needs no types: modules, and the
 * bodies that hold items. A crate prints its own items where they are defined, and another crate's where it sees them.
 */
#ifndef MIRC_DEFINITIONS_H
#define MIRC_DEFINITIONS_H
#include "importer/resolve/names/scope.h"

/* An item, and which segment names it. Any names after that are a type's or trait's members. */
typedef struct {
    const Item *item; /* NULL if there is none */
    uint32_t segment;
} Found;

/* From segment `first` on, inside `container`. */
Found find_inside(const Item *container, const Syntax *path, uint32_t first, Namespace space);
/* From the path's start. */
Found find_definition(Scope *scope, const Syntax *path, Namespace space);
/* Whether a segment after this one is a name. */
bool name_follows(const Syntax *path, uint32_t segment);
#endif
