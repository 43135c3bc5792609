/* LLVM 22's NVPTX back end drops the ordering of an atomicrmw, so that an unlock by __atomic_exchange_n, or
   an `atomic seq_cst`, publishes nothing. Fences of the same scope stand in:

       atomicrmw xchg ptr %lock, i32 0 release      =>      fence release
                                                            atomicrmw xchg ptr %lock, i32 0 monotonic

   The one before keeps earlier accesses from racing with a thread that sees the update. The one after keeps
   later ones from racing with the thread whose value it read. */
#include "passes/compat/gpu/nvidia/faults.h"
#include "passes/ir/build.h"

static void add_fences(struct unit *device, LLVMValueRef update) {
    LLVMAtomicOrdering ordering = LLVMGetOrdering(update);
    unsigned scope = LLVMGetAtomicSyncScopeID(update);
    bool is_sequential = ordering == LLVMAtomicOrderingSequentiallyConsistent;
    ir_build_before(device, update);
    if (ordering != LLVMAtomicOrderingAcquire)
        LLVMBuildFenceSyncScope(device->builder, is_sequential ? ordering : LLVMAtomicOrderingRelease, scope,
                                "");
    ir_build_before(device, LLVMGetNextInstruction(update));
    if (ordering != LLVMAtomicOrderingRelease)
        LLVMBuildFenceSyncScope(device->builder, LLVMAtomicOrderingAcquire, scope, "");
    LLVMSetOrdering(update, LLVMAtomicOrderingMonotonic);
}

bool gpu_fence_atomic_updates(struct job *job) {
    struct unit *device = &job->unit;
    FOR_EACH_FUNCTION (function, device->module)
        FOR_EACH_INSTRUCTION (each, function)
            if (LLVMIsAAtomicRMWInst(each) && LLVMGetOrdering(each) > LLVMAtomicOrderingMonotonic &&
                !LLVMIsAtomicSingleThread(each) && !ir_is_marked(device, each, UNORDERED_MARK))
                add_fences(device, each);
    return true;
}
