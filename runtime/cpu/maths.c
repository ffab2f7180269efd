#include "runtime/cpu/maths.h"
#include "support/arena.h"
#include <math.h>
#include <string.h>

/* Defines a function of a `double` and its twin of a `float`. */
#define DEFINE(name, value)                                                                                            \
    static double name(double x) { return value; }                                                                     \
    static float name##f(float x) { return (float)name(x); }

DEFINE(reciprocal, 1 / x)
DEFINE(reciprocal_root, 1 / sqrt(x))
DEFINE(reciprocal_cube_root, 1 / cbrt(x))
DEFINE(sine_of_turns, x == rint(x) ? copysign(0, x) : (double)sinl(M_PIl * remainder(x, 2)))
DEFINE(cosine_of_turns, (double)sinl(M_PIl * (0.5L - fabs(remainder(x, 2)))))
DEFINE(normal_distribution, erfc(-x *M_SQRT1_2) / 2)
DEFINE(saturate, fmin(fmax(x, 0), 1))

static double integer_power(double x, int exponent) { return __builtin_powi(x, exponent); }
static float integer_powerf(float x, int exponent) { return __builtin_powif(x, exponent); }
static double divide(double x, double y) { return x / y; }
static float dividef(float x, float y) { return x / y; }

// clang-format off
#define AS(name, function) {name, (const void *)function, (const void *)function##f}
#define SAME(function) AS(#function, function)
static const struct {
    const char *name;
    const void *of_double, *of_float;
} functions[] = {
    SAME(acos), SAME(acosh), SAME(asin), SAME(asinh), SAME(atan), SAME(atan2), SAME(atanh), SAME(cbrt), SAME(ceil),
    SAME(copysign), SAME(cos), SAME(cosh), SAME(erf), SAME(erfc), SAME(exp), SAME(exp10), SAME(exp2), SAME(expm1),
    SAME(fabs), SAME(fdim), SAME(floor), SAME(fma), SAME(fmax), SAME(fmin), SAME(fmod), SAME(frexp), SAME(hypot),
    SAME(ilogb), SAME(j0), SAME(j1), SAME(jn), SAME(ldexp), SAME(lgamma), SAME(llrint), SAME(llround), SAME(log),
    SAME(log10), SAME(log1p), SAME(log2), SAME(logb), SAME(modf), SAME(nearbyint), SAME(nextafter), SAME(pow),
    SAME(remainder), SAME(remquo), SAME(rint), SAME(round), SAME(saturate), SAME(scalbn), SAME(sin), SAME(sincos),
    SAME(sinh), SAME(sqrt), SAME(tan), SAME(tanh), SAME(tgamma), SAME(trunc), SAME(y0), SAME(y1), SAME(yn),
    AS("cospi", cosine_of_turns), AS("div", divide), AS("ex2", exp2), AS("fdivide", divide), AS("lg2", log2),
    AS("normcdf", normal_distribution), AS("powi", integer_power), AS("rcbrt", reciprocal_cube_root),
    AS("rcp", reciprocal), AS("rsqrt", reciprocal_root), AS("sinpi", sine_of_turns),
};
// clang-format on

static bool skip_prefix(Text *name, const char *prefix) {
    if (!text_starts_with(*name, prefix)) return false;
    *name = text_between(name->start + strlen(prefix), name->start + name->length);
    return true;
}

const void *maths_find(Text name) {
    bool is_libdevice = skip_prefix(&name, "__nv_fast_") || skip_prefix(&name, "__nv_");
    if (!is_libdevice && !skip_prefix(&name, "llvm.nvvm.")) return NULL;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        Text rest = name;
        if (!skip_prefix(&rest, functions[i].name)) continue;
        if (!is_libdevice && !skip_prefix(&rest, ".approx.ftz.") && !skip_prefix(&rest, ".approx.")) continue;
        if (text_is(rest, "f") || text_is(rest, "f32")) return functions[i].of_float;
        if (text_is(rest, is_libdevice ? "" : "d")) return functions[i].of_double;
    }
    return NULL;
}
