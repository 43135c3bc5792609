/* clang 22 accepts CUDA's __cluster_dims__ and then drops it, so the kernel runs with no clusters:

       __global__ void __cluster_dims__(2, 1, 1) pairs();

   offcc_cuda.h makes it an annotation, and this makes that the attribute "nvvm.cluster_dim"="2,1,1". */
#include "config/base/text.h"
#include "passes/compat/clang/faults.h"

enum { ANNOTATED, TEXT, ARGUMENTS = 4 };

bool clang_shape_clusters(struct unit *device) {
    LLVMValueRef list = LLVMGetNamedGlobal(device->module, "llvm.global.annotations");
    for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef row = LLVMGetOperand(LLVMGetInitializer(list), (unsigned)i);
        if (!text_is(ir_constant_text(&device->arena, ir_strip(LLVMGetOperand(row, TEXT))), "offcc.cluster"))
            continue;
        LLVMValueRef sizes = LLVMGetInitializer(ir_strip(LLVMGetOperand(row, ARGUMENTS)));
        const char *shape = "";
        for (unsigned axis = 0; axis < LLVMCountStructElementTypes(LLVMTypeOf(sizes)); axis++)
            shape = arena_format(&device->arena, "%s%s%llu", shape, axis ? "," : "",
                                 LLVMConstIntGetZExtValue(LLVMGetAggregateElement(sizes, axis)));
        ir_set_attribute(device, ir_strip(LLVMGetOperand(row, ANNOTATED)), "nvvm.cluster_dim", shape);
    }
    return true;
}
