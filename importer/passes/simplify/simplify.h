/* importer/passes/simplify/simplify.h - Shrinks bodies before LLVM sees them, which costs far less than letting LLVM do
 * it. Inlining small callees leaves references to locals, aggregates that are only taken apart again, and switches on
 * what was just stored; the other steps remove those. Each step takes time in proportion to the body. */
#ifndef MIRC_SIMPLIFY_H
#define MIRC_SIMPLIFY_H
#include "importer/model/instance.h"

/* Takes a body with no drop terminators. Inlines only callees that were simplified before it. */
void simplify_instance(Instance *instance);
#endif
