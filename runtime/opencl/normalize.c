/* libclc 22 and ROCm 5.2 take a scalar's direction for its sign(), which makes 0 of a NaN. */
#include "runtime/opencl/opencl.h"

#define NORMALIZE(real)                                                                                      \
    BUILTIN real normalize(real x) {                                                                         \
        return x > 0 ? 1 : x < 0 ? -1 : x;                                                                   \
    }

NORMALIZE(half)
NORMALIZE(float)
NORMALIZE(double)
