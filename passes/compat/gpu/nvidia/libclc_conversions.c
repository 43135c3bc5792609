/* libclc 22's math converts reals to integers that cannot hold them, and counts on what the GPU's instruction
   then gives. To LLVM the result is poison, so with a constant argument expm1(-INFINITY) and
   pown(x, INT_MAX) become anything at all. We ask for what the GPU does:

       %n = fptosi float %x to i32      =>      %n = call i32 @llvm.fptosi.sat.i32.f32(float %x) */
#include "config/base/text.h"
#include "passes/compat/gpu/nvidia/faults.h"
#include "passes/image/dialect.h"
#include "passes/ir/build.h"

/* The convert_ builtins promise nothing out of range, or else test for it. */
static bool may_be_math(LLVMValueRef function) {
    return text_after(symbol_name(function), "_Z") && !strstr(symbol_name(function), "convert_");
}

bool gpu_saturate_libclc_conversions(struct job *job) {
    struct unit *device = &job->unit;
    if (device->dialect->id != DIALECT_OPENCL) return true;
    value_list conversions = {0};
    FOR_EACH_FUNCTION (function, device->module) {
        if (!may_be_math(function)) continue;
        FOR_EACH_INSTRUCTION (each, function)
            if (LLVMIsAFPToSIInst(each)) LIST_PUSH(&device->arena, &conversions, each);
    }
    FOR_EACH_ITEM (each, conversions) {
        ir_build_before(device, each);
        ir_replace(each, ir_saturate(device, LLVMGetOperand(each, 0), LLVMTypeOf(each), true));
    }
    return true;
}
