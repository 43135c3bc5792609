/* _Complex arithmetic, and the commonest functions of <complex.h>. A simulator cannot borrow the host's: the
   GPUs pass complex values in other ways. */
#include "runtime/device/math_functions.h"

/* 1 or 0, with the sign of `x`, for a part that is or is not infinite. */
#define DIRECTION(x) __builtin_copysign(__builtin_isinf(x) ? 1 : 0, x)
#define OR_ZERO(x) (__builtin_isnan(x) ? 0 : (x))
#define INFINITE __builtin_inf()

/* The plain formulas give NaN in both parts for some results that are infinite or zero (C11 G.5.1). */
static double _Complex recover_product(double a, double b, double c, double d) {
    if (__builtin_isinf(a) || __builtin_isinf(b)) {
        a = DIRECTION(a);
        b = DIRECTION(b);
    } else if (!__builtin_isinf(c) && !__builtin_isinf(d)) {
        return __builtin_complex(a * c - b * d, a * d + b * c);
    }
    if (__builtin_isinf(c) || __builtin_isinf(d)) {
        c = DIRECTION(c);
        d = DIRECTION(d);
    }
    a = OR_ZERO(a);
    b = OR_ZERO(b);
    c = OR_ZERO(c);
    d = OR_ZERO(d);
    return __builtin_complex(INFINITE * (a * c - b * d), INFINITE * (a * d + b * c));
}

static double _Complex recover_quotient(double a, double b, double c, double d) {
    if (c == 0 && d == 0) {
        double huge = __builtin_copysign(INFINITE, c);
        return __builtin_complex(huge * a, huge * b);
    }
    double scale = __builtin_nan("");
    if ((__builtin_isinf(a) || __builtin_isinf(b)) && __builtin_isfinite(c) && __builtin_isfinite(d)) {
        a = DIRECTION(a);
        b = DIRECTION(b);
        scale = INFINITE;
    } else if ((__builtin_isinf(c) || __builtin_isinf(d)) && __builtin_isfinite(a) && __builtin_isfinite(b)) {
        c = DIRECTION(c);
        d = DIRECTION(d);
        scale = 0;
    }
    return __builtin_complex(scale * (a * c + b * d), scale * (b * c - a * d));
}

/* Division goes through the ratio of the divisor's parts, so that no square overflows (Smith, 1962). */
#define DEFINE_ARITHMETIC(real, multiply, divide)                                                            \
    real _Complex multiply(real a, real b, real c, real d) {                                                 \
        real x = a * c - b * d, y = a * d + b * c;                                                           \
        if (__builtin_isnan(x) && __builtin_isnan(y)) return (real _Complex)recover_product(a, b, c, d);     \
        return __builtin_complex(x, y);                                                                      \
    }                                                                                                        \
    real _Complex divide(real a, real b, real c, real d) {                                                   \
        int is_steep = (c < 0 ? -c : c) < (d < 0 ? -d : d);                                                  \
        real ratio = is_steep ? c / d : d / c, size = is_steep ? c * ratio + d : c + d * ratio;              \
        real x = (is_steep ? a * ratio + b : a + b * ratio) / size;                                          \
        real y = (is_steep ? b * ratio - a : b - a * ratio) / size;                                          \
        if (__builtin_isnan(x) && __builtin_isnan(y)) return (real _Complex)recover_quotient(a, b, c, d);    \
        return __builtin_complex(x, y);                                                                      \
    }

DEFINE_ARITHMETIC(double, __muldc3, __divdc3)
DEFINE_ARITHMETIC(float, __mulsc3, __divsc3)

#define RE(z) (__real__(z))
#define IM(z) (__imag__(z))

#define DEFINE_FUNCTIONS(real, f, bits)                                                                      \
    real creal##f(real _Complex z) {                                                                         \
        return RE(z);                                                                                        \
    }                                                                                                        \
    real cimag##f(real _Complex z) {                                                                         \
        return IM(z);                                                                                        \
    }                                                                                                        \
    real _Complex conj##f(real _Complex z) {                                                                 \
        return __builtin_complex(RE(z), -IM(z));                                                             \
    }                                                                                                        \
    real cabs##f(real _Complex z) {                                                                          \
        return hypot##f(RE(z), IM(z));                                                                       \
    }                                                                                                        \
    real carg##f(real _Complex z) {                                                                          \
        return atan2##f(IM(z), RE(z));                                                                       \
    }                                                                                                        \
    real _Complex cexp##f(real _Complex z) {                                                                 \
        real size = exp##f(RE(z));                                                                           \
        return __builtin_complex(size * cos##f(IM(z)), IM(z) == 0 ? IM(z) : size * sin##f(IM(z)));           \
    }                                                                                                        \
    real _Complex clog##f(real _Complex z) {                                                                 \
        return __builtin_complex(log##f(cabs##f(z)), carg##f(z));                                            \
    }                                                                                                        \
    real _Complex cpow##f(real _Complex z, real _Complex power) {                                            \
        return power == 0 ? 1 : z == 0 && RE(power) > 0 ? 0 : cexp##f(power * clog##f(z));                   \
    }                                                                                                        \
    real _Complex csqrt##f(real _Complex z) {                                                                \
        if (z == 0 || __builtin_isinf(IM(z))) return __builtin_complex(fabs##f(IM(z)), IM(z));               \
        real larger = sqrt##f(fabs##f(RE(z)) / 2 + cabs##f(z) / 2), smaller = IM(z) / (2 * larger);          \
        return RE(z) >= 0 ? __builtin_complex(larger, smaller)                                               \
                          : __builtin_complex(fabs##f(smaller), copysign##f(larger, IM(z)));                 \
    }                                                                                                        \
    real _Complex csinh##f(real _Complex z) {                                                                \
        return __builtin_complex(sinh##f(RE(z)) * cos##f(IM(z)), cosh##f(RE(z)) * sin##f(IM(z)));            \
    }                                                                                                        \
    real _Complex ccosh##f(real _Complex z) {                                                                \
        return __builtin_complex(cosh##f(RE(z)) * cos##f(IM(z)), sinh##f(RE(z)) * sin##f(IM(z)));            \
    }                                                                                                        \
    real _Complex csin##f(real _Complex z) {                                                                 \
        return __builtin_complex(sin##f(RE(z)) * cosh##f(IM(z)), cos##f(RE(z)) * sinh##f(IM(z)));            \
    }                                                                                                        \
    real _Complex ccos##f(real _Complex z) {                                                                 \
        return __builtin_complex(cos##f(RE(z)) * cosh##f(IM(z)), -sin##f(RE(z)) * sinh##f(IM(z)));           \
    }

EACH_REAL(DEFINE_FUNCTIONS)
