/* Expects device code with the runtime linked in. Tells the optimizer as much about the simulator's calls as
   it knows about the intrinsics that they stand for, so that it treats the code around them alike.
   Has code that asks which lanes are with it inlined, even at -O0. Readies the image for the checks
   of its accesses to memory. */
#include "config/base/text.h"
#include "config/settings/sim_checks.h"
#include "passes/compat/gpu/amd/faults.h"
#include "passes/compat/gpu/nvidia/faults.h"
#include "passes/embed/entries.h"
#include "passes/ir/memory.h"
#include "passes/ptx/ptx.h"
#include "passes/simulator/rewrite.h"
#include "passes/simulator/simulator.h"
#include "runtime/simulator/image.h"

#include <stdlib.h>

#define CHECKS_ATTRIBUTE "offcc-sim-checks"

void simulator_mark_kernel(struct unit *device, LLVMValueRef kernel, const struct kernel_settings *settings) {
    unsigned chosen = sim_checks_chosen(settings->sim_checks.value);
    ir_set_number(device, kernel, CHECKS_ATTRIBUTE,
                  (chosen & SIM_CHECKS_RACES ? SIM_CHECK_RACES : 0) |
                      (chosen & SIM_CHECKS_STALE ? SIM_CHECK_STALE : 0));
}

uint32_t sim_checks_of(struct unit *device, LLVMValueRef kernel) {
    return (uint32_t)ir_number_attribute(device, kernel, CHECKS_ATTRIBUTE);
}

bool sim_has_marked_kernels(struct unit *device) {
    FOR_EACH_FUNCTION (function, device->module)
        if (symbol_attribute(&device->arena, function, CHECKS_ATTRIBUTE)) return true;
    return false;
}

/* Reading an id involves no other thread, so it may move and merge freely. */
static void free_id_reads(struct unit *device, LLVMValueRef function) {
    ir_remove_kind(function, FUNCTION_INDEX, "convergent");
    ir_add_flag(device, function, "nosync");
    ir_add_flag(device, function, "speculatable");
    value_list calls = ir_users(&device->arena, function);
    for (size_t i = 0; i < calls.count; i++)
        if (LLVMIsACallInst(calls.items[i])) ir_remove_kind(calls.items[i], FUNCTION_INDEX, "convergent");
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
            ir_remove_kind(caller, FUNCTION_INDEX, obstacles[j]);
        ir_add_flag(device, caller, "alwaysinline");
        inline_callers(device, caller, visited);
    }
}

/* clang promises that the whole of a reference's object can be read, though only a part may be mapped. The
   optimizer would then read ahead of the condition that guards a read, and the check would blame the program.
 */
static void forbid_speculation(struct unit *device) {
    static const char *const promises[] = {"dereferenceable", "dereferenceable_or_null"};
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        FOR_EACH_FUNCTION (function, device->module) {
            for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(function); index++)
                ir_remove_kind(function, index, promises[i]);
            FOR_EACH_INSTRUCTION (each, function)
                for (unsigned index = 0; LLVMIsACallInst(each) && index <= LLVMGetNumArgOperands(each);
                     index++)
                    ir_remove_kind(each, index, promises[i]);
        }
    }
}

/* The optimizer may also read a variable ahead of its condition, since a value that races is harmless if it
   goes unused. It does not where a function has this attribute, which by itself does nothing else. */
static void forbid_racing_reads(struct unit *device) {
    bool is_checked = false;
    FOR_EACH_FUNCTION (function, device->module)
        is_checked |= sim_checks_of(device, function) != 0;
    FOR_EACH_FUNCTION (function, device->module)
        if (is_checked && !LLVMIsDeclaration(function)) ir_add_flag(device, function, "sanitize_thread");
}

static bool is_only_comments(const char *text) {
    while (*(text += strspn(text, " \t\n"))) {
        if (*text != ';' && !text_after(text, "//")) return false;
        text = strchrnul(text, '\n');
    }
    return true;
}

/* The operands that the outputs are tied to, in order. Null for an output that is tied to none. */
static value_list tied_operands(struct unit *device, LLVMValueRef call, const char *constraints) {
    value_list tied = {0};
    unsigned operand = 0;
    for (const char *at = constraints; *at && *at != '~'; at = strchrnul(at, ','), at += *at == ',') {
        char *end;
        size_t output = strtoul(at, &end, 10);
        if (end != at && output < tied.count) tied.items[output] = LLVMGetOperand(call, operand);
        if (*at == '=' && at[1] != '*')
            LIST_PUSH(&device->arena, &tied, NULL);
        else
            operand++;
    }
    return tied;
}

static LLVMValueRef pass_through(struct unit *device, LLVMValueRef call, value_list tied) {
    LLVMTypeRef type = LLVMTypeOf(call);
    bool is_several = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < tied.count; i++) {
        LLVMValueRef value = tied.items[i];
        if (!value || LLVMTypeOf(value) != (is_several ? LLVMStructGetTypeAtIndex(type, i) : type))
            return NULL;
        result = is_several ? LLVMBuildInsertValue(device->builder, result, value, i, "") : value;
    }
    return result;
}

/* Programs and ROCm's library pass values through assembly that has no instruction, only to hold the
   optimizer back. What is left of it is a fence for the compiler, if it was one. */
static void drop_commented_assembly(struct unit *device) {
    static const char memory[] = "~{memory}";
    value_list instructions = sim_instructions(device);
    FOR_EACH_ITEM (call, instructions) {
        if (!LLVMIsACallInst(call) || !LLVMIsAInlineAsm(LLVMGetCalledValue(call))) continue;
        size_t length;
        const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
        if (!is_only_comments(arena_copy(&device->arena, text, length))) continue;
        text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
        const char *constraints = arena_copy(&device->arena, text, length);
        value_list tied = tied_operands(device, call, constraints);
        ir_build_before(device, call);
        LLVMValueRef result = tied.count ? pass_through(device, call, tied) : NULL;
        if (tied.count && !result) continue;
        if (!result || strstr(constraints, memory)) {
            LLVMTypeRef type = LLVMFunctionType(device->void_type, NULL, 0, false);
            LLVMValueRef fence = LLVMGetInlineAsm(type, "", 0, memory, strlen(memory), true, false,
                                                  LLVMInlineAsmDialectATT, false);
            LLVMBuildCall2(device->builder, type, fence, NULL, 0, "");
        }
        if (result) LLVMReplaceAllUsesWith(call, result);
        LLVMInstructionEraseFromParent(call);
    }
}

static void export_requirements(struct unit *device) {
    if (!device->host || LLVMGetNamedGlobal(device->module, SIM_UNIFIED_MEMORY)) return;
    entry_list entries = entries_of_host(device->host);
    FOR_EACH_ITEM (entry, entries)
        if (offcc_requires_unified_memory(entry.flags, entry.data))
            LLVMSetInitializer(LLVMAddGlobal(device->module, device->i32, SIM_UNIFIED_MEMORY),
                               ir_i32(device, 1));
}

bool simulator_prepare(struct unit *device) {
    if (device->gpu->vendor == VENDOR_NVIDIA) {
        ptx_translate(device);
        gpu_order_tile_barriers(device);
        gpu_order_look_backs(device);
    } else {
        drop_commented_assembly(device);
        gpu_complete_tile_syncs(device);
    }
    forbid_speculation(device);
    forbid_racing_reads(device);
    export_requirements(device);
    value_list inlined = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(device->module); function;
         function = LLVMGetNextFunction(function)) {
        if (sim_depends_on_convergence(function)) inline_callers(device, function, &inlined);
        const char *call = text_after(symbol_name(function), "__offcc_sim_");
        if (!call || !LLVMIsDeclaration(function)) continue;
        ir_add_flag(device, function, "nounwind");
        ir_add_flag(device, function, "nocallback");
        if (text_is(call, "id")) free_id_reads(device, function);
        if (text_after(call, "shuffle"))
            ir_add_kind(device, function, FUNCTION_INDEX, "memory", MEMORY_ONLY_UNNAMED);
    }
    return true;
}
