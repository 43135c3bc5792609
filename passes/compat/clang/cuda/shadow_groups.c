/* Without -fgpu-rdc, clang 22 gives each source a host variable of its own to stand for an inline or template
   one of the device, but leaves that in a group. The linker keeps one group, and the other sources then refer
   to a section that is gone:

       template <class T> __device__ T total;       @_Z5totalIiE = internal global i32 undef, comdat */
#include "passes/compat/clang/faults.h"

#include <llvm-c/Comdat.h>

void clang_ungroup_shadows(struct unit *host) {
    for (const char *const *name = (const char *const[]){"__cudaRegisterVar", "__hipRegisterVar", NULL};
         *name; name++) {
        value_list calls = ir_calls_to(host, *name);
        FOR_EACH_ITEM (call, calls) {
            LLVMValueRef shadow = LLVMIsAGlobalVariable(LLVMGetOperand(call, 1));
            if (shadow && symbol_is_local(shadow)) LLVMSetComdat(shadow, NULL);
        }
    }
}
