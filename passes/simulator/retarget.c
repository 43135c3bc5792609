/* The `simulate` pass. It expects optimized NVPTX or AMDGPU code, and leaves x86-64 code for the
   simulator:

       define ptx_kernel void @k(...) {              define void @k(...) {
           %id = call i32 @__offcc_sim_id(i32 0)         %id = load i32, ptr @__offcc_sim_ids
           store double 1.0, ptr %element       =>       if (out of bounds) @__offcc_sim_access(...)
                                                         store double 1.0, ptr %element
                                                     define internal void @k.run(ptr %arguments)

   Address spaces stay in the types: the host's back end takes them all for flat memory. It refuses
   assembly, and intrinsics that have no counterpart. */
#include "config/base/text.h"
#include "passes/image/annotate.h"
#include "passes/image/dialect.h"
#include "passes/image/target.h"
#include "passes/ptx/ptx.h"
#include "passes/simulator/rewrite.h"
#include "passes/simulator/simulator.h"
#include "runtime/simulator/image.h"

#define HOST_LAYOUT "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

/* An empty statement with no operands only fences the compiler, on any target. */
static bool is_gpu_assembly(LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!LLVMIsAInlineAsm(callee)) return false;
    size_t length;
    LLVMGetInlineAsmAsmString(callee, &length);
    return length || LLVMGetNumArgOperands(call) || LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
}

static bool refuse_assembly(struct unit *device) {
    value_list instructions = sim_instructions(device);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef each = instructions.items[i];
        if (!LLVMIsACallBrInst(each) && !(LLVMIsACallInst(each) && is_gpu_assembly(each))) continue;
        bool is_ptx = device->gpu->vendor == VENDOR_NVIDIA && LLVMIsACallInst(each);
        return sim_refuse(device, each, is_ptx ? ptx_explain(device, each) : "inline assembly");
    }
    return true;
}

static bool refuse_clusters(struct unit *device) {
    value_list functions = ir_definitions(device);
    FOR_EACH_ITEM (function, functions) {
        const char *shape = symbol_attribute(&device->arena, function, "nvvm.cluster_dim");
        if (shape && annotate_product(shape) > 1)
            return sim_refuse(device, ir_first_instruction(function), "a cluster of blocks");
    }
    return true;
}

static unsigned host_convention(unsigned convention) {
    return convention == LLVMFastCallConv ? convention : LLVMCCallConv;
}

/* Whether a loop could wait for another thread by repeating this instruction. */
static bool could_spin(LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction)) return LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction);
    return (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) &&
           LLVMGetFirstUse(instruction);
}

/* Kernels pass data between a warp's lanes through volatile shared memory with no barrier, and so count on
   their lockstep. No check reports that, so it has to work. OpenMP gives a program no warps to count on. */
static void keep_lanes_in_step(struct unit *device) {
    if (device->dialect->id == DIALECT_OPENMP) return;
    value_list instructions = sim_instructions(device);
    FOR_EACH_ITEM (each, instructions) {
        if (!(LLVMIsALoadInst(each) || LLVMIsAStoreInst(each)) || !LLVMGetVolatile(each)) continue;
        ir_build_before(device, each);
        LLVMValueRef address = LLVMGetOperand(each, LLVMIsAStoreInst(each) ? 1 : 0);
        sim_call(device, device->void_type, "__offcc_sim_keep_step", ir_i32(device, 0),
                 LLVMBuildPointerCast(device->builder, address, device->ptr, ""), NULL);
    }
}

static void adapt_call(struct unit *device, LLVMValueRef call, uint32_t *sites) {
    LLVMSetInstructionCallConv(call, host_convention(LLVMGetInstructionCallConv(call)));
    const char *callee = symbol_name(LLVMGetCalledValue(call));
    if (text_is_among(callee, "__offcc_sim_barrier __offcc_sim_converge __offcc_sim_keep_step")) {
        LLVMSetOperand(call, 0, ir_i32(device, ++*sites));
    } else if (text_is(callee, "__offcc_sim_id")) {
        ir_build_before(device, call);
        ir_replace(call, sim_read_id(device, LLVMGetOperand(call, 0)));
    }
}

static void adapt_instructions(struct unit *device) {
    uint32_t sites = 0;
    value_list instructions = sim_instructions(device);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef each = instructions.items[i];
        /* The host knows only two scopes, and would drop a fence of any other. */
        if (LLVMIsAtomic(each) && !LLVMIsAtomicSingleThread(each)) LLVMSetAtomicSingleThread(each, false);
        if (could_spin(each)) {
            /* What the read has received is settled before another thread can run. */
            LLVMValueRef next = LLVMGetNextInstruction(each);
            ir_build_before(
                device, text_is(ir_callee_name(next), SIM_ATOMIC_DONE) ? LLVMGetNextInstruction(next) : next);
            sim_call(device, device->void_type, "__offcc_sim_poll", NULL);
        } else if (LLVMIsACallInst(each)) {
            adapt_call(device, each, &sites);
        }
    }
}

static void adapt_definition(struct unit *device, LLVMValueRef function) {
    enum { ASYNCHRONOUS_TABLES = 2 };
    LLVMSetFunctionCallConv(function, host_convention(LLVMGetFunctionCallConv(function)));
    ir_set_attribute(device, function, "target-cpu", SIMULATOR_PROCESSOR);
    ir_set_attribute(device, function, "tune-cpu", "generic");
    ir_set_attribute(device, function, "target-features", "+cx16");
    ir_set_attribute(device, function, "probe-stack", "inline-asm");
    ir_set_number(device, function, "stack-probe-size", SIM_PROBE_BYTES);
    ir_add_kind(device, function, FUNCTION_INDEX, "uwtable", ASYNCHRONOUS_TABLES);

    /* The back end's own calls to memcpy or sin must reach the host's, or the device's would call itself. */
    if (simulator_provides(symbol_name(function)))
        symbol_rename(function, arena_format(&device->arena, "%s.device", symbol_name(function)));
}

/* On a GPU every function is local to its image. Only a new declaration can say otherwise. */
static void redeclare(struct unit *device, LLVMValueRef function) {
    const char *name = arena_string(&device->arena, symbol_name(function));
    symbol_rename(function, "");
    LLVMValueRef import = LLVMAddFunction(device->module, name, LLVMGlobalGetValueType(function));
    LLVMSetLinkage(import, LLVMGetLinkage(function));
    LLVMReplaceAllUsesWith(function, import);
    LLVMDeleteFunction(function);
}

static void adapt_functions(struct unit *device) {
    value_list functions = sim_functions(device);
    for (size_t i = 0; i < functions.count; i++) {
        LLVMValueRef function = functions.items[i];
        if (!LLVMIsDeclaration(function))
            adapt_definition(device, function);
        else if (!LLVMGetIntrinsicID(function))
            redeclare(device, function);
    }
}

/* The host writes to a __constant__ variable, so that cannot lie in read-only memory. */
static void open_constants(struct unit *device) {
    for (LLVMValueRef each = LLVMGetFirstGlobal(device->module); each; each = LLVMGetNextGlobal(each))
        if (LLVMIsExternallyInitialized(each)) LLVMSetGlobalConstant(each, false);
}

/* An image is a shared object, even in a program that is built with -fPIE. */
static void forget_executable(struct unit *device) {
    enum { FLAG_NAME = 1, FLAG_VALUE };
    symbol_list flags = module_metadata(&device->arena, device->module, "llvm.module.flags");
    LLVMMetadataRef name = LLVMMDStringInContext2(device->context, "PIE Level", strlen("PIE Level"));
    FOR_EACH_ITEM (flag, flags)
        if (LLVMValueAsMetadata(LLVMGetOperand(flag, FLAG_NAME)) == name)
            LLVMReplaceMDNodeOperandWith(flag, FLAG_VALUE, LLVMValueAsMetadata(ir_i32(device, 0)));
}

bool simulator_retarget(struct unit *device) {
    /* Nothing will remove unused code from here on. */
    module_delete_array(device->module, "llvm.used");
    module_delete_array(device->module, "llvm.compiler.used");
    if (!refuse_assembly(device) || !refuse_clusters(device)) return false;

    struct sim_shared shared = {0};
    if (sim_has_marked_kernels(device)) {
        sim_count_stacks(device);
        if (device->target->vendor == VENDOR_AMD) sim_mark_spins(device);
    }
    keep_lanes_in_step(device);
    sim_export_outputs(device);
    sim_check_accesses(device);
    sim_gather_constructors(device);
    sim_lower_variadics(device);
    sim_flush_subnormals(device);
    sim_clamp_operations(device);
    if (!sim_flatten_narrow_globals(device) || !sim_place_shared(device, &shared) ||
        !sim_lower_narrow_pointers(device, &shared) || !sim_lower_intrinsics(device, &shared))
        return false;
    sim_export_kernels(device, &shared);
    sim_note_stack_growth(device);
    adapt_instructions(device);
    adapt_functions(device);

    open_constants(device);
    forget_executable(device);
    LLVMSetTarget(device->module, SIMULATOR_TRIPLE);
    LLVMSetDataLayout(device->module, HOST_LAYOUT);
    device->layout = LLVMGetModuleDataLayout(device->module);
    return sim_flatten_debug_locations(device);
}
