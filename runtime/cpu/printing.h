/* runtime/cpu/printing.h - The GPU's `vprintf`. */
#ifndef MIRC_CPU_PRINTING_H
#define MIRC_CPU_PRINTING_H
#include "runtime/cpu/operands.h"

/* The operands are a format and its arguments, each aligned to its size. Returns how many arguments were used. */
Operation printing_vprintf;
#endif
