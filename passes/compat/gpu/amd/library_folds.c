/* LLVM 22's optimizer for AMD takes any function with the mangled name of an OpenCL builtin for that builtin,
   in every language, and some of its folds forget the special values:

       float mad(float a, float b, float c) { return a + b + c; }      mad(3, 3, 3) becomes 12
       pow(fabs(x), y)     becomes powr, to which 0 to the power of 0 is NaN
       powr(x, 2)          becomes x * x, even for a negative x
       rootn(x, 2)         becomes sqrt(x), which keeps the sign of a zero
       exp((half4)(1))     becomes the bits of four doubles

   It leaves alone what is marked `nobuiltin`. We keep its sound folds, such as pow(x, 2) to x * x. */
#include "config/base/text.h"
#include "passes/compat/gpu/amd/faults.h"
#include "passes/image/dialect.h"
#include "passes/ir/build.h"

#include <ctype.h>
#include <math.h>

enum { NO_SPECIAL_VALUES = LLVMFastMathNoNaNs | LLVMFastMathNoInfs | LLVMFastMathNoSignedZeros };

static bool could_be_builtin(LLVMValueRef function) {
    const char *name = text_after(symbol_name(function), "_Z");
    return name && isdigit((unsigned char)*name);
}

static bool is_whole_constant(LLVMValueRef value) {
    if (!LLVMIsAConstantFP(value) || LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind) return false;
    LLVMBool is_rounded;
    double number = LLVMConstRealGetDouble(value, &is_rounded);
    return fabs(number) < INT32_MAX && number == (int32_t)number;
}

static bool has_whole_lanes(LLVMValueRef value) {
    if (!LLVMIsAConstantDataVector(value)) return is_whole_constant(value);
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(value)); i++)
        if (!is_whole_constant(LLVMGetAggregateElement(value, i))) return false;
    return true;
}

static bool folds_wrongly(LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    if (strstr(name, "Dh")) return true; /* it has a half among its parameters */
    if (!LLVMCanValueUseFastMathFlags(call) ||
        (LLVMGetFastMathFlags(call) & NO_SPECIAL_VALUES) == NO_SPECIAL_VALUES)
        return false;
    if (text_after(name, "_Z3pow")) return !has_whole_lanes(LLVMGetOperand(call, 1));
    return text_after(name, "_Z4powr") || text_after(name, "_Z9half_powr") || text_after(name, "_Z5rootn");
}

/* For OpenCL, before the builtins are linked: what is defined by then is the user's. */
void gpu_limit_builtin_folds(struct unit *device) {
    FOR_EACH_FUNCTION (each, device->module) {
        if (!could_be_builtin(each)) continue;
        if (!LLVMIsDeclaration(each)) ir_add_flag(device, each, "nobuiltin");
        FOR_EACH_USE (use, each)
            if (LLVMIsACallInst(LLVMGetUser(use)) && folds_wrongly(LLVMGetUser(use)))
                ir_add_flag(device, LLVMGetUser(use), "nobuiltin");
    }
}

bool gpu_forbid_builtin_folds(struct job *job) {
    if (job->unit.dialect->id == DIALECT_OPENCL) return true;
    FOR_EACH_FUNCTION (each, job->unit.module)
        if (could_be_builtin(each)) ir_add_flag(&job->unit, each, "nobuiltin");
    return true;
}
