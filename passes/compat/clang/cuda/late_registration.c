/* clang 22 registers a CUDA or HIP source's kernels and variables after that source's own constructors, which
   therefore cannot launch a kernel or copy to a symbol. nvcc registers first.

       struct Table { Table() { fill<<<1, 1>>>(); } } table;

       @llvm.global_ctors = [{ i32 65535, ptr @_GLOBAL__sub_I_table.cu },
                             { i32 65535, ptr @__cuda_module_ctor }]

   The second gets the priority of all our registrations. Being undone last, it also outlasts the
   destructors. */
#include "config/base/text.h"
#include "passes/compat/clang/faults.h"

enum { PRIORITY, FUNCTION, KEY };

void clang_register_first(struct unit *host, unsigned priority) {
    LLVMValueRef list = LLVMGetNamedGlobal(host->module, "llvm.global_ctors");
    if (!list) return;
    LLVMValueRef all = LLVMGetInitializer(list);
    value_list rows = {0};
    for (unsigned i = 0; i < LLVMGetArrayLength2(LLVMTypeOf(all)); i++) {
        LLVMValueRef row = LLVMGetAggregateElement(all, i), function = LLVMGetAggregateElement(row, FUNCTION);
        if (text_is_among(symbol_name(function), "__cuda_module_ctor __hip_module_ctor"))
            row = LLVMConstStructInContext(
                host->context, VALUES(ir_i32(host, priority), function, LLVMGetAggregateElement(row, KEY)),
                false);
        LIST_PUSH(&host->arena, &rows, row);
    }
    LLVMSetInitializer(list, LLVMConstArray2(LLVMGetElementType(LLVMTypeOf(all)), rows.items, rows.count));
}
