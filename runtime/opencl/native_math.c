/* The native_ functions, on NVIDIA's approximating instructions. libclc leaves them to LLVM's intrinsics,
   most of which would become calls of libdevice's slower, accurate functions. */
#include "runtime/opencl/lanes.h"

#define LOG2_OF_E 1.44269504f
#define LOG2_OF_10 3.32192809f

BINARY(float, native_divide, float, __nvvm_div_approx_f(x, y))
UNARY(float, native_recip, native_divide(1.0f, x))
UNARY(float, native_sqrt, __nvvm_sqrt_approx_f(x))
UNARY(float, native_rsqrt, __nvvm_rsqrt_approx_f(x))
UNARY(float, native_sin, __nvvm_sin_approx_f(x))
UNARY(float, native_cos, __nvvm_cos_approx_f(x))
UNARY(float, native_tan, native_divide(native_sin(x), native_cos(x)))
UNARY(float, native_exp2, __nvvm_ex2_approx_f(x))
UNARY(float, native_exp, native_exp2(LOG2_OF_E *x))
UNARY(float, native_exp10, native_exp2(LOG2_OF_10 *x))
UNARY(float, native_log2, __nvvm_lg2_approx_f(x))
UNARY(float, native_log, native_log2(x) * (1 / LOG2_OF_E))
UNARY(float, native_log10, native_log2(x) * (1 / LOG2_OF_10))
BINARY(float, native_powr, float, native_exp2(native_log2(x) * y))
