/* A loop around a compare-and-swap starts from a guess, for which CUDA's own guide takes a plain read:

       old = *address;  do { assumed = old; old = atomicCAS(address, assumed, ...); } while (assumed != old);

   The swap finds out a stale guess, so the race check takes such a read for an atomic one. */
#include "passes/simulator/rewrite.h"

enum { EXPECTED = 1 }; /* among a cmpxchg's operands */

struct tracing {
    struct arena *arena;
    struct map seen;
    value_list values;
};

static void trace(struct tracing *tracing, LLVMValueRef value) {
    if (map_add(tracing->arena, &tracing->seen, value)) LIST_PUSH(tracing->arena, &tracing->values, value);
}

static void trace_callers(struct tracing *tracing, LLVMValueRef parameter) {
    unsigned index = ir_parameter_index(parameter);
    FOR_EACH_USE (use, LLVMGetParamParent(parameter))
        if (ir_is_callee_use(use) && index < LLVMGetNumArgOperands(LLVMGetUser(use)))
            trace(tracing, LLVMGetOperand(LLVMGetUser(use), index));
}

static void trace_stores(struct tracing *tracing, LLVMValueRef slot) {
    value_list accesses = ir_accesses(tracing->arena, slot);
    FOR_EACH_ITEM (access, accesses)
        if (LLVMIsAStoreInst(access) && ir_slot_of(access) == slot) trace(tracing, LLVMGetOperand(access, 0));
}

/* Unoptimized code has slots for its variables, and calls such as __float_as_int for its casts. */
static void trace_sources(struct tracing *tracing, LLVMValueRef value) {
    LLVMOpcode opcode = ir_opcode(value);
    if (LLVMIsAArgument(value)) {
        trace_callers(tracing, value);
    } else if (opcode == LLVMLoad && ir_slot_of(value)) {
        trace_stores(tracing, ir_slot_of(value));
    } else if (opcode == LLVMPHI || opcode == LLVMSelect) {
        for (unsigned i = opcode == LLVMSelect; i < (unsigned)LLVMGetNumOperands(value); i++)
            trace(tracing, LLVMGetOperand(value, i));
    } else if (LLVMIsACastInst(value) || opcode == LLVMFreeze ||
               (opcode == LLVMCall && LLVMGetNumArgOperands(value) == 1)) {
        trace(tracing, LLVMGetOperand(value, 0));
    }
}

struct map sim_find_guesses(struct unit *device) {
    struct tracing tracing = {.arena = &device->arena};
    value_list instructions = sim_instructions(device);
    FOR_EACH_ITEM (each, instructions)
        if (LLVMIsAAtomicCmpXchgInst(each)) trace(&tracing, LLVMGetOperand(each, EXPECTED));
    FOR_EACH_ITEM (value, tracing.values)
        trace_sources(&tracing, value);
    return tracing.seen;
}
