/* Expects device code with the runtime linked in. Tells the optimizer as much about the simulator's calls as
   it knows about the intrinsics that they stand for, so that it treats the code around them alike.
   Has code that asks which lanes are with it inlined, even at -O0. */
#include "config/base/text.h"
#include "passes/simulator/rewrite.h"
#include "passes/simulator/simulator.h"

static void add_attribute(struct unit *device, LLVMValueRef function, const char *name) {
    LLVMAddAttributeAtIndex(function, FUNCTION_INDEX,
                            LLVMCreateEnumAttribute(device->context, sim_attribute_kind(name), 0));
}

/* Reading an id involves no other thread, so it may move and merge freely. */
static void free_id_reads(struct unit *device, LLVMValueRef function) {
    unsigned convergent = sim_attribute_kind("convergent");
    LLVMRemoveEnumAttributeAtIndex(function, FUNCTION_INDEX, convergent);
    add_attribute(device, function, "nosync");
    add_attribute(device, function, "speculatable");
    value_list calls = ir_users(&device->arena, function);
    for (size_t i = 0; i < calls.count; i++)
        if (LLVMIsACallInst(calls.items[i]))
            LLVMRemoveCallSiteEnumAttribute(calls.items[i], FUNCTION_INDEX, convergent);
}

/* Lanes count as together when they stop at the same call. Lanes that came to one helper from different
   branches are not, so each branch needs a copy of its own. */
static void inline_callers(struct unit *device, LLVMValueRef callee, value_list *visited) {
    static const char *const obstacles[] = {"optnone", "noinline"};
    value_list calls = ir_users(&device->arena, callee);
    for (size_t i = 0; i < calls.count; i++) {
        if (!LLVMIsACallInst(calls.items[i])) continue;
        LLVMValueRef caller = ir_function_of(calls.items[i]);
        bool seen = false;
        for (size_t j = 0; j < visited->count; j++)
            seen |= visited->items[j] == caller;
        if (seen || symbol_is_kernel(caller)) continue;
        LIST_PUSH(&device->arena, visited, caller);
        for (size_t j = 0; j < COUNT_OF(obstacles); j++)
            LLVMRemoveEnumAttributeAtIndex(caller, FUNCTION_INDEX, sim_attribute_kind(obstacles[j]));
        add_attribute(device, caller, "alwaysinline");
        inline_callers(device, caller, visited);
    }
}

bool simulator_prepare(struct unit *device) {
    value_list inlined = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(device->module); function;
         function = LLVMGetNextFunction(function)) {
        if (sim_depends_on_convergence(function)) inline_callers(device, function, &inlined);
        const char *call = text_after(symbol_name(function), "__offcc_sim_");
        if (!call || !LLVMIsDeclaration(function)) continue;
        add_attribute(device, function, "nounwind");
        add_attribute(device, function, "nocallback");
        if (text_is(call, "id")) free_id_reads(device, function);
    }
    return true;
}
