/* What ROCm's opencl.bc calls, and Debian's build of it leaves out. */
#include "runtime/opencl/opencl.h"

/* Its work-group functions keep a value here for each wave. */
static GPU_SHARED uint64_t scratch[MOST_SUB_GROUPS] GPU_UNINITIALIZED;

GPU_SHARED void *__get_scratch_lds(void) {
    return scratch;
}
