/* In ROCm 5.2.3's ocml.bc the sine of every finite half is NaN, as its test for infinities is inverted:

       %finite = call i1 @llvm.amdgcn.class.f16(half %x, i32 504)
       %bad = select i1 %checking, i1 %finite, i1 false
       %result = select i1 %bad, half 0xH7E00, half %sine

   We ask for the other classes instead. ROCm 6.4.3 is right, and has no such code. */
#include "config/base/text.h"
#include "passes/compat/gpu/amd/faults.h"
#include "passes/ir/build.h"

enum { FINITE = 0x1f8, ALL_CLASSES = 0x3ff };

static bool is_taken_for_bad(LLVMValueRef test) {
    LLVMUseRef use = LLVMGetFirstUse(test);
    LLVMValueRef user = use ? LLVMGetUser(use) : NULL;
    if (!user || !LLVMIsASelectInst(user)) return false;
    /* The first select may have been folded by now. */
    return LLVMGetOperand(user, 0) == test
               ? LLVMIsAConstantFP(LLVMGetOperand(user, 1)) != NULL
               : LLVMGetOperand(user, 1) == test && ir_is_integer(LLVMGetOperand(user, 2), 0);
}

bool gpu_mend_half_sine(struct job *job) {
    struct unit *device = &job->unit;
    value_list tests = ir_calls_to(device, "llvm.amdgcn.class.f16");
    FOR_EACH_ITEM (test, tests)
        if (text_after(symbol_name(ir_function_of(test)), "__ocml_sin_") &&
            ir_is_integer(LLVMGetOperand(test, 1), FINITE) && is_taken_for_bad(test))
            LLVMSetOperand(test, 1, ir_i32(device, ALL_CLASSES & ~FINITE));
    return true;
}
