/* importer/resolve/instances/kernels.h - Which functions are kernels. */
#ifndef MIRC_KERNELS_H
#define MIRC_KERNELS_H
#include "importer/import.h"

/* Fills in `program->kernels`. Finding none is an error. */
void find_kernels(const ImportOptions *options, Program *program);
#endif
