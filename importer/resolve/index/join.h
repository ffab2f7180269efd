/* importer/resolve/index/join.h - Pairs a crate's bodies with its declarations.
 * Without spans and `#N`, the k-th body with a path belongs to the k-th declaration with that path. */
#ifndef MIRC_JOIN_H
#define MIRC_JOIN_H
#include "importer/parse/outline.h"

/* Also adds a record for each closure, constant and promoted, and in a stock dump for whatever is not declared.
 * Returns how many bodies found no declaration. */
uint32_t join_bodies(const CrateText *crate, const BodyOutline *bodies, Outline *outline);
#endif
