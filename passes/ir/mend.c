/* The `mend` pass: faults in what clang 22 emits for a GPU that would give wrong answers. And `clocks`. */
#include "passes/ir/build.h"
#include "passes/ir/flang.h"
#include "passes/ir/passes.h"

#include <string.h>

/* With debug information a region's function unpacks its parameters for a second one. Where that takes a
   small complex number by address, clang passes the number's bits for the address. */
static void pass_address_of_value(struct unit *device, LLVMValueRef call) {
    unsigned by_value = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i), slot = ir_slot_of(argument);
        if (!slot || LLVMGetAllocatedType(slot) != device->i64 ||
            !LLVMGetEnumAttributeAtIndex(ir_callee(call), i + 1, by_value))
            continue;
        ir_build_before(device, call);
        LLVMSetOperand(call, i, ir_convert(device, slot, LLVMTypeOf(argument)));
    }
}

/* ROCm's older libraries read the clocks with instructions that newer chips do not have. */
bool mend_library_clocks(struct unit *device) {
    static const char *const replacements[][2] = {{"llvm.amdgcn.s.memrealtime", "llvm.readsteadycounter"},
                                                  {"llvm.amdgcn.s.memtime", "llvm.readcyclecounter"}};
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        value_list calls = ir_calls_to(device, replacements[i][0]);
        FOR_EACH_ITEM (call, calls) {
            ir_build_before(device, call);
            ir_replace(call, ir_call_intrinsic(device, replacements[i][1], NULL, NULL, 0));
        }
    }
    return true;
}

bool mend_clangs_code(struct unit *device) {
    if (flang_made(device)) return flang_mend(device);
    FOR_EACH_FUNCTION (function, device->module) {
        if (!strstr(symbol_name(function), "_debug__")) continue;
        FOR_EACH_USE (use, function)
            if (ir_is_callee_use(use)) pass_address_of_value(device, LLVMGetUser(use));
    }
    return true;
}
