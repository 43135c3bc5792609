/* CUDA's atomicAdd and its kin order no other access (CUDA C++ Programming Guide, "Atomic Functions"). But
   clang 22 writes them as sequentially consistent, for the whole system:

       define i32 @_ZL12__iAtomicAddPii(...) { atomicrmw add ptr %p, i32 %v seq_cst }

   The back end ignores that, except that it puts a system's fence before each atomicCAS. And the simulator
   would miss a forgotten __threadfence. So here they release nothing, and atomicCAS has the device's scope.
   They still acquire, because the guide's own way to find the last block has a fence only on the writers'
   side. */
#include "config/base/text.h"
#include "passes/compat/gpu/nvidia/faults.h"
#include "passes/ir/build.h"

/* clang's header has a static function for each type and operation, such as __ullAtomicCAS_block. */
static bool is_clangs_atomic(LLVMValueRef function) {
    const char *name = text_after(symbol_name(function), "_ZL");
    if (name) name = text_after(name + strspn(name, "0123456789"), "__");
    return name && text_after(name + strspn(name, "dfilsu"), "Atomic");
}

bool gpu_relax_cudas_atomics(struct job *job) {
    struct unit *device = &job->unit;
    value_list functions = ir_definitions(device);
    FOR_EACH_ITEM (function, functions) {
        if (!is_clangs_atomic(function)) continue;
        FOR_EACH_INSTRUCTION (each, function) {
            if (LLVMIsAAtomicRMWInst(each)) {
                LLVMSetOrdering(each, LLVMAtomicOrderingAcquire);
                ir_mark(device, each, UNORDERED_MARK);
            }
            if (!LLVMIsAAtomicCmpXchgInst(each)) continue;
            LLVMSetCmpXchgSuccessOrdering(each, LLVMAtomicOrderingAcquire);
            LLVMSetCmpXchgFailureOrdering(each, LLVMAtomicOrderingAcquire);
            LLVMSetAtomicSyncScopeID(each,
                                     LLVMGetSyncScopeID(device->context, "device", sizeof "device" - 1));
        }
    }
    return true;
}
