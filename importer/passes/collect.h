/* importer/passes/collect.h - Finds everything that the kernels reach, and readies each body for lowering. */
#ifndef MIRC_COLLECT_H
#define MIRC_COLLECT_H
#include "importer/import.h"

/* After `find_kernels`. Fills in `program->instances`, and evaluates every static that they mention. */
void collect_instances(const ImportOptions *options, Program *program);
#endif
