/* C leaves these undefined, but kernels count on what a GPU's instructions do, and the host's differ:

       (unsigned)-5.0f      Both vendors clamp a real to the integer's range.
       (1u << 32) - 1       NVIDIA's shifts by the width or more lose all bits. AMD's wrap, as the host's do.
 */
#include "passes/ptx/ptx.h"
#include "passes/simulator/rewrite.h"

static unsigned bits_of(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

static LLVMValueRef clamp_conversion(struct unit *device, LLVMValueRef conversion) {
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    bool is_signed = LLVMIsAFPToSIInst(conversion);
    if (device->gpu->vendor != VENDOR_NVIDIA)
        return ir_saturate(device, real, LLVMTypeOf(conversion), is_signed);
    return ptx_convert_to_integer(device, real, LLVMTypeOf(conversion), is_signed,
                                  LLVMGetTypeKind(LLVMTypeOf(real)) == LLVMDoubleTypeKind);
}

static LLVMValueRef clamp_shift(struct unit *device, LLVMValueRef shift) {
    LLVMBuilderRef builder = device->builder;
    LLVMTypeRef type = LLVMTypeOf(shift);
    LLVMValueRef value = LLVMGetOperand(shift, 0), distance = LLVMGetOperand(shift, 1),
                 last = LLVMConstInt(type, bits_of(type) - 1, false);
    LLVMValueRef emptied =
        ir_opcode(shift) == LLVMAShr ? LLVMBuildAShr(builder, value, last, "") : LLVMConstNull(type);
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGT, distance, last, ""), emptied,
                           LLVMBuildBinOp(builder, ir_opcode(shift), value, distance, ""), "");
}

void sim_clamp_operations(struct unit *device) {
    value_list instructions = sim_instructions(device);
    FOR_EACH_ITEM (each, instructions) {
        unsigned bits = bits_of(LLVMTypeOf(each));
        if (bits != 32 && bits != 64) continue;
        LLVMOpcode opcode = ir_opcode(each);
        bool converts = opcode == LLVMFPToSI || opcode == LLVMFPToUI;
        bool shifts = (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) &&
                      device->gpu->vendor == VENDOR_NVIDIA && !LLVMIsAConstant(LLVMGetOperand(each, 1));
        if (!converts && !shifts) continue;
        ir_build_before(device, each);
        ir_replace(each, (converts ? clamp_conversion : clamp_shift)(device, each));
    }
}
