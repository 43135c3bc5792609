/* Exports, for each kernel where that can be told, the pointers among its arguments that it may write
   through. The race check then need not hear of reads from any other allocation.

       kernel(ptr %a, ptr %b, ptr byval({i64, ptr}) %view)     @kernel.outputs = {2, {0, 0}, {2, 8}}
           view.data[i] = a[i] = b[i]                    =>

   A kernel that writes through a pointer from anywhere else, such as from memory, gets no such list. */
#include "passes/ir/graph.h"
#include "passes/ir/memory.h"
#include "passes/simulator/rewrite.h"
#include "runtime/simulator/image.h"

struct search {
    struct unit *device;
    struct arena arena;
    LLVMValueRef kernel;
    struct functions reach;
    value_list pointers; /* that a write's address may be made from */
    struct map seen;
    value_list outputs; /* each a constant `struct sim_output` */
};

static void follow(struct search *search, LLVMValueRef pointer) {
    if (map_add(&search->arena, &search->seen, pointer))
        LIST_PUSH(&search->arena, &search->pointers, pointer);
}

static void add_output(struct search *search, LLVMValueRef parameter, uint64_t offset) {
    struct unit *device = search->device;
    LLVMValueRef fields[] = {ir_i32(device, ir_parameter_index(parameter)), ir_i32(device, offset)};
    LLVMValueRef output = LLVMConstArray2(device->i32, fields, COUNT_OF(fields));
    if (map_add(&search->arena, &search->seen, output)) LIST_PUSH(&search->arena, &search->outputs, output);
}

static bool is_kernels_struct(const struct search *search, LLVMValueRef value) {
    return LLVMIsAArgument(value) && LLVMGetParamParent(value) == search->kernel &&
           (ir_parameter_attribute(value, "byval") || ir_parameter_attribute(value, "byref"));
}

static bool follow_parameter(struct search *search, LLVMValueRef parameter) {
    LLVMValueRef function = LLVMGetParamParent(parameter);
    /* A write to such a struct could change the pointers in it. */
    if (is_kernels_struct(search, parameter)) return false;
    if (function == search->kernel) add_output(search, parameter, 0);
    FOR_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        if (!ir_is_callee_use(use)) {
            if (function != search->kernel) return false;
        } else if (functions_have(&search->reach, ir_function_of(call))) {
            if (ir_parameter_index(parameter) >= LLVMGetNumArgOperands(call)) return false;
            follow(search, LLVMGetOperand(call, ir_parameter_index(parameter)));
        }
    }
    return true;
}

static bool follow_load(struct search *search, LLVMValueRef load) {
    struct sim_root root = sim_find_root(search->device, LLVMGetOperand(load, 0));
    if (root.is_offset_known && is_kernels_struct(search, root.pointer)) {
        add_output(search, root.pointer, root.offset);
        return true;
    }
    LLVMValueRef slot = ir_slot_of(load);
    if (!slot || !ir_is_plain_slot(&search->arena, slot)) return false;
    value_list accesses = ir_accesses(&search->arena, slot);
    FOR_EACH_ITEM (access, accesses)
        if (LLVMIsAStoreInst(access)) follow(search, LLVMGetOperand(access, 0));
    return true;
}

static bool follow_result(struct search *search, LLVMValueRef callee) {
    if (!callee || LLVMIsDeclaration(callee)) return false;
    FOR_EACH_INSTRUCTION (each, callee)
        if (LLVMIsAReturnInst(each) && LLVMGetNumOperands(each)) follow(search, LLVMGetOperand(each, 0));
    return true;
}

static bool is_in_no_allocation(LLVMValueRef pointer) {
    LLVMTypeRef type = LLVMTypeOf(pointer);
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind) return false;
    return LLVMGetPointerAddressSpace(type) == SHARED_SPACE || ir_is_stack_pointer(type) ||
           LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer) || LLVMIsNull(pointer) ||
           LLVMIsUndef(pointer);
}

/* Takes one step back. False if it cannot be told where the pointer comes from. */
static bool follow_sources(struct search *search, LLVMValueRef pointer) {
    if (is_in_no_allocation(pointer)) return true;
    if (LLVMABISizeOfType(search->device->layout, LLVMTypeOf(pointer)) != sizeof(void *)) return false;
    if (LLVMIsAArgument(pointer)) return follow_parameter(search, pointer);
    LLVMOpcode opcode = ir_opcode(pointer);
    switch (opcode) {
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast:
    case LLVMIntToPtr:
    case LLVMPtrToInt:
    case LLVMFreeze:
        follow(search, LLVMGetOperand(pointer, 0));
        return true;
    case LLVMPHI:
    case LLVMSelect:
        for (unsigned i = opcode == LLVMSelect; i < (unsigned)LLVMGetNumOperands(pointer); i++)
            follow(search, LLVMGetOperand(pointer, i));
        return true;
    case LLVMLoad:
        return follow_load(search, pointer);
    case LLVMCall:
        return follow_result(search, ir_callee(pointer));
    default:
        return false;
    }
}

static bool find_outputs(struct search *search) {
    FOR_EACH_ITEM (function, search->reach.list)
        FOR_EACH_INSTRUCTION (each, function) {
            if (LLVMIsAMemIntrinsic(each)) follow(search, LLVMGetOperand(each, 0));
            if (memory_address(each) && !LLVMIsALoadInst(each)) follow(search, memory_address(each));
        }
    FOR_EACH_ITEM (pointer, search->pointers)
        if (!follow_sources(search, pointer)) return false;
    return true;
}

void sim_export_outputs(struct unit *device) {
    struct graph graph = graph_of(device);
    value_list functions = ir_definitions(device);
    FOR_EACH_ITEM (kernel, functions) {
        if (!symbol_is_kernel(kernel)) continue;
        struct search search = {device, .kernel = kernel, .reach = graph_reach(&graph, kernel, INTO_REGIONS)};
        if (find_outputs(&search))
            sim_export_struct(device, kernel, SIM_OUTPUTS_SUFFIX,
                              VALUES(ir_i32(device, search.outputs.count),
                                     LLVMConstArray2(LLVMArrayType2(device->i32, 2), search.outputs.items,
                                                     search.outputs.count)));
        arena_free(&search.arena);
    }
}
