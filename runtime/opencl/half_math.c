/* The math, common and geometric builtins of cl_khr_fp16, which libclc lacks for NVIDIA. Most compute in
   float, where every half is a normal number and the error is far below a half's last place. */
#include "runtime/opencl/lanes.h"

enum { QUIET_NAN = 0x7e00, PAYLOAD = 0x1ff };

#define BELOW_ONE 0x1.ffcp-1f

#define WIDE_BINARY(name, other, wide)                                                                       \
    BUILTIN float name(float x, wide y);                                                                     \
    BINARY(half, name, other, name((float)x, (wide)y))

#define TERNARY(name, value)                                                                                 \
    BUILTIN half name(half x, half y, half z) {                                                              \
        return (half)(value);                                                                                \
    }                                                                                                        \
    FOR_SIZES(TERNARY_LANES, half, name)

#define WIDE_TERNARY(name)                                                                                   \
    BUILTIN float name(float x, float y, float z);                                                           \
    TERNARY(name, name((float)x, (float)y, (float)z))

#define WITH_KIN(name) WIDE_UNARY(name) WIDE_UNARY(name##h) WIDE_UNARY(name##pi)

WITH_KIN(sin)
WITH_KIN(cos)
WITH_KIN(tan)
WITH_KIN(asin)
WITH_KIN(acos)
WITH_KIN(atan)
WIDE_UNARY(cbrt)
WIDE_UNARY(degrees)
WIDE_UNARY(erf)
WIDE_UNARY(erfc)
WIDE_UNARY(exp)
WIDE_UNARY(exp2)
WIDE_UNARY(exp10)
WIDE_UNARY(expm1)
WIDE_UNARY(lgamma)
WIDE_UNARY(log)
WIDE_UNARY(log2)
WIDE_UNARY(log10)
WIDE_UNARY(log1p)
WIDE_UNARY(logb)
WIDE_UNARY(radians)
WIDE_UNARY(round)
WIDE_UNARY(rsqrt)
WIDE_UNARY(sign)
WIDE_UNARY(sqrt)
WIDE_UNARY(tgamma)
WIDE_BINARY(atan2, half, float)
WIDE_BINARY(atan2pi, half, float)
WIDE_BINARY(fdim, half, float)
WIDE_BINARY(fmod, half, float)
WIDE_BINARY(hypot, half, float)
WIDE_BINARY(maxmag, half, float)
WIDE_BINARY(minmag, half, float)
WIDE_BINARY(pow, half, float)
WIDE_BINARY(powr, half, float)
WIDE_BINARY(remainder, half, float)
WIDE_BINARY(step, half, float)
WIDE_BINARY(ldexp, int, int)
WIDE_BINARY(pown, int, int)
WIDE_BINARY(rootn, int, int)
WIDE_TERNARY(mix)
WIDE_TERNARY(smoothstep)

UNARY(half, ceil, __builtin_elementwise_ceil(x))
UNARY(half, fabs, __builtin_elementwise_abs(x))
UNARY(half, floor, __builtin_elementwise_floor(x))
UNARY(half, rint, __builtin_elementwise_rint(x))
UNARY(half, trunc, __builtin_elementwise_trunc(x))
BINARY(half, copysign, half, __builtin_elementwise_copysign(x, y))
BINARY(half, fmax, half, __builtin_elementwise_maxnum(x, y))
BINARY(half, fmin, half, __builtin_elementwise_minnum(x, y))
BINARY(half, max, half, fmax(x, y))
BINARY(half, min, half, fmin(x, y))
TERNARY(clamp, fmin(fmax(x, y), z))
TERNARY(fma, __builtin_elementwise_fma(x, y, z))
TERNARY(mad, fma(x, y, z))

SPREAD(half, fmax, half)
SPREAD(half, fmin, half)
SPREAD(half, ldexp, int)
SPREAD(half, max, half)
SPREAD(half, min, half)

#define WITH_SCALARS(size, ...)                                                                              \
    LANES(size, half, clamp, (OF(half, size) x, half low, half high), clamp(x[i], low, high))                \
    LANES(size, half, mix, (OF(half, size) x, OF(half, size) y, half share), mix(x[i], y[i], share))         \
    LANES(size, half, step, (half edge, OF(half, size) x), step(edge, x[i]))                                 \
    LANES(size, half, smoothstep, (half low, half high, OF(half, size) x), smoothstep(low, high, x[i]))

FOR_SIZES(WITH_SCALARS, )

BUILTIN int ilogb(float x);

UNARY_TO(int, ilogb, half, ilogb((float)x))
UNARY_TO(half, nan, ushort, __builtin_bit_cast(half, (ushort)(QUIET_NAN | (x & PAYLOAD))))

/* `value` may use `wide`, which is the float's result. */
#define WIDE_STORING(name, other, wide_other, value)                                                         \
    BUILTIN float name(float x, wide_other *second);                                                         \
    BUILTIN half name(half x, other *second) {                                                               \
        wide_other stored;                                                                                   \
        float wide = name((float)x, &stored);                                                                \
        *second = (other)stored;                                                                             \
        return (half)(value);                                                                                \
    }                                                                                                        \
    FOR_SIZES(STORING_LANES, half, name, other)

WIDE_STORING(fract, half, float, wide > BELOW_ONE ? BELOW_ONE : wide)
WIDE_STORING(frexp, int, int, wide)
WIDE_STORING(lgamma_r, int, int, wide)
WIDE_STORING(modf, half, float, wide)
WIDE_STORING(sincos, half, float, wide)

BUILTIN float remquo(float x, float y, int *quotient);

BUILTIN half remquo(half x, half y, int *quotient) {
    return (half)remquo((float)x, (float)y, quotient);
}

FOR_SIZES(REMQUO_LANES, half)

#define GEOMETRY(narrow, wide, convert)                                                                      \
    BUILTIN float dot(wide x, wide y), distance(wide x, wide y), length(wide x);                             \
    BUILTIN half dot(narrow x, narrow y) {                                                                   \
        return (half)dot(convert(x, wide), convert(y, wide));                                                \
    }                                                                                                        \
    BUILTIN half distance(narrow x, narrow y) {                                                              \
        return (half)distance(convert(x, wide), convert(y, wide));                                           \
    }                                                                                                        \
    BUILTIN half length(narrow x) {                                                                          \
        return (half)length(convert(x, wide));                                                               \
    }

#define VECTOR_GEOMETRY(narrow, wide)                                                                        \
    GEOMETRY(narrow, wide, CONVERT)                                                                          \
    BUILTIN wide normalize(wide x);                                                                          \
    BUILTIN narrow normalize(narrow x) {                                                                     \
        return CONVERT(normalize(CONVERT(x, wide)), narrow);                                                 \
    }

#define CROSS(narrow, wide)                                                                                  \
    BUILTIN wide cross(wide x, wide y);                                                                      \
    BUILTIN narrow cross(narrow x, narrow y) {                                                               \
        return CONVERT(cross(CONVERT(x, wide), CONVERT(y, wide)), narrow);                                   \
    }

#define CAST(value, type) ((type)(value))
#define CONVERT(value, type) __builtin_convertvector(value, type)

typedef OF(half, 2) half2;
typedef OF(half, 3) half3;
typedef OF(half, 4) half4;
typedef OF(float, 2) float2;
typedef OF(float, 3) float3;
typedef OF(float, 4) float4;

GEOMETRY(half, float, CAST)
VECTOR_GEOMETRY(half2, float2)
VECTOR_GEOMETRY(half3, float3)
VECTOR_GEOMETRY(half4, float4)
CROSS(half3, float3)
CROSS(half4, float4)
