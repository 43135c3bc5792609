/* In CUDA 13.0's CUB, a team of a one-pass scan learns its predecessors' sums by relaxed accesses. Thrust's
   algorithms that work in place then overwrite what those teams have read:

       thrust::unique(values.begin(), values.end());

   A sum depends on the reads, so that works on a GPU, but the simulator would blame the program for a race.
   This makes it a release to post a sum, and an acquire for the whole warp to wait for some. */
#include "passes/compat/gpu/nvidia/faults.h"
#include "passes/ir/build.h"

#include <fnmatch.h>

static bool is_tile_states(LLVMValueRef function, const char *pattern) {
    return fnmatch("_ZN*3cub*ScanTileStateI*", symbol_name(function), 0) == 0 &&
           fnmatch(pattern, symbol_name(function), FNM_EXTMATCH) == 0;
}

void gpu_order_look_backs(struct unit *device) {
    value_list functions = ir_definitions(device);
    FOR_EACH_ITEM (function, functions) {
        if (is_tile_states(function, "*E@(10SetPartial|12SetInclusive)*")) {
            ir_build_before(device, ir_first_instruction(function));
            LLVMBuildFence(device->builder, LLVMAtomicOrderingRelease, false, "");
        }
        if (!is_tile_states(function, "*E12WaitForValid*")) continue;
        FOR_EACH_INSTRUCTION (each, function) {
            if (!LLVMIsAReturnInst(each)) continue;
            ir_build_before(device, each);
            LLVMBuildFence(device->builder, LLVMAtomicOrderingAcquire, false, "");
            ir_call_intrinsic(device, "llvm.nvvm.bar.warp.sync", NULL, VALUES(ir_i32(device, UINT32_MAX)));
        }
    }
}
