/* The conversions of halves, and those from reals that saturate (OpenCL C 3.0, 6.4.3). libclc 22 has none of
   the first for NVIDIA, and ROCm 5.2 misrounds several. Both fail to make 0 of a NaN in the second. */
#include "runtime/opencl/lanes.h"

enum { SIGN = 0x8000 };

#define ENDLESS ((half)__builtin_inff())

/* The magnitudes of halves are in the order of their bits. */
GPU_INLINE half neighbour(half x, half toward) {
    if (__builtin_isunordered(x, toward)) return x + toward;
    if (x == toward) return toward;
    if (x == 0) return __builtin_bit_cast(half, (ushort)(toward < 0 ? SIGN | 1 : 1));
    return __builtin_bit_cast(half,
                              (ushort)(__builtin_bit_cast(ushort, x) + ((x < toward) == (x > 0) ? 1 : -1)));
}

/* ROCm's loses the sign of a zero. */
BINARY(half, nextafter, half, neighbour(x, y))

#define CONVERSION_LANES(size, to, mode, from)                                                               \
    LANES(size, to, convert_##to##size##mode, (OF(from, size) x), convert_##to##mode(x[i]))
#define CONVERSION(to, mode, from, value)                                                                    \
    BUILTIN to convert_##to##mode(from x) {                                                                  \
        return (to)(value);                                                                                  \
    }                                                                                                        \
    FOR_SIZES(CONVERSION_LANES, to, mode, from)

/* From a real to an integer. `finish` takes the rounded value. */
#define ROUNDINGS(to, saturation, from, finish)                                                              \
    CONVERSION(to, saturation, from, finish(x))                                                              \
    CONVERSION(to, saturation##_rte, from, finish(__builtin_elementwise_roundeven(x)))                       \
    CONVERSION(to, saturation##_rtn, from, finish(__builtin_elementwise_floor(x)))                           \
    CONVERSION(to, saturation##_rtp, from, finish(__builtin_elementwise_ceil(x)))                            \
    CONVERSION(to, saturation##_rtz, from, finish(x))

/* `wide` holds each bound, or else rounds it outward to a power of two. */
#define SATURATING(to, from, wide, lowest, highest)                                                          \
    GPU_INLINE to saturate_##from##_##to(from given) {                                                       \
        wide x = (wide)given;                                                                                \
        if (__builtin_isnan(x)) return 0;                                                                    \
        if (x <= (wide)(lowest)) return lowest;                                                              \
        return x >= (wide)(highest) ? (highest) : (to)x;                                                     \
    }                                                                                                        \
    ROUNDINGS(to, _sat, from, saturate_##from##_##to)

/* An integer that `real` cannot hold is beyond the greatest half, so none is rounded twice. */
#define TO_HALF(from, real)                                                                                  \
    CONVERSION(half, , from, (real)x)                                                                        \
    CONVERSION(half, _rte, from, (real)x)                                                                    \
    CONVERSION(half, _rtn, from,                                                                             \
               (real)convert_half(x) > (real)x ? nextafter(convert_half(x), -ENDLESS) : convert_half(x))     \
    CONVERSION(half, _rtp, from,                                                                             \
               (real)convert_half(x) < (real)x ? nextafter(convert_half(x), ENDLESS) : convert_half(x))      \
    CONVERSION(half, _rtz, from, (real)x < 0 ? convert_half_rtp(x) : convert_half_rtn(x))

#define INTEGER(type, lowest, highest)                                                                       \
    SATURATING(type, half, float, lowest, highest)                                                           \
    SATURATING(type, float, float, lowest, highest)                                                          \
    SATURATING(type, double, double, lowest, highest)                                                        \
    ROUNDINGS(type, , half, (float))                                                                         \
    TO_HALF(type, float)

#define REAL(type)                                                                                           \
    CONVERSION(type, , half, x)                                                                              \
    CONVERSION(type, _rte, half, x)                                                                          \
    CONVERSION(type, _rtn, half, x)                                                                          \
    CONVERSION(type, _rtp, half, x)                                                                          \
    CONVERSION(type, _rtz, half, x)                                                                          \
    TO_HALF(type, type)

TO_HALF(half, float)
REAL(float)
REAL(double)
INTEGER(char, INT8_MIN, INT8_MAX)
INTEGER(uchar, 0, UINT8_MAX)
INTEGER(short, INT16_MIN, INT16_MAX)
INTEGER(ushort, 0, UINT16_MAX)
INTEGER(int, INT32_MIN, INT32_MAX)
INTEGER(uint, 0, UINT32_MAX)
INTEGER(long, INT64_MIN, INT64_MAX)
INTEGER(ulong, 0, UINT64_MAX)
