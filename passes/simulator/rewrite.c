#include "passes/simulator/rewrite.h"

#include "runtime/simulator/image.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_CALL_ARGUMENTS = 5, LOCAL_ALIGNMENT = 16 };

sim_values sim_functions(struct unit *device) {
    sim_values functions = {0};
    for (LLVMValueRef each = LLVMGetFirstFunction(device->module); each; each = LLVMGetNextFunction(each))
        LIST_PUSH(&device->arena, &functions, each);
    return functions;
}

sim_values sim_instructions(struct unit *device) {
    sim_values instructions = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(device->module); function;
         function = LLVMGetNextFunction(function))
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
                 each = LLVMGetNextInstruction(each))
                LIST_PUSH(&device->arena, &instructions, each);
    return instructions;
}

sim_values sim_users(struct unit *device, LLVMValueRef value) {
    sim_values users = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        LIST_PUSH(&device->arena, &users, LLVMGetUser(use));
    return users;
}

const char *sim_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool sim_is_kernel(LLVMValueRef function) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    return !LLVMIsDeclaration(function) &&
           (convention == LLVMPTXKernelCallConv || convention == LLVMAMDGPUKERNELCallConv ||
            convention == LLVMSPIRKERNELCallConv);
}

LLVMValueRef sim_function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

unsigned sim_attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

uint64_t sim_align(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

bool sim_refuse(struct unit *device, LLVMValueRef instruction, const char *what) {
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    size_t size = length;
    if (!size) file = LLVMGetSourceFileName(device->module, &size);
    struct origin origin = {arena_copy(&device->arena, file, size), LLVMGetDebugLocLine(instruction),
                            LLVMGetDebugLocColumn(instruction)};
    return diag_error(origin, "the simulator cannot run %s, in '%s'; avoid it, or build for a real GPU", what,
                      sim_name(sim_function_of(instruction)));
}

void sim_build_before(struct unit *device, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(device->builder, instruction);
    LLVMSetCurrentDebugLocation2(device->builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef sim_build_function(struct unit *device, const char *name, LLVMTypeRef type) {
    LLVMValueRef function = LLVMAddFunction(device->module, name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(device->builder, LLVMAppendBasicBlockInContext(device->context, function, ""));
    LLVMSetCurrentDebugLocation2(device->builder, NULL);
    return function;
}

void sim_replace(LLVMValueRef instruction, LLVMValueRef value) {
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind)
        LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef sim_i32(struct unit *device, uint64_t value) {
    return LLVMConstInt(device->i32, value, false);
}

LLVMValueRef sim_offset(struct unit *device, LLVMValueRef pointer, uint64_t bytes) {
    LLVMValueRef offset = LLVMConstInt(device->i64, bytes, false);
    return LLVMBuildGEP2(device->builder, device->i8, pointer, &offset, 1, "");
}

LLVMValueRef sim_read_id(struct unit *device, LLVMValueRef id) {
    LLVMValueRef ids = LLVMGetNamedGlobal(device->module, SIM_IDS);
    if (!ids) {
        ids = LLVMAddGlobal(device->module, LLVMArrayType2(device->i32, SIM_ID_COUNT), SIM_IDS);
        LLVMSetThreadLocalMode(ids, LLVMInitialExecTLSModel);
    }
    LLVMValueRef address = LLVMBuildGEP2(device->builder, device->i32, ids, &id, 1, "");
    return LLVMBuildLoad2(device->builder, device->i32, address, "");
}

LLVMValueRef sim_new_local(struct unit *device, uint64_t bytes) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(device->builder));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(device->context);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef local = LLVMBuildAlloca(builder, LLVMArrayType2(device->i8, bytes), "");
    LLVMSetAlignment(local, LOCAL_ALIGNMENT);
    LLVMDisposeBuilder(builder);
    return LLVMBuildPointerCast(device->builder, local, device->ptr, "");
}

LLVMValueRef sim_stack_address(struct unit *device) {
    return sim_call(device, device->ptr, "llvm.stacksave.p0", NULL);
}

LLVMValueRef sim_call(struct unit *device, LLVMTypeRef result, const char *name, ...) {
    LLVMValueRef arguments[MAX_CALL_ARGUMENTS];
    LLVMTypeRef types[MAX_CALL_ARGUMENTS];
    unsigned count = 0;
    va_list list;
    va_start(list, name);
    for (LLVMValueRef argument; (argument = va_arg(list, LLVMValueRef)); count++) {
        assert(count < MAX_CALL_ARGUMENTS);
        arguments[count] = argument;
        types[count] = LLVMTypeOf(argument);
    }
    va_end(list);

    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef callee = LLVMGetNamedFunction(device->module, name);
    if (!callee) callee = LLVMAddFunction(device->module, name, type);
    return LLVMBuildCall2(device->builder, type, callee, arguments, count, "");
}
