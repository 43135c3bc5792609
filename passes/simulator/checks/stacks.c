/* Has functions that recurse or have large frames tell the simulator how much stack a GPU would give them.

       define i32 @walk(i32 %n) {           =>      %used = call i64 @__offcc_sim_grow_stack(i64 264, ...)
           %kept = alloca [64 x i32]                ...
           ...                                      call void @__offcc_sim_shrink_stack(i64 %used)
           ret i32 %sum                             ret i32 %sum

   The host's frames are no guide. The count leaves out spills, so a thread that exceeds it would on any GPU.
 */
#include "passes/compat/gpu/stack_needs.h"
#include "passes/simulator/rewrite.h"

#include <sys/param.h>

enum { LARGE_FRAME_BYTES = 4096, RETURN_ADDRESS_BYTES = 8 };

static bool has_lifetime(LLVMValueRef slot) {
    FOR_EACH_USE (use, slot)
        if (ir_is_lifetime_marker(LLVMGetUser(use))) return true;
    return false;
}

/* The back end may let all slots that have lifetimes share their room. */
static uint64_t least_frame(const struct unit *device, LLVMValueRef function) {
    uint64_t lasting = 0, passing = 0;
    FOR_EACH_IN_BLOCK (each, LLVMGetEntryBasicBlock(function)) {
        if (!LLVMIsAAllocaInst(each) || stack_slot_is_dynamic(each)) continue;
        if (has_lifetime(each))
            passing = MAX(passing, ir_slot_size(device, each));
        else
            lasting += ir_slot_size(device, each);
    }
    return lasting + passing;
}

/* `planned` is what the GPU's compiler sets aside for sure. Only what grows beyond that needs more room. */
static LLVMValueRef grow(struct unit *device, LLVMValueRef bytes, uint64_t planned, LLVMValueRef culprit) {
    return sim_call(device, device->i64, "__offcc_sim_grow_stack", bytes, ir_i64(device, planned),
                    ir_i64(device, device->gpu->stack_bytes), sim_source_line(device, culprit), NULL);
}

static void shrink(struct unit *device, LLVMValueRef used) {
    sim_call(device, device->void_type, "__offcc_sim_shrink_stack", used, NULL);
}

static void count_frame(struct unit *device, LLVMValueRef function, uint64_t bytes, uint64_t planned) {
    ir_build_after_slots(device, function);
    LLVMValueRef used = grow(device, ir_i64(device, bytes), planned, function);
    FOR_EACH_INSTRUCTION (each, function) {
        if (!LLVMIsAReturnInst(each)) continue;
        LLVMValueRef last = LLVMGetPreviousInstruction(each);
        bool must_be_last =
            last && LLVMIsACallInst(last) && LLVMGetTailCallKind(last) == LLVMTailCallKindMustTail;
        ir_build_before(device, must_be_last ? last : each);
        shrink(device, used);
    }
}

/* Such a slot must fit when it is made. It is not counted after that, since its end is hard to find. */
static void check_dynamic_slots(struct unit *device, LLVMValueRef function, uint64_t planned) {
    FOR_EACH_INSTRUCTION (each, function) {
        if (!LLVMIsAAllocaInst(each) || !stack_slot_is_dynamic(each)) continue;
        ir_build_before(device, each);
        LLVMValueRef size = ir_i64(device, LLVMABISizeOfType(device->layout, LLVMGetAllocatedType(each)));
        LLVMValueRef count = ir_convert(device, LLVMGetOperand(each, 0), device->i64);
        shrink(device, grow(device, LLVMBuildMul(device->builder, count, size, ""), planned, each));
    }
}

void sim_count_stacks(struct unit *device) {
    struct stack_needs needs = stack_needs_of(device);
    value_list functions = ir_definitions(device);
    uint64_t planned = 0;
    FOR_EACH_ITEM (function, functions)
        planned = MAX(planned, stack_need_of(&needs, function)->whole);
    FOR_EACH_ITEM (function, functions) {
        bool recurses = stack_need_of(&needs, function)->recurses && !symbol_is_kernel(function);
        uint64_t frame = least_frame(device, function);
        check_dynamic_slots(device, function, planned);
        if (recurses || frame >= LARGE_FRAME_BYTES)
            count_frame(device, function, frame + (recurses ? RETURN_ADDRESS_BYTES : 0), planned);
    }
}
