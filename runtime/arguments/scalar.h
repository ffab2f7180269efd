/* runtime/arguments/scalar.h - Numbers, booleans and characters, to and from text. */
#ifndef MIRC_ARGUMENT_SCALAR_H
#define MIRC_ARGUMENT_SCALAR_H
#include "runtime/signature/shape.h"

/* Decimal, or with Rust's `0x`, `0o` or `0b`; underscores are ignored. */
bool natural_parse(Text word, uint128 *number);
/* False if the word is no value of the scalar `shape`, or is out of its range. */
bool scalar_parse(const Shape *shape, Text word, uint128 *bits);
/* As Rust's `Debug` prints it: a float with the fewest digits that read back as it. */
void scalar_print(Buffer *out, const Shape *shape, uint128 bits);
bool scalar_is_valid(const Shape *shape, uint128 bits);

static inline bool shape_is_float(const Shape *shape) {
    return shape->kind == SHAPE_FLOAT || shape->kind == SHAPE_BFLOAT;
}
/* The nearest value of a float shape. */
uint64_t scalar_from_double(const Shape *shape, double value);
/* How many bits of precision a float shape has. */
int float_precision(const Shape *shape);
#endif
