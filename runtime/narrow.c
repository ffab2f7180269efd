#include "runtime/narrow.h"
#include <fenv.h>
#include <math.h>

enum { NARROW_SIGN = 0x8000 };

/* Of a 16-bit float: the exponent of its least normal number. */
static int least_exponent(int precision) { return 2 - (1 << (15 - precision)); }
static uint64_t narrow_infinity(int precision) { return (NARROW_SIGN - 1) >> (precision - 1) << (precision - 1); }

uint64_t narrow_bits(int precision, double value) {
    uint64_t sign = signbit(value) ? NARROW_SIGN : 0, infinity = narrow_infinity(precision);
    if (isnan(value)) return sign | infinity | 1U << (precision - 2);
    if (isinf(value)) return sign | infinity;
    int exponent = value == 0 || ilogb(value) < least_exponent(precision) ? least_exponent(precision) : ilogb(value);
    /* The leading bit, and any carry out of the rounding, add into the exponent's field. */
    uint64_t bits = ((uint64_t)(exponent - least_exponent(precision)) << (precision - 1)) +
                    (uint64_t)nearbyint(ldexp(fabs(value), precision - 1 - exponent));
    return sign | (bits < infinity ? bits : infinity - (fegetround() == FE_TOWARDZERO));
}

double narrow_value(int precision, uint64_t bits) {
    uint64_t magnitude = bits & (NARROW_SIGN - 1), infinity = narrow_infinity(precision);
    int steps = magnitude >> (precision - 1) ? (int)(magnitude >> (precision - 1)) - 1 : 0;
    double value = ldexp((double)(magnitude - ((uint64_t)steps << (precision - 1))),
                         steps + least_exponent(precision) - (precision - 1));
    if (magnitude >= infinity) value = magnitude == infinity ? INFINITY : NAN;
    return bits & NARROW_SIGN ? -value : value;
}
