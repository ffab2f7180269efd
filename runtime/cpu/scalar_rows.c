/* The name of a row of float arithmetic says all that it does: `fma_relu_f16x2`, `div_rz_f32`, `cvt_bf16_f32`. */
#include "runtime/cpu/scalar_rows.h"
#include "runtime/narrow.h"
#include "support/arena.h"
#include "support/text.h"
#include <fenv.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef enum { ADD, SUB, MUL, DIV, FMA, SQRT, MIN, MAX, NEG, ABS, EX2, TANH, CVT, VERB_COUNT } Verb;
static const char *const verbs[] = {"add", "sub", "mul", "div", "fma",  "sqrt", "min",
                                    "max", "neg", "abs", "ex2", "tanh", "cvt"};

static const char *const rounding_words[] = {"rn", "rz", "rm", "rp"};
static const int roundings[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

typedef struct {
    unsigned bits, lanes;
    int precision; /* of 16 bits */
} Format;

static const char *const format_words[] = {"f32", "f32x2", "f64", "f16", "f16x2", "bf16", "bf16x2"};
static const Format formats[] = {
    {32, 1, 0},
    {32, 2, 0},
    {64, 1, 0},
    {16, 1, HALF_PRECISION},
    {16, 2, HALF_PRECISION},
    {16, 1, BFLOAT_PRECISION},
    {16, 2, BFLOAT_PRECISION},
};

typedef struct {
    Verb verb;
    int rounding;
    bool clamps_at_zero, keeps_nan;
    const Format *to, *from;
} Arithmetic;

typedef union {
    uint64_t bits;
    float single;
    double value;
} Number;

static double decode(const Format *format, uint64_t bits) {
    if (format->precision) return narrow_value(format->precision, bits & UINT16_MAX);
    return format->bits == 32 ? (Number){bits}.single : (Number){bits}.value;
}

static uint64_t encode(const Format *format, double value) {
    if (format->bits == 64) return (Number){.value = value}.bits;
    if (isnan(value)) return ((uint64_t)1 << (format->bits - 1)) - 1;
    return format->precision ? narrow_bits(format->precision, value) : (uint32_t)(Number){.single = (float)value}.bits;
}

/* Rounds to odd, after which rounding to a narrower format is as right as rounding once. */
static double narrow_fma(double a, double b, double c) {
    Number nearest = {.value = fma(a, b, c)};
    double product = a * b, larger = fabs(product) > fabs(c) ? product : c, smaller = larger == product ? c : product;
    double error = smaller - (nearest.value - larger);
    bool is_inexact_and_even = isfinite(error) && error != 0 && nearest.bits % 2 == 0;
    return is_inexact_and_even ? nextafter(nearest.value, copysign(INFINITY, error)) : nearest.value;
}

static double extreme(const Arithmetic *arithmetic, double a, double b) {
    if (isnan(a) || isnan(b)) return arithmetic->keeps_nan ? NAN : isnan(a) ? b : a;
    bool is_less = a < b || (a == b && signbit(a));
    return is_less == (arithmetic->verb == MIN) ? a : b;
}

static double compute(const Arithmetic *arithmetic, double a, double b, double c) {
    switch (arithmetic->verb) {
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case DIV: return a / b;
    case FMA:
        if (arithmetic->to->precision) return narrow_fma(a, b, c);
        return arithmetic->to->bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case SQRT: return sqrt(a);
    case MIN:
    case MAX: return extreme(arithmetic, a, b);
    case NEG: return -a;
    case ABS: return fabs(a);
    case EX2: return exp2(a);
    case TANH: return tanh(a);
    default: return a;
    }
}

/* Apart from its caller, so that no arithmetic moves across the changes of rounding. */
__attribute__((noinline)) static uint64_t compute_lanes(const Arithmetic *arithmetic, const uint64_t *bits) {
    const Format *to = arithmetic->to, *from = arithmetic->from;
    uint64_t result = 0;
    for (unsigned lane = 0; lane < to->lanes; lane++) {
        unsigned shift = from->lanes > 1 ? lane * from->bits : 0;
        uint64_t first = from->lanes > 1 ? bits[0] >> shift : bits[lane];
        double value =
            compute(arithmetic, decode(from, first), decode(from, bits[1] >> shift), decode(from, bits[2] >> shift));
        result |= encode(to, arithmetic->clamps_at_zero && value <= 0 ? 0 : value) << lane * to->bits;
    }
    return result;
}

static uint64_t run_arithmetic(const Operands *operands) {
    const Arithmetic *arithmetic = (const Arithmetic *)(uintptr_t)operands->variant;
    if (arithmetic->rounding == FE_TONEAREST) return compute_lanes(arithmetic, operands->bits);
    fesetround(arithmetic->rounding);
    volatile uint64_t result = compute_lanes(arithmetic, operands->bits);
    fesetround(FE_TONEAREST);
    return result;
}

static size_t position_among(const char *word, const char *const *words, size_t count) {
    size_t position = 0;
    while (position < count && strcmp(words[position], word) != 0) position++;
    return position;
}

static bool read_modifier(Arithmetic *arithmetic, const char *word) {
    size_t rounding = position_among(word, rounding_words, COUNT_OF(rounding_words));
    size_t format = position_among(word, format_words, COUNT_OF(format_words));
    if (rounding < COUNT_OF(roundings))
        arithmetic->rounding = roundings[rounding];
    else if (format < COUNT_OF(formats))
        *(arithmetic->to ? &arithmetic->from : &arithmetic->to) = &formats[format];
    else if (strcmp(word, "relu") == 0)
        arithmetic->clamps_at_zero = true;
    else if (strcasecmp(word, "nan") == 0)
        arithmetic->keeps_nan = true;
    else
        return strcmp(word, "approx") == 0;
    return true;
}

static const Arithmetic *read_arithmetic(const char *name) {
    char *rest = format("%s", name);
    Arithmetic arithmetic = {.verb = (Verb)position_among(strsep(&rest, "_"), verbs, VERB_COUNT),
                             .rounding = FE_TONEAREST};
    if (arithmetic.verb == VERB_COUNT) return NULL;
    while (rest)
        if (!read_modifier(&arithmetic, strsep(&rest, "_"))) return NULL;
    if (!arithmetic.to) arithmetic.to = &formats[0];
    if (!arithmetic.from) arithmetic.from = arithmetic.to;
    return COPY_ARRAY(Arithmetic, &arithmetic, 1);
}

static int64_t part_of(uint64_t bits, unsigned width, unsigned index, bool is_signed) {
    uint64_t at_top = bits >> index * width << (64 - width);
    return is_signed ? (int64_t)at_top >> (64 - width) : (int64_t)(at_top >> (64 - width));
}

/* The variant is the number of products, plus one if they are signed. */
static uint64_t dot_product(const Operands *operands) {
    bool is_signed = operands->variant % 2;
    unsigned count = (unsigned)operands->variant - is_signed;
    uint64_t sum = operands->bits[2];
    for (unsigned i = 0; i < count; i++)
        sum += (uint64_t)(part_of(operands->bits[0], 32 / count, i, is_signed) *
                          part_of(operands->bits[1], 8, i, is_signed));
    return sum;
}

static uint64_t permute(const Operands *operands) {
    uint64_t bytes = operands->bits[1] << 32 | operands->bits[0], result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned choice = (unsigned)part_of(operands->bits[2], 4, i, false);
        int64_t byte = part_of(bytes, 8, choice % 8, true);
        result |= (uint64_t)(uint8_t)(choice < 8 ? byte : byte >> 7) << 8 * i;
    }
    return result;
}

Operation *scalar_row_meaning(const char *name, uint64_t *variant) {
    if (strcmp(name, "prmt") == 0) return permute;
    if (text_starts_with(text_of(name), "dp2a_") || text_starts_with(text_of(name), "dp4a_")) {
        *variant = (uint64_t)(name[2] - '0') + text_ends_with(text_of(name), "s32");
        return dot_product;
    }
    *variant = (uintptr_t)read_arithmetic(name);
    return *variant ? run_arithmetic : NULL;
}
