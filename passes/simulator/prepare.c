/* Expects device code with the runtime linked in. Tells the optimizer as much about the simulator's calls as
   it knows about the intrinsics that they stand for, so that it treats the code around them alike.
   Has code that asks which lanes are with it inlined, even at -O0. */
#include "config/base/text.h"
#include "passes/simulator/rewrite.h"
#include "passes/simulator/simulator.h"

static void add_attribute(struct unit *device, LLVMValueRef function, const char *name) {
    LLVMAddAttributeAtIndex(function, (unsigned)LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(device->context, sim_attribute_kind(name), 0));
}

/* Reading an id involves no other thread, so it may move and merge freely. */
static void free_id_reads(struct unit *device, LLVMValueRef function) {
    unsigned convergent = sim_attribute_kind("convergent");
    LLVMRemoveEnumAttributeAtIndex(function, (unsigned)LLVMAttributeFunctionIndex, convergent);
    add_attribute(device, function, "nosync");
    add_attribute(device, function, "speculatable");
    sim_values calls = sim_users(device, function);
    for (size_t i = 0; i < calls.count; i++)
        if (LLVMIsACallInst(calls.items[i]))
            LLVMRemoveCallSiteEnumAttribute(calls.items[i], (unsigned)LLVMAttributeFunctionIndex, convergent);
}

/* Lanes count as together when they stop at the same call. Lanes that came to one helper from different
   branches are not, so each branch needs a copy of its own. */
static void inline_callers(struct unit *device, LLVMValueRef callee, sim_values *visited) {
    static const char *const obstacles[] = {"optnone", "noinline"};
    sim_values calls = sim_users(device, callee);
    for (size_t i = 0; i < calls.count; i++) {
        if (!LLVMIsACallInst(calls.items[i])) continue;
        LLVMValueRef caller = sim_function_of(calls.items[i]);
        bool seen = false;
        for (size_t j = 0; j < visited->count; j++)
            seen |= visited->items[j] == caller;
        if (seen || sim_is_kernel(caller)) continue;
        LIST_PUSH(&device->arena, visited, caller);
        for (size_t j = 0; j < COUNT_OF(obstacles); j++)
            LLVMRemoveEnumAttributeAtIndex(caller, (unsigned)LLVMAttributeFunctionIndex,
                                           sim_attribute_kind(obstacles[j]));
        add_attribute(device, caller, "alwaysinline");
        inline_callers(device, caller, visited);
    }
}

bool simulator_prepare(struct unit *device) {
    sim_values inlined = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(device->module); function;
         function = LLVMGetNextFunction(function)) {
        if (sim_depends_on_convergence(function)) inline_callers(device, function, &inlined);
        const char *call = text_after(sim_name(function), "__offcc_sim_");
        if (!call || !LLVMIsDeclaration(function)) continue;
        add_attribute(device, function, "nounwind");
        add_attribute(device, function, "nocallback");
        if (text_is(call, "id")) free_id_reads(device, function);
    }
    return true;
}
