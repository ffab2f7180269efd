/* importer/resolve/interpret/floats.h - Floats of every width, as bits, computed through the widest one.
 * A quad has more than twice the precision of the others, so `+ - * /` rounded again to them is still correct. */
#ifndef MIRC_FLOATS_H
#define MIRC_FLOATS_H
#include "support/text.h"

#if __LDBL_MANT_DIG__ == 113
typedef long double Quad;
#else
typedef __float128 Quad;
#endif

Quad float_value(unsigned width, uint128 bits);
/* Rounds to nearest. Any NaN becomes the positive quiet one, as in rustc's constants. */
uint128 float_bits(unsigned width, Quad value);
/* `a * b + c`, rounded once. */
uint128 float_fused_multiply_add(unsigned width, uint128 a, uint128 b, uint128 c);

/* glibc declares its `fmodf128` to some compilers only. */
Quad quad_remainder(Quad a, Quad b) __asm__("fmodf128");

static inline uint128 float_sign_bit(unsigned width) { return (uint128)1 << (width - 1); }
#endif
