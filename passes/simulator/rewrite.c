#include "passes/simulator/rewrite.h"

#include "runtime/simulator/image.h"

#include <assert.h>
#include <stdarg.h>

enum { MAX_CALL_ARGUMENTS = 5, LOCAL_ALIGNMENT = 16 };

value_list sim_functions(struct unit *device) {
    value_list functions = {0};
    FOR_EACH_FUNCTION (each, device->module)
        LIST_PUSH(&device->arena, &functions, each);
    return functions;
}

value_list sim_instructions(struct unit *device) {
    value_list instructions = {0};
    FOR_EACH_FUNCTION (function, device->module)
        FOR_EACH_INSTRUCTION (each, function)
            LIST_PUSH(&device->arena, &instructions, each);
    return instructions;
}

uint64_t sim_align(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

bool sim_refuse(struct unit *device, LLVMValueRef instruction, const char *what) {
    enum { MOST_STEPS = 8 };
    /* A library's own functions may have no names. */
    for (unsigned i = 0; i < MOST_STEPS && !*symbol_name(ir_function_of(instruction)); i++)
        FOR_EACH_USE (use, ir_function_of(instruction))
            if (ir_is_callee_use(use)) instruction = LLVMGetUser(use);
    return diag_error(ir_origin(device, instruction),
                      "the simulator cannot run %s, in '%s'; avoid it, or build for a real GPU", what,
                      symbol_demangle(&device->arena, symbol_name(ir_function_of(instruction))));
}

LLVMValueRef sim_build_function(struct unit *device, const char *name, LLVMTypeRef type) {
    LLVMValueRef function = LLVMAddFunction(device->module, name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_build_at_end(device, ir_add_block(device, function, ""));
    return function;
}

LLVMValueRef sim_thread_local(struct unit *device, const char *name, LLVMTypeRef type) {
    LLVMValueRef variable = LLVMGetNamedGlobal(device->module, name);
    if (variable) return variable;
    variable = LLVMAddGlobal(device->module, type, name);
    LLVMSetThreadLocalMode(variable, LLVMInitialExecTLSModel);
    return variable;
}

LLVMValueRef sim_read_id(struct unit *device, LLVMValueRef id) {
    LLVMValueRef ids = sim_thread_local(device, SIM_IDS, LLVMArrayType2(device->i32, SIM_ID_COUNT));
    LLVMValueRef address = LLVMBuildGEP2(device->builder, device->i32, ids, &id, 1, "");
    return LLVMBuildLoad2(device->builder, device->i32, address, "");
}

LLVMValueRef sim_new_local(struct unit *device, uint64_t bytes) {
    return ir_add_bytes(device, bytes, LOCAL_ALIGNMENT, "");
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

static bool has_constant_indices(LLVMValueRef element) {
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(element); i++)
        if (!LLVMIsAConstantInt(LLVMGetOperand(element, i))) return false;
    return true;
}

struct sim_root sim_find_root(struct unit *device, LLVMValueRef address) {
    struct sim_root root = {ir_strip(address), 0, true};
    while (ir_opcode(root.pointer) == LLVMGetElementPtr) {
        if (has_constant_indices(root.pointer))
            root.offset += LLVMConstIntGetZExtValue(sim_element_offset(device, root.pointer));
        else
            root.is_offset_known = false;
        root.pointer = ir_strip(LLVMGetOperand(root.pointer, 0));
    }
    return root;
}
