#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/interpret/floats.h"

enum { ORDERING_LESS = 0xFF, QUAD_PRECISION = 113 };

unsigned scalar_width(const Type *type) {
    switch (type->kind) {
    case TYPE_INT:
    case TYPE_UINT:
    case TYPE_FLOAT: return type->bits;
    case TYPE_BOOL: return 8;
    case TYPE_CHAR: return 32;
    case TYPE_PATTERN: return scalar_width(type->args.items[0]);
    default: return 64;
    }
}

static bool is_signed(const Type *type) {
    return type->kind == TYPE_PATTERN ? is_signed(type->args.items[0]) : type->kind == TYPE_INT;
}

/* Unordered floats are none of the three. */
static Computed compare(BinaryOp op, bool is_less, bool is_equal, bool is_greater) {
    switch (op) {
    case BINARY_EQ: return (Computed){.bits = is_equal};
    case BINARY_NE: return (Computed){.bits = !is_equal};
    case BINARY_LT: return (Computed){.bits = is_less};
    case BINARY_LE: return (Computed){.bits = is_less || is_equal};
    case BINARY_GT: return (Computed){.bits = is_greater};
    case BINARY_GE: return (Computed){.bits = is_greater || is_equal};
    case BINARY_CMP: return (Computed){.bits = is_less ? ORDERING_LESS : is_greater};
    default: return (Computed){.is_undefined = true};
    }
}

static Computed float_binary(BinaryOp op, unsigned width, uint128 left, uint128 right) {
    Quad a = float_value(width, left), b = float_value(width, right);
    switch (op) {
    case BINARY_ADD: return (Computed){.bits = float_bits(width, a + b)};
    case BINARY_SUB: return (Computed){.bits = float_bits(width, a - b)};
    case BINARY_MUL: return (Computed){.bits = float_bits(width, a * b)};
    case BINARY_DIV: return (Computed){.bits = float_bits(width, a / b)};
    case BINARY_REM: return (Computed){.bits = float_bits(width, quad_remainder(a, b))};
    default: return compare(op, a < b, a == b, b < a);
    }
}

/* Two integers of one type, each extended to 128 bits by that type's sign. */
typedef struct {
    uint128 a, b;
    unsigned width;
    bool is_signed;
} Integers;

static uint128 extend(uint128 bits, unsigned width, bool has_sign) {
    return has_sign ? (uint128)bits_sign_extend(bits, width) : bits_truncate(bits, width);
}

static Computed wrap(const Integers *in, uint128 result, bool exceeds_128_bits) {
    return (Computed){.bits = bits_truncate(result, in->width),
                      .overflowed = exceeds_128_bits || extend(result, in->width, in->is_signed) != result};
}

/* Applies one of the compiler's `__builtin_*_overflow` functions. */
#define DEFINE_WRAPPING(name, builtin)                                                                                 \
    static Computed name(const Integers *in) {                                                                         \
        uint128 result;                                                                                                \
        bool exceeds =                                                                                                 \
            in->is_signed ? builtin((int128)in->a, (int128)in->b, (int128 *)&result) : builtin(in->a, in->b, &result); \
        return wrap(in, result, exceeds);                                                                              \
    }
DEFINE_WRAPPING(add, __builtin_add_overflow)
DEFINE_WRAPPING(subtract, __builtin_sub_overflow)
DEFINE_WRAPPING(multiply, __builtin_mul_overflow)

static Computed divide(const Integers *in, bool wants_remainder) {
    uint128 lowest = ~(uint128)0 << (in->width - 1);
    if (!in->b || (in->is_signed && in->a == lowest && (int128)in->b == -1)) return (Computed){.is_undefined = true};
    uint128 quotient = in->is_signed ? (uint128)((int128)in->a / (int128)in->b) : in->a / in->b;
    return wrap(in, wants_remainder ? in->a - quotient * in->b : quotient, false);
}

static Computed shift(const Integers *in, uint128 amount, bool to_left) {
    unsigned by = (unsigned)amount & (in->width - 1);
    uint128 right = in->is_signed ? (uint128)((int128)in->a >> by) : in->a >> by;
    return (Computed){.bits = bits_truncate(to_left ? in->a << by : right, in->width), .overflowed = amount != by};
}

static Computed unchecked(Computed result) {
    result.is_undefined = result.overflowed;
    return result;
}

Computed arithmetic_binary(BinaryOp op, const Type *type, uint128 left, uint128 right) {
    if (type->kind == TYPE_FLOAT) return float_binary(op, type->bits, left, right);
    Integers in = {.width = scalar_width(type), .is_signed = is_signed(type)};
    in.a = extend(left, in.width, in.is_signed);
    in.b = extend(right, in.width, in.is_signed);
    switch (op) {
    case BINARY_ADD:
    case BINARY_ADD_WITH_OVERFLOW: return add(&in);
    case BINARY_SUB:
    case BINARY_SUB_WITH_OVERFLOW: return subtract(&in);
    case BINARY_MUL:
    case BINARY_MUL_WITH_OVERFLOW: return multiply(&in);
    case BINARY_ADD_UNCHECKED: return unchecked(add(&in));
    case BINARY_SUB_UNCHECKED: return unchecked(subtract(&in));
    case BINARY_MUL_UNCHECKED: return unchecked(multiply(&in));
    case BINARY_DIV:
    case BINARY_REM: return divide(&in, op == BINARY_REM);
    case BINARY_SHL:
    case BINARY_SHR: return shift(&in, right, op == BINARY_SHL);
    case BINARY_SHL_UNCHECKED:
    case BINARY_SHR_UNCHECKED: return unchecked(shift(&in, right, op == BINARY_SHL_UNCHECKED));
    case BINARY_XOR: return (Computed){.bits = left ^ right};
    case BINARY_AND: return (Computed){.bits = left & right};
    case BINARY_OR: return (Computed){.bits = left | right};
    default: {
        bool is_less = in.is_signed ? (int128)in.a < (int128)in.b : in.a < in.b;
        return compare(op, is_less, left == right, !is_less && left != right);
    }
    }
}

uint128 arithmetic_unary(UnaryOp op, const Type *type, uint128 bits) {
    if (type->kind == TYPE_FLOAT) return bits ^ float_sign_bit(type->bits);
    if (type->kind == TYPE_BOOL) return !bits;
    return bits_truncate(op == UNARY_NOT ? ~bits : -bits, scalar_width(type));
}

static uint128 float_to_integer(Quad value, const Type *to) {
    if (__builtin_isnan(value)) return 0;
    unsigned magnitude_bits = to->bits - is_signed(to);
    uint128 highest = bits_truncate(~(uint128)0, magnitude_bits);
    Quad limit = 2 * (Quad)((uint128)1 << (magnitude_bits - 1));
    if (value >= limit) return highest;
    if (value >= 0) return (uint128)value;
    if (!is_signed(to)) return 0;
    return bits_truncate(value <= -limit ? ~highest : -(uint128)-value, to->bits);
}

static uint128 integer_to_float(uint128 extended, bool has_sign, unsigned width) {
    bool is_negative = has_sign && (int128)extended < 0;
    uint128 magnitude = is_negative ? -extended : extended;
    /* Low bits that a quad would round away become one sticky bit, so that only the last rounding happens. */
    uint128 lost = ((uint128)1 << (128 - QUAD_PRECISION)) - 1;
    if (width < 128 && magnitude >> QUAD_PRECISION && magnitude & lost) magnitude = (magnitude & ~lost) | (lost + 1);
    return float_bits(width, is_negative ? -(Quad)magnitude : (Quad)magnitude);
}

uint128 arithmetic_cast(const Type *from, const Type *to, uint128 bits) {
    if (from == to) return bits;
    if (from->kind == TYPE_FLOAT) {
        Quad value = float_value(from->bits, bits);
        return to->kind == TYPE_FLOAT ? float_bits(to->bits, value) : float_to_integer(value, to);
    }
    uint128 extended = extend(bits, scalar_width(from), is_signed(from));
    if (to->kind == TYPE_FLOAT) return integer_to_float(extended, is_signed(from), to->bits);
    return bits_truncate(extended, scalar_width(to));
}
