/* lower/entry.h - A kernel as a PTX entry. */
#ifndef MIRC_ENTRY_H
#define MIRC_ENTRY_H
#include "lower/lowering.h"

void lower_kernel(Lowering *l, const Kernel *kernel);
#endif
