/* Under -fgpu-rdc, a static variable that the host names gets a name that is unique in the program. clang 22
   leaves the old name, undefined, in the device code that it has written before it meets the host's use:

       static __constant__ int scale;                 @_ZL5scale = external global i32
       __global__ void use() { ... scale ... }        @_ZL5scale__static__1f2e = global i32 0
       int main() { cudaMemcpyToSymbol(scale, ...

   This joins the two. */
#include "passes/compat/clang/faults.h"

#include <string.h>

bool clang_join_statics(struct unit *device) {
    symbol_list symbols = module_symbols(&device->arena, device->module);
    value_list joined = {0};
    FOR_EACH_ITEM (symbol, symbols) {
        const char *name = symbol_name(symbol), *mark = strstr(name, "__static__");
        if (!mark) mark = strstr(name, ".static.");
        if (!mark || !LLVMIsAGlobalVariable(symbol)) continue;
        LLVMValueRef old = LLVMGetNamedGlobalWithLength(device->module, name, (size_t)(mark - name));
        if (!old || !LLVMIsDeclaration(old)) continue;
        LLVMReplaceAllUsesWith(old, symbol);
        LIST_PUSH(&device->arena, &joined, old);
    }
    FOR_EACH_ITEM (old, joined)
        LLVMDeleteGlobal(old);
    return true;
}
