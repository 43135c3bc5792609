/* Expects device code with the runtime linked in. Tells the optimizer as much about the simulator's calls as
   it knows about the intrinsics that they stand for, so that it treats the code around them alike. */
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

bool simulator_prepare(struct unit *device) {
    for (LLVMValueRef function = LLVMGetFirstFunction(device->module); function;
         function = LLVMGetNextFunction(function)) {
        const char *call = text_after(sim_name(function), "__offcc_sim_");
        if (!call || !LLVMIsDeclaration(function)) continue;
        add_attribute(device, function, "nounwind");
        add_attribute(device, function, "nocallback");
        if (text_is(call, "id")) free_id_reads(device, function);
    }
    return true;
}
