/* importer/resolve/interpret/arithmetic.h - MIR's operators and numeric casts on known bits, with the results Rust
 * gives. Bits are zero-extended. A type is an integer, a float, `bool` or `char`; a thin pointer counts as a `usize`.
 */
#ifndef MIRC_ARITHMETIC_H
#define MIRC_ARITHMETIC_H
#include "importer/model/mir.h"

typedef struct {
    uint128 bits;
    bool overflowed; /* the exact result did not fit, or a shift's amount was masked: `bits` is the wrapped result */
    /* There is no result: a division by zero, `MIN / -1`, or an unchecked operator that overflowed. */
    bool is_undefined;
} Computed;

/* Any operator but BINARY_OFFSET, on operands of `type`. A shift's amount may be of any integer type. */
Computed arithmetic_binary(BinaryOp op, const Type *type, uint128 left, uint128 right);
/* UNARY_NOT or UNARY_NEG. */
uint128 arithmetic_unary(UnaryOp op, const Type *type, uint128 bits);
/* CAST_NUMERIC. */
uint128 arithmetic_cast(const Type *from, const Type *to, uint128 bits);

/* How many bits such a type takes in memory. */
unsigned scalar_width(const Type *type);
static inline uint128 bits_truncate(uint128 bits, unsigned width) { return bits << (128 - width) >> (128 - width); }
static inline int128 bits_sign_extend(uint128 bits, unsigned width) {
    return (int128)(bits << (128 - width)) >> (128 - width);
}
#endif
