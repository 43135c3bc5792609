/* OpenCL's builtins, written in C. Their parameters' types must mangle as OpenCL C's do. One that takes
   generic pointers also serves for every named address space; passes/opencl/builtins.c sees to that. */
#ifndef OFFCC_OPENCL_H
#define OFFCC_OPENCL_H

#include "runtime/device/gpu.h"

#define BUILTIN __attribute__((overloadable))

/* uint64_t will not do: for NVIDIA it is a long long, which mangles differently. */
typedef unsigned int uint;
typedef unsigned long ulong;
typedef unsigned short ushort;
typedef unsigned char uchar;

/* _Float16 mangles differently. part.mk has clang treat this one as OpenCL C does. */
typedef __fp16 half;

enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2 };
enum { MOST_SUB_GROUPS = 32 }; /* 1024 work-items, in warps of 32 */

/* With the values that clang gives them. */
enum memory_scope { SCOPE_WORK_ITEM, SCOPE_WORK_GROUP, SCOPE_DEVICE, SCOPE_ALL_DEVICES, SCOPE_SUB_GROUP };
enum memory_order { RELAXED, ACQUIRE = 2, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL };

/* From the vendor's library. */
BUILTIN size_t get_global_id(unsigned axis);
BUILTIN size_t get_global_size(unsigned axis);
BUILTIN size_t get_local_size(unsigned axis);
BUILTIN size_t get_local_linear_id(void);
BUILTIN unsigned get_num_sub_groups(void);
BUILTIN unsigned get_sub_group_id(void);
BUILTIN unsigned get_sub_group_local_id(void);
BUILTIN unsigned get_sub_group_size(void);

/* A sub-group is a warp. The last one of a work-group may lack its upper lanes. */
GPU_INLINE uint64_t sub_group_lanes(void) {
    return UINT64_MAX >> (64 - get_sub_group_size());
}

/* Orders the caller's accesses as every work-item in `scope` sees them. */
GPU_INLINE void fence_for(enum memory_scope scope) {
    if (scope == SCOPE_DEVICE || scope == SCOPE_ALL_DEVICES)
        gpu_fence_device();
    else if (scope != SCOPE_WORK_ITEM)
        gpu_fence_team();
}

#endif
