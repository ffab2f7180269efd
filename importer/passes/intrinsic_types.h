/* importer/passes/intrinsic_types.h - What an intrinsic asks of its type arguments, beyond what its signature says.
 * rustc checks this only when it generates code, so valid Rust can break it too. */
#ifndef MIRC_INTRINSIC_TYPES_H
#define MIRC_INTRINSIC_TYPES_H
#include "importer/model/instance.h"

void check_intrinsic_types(Location at, const Instance *intrinsic);
#endif
