/* runtime/narrow.h - The bits of 16-bit floats, which differ only in their `precision`. */
#ifndef MIRC_NARROW_H
#define MIRC_NARROW_H
#include <stdint.h>

enum { HALF_PRECISION = 11, BFLOAT_PRECISION = 8 };

/* Rounds to nearest, or toward zero if that is the thread's rounding mode. */
uint64_t narrow_bits(int precision, double value);
double narrow_value(int precision, uint64_t bits);
#endif
