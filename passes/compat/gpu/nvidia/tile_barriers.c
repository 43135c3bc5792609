/* In CUDA 13.0's cooperative groups, the last warp to reach the barrier of a tile of more than 32 threads has
   one lane acquire what the others wrote, and tells its other lanes by a shuffle:

       groups::reduce(groups::tiled_partition<64>(block), value, groups::plus<int>());

   That works on a GPU, but a shuffle orders no memory, so the simulator would blame the program for a race.
   The lanes also read one collective's result with only shuffles before a lane overwrites it for the next. So
   this ends that function, its callers and such a tile's shuffle with a warp barrier, which all of their
   lanes reach. */
#include "passes/compat/gpu/nvidia/faults.h"
#include "passes/ir/build.h"

#include <string.h>

static void end_with_barrier(struct unit *device, LLVMValueRef function) {
    FOR_EACH_INSTRUCTION (each, function) {
        if (!LLVMIsAReturnInst(each)) continue;
        ir_build_before(device, each);
        ir_call_intrinsic(device, "llvm.nvvm.bar.warp.sync", NULL, VALUES(ir_i32(device, UINT32_MAX)));
    }
}

void gpu_order_tile_barriers(struct unit *device) {
    value_list functions = ir_definitions(device);
    FOR_EACH_ITEM (function, functions) {
        const char *name = strstr(symbol_name(function), "18cooperative_groups");
        if (name && strstr(name, "9shfl_impl")) end_with_barrier(device, function);
        if (!name || !strstr(name, "24sync_warps_last_releases")) continue;
        end_with_barrier(device, function);
        FOR_EACH_USE (use, function)
            if (ir_is_callee_use(use)) end_with_barrier(device, ir_function_of(LLVMGetUser(use)));
    }
}
