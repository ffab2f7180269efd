/* runtime/cpu/scalar_rows.h - The catalog's rows that are PTX, but only compute on one thread's registers. */
#ifndef MIRC_CPU_SCALAR_ROWS_H
#define MIRC_CPU_SCALAR_ROWS_H
#include "runtime/cpu/operands.h"

/* What to call, and with which variant, for the built-in row of that name. NULL if it is no such row. */
Operation *scalar_row_meaning(const char *name, uint64_t *variant);
#endif
