/* importer/passes/collect.h - Finds everything that the kernels reach, and readies each body for lowering. */
#ifndef MIRC_COLLECT_H
#define MIRC_COLLECT_H
#include "importer/import.h"

/* After `find_kernels`. Fills in `program->instances`, and evaluates every static that they mention. */
void collect_instances(const ImportOptions *options, Program *program);

/* For a function that only a back end knows it needs, such as an intrinsic's fallback. Appends it, and what it reaches,
 * to the instances of the program last collected, unless they are there already. */
void collect_helper(Instance *helper);
#endif
