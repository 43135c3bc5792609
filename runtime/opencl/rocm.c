/* What Debian's build of ROCm's opencl.bc leaves out or gets wrong. */
#include "runtime/opencl/lanes.h"

/* Its work-group functions keep a value here for each wave. */
static GPU_SHARED uint64_t scratch[MOST_SUB_GROUPS] GPU_UNINITIALIZED;

GPU_SHARED void *__get_scratch_lds(void) {
    return scratch;
}

BUILTIN float native_sin(float x);
BUILTIN float native_cos(float x);
BUILTIN float native_recip(float x);

/* ROCm 5.2's gives the tangent of x / 2 pi. */
UNARY(float, native_tan, native_sin(x) * native_recip(native_cos(x)))

/* ROCm 5.2's for halves give some zeros the wrong sign (OpenCL C 3.0, 7.5.1). */
WIDE_UNARY(cospi)
WIDE_UNARY(expm1)
WIDE_UNARY(sinh)
WIDE_UNARY(sinpi)
WIDE_UNARY(tanh)
