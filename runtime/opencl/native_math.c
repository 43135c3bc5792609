/* The native_ functions, on NVIDIA's approximating instructions. libclc leaves them to LLVM's intrinsics,
   most of which would become calls of libdevice's slower, accurate functions. */
#include "runtime/opencl/opencl.h"

#define LOG2_OF_E 1.44269504f
#define LOG2_OF_10 3.32192809f

#define VECTOR(size) float __attribute__((ext_vector_type(size)))

#define DEFINE_VECTOR(size, name, parameters, arguments)                                                     \
    BUILTIN VECTOR(size)                                                                                     \
    name parameters(VECTOR(size)) {                                                                          \
        for (int i = 0; i < (size); i++)                                                                     \
            x[i] = name arguments;                                                                           \
        return x;                                                                                            \
    }

#define DEFINE(name, parameters, arguments, value)                                                           \
    BUILTIN float name parameters(float) {                                                                   \
        return value;                                                                                        \
    }                                                                                                        \
    DEFINE_VECTOR(2, name, parameters, arguments)                                                            \
    DEFINE_VECTOR(3, name, parameters, arguments)                                                            \
    DEFINE_VECTOR(4, name, parameters, arguments)                                                            \
    DEFINE_VECTOR(8, name, parameters, arguments)                                                            \
    DEFINE_VECTOR(16, name, parameters, arguments)

#define ONE(type) (type x)
#define TWO(type) (type x, type y)
#define UNARY(name, value) DEFINE(name, ONE, (x[i]), value)
#define BINARY(name, value) DEFINE(name, TWO, (x[i], y[i]), value)

BINARY(native_divide, __nvvm_div_approx_f(x, y))
UNARY(native_recip, native_divide(1.0f, x))
UNARY(native_sqrt, __nvvm_sqrt_approx_f(x))
UNARY(native_rsqrt, __nvvm_rsqrt_approx_f(x))
UNARY(native_sin, __nvvm_sin_approx_f(x))
UNARY(native_cos, __nvvm_cos_approx_f(x))
UNARY(native_tan, native_divide(native_sin(x), native_cos(x)))
UNARY(native_exp2, __nvvm_ex2_approx_f(x))
UNARY(native_exp, native_exp2(LOG2_OF_E *x))
UNARY(native_exp10, native_exp2(LOG2_OF_10 *x))
UNARY(native_log2, __nvvm_lg2_approx_f(x))
UNARY(native_log, native_log2(x) * (1 / LOG2_OF_E))
UNARY(native_log10, native_log2(x) * (1 / LOG2_OF_10))
BINARY(native_powr, native_exp2(native_log2(x) * y))
