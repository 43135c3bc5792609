/* Which address space a generic pointer points into, on NVIDIA (OpenCL C 3.0, 6.15.10). clang compares a
   named pointer with the generic null pointer cast to its space, so a failure gives just that. */
#include "runtime/opencl/opencl.h"

GPU_GLOBAL void *__to_global(void *pointer) {
    return (GPU_GLOBAL void *)(__nvvm_isspacep_global(pointer) ? pointer : NULL);
}

GPU_SHARED void *__to_local(void *pointer) {
    return (GPU_SHARED void *)(__nvvm_isspacep_shared(pointer) ? pointer : NULL);
}

void *__to_private(void *pointer) {
    return __nvvm_isspacep_local(pointer) ? pointer : NULL;
}

BUILTIN unsigned get_fence(const void *pointer) {
    return __nvvm_isspacep_shared(pointer) ? LOCAL_FENCE : GLOBAL_FENCE;
}

BUILTIN unsigned get_fence(void *pointer) {
    return get_fence((const void *)pointer);
}
