/* clang 22 drops CUDA's __cluster_dims__ and __maxnreg__, so the kernel runs with no clusters, or takes more
   registers than it was to:

       __global__ void __cluster_dims__(2, 1, 1) pairs();

   offcc_cuda.h makes each an annotation, and this makes that an attribute such as "nvvm.cluster_dim"="2,1,1".
 */
#include "config/base/text.h"
#include "passes/compat/clang/faults.h"

enum { ANNOTATED, TEXT, ARGUMENTS = 4 };

bool clang_restore_attributes(struct unit *device) {
    LLVMValueRef list = LLVMGetNamedGlobal(device->module, "llvm.global.annotations");
    for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef row = LLVMGetOperand(LLVMGetInitializer(list), (unsigned)i);
        const char *text = ir_constant_text(&device->arena, ir_strip(LLVMGetOperand(row, TEXT)));
        const char *name = text ? text_after(text, "offcc.") : NULL;
        if (!name) continue;
        LLVMValueRef numbers = LLVMGetInitializer(ir_strip(LLVMGetOperand(row, ARGUMENTS)));
        const char *value = "";
        for (unsigned at = 0; at < LLVMCountStructElementTypes(LLVMTypeOf(numbers)); at++)
            value = arena_format(&device->arena, "%s%s%llu", value, at ? "," : "",
                                 LLVMConstIntGetZExtValue(LLVMGetAggregateElement(numbers, at)));
        ir_set_attribute(device, ir_strip(LLVMGetOperand(row, ANNOTATED)), name, value);
    }
    return true;
}
