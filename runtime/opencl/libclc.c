/* What libclc 22 gets wrong, for the most part taken from libdevice instead:

       ldexp, rootn and remquo of floats     take subnormals for zero
       exp, exp2 and fmod of floats          give zero for a subnormal
       ldexp of a double                     makes a number of a NaN
       pow and powr of doubles               go astray for a huge exponent
       cosh and sinh of doubles              index a table by a conversion that overflows
       mad_sat of longs                      saturates a zero product with a negative factor, and more
       vstore_half_rtp and _rtn              make 0 of a tiny number that should round away from it
       the rest                              give a zero or an infinity the wrong sign (OpenCL C 3.0, 7.5.1)
 */
#include "runtime/opencl/lanes.h"

#define PI 3.14159265358979323846

#define FROM_LIBDEVICE(real, name, suffix)                                                                   \
    real __nv_##name##suffix(real x);                                                                        \
    UNARY(real, name, __nv_##name##suffix(x))

float __nv_fmodf(float x, float y);

BINARY(float, fmod, float, __nv_fmodf(x, y))
FROM_LIBDEVICE(float, exp, f)
FROM_LIBDEVICE(float, exp2, f)
FROM_LIBDEVICE(double, asin, )
FROM_LIBDEVICE(double, atan, )
FROM_LIBDEVICE(double, cos, )
FROM_LIBDEVICE(double, cosh, )
FROM_LIBDEVICE(double, erf, )
FROM_LIBDEVICE(double, expm1, )
FROM_LIBDEVICE(double, sin, )
FROM_LIBDEVICE(double, sinh, )
FROM_LIBDEVICE(double, tan, )
UNARY(double, asinpi, asin(x) / PI)
UNARY(double, atanpi, atan(x) / PI)

#define FOR_BOTH(real, suffix)                                                                               \
    real __nv_sinpi##suffix(real x), __nv_ldexp##suffix(real x, int y),                                      \
        __nv_remainder##suffix(real x, real y);                                                              \
    FROM_LIBDEVICE(real, cospi, suffix)                                                                      \
    FROM_LIBDEVICE(real, lgamma, suffix)                                                                     \
    FROM_LIBDEVICE(real, tgamma, suffix)                                                                     \
    UNARY(real, tanpi, __nv_sinpi##suffix(x) / cospi(x))                                                     \
    BINARY(real, remainder, real, __nv_remainder##suffix(x, y))                                              \
    BINARY(real, ldexp, int, __nv_ldexp##suffix(x, y))                                                       \
    SPREAD(real, ldexp, int)                                                                                 \
    BUILTIN real lgamma_r(real x, int *sign) {                                                               \
        real below = __builtin_elementwise_floor(x);                                                         \
        *sign = x > 0 ? 1 : !(x > below) ? 0 : __builtin_elementwise_floor(below / 2) * 2 == below ? 1 : -1; \
        return lgamma(x);                                                                                    \
    }                                                                                                        \
    FOR_SIZES(STORING_LANES, real, lgamma_r, int)

FOR_BOTH(float, f)
FOR_BOTH(double, )

double __nv_pow(double x, double y);

/* Unlike pow, it is exp(y log x) at the edges too. */
static bool has_no_power(double x, double y) {
    return !(x >= 0) || __builtin_isnan(y) || (x == 1 && __builtin_isinf(y)) ||
           (y == 0 && (x == 0 || __builtin_isinf(x)));
}

BINARY(double, pow, double, __nv_pow(x, y))
BINARY(double, powr, double, has_no_power(x, y) ? __builtin_nan("") : __nv_pow(__builtin_fabs(x), y))

/* libclc's own, to which no float is subnormal. libdevice's remquo gives too few bits of the quotient. */
BUILTIN double rootn(double x, int y);
BUILTIN double remquo(double x, double y, int *quotient);

BINARY(float, rootn, int, (float)rootn((double)x, y))

BUILTIN float remquo(float x, float y, int *quotient) {
    return (float)remquo((double)x, (double)y, quotient);
}

BUILTIN double sincos(double x, double *cosine) {
    *cosine = cos(x);
    return sin(x);
}

FOR_SIZES(REMQUO_LANES, float)
FOR_SIZES(STORING_LANES, double, sincos, double)

BUILTIN long mad_sat(long x, long y, long z) {
    __int128 exact = (__int128)x * y + z;
    return exact < INT64_MIN ? INT64_MIN : exact > INT64_MAX ? INT64_MAX : (long)exact;
}

FOR_SIZES(TERNARY_LANES, long, mad_sat)

#define STORE_LANES(size, stride, name, real, mode)                                                          \
    BUILTIN void name##size##mode(OF(real, size) x, size_t offset, half *to) {                               \
        for (int i = 0; i < (size); i++)                                                                     \
            (to + offset * (stride))[i] = convert_half##mode(x[i]);                                          \
    }
#define VECTOR_STORES(size, real, mode)                                                                      \
    STORE_LANES(size, size, vstore_half, real, mode)                                                         \
    STORE_LANES(size, (size) == 3 ? 4 : (size), vstorea_half, real, mode)
#define STORES(real, mode)                                                                                   \
    BUILTIN half convert_half##mode(real x);                                                                 \
    BUILTIN void vstore_half##mode(real x, size_t offset, half *to) {                                        \
        to[offset] = convert_half##mode(x);                                                                  \
    }                                                                                                        \
    FOR_SIZES(VECTOR_STORES, real, mode)

STORES(float, _rtn)
STORES(float, _rtp)
STORES(double, _rtn)
STORES(double, _rtp)
