#include "importer/resolve/interpret/floats.h"
#include <math.h>

typedef union {
    uint128 bits;
    _Float16 as_half;
    float as_single;
    double as_double;
    Quad as_quad;
} FloatBits;

Quad float_value(unsigned width, uint128 bits) {
    FloatBits number = {bits};
    switch (width) {
    case 16: return (float)number.as_half;
    case 32: return number.as_single;
    case 64: return number.as_double;
    default: return number.as_quad;
    }
}

uint128 float_bits(unsigned width, Quad value) {
    if (__builtin_isnan(value)) value = NAN;
    FloatBits number = {0};
    switch (width) {
    case 16: number.as_half = (_Float16)value; break;
    case 32: number.as_single = (float)value; break;
    case 64: number.as_double = (double)value; break;
    default: number.as_quad = value;
    }
    return number.bits << (128 - width) >> (128 - width);
}

uint128 float_fused_multiply_add(unsigned width, uint128 a, uint128 b, uint128 c) {
    Quad x = float_value(width, a), y = float_value(width, b), z = float_value(width, c);
    switch (width) {
    case 32: return float_bits(width, fmaf((float)x, (float)y, (float)z));
    case 64: return float_bits(width, fma((double)x, (double)y, (double)z));
    default: return float_bits(width, __builtin_fmaf128(x, y, z)); /* exact for halves */
    }
}
