/* For the stale check, has the host's unoptimized code announce what it does to memory that could be mapped.

       %x = load double, ptr %element      =>      call void @__offcc_sim_host_access(ptr %element, i64 8,
   ...) %x = load double, ptr %element */
#include "config/base/text.h"
#include "passes/simulator/rewrite.h"

/* Each gives up the object that its first argument points to. The last two are operator delete's prefixes. */
static const char *const releases[] = {
    "free", "realloc", "munmap", "omp_target_disassociate_ptr", "acc_unmap_data", "_ZdlPv", "_ZdaPv",
};

struct watching {
    struct unit *host;
    struct map plain_slots, other_slots;
};

/* Mapping a variable takes its address. */
static bool could_be_mapped(struct watching *watching, LLVMValueRef address) {
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != 0) return false;
    if (!LLVMIsAAllocaInst(address)) return true;
    struct arena *arena = &watching->host->arena;
    if (!map_get(&watching->plain_slots, address) && !map_get(&watching->other_slots, address))
        map_add(arena, ir_is_plain_slot(arena, address) ? &watching->plain_slots : &watching->other_slots,
                address);
    return map_get(&watching->other_slots, address);
}

static void announce(struct watching *watching, LLVMValueRef access, LLVMValueRef address, LLVMValueRef size,
                     uint32_t manner) {
    struct unit *host = watching->host;
    if (!could_be_mapped(watching, address)) return;
    ir_call_runtime(host, "__offcc_sim_host_access", host->void_type,
                    VALUES(address, ir_convert(host, size, host->i64), ir_i32(host, manner),
                           sim_source_line(host, access)));
}

static void announce_value(struct watching *watching, LLVMValueRef access, unsigned operand,
                           LLVMValueRef value, uint32_t manner) {
    struct unit *host = watching->host;
    announce(watching, access, LLVMGetOperand(access, operand),
             ir_i64(host, LLVMStoreSizeOfType(host->layout, LLVMTypeOf(value))), manner);
}

static bool is_release(LLVMValueRef call) {
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        const char *rest = text_after(ir_callee_name(call), releases[i]);
        if (rest && (!*rest || *releases[i] == '_'))
            return LLVMGetNumArgOperands(call) &&
                   LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) == LLVMPointerTypeKind;
    }
    return false;
}

/* Its zeros may well be what an earlier object had there, and so would pass for no change. */
static void announce_calloc(struct watching *watching, LLVMValueRef call) {
    struct unit *host = watching->host;
    if (!LLVMIsACallInst(call) || LLVMGetNumArgOperands(call) != 2 || LLVMTypeOf(call) != host->ptr) return;
    ir_build_before(host, LLVMGetNextInstruction(call));
    LLVMValueRef size = LLVMBuildMul(host->builder, ir_convert(host, LLVMGetOperand(call, 0), host->i64),
                                     ir_convert(host, LLVMGetOperand(call, 1), host->i64), "");
    size =
        LLVMBuildSelect(host->builder, LLVMBuildIsNull(host->builder, call, ""), ir_i64(host, 0), size, "");
    announce(watching, call, call, size, SIM_WRITE);
}

static void watch_call(struct watching *watching, LLVMValueRef call) {
    if (LLVMIsAMemIntrinsic(call)) {
        LLVMValueRef size = LLVMGetOperand(call, 2);
        if (!LLVMIsAMemSetInst(call)) announce(watching, call, LLVMGetOperand(call, 1), size, SIM_ONLY_MOVES);
        announce(watching, call, LLVMGetOperand(call, 0), size, SIM_WRITE);
    } else if (is_release(call)) {
        announce(watching, call, LLVMGetOperand(call, 0), ir_i64(watching->host, 1), SIM_GIVES_UP);
    } else if (text_is(ir_callee_name(call), "calloc")) {
        announce_calloc(watching, call);
    }
}

void sim_announce_host_accesses(struct unit *host) {
    struct watching watching = {.host = host};
    value_list instructions = sim_instructions(host);
    FOR_EACH_ITEM (each, instructions) {
        bool updates = LLVMIsAAtomicRMWInst(each) || LLVMIsAAtomicCmpXchgInst(each);
        if (!updates && !LLVMIsALoadInst(each) && !LLVMIsAStoreInst(each) && !ir_callee(each)) continue;
        /* A mapper reads the lengths of its sections, for which the host's values are the right ones. */
        if (text_after(symbol_name(ir_function_of(each)), ".omp_mapper.")) continue;
        ir_build_before(host, each);
        if (LLVMIsALoadInst(each)) {
            announce_value(&watching, each, 0, each, SIM_READ);
        } else if (LLVMIsAStoreInst(each)) {
            announce_value(&watching, each, 1, LLVMGetOperand(each, 0), SIM_WRITE);
        } else if (updates) {
            announce_value(&watching, each, 0, LLVMGetOperand(each, 1), SIM_READ);
            announce_value(&watching, each, 0, LLVMGetOperand(each, 1), SIM_WRITE);
        } else {
            watch_call(&watching, each);
        }
    }
}
