/* OpenCL 2.0's barriers and its fence (OpenCL C 3.0, 6.15.8 and 6.15.12.5). */
#include "runtime/opencl/opencl.h"

/* A barrier orders memory among those who meet at it. Without this on both sides, another work-group could
   see a flag that one of them sets after the barrier, and miss what another stored before it. */
GPU_INLINE void fence_beyond_group(unsigned flags, enum memory_scope scope) {
    if (flags & GLOBAL_FENCE && (scope == SCOPE_DEVICE || scope == SCOPE_ALL_DEVICES)) gpu_fence_device();
}

BUILTIN void work_group_barrier(unsigned flags, enum memory_scope scope) {
    fence_beyond_group(flags, scope);
    gpu_barrier();
    fence_beyond_group(flags, scope);
}

BUILTIN void work_group_barrier(unsigned flags) {
    gpu_barrier();
}

/* The scope may take in other sub-groups, which the lanes' own barrier orders nothing for. */
BUILTIN void sub_group_barrier(unsigned flags, enum memory_scope scope) {
    bool is_wider = flags && scope != SCOPE_SUB_GROUP;
    if (is_wider) fence_for(scope);
    gpu_sync_lanes(sub_group_lanes());
    if (is_wider) fence_for(scope);
}

BUILTIN void sub_group_barrier(unsigned flags) {
    gpu_sync_lanes(sub_group_lanes());
}

BUILTIN void atomic_work_item_fence(unsigned flags, enum memory_order order, enum memory_scope scope) {
    if (flags && order != RELAXED) fence_for(scope);
}
