/* importer/resolve/index/inline_constant.h - rustc numbers a const argument that is a bare path apart from the other
 * constants in a body, so two can both print as `f::{constant#0}`. Code refers only to the `const { .. }` block. */
#ifndef MIRC_INLINE_CONSTANT_H
#define MIRC_INLINE_CONSTANT_H
#include "importer/model/item.h"

/* NULL if nothing tells them apart. */
const Item *inline_constant_among(Items namesakes);
#endif
