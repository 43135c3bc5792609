/* clang 22 counts on a captured array to be aligned on the device as it was declared. But libomptarget aligns
   the start of the section that was mapped, so NVIDIA's wide accesses then fault:

       _Alignas(16) float f[64];
       #pragma omp target map(f[1:40])       %f = load ptr, ptr %f.addr, !nonnull, !align 4
       f[4] = 1;                             store float 1.0, ptr %element, align 16

   So an access to a captured variable keeps only the alignment of that variable's type. */
#include "config/base/text.h"
#include "passes/compat/clang/faults.h"
#include "passes/ir/memory.h"

#include <string.h>
#include <sys/param.h>

/* An atomic or volatile access has to stay one. */
static void limit_access(struct unit *device, LLVMValueRef access, uint64_t most) {
    LLVMValueRef value =
        LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 0 : 1);
    if (!memory_is_plain(access)) most = MAX(most, LLVMABISizeOfType(device->layout, LLVMTypeOf(value)));
    if (LLVMGetAlignment(access) > most && !(most & (most - 1))) LLVMSetAlignment(access, (unsigned)most);
}

static void limit_copy(struct unit *device, LLVMValueRef copy, LLVMValueRef pointer, uint64_t most) {
    for (unsigned i = 0; i < 2; i++) {
        LLVMAttributeRef stated = ir_argument_attribute(copy, i, "align");
        if (LLVMGetOperand(copy, i) == pointer && stated && LLVMGetEnumAttributeValue(stated) > most)
            ir_add_kind(device, copy, i + 1, "align", most);
    }
}

static void limit_uses(struct unit *device, LLVMValueRef pointer, uint64_t most) {
    value_list users = ir_accesses(&device->arena, pointer);
    FOR_EACH_ITEM (user, users) {
        if (LLVMIsAGetElementPtrInst(user))
            limit_uses(device, user, most);
        else if (LLVMIsAMemIntrinsic(user))
            limit_copy(device, user, pointer, most);
        else if (memory_address(user) && ir_strip(memory_address(user)) == pointer)
            limit_access(device, user, most);
    }
}

bool clang_mend_section_alignments(struct unit *device) {
    unsigned kind = LLVMGetMDKindIDInContext(device->context, "align", strlen("align"));
    value_list functions = ir_definitions(device);
    FOR_EACH_ITEM (function, functions) {
        const char *name = symbol_name(function);
        if (!text_after(name, "__omp_offloading_") && !strstr(name, "_omp_outlined")) continue;
        FOR_EACH_INSTRUCTION (each, function) {
            /* That is how clang loads a reference, and it states any alignment above 1. */
            if (!ir_slot_of(each) || !ir_is_marked(device, each, "nonnull")) continue;
            LLVMValueRef stated = LLVMGetMetadata(each, kind);
            limit_uses(device, each, stated ? LLVMConstIntGetZExtValue(LLVMGetOperand(stated, 0)) : 1);
        }
    }
    return true;
}
