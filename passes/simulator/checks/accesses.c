/* Expects optimized code whose variables are still apart, and has the simulator told of each fence, and of
   each access to memory but those that are plainly within a local or a constant. Coming after the optimizer,
   the checks cannot change what it makes, and find few accesses left; simulator_prepare has seen to it that
   none of those is a guess. */
#include "config/base/text.h"
#include "passes/image/dialect.h"
#include "passes/ptx/ptx.h"
#include "passes/simulator/rewrite.h"
#include "runtime/simulator/image.h"

#include <string.h>

#define QUICK_CHECK "check.quick"
#define ACCESS_CALL "__offcc_sim_access"

struct checking {
    struct unit *device;
    LLVMValueRef access;
    LLVMValueRef quick_check; /* null where every check is a call */
    uint32_t count;
    struct map guesses;
};

/* 0 if this is no variable, or its size is not known. */
static uint64_t variable_size(const struct unit *device, LLVMValueRef pointer) {
    if (LLVMIsAAllocaInst(pointer)) return ir_slot_size(device, pointer);
    if (!LLVMIsAGlobalVariable(pointer) || LLVMIsDeclaration(pointer)) return 0;
    return LLVMABISizeOfType(device->layout, LLVMGlobalGetValueType(pointer));
}

static bool is_plainly_within(struct sim_root root, LLVMValueRef size, uint64_t room) {
    return root.is_offset_known && LLVMIsAConstantInt(size) && root.offset < room &&
           LLVMConstIntGetZExtValue(size) <= room - root.offset;
}

/* What a plain write tells of its bytes: one of the SIM_VALUE_IS bits, and the value that goes with that. */
struct written {
    uint32_t manner;
    LLVMValueRef value;
};

static struct written describe_stored(struct unit *device, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    uint64_t size = LLVMStoreSizeOfType(device->layout, type);
    bool is_real = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    if (is_real)
        value = LLVMBuildBitCast(device->builder, value,
                                 LLVMIntTypeInContext(device->context, (unsigned)size * 8), "");
    if (kind == LLVMPointerTypeKind && size == sizeof(void *))
        return (struct written){SIM_VALUE_IS_BYTES,
                                LLVMBuildPtrToInt(device->builder, value, device->i64, "")};
    if (is_real || (kind == LLVMIntegerTypeKind && size <= sizeof(uint64_t)))
        return (struct written){SIM_VALUE_IS_BYTES,
                                LLVMBuildZExtOrBitCast(device->builder, value, device->i64, "")};
    LLVMValueRef room = sim_new_local(device, size);
    LLVMSetAlignment(LLVMBuildStore(device->builder, value, room), 1);
    return (struct written){SIM_VALUE_IS_SOURCE, ir_convert(device, room, device->i64)};
}

static struct written describe_written(struct unit *device, LLVMValueRef access) {
    if (LLVMIsAStoreInst(access)) return describe_stored(device, LLVMGetOperand(access, 0));
    LLVMValueRef operand = LLVMGetOperand(access, 1);
    if (LLVMIsAMemSetInst(access))
        return (struct written){SIM_VALUE_IS_FILL, LLVMBuildZExt(device->builder, operand, device->i64, "")};
    if (!LLVMIsAMemCpyInst(access)) return (struct written){0, ir_i64(device, 0)};
    return (struct written){SIM_VALUE_IS_SOURCE,
                            ir_convert(device, ir_convert(device, operand, device->ptr), device->i64)};
}

/* Where a loop reads and writes a variable under a condition, the optimizer has every thread read it ahead of
   the loop, and knows the load by this name. Only the threads that then write it have read it in the source.
 */
static bool is_read_ahead(LLVMValueRef access, struct sim_root root) {
    return LLVMIsALoadInst(access) && LLVMIsAGlobalVariable(root.pointer) &&
           strstr(symbol_name(access), ".promoted");
}

static bool follows_read_ahead(LLVMValueRef store, struct sim_root root) {
    if (!LLVMIsAGlobalVariable(root.pointer)) return false;
    LLVMValueRef address = LLVMGetOperand(store, 1);
    FOR_EACH_USE (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_read_ahead(user, root) && ir_function_of(user) == ir_function_of(store)) return true;
    }
    return false;
}

static uint64_t stated_alignment(LLVMValueRef access, unsigned operand) {
    if (!LLVMIsACallInst(access)) return LLVMGetAlignment(access);
    LLVMAttributeRef stated = ir_argument_attribute(access, operand, "align");
    return stated ? LLVMGetEnumAttributeValue(stated) : 1;
}

/* AMD's GPUs take any address. */
static uint32_t manner_of_alignment(const struct unit *device, LLVMValueRef access, unsigned operand) {
    if (device->gpu->vendor != VENDOR_NVIDIA) return 0;
    return SIM_ALIGNMENT * (uint32_t)__builtin_ctzll(stated_alignment(access, operand) | SIM_MOST_ALIGNMENT);
}

/* Whether these bits of an address stay the same throughout a launch. The simulator sees a site's first
 * access, so the others then need no test. */
static bool has_steady_bits(struct unit *device, LLVMValueRef address, uint32_t bits) {
    for (address = ir_strip(address); ir_opcode(address) == LLVMGetElementPtr;
         address = ir_strip(LLVMGetOperand(address, 0)))
        if (LLVMGetNumOperands(address) != 2 ||
            LLVMABISizeOfType(device->layout, LLVMGetGEPSourceElementType(address)) & bits)
            return false;
    return LLVMIsAArgument(address) && symbol_is_kernel(LLVMGetParamParent(address));
}

static void check_bytes(struct checking *checking, unsigned operand, LLVMValueRef size, uint32_t manner) {
    struct unit *device = checking->device;
    LLVMValueRef access = checking->access, address = LLVMGetOperand(access, operand);
    ir_build_before(device, access);
    struct sim_root root = sim_find_root(device, address);
    uint64_t room = variable_size(device, root.pointer);
    bool is_within = is_plainly_within(root, size, room);
    bool concerns_others =
        !room || (LLVMIsAGlobalVariable(root.pointer) && !LLVMIsGlobalConstant(root.pointer));
    if (is_within && !concerns_others) return;

    address = ir_convert(device, address, device->ptr);
    size = ir_convert(device, size, device->i64);
    uint32_t site = checking->count++ * SIM_ACCESS_KINDS % SIM_SITES + manner % SIM_ACCESS_KINDS;
    if (room && !is_within)
        ir_call_runtime(device, "__offcc_sim_check_variable", device->void_type,
                        VALUES(address, size, ir_i32(device, site),
                               sim_source_line(device, sim_nearest_with_line(access)),
                               ir_convert(device, root.pointer, device->ptr), ir_i64(device, room)));
    if (!concerns_others || is_read_ahead(access, root)) return;

    if (LLVMIsAStoreInst(access) && follows_read_ahead(access, root)) manner |= SIM_ALSO_READS;
    if (!is_within) manner |= manner_of_alignment(device, access, operand);
    uint32_t low_bits = sim_alignment_of(manner) - 1;
    if (has_steady_bits(device, LLVMGetOperand(access, operand), low_bits)) low_bits = 0;
    struct written written = {0, ir_i64(device, 0)};
    if (manner & SIM_WRITE && !(manner & SIM_ATOMIC)) written = describe_written(device, access);
    LLVMValueRef arguments[] = {address,
                                size,
                                ir_i32(device, site | manner | written.manner),
                                sim_place(device, access, root.pointer),
                                written.value,
                                ir_i64(device, low_bits)};
    if (checking->quick_check && LLVMIsAConstant(size) && !(manner & SIM_ATOMIC))
        ir_call(device, checking->quick_check, arguments, COUNT_OF(arguments));
    else
        ir_call_runtime(device, ACCESS_CALL, device->void_type, arguments, COUNT_OF(arguments) - 1);
    if (manner & SIM_ATOMIC && !LLVMIsAStoreInst(access)) {
        ir_build_before(device, LLVMGetNextInstruction(access));
        sim_call(device, device->void_type, SIM_ATOMIC_DONE, NULL);
    }
}

static uint32_t manner_of_ordering(LLVMAtomicOrdering ordering) {
    if (ordering == LLVMAtomicOrderingAcquire) return SIM_ACQUIRES;
    if (ordering == LLVMAtomicOrderingRelease) return SIM_RELEASES;
    return ordering >= LLVMAtomicOrderingAcquireRelease ? SIM_ACQUIRES | SIM_RELEASES : 0;
}

/* The race check knows no scope narrower than a team. */
static uint32_t manner_of_scope(struct unit *device, LLVMValueRef atomic) {
    static const char *const narrow[] = {"singlethread",     "block",     "workgroup",
                                         "workgroup-one-as", "wavefront", "wavefront-one-as"};
    for (size_t i = 0; i < COUNT_OF(narrow); i++)
        if (LLVMGetAtomicSyncScopeID(atomic) ==
            LLVMGetSyncScopeID(device->context, narrow[i], strlen(narrow[i])))
            return SIM_TEAM_SCOPE;
    return 0;
}

static uint32_t manner_of(struct unit *device, LLVMValueRef access) {
    if (!LLVMIsAtomic(access)) return LLVMGetVolatile(access) ? SIM_ATOMIC : 0;
    uint32_t manner = SIM_ATOMIC | manner_of_scope(device, access);
    if (!LLVMIsAAtomicCmpXchgInst(access))
        manner |= manner_of_ordering(LLVMGetOrdering(access));
    else
        manner |= manner_of_ordering(LLVMGetCmpXchgSuccessOrdering(access)) |
                  manner_of_ordering(LLVMGetCmpXchgFailureOrdering(access));
    if (LLVMIsALoadInst(access)) return manner & ~(uint32_t)SIM_RELEASES;
    if (LLVMIsAStoreInst(access)) return manner & ~(uint32_t)SIM_ACQUIRES;
    /* As in CUDA, for the reason in compat/gpu/nvidia/relaxed_atomics.c. */
    return device->dialect->id == DIALECT_HIP ? manner | SIM_ACQUIRES : manner;
}

/* Whether the value is only stored, whole or with some bits changed. With `home`, only to that address. */
static bool is_only_stored(LLVMValueRef value, LLVMValueRef home, unsigned depth) {
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = ir_opcode(user);
        bool passes_on = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMPHI ||
                         opcode == LLVMBitCast || opcode == LLVMFreeze ||
                         (opcode == LLVMSelect && LLVMGetOperand(user, 0) != value);
        bool stores = opcode == LLVMStore && LLVMGetOperand(user, 1) != value &&
                      (!home || LLVMGetOperand(user, 1) == home);
        if (!stores && !(passes_on && depth && is_only_stored(user, home, depth - 1))) return false;
    }
    return true;
}

/* The optimizer makes loads and stores of a struct's copy. Without it, only a bit-field's store has a load.
 */
static bool only_moves(const struct unit *device, LLVMValueRef access) {
    enum { MOST_STEPS = 5 };
    bool is_exchange =
        LLVMIsAAtomicRMWInst(access) && LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg;
    return (LLVMIsALoadInst(access) || is_exchange) &&
           is_only_stored(access, device->optimization == '0' ? LLVMGetOperand(access, 0) : NULL, MOST_STEPS);
}

static void check_value(struct checking *checking, unsigned operand, LLVMValueRef value, uint32_t kind) {
    struct unit *device = checking->device;
    uint64_t size = LLVMStoreSizeOfType(device->layout, LLVMTypeOf(value));
    if (only_moves(device, checking->access)) kind |= SIM_ONLY_MOVES;
    check_bytes(checking, operand, ir_i64(device, size), kind | manner_of(device, checking->access));
}

void sim_announce_fence(struct unit *device, uint32_t manner) {
    sim_call(device, device->void_type, "__offcc_sim_fence", ir_i32(device, manner), NULL);
}

static bool is_barrier(LLVMValueRef instruction) {
    return instruction && text_is(ir_callee_name(instruction), "llvm.amdgcn.s.barrier");
}

/* The fences on both sides of AMD's barrier add nothing to what the simulator makes of that. */
static void check_fence(struct unit *device, LLVMValueRef fence) {
    uint32_t scope = manner_of_scope(device, fence);
    bool is_at_barrier =
        is_barrier(LLVMGetNextInstruction(fence)) || is_barrier(LLVMGetPreviousInstruction(fence));
    if (LLVMIsAtomicSingleThread(fence) || (scope && is_at_barrier)) return;
    ir_build_before(device, fence);
    sim_announce_fence(device, scope | manner_of_ordering(LLVMGetOrdering(fence)));
}

/* Passing an argument by value reads it. */
static void check_copied_arguments(struct checking *checking, LLVMValueRef call) {
    struct unit *device = checking->device;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMAttributeRef copied = ir_argument_attribute(call, i, "byval");
        if (!copied) continue;
        uint64_t size = LLVMABISizeOfType(device->layout, LLVMGetTypeAttributeValue(copied));
        check_bytes(checking, i, ir_i64(device, size), SIM_READ | SIM_ONLY_MOVES);
    }
}

static void check_instruction(struct checking *checking, LLVMValueRef access) {
    checking->access = access;
    if (LLVMIsALoadInst(access)) {
        check_value(checking, 0, access,
                    map_get(&checking->guesses, access) ? SIM_READ | SIM_ATOMIC : SIM_READ);
    } else if (LLVMIsAStoreInst(access)) {
        check_value(checking, 1, LLVMGetOperand(access, 0), SIM_WRITE);
    } else if (LLVMIsAAtomicRMWInst(access) || LLVMIsAAtomicCmpXchgInst(access)) {
        check_value(checking, 0, LLVMGetOperand(access, 1), SIM_WRITE | SIM_ALSO_READS);
    } else if (LLVMIsAFenceInst(access)) {
        check_fence(checking->device, access);
    } else if (LLVMIsAMemIntrinsic(access)) {
        if (!LLVMIsAMemSetInst(access))
            check_bytes(checking, 1, LLVMGetOperand(access, 2),
                        SIM_READ | SIM_ONLY_MOVES |
                            (ir_is_marked(checking->device, access, PTX_READS_AHEAD) ? SIM_READS_AHEAD : 0));
        check_bytes(checking, 0, LLVMGetOperand(access, 2), SIM_WRITE);
    } else if (LLVMIsACallInst(access)) {
        check_copied_arguments(checking, access);
    }
}

static LLVMValueRef load_bound(struct unit *device, LLVMValueRef site, size_t field) {
    LLVMBuilderRef builder = device->builder;
    LLVMValueRef table =
        LLVMBuildLoad2(builder, device->ptr, sim_thread_local(device, SIM_BOUNDS, device->ptr), "");
    LLVMValueRef row =
        LLVMBuildGEP2(builder, LLVMArrayType2(device->i8, sizeof(struct sim_bounds)), table, &site, 1, "");
    return LLVMBuildLoad2(builder, device->i64, ir_offset(device, row, field), "");
}

static LLVMValueRef ends_turn(struct unit *device) {
    LLVMBuilderRef builder = device->builder;
    LLVMValueRef counter = sim_thread_local(device, SIM_TURN_LEFT, device->i32);
    LLVMValueRef left =
        LLVMBuildSub(builder, LLVMBuildLoad2(builder, device->i32, counter, ""), ir_i32(device, 1), "");
    LLVMBuildStore(builder, left, counter);
    return LLVMBuildICmp(builder, LLVMIntSLT, left, ir_i32(device, 0), "");
}

/* A function to be inlined, which calls the simulator only if the access leaves its site's bounds, is
   misaligned or ends a turn. Its last parameter has the bits of the address to test, and the others are the
   simulator's. With a call for each access, a triad takes 3 times as long as with no check. */
static LLVMValueRef build_quick_check(struct unit *device) {
    LLVMBuilderRef builder = device->builder;
    LLVMTypeRef parameters[] = {device->ptr, device->i64, device->i32, device->ptr, device->i64, device->i64};
    LLVMValueRef arguments[COUNT_OF(parameters)];
    LLVMValueRef function = sim_build_function(
        device, QUICK_CHECK, LLVMFunctionType(device->void_type, parameters, COUNT_OF(parameters), false));
    ir_prefer_inlining(device, function);
    LLVMGetParams(function, arguments);
    LLVMValueRef start = ir_convert(device, arguments[0], device->i64);
    LLVMValueRef site = LLVMBuildURem(builder, arguments[2], ir_i32(device, SIM_SITES), "");
    LLVMValueRef least = load_bound(device, site, offsetof(struct sim_bounds, start));
    LLVMValueRef most = load_bound(device, site, offsetof(struct sim_bounds, end));
    LLVMValueRef end = LLVMBuildAdd(builder, start, arguments[1], "");
    LLVMValueRef is_outside = LLVMBuildOr(builder, LLVMBuildICmp(builder, LLVMIntULT, start, least, ""),
                                          LLVMBuildICmp(builder, LLVMIntUGT, end, most, ""), "");
    LLVMValueRef low_bits = LLVMBuildAnd(builder, start, arguments[5], "");
    is_outside = LLVMBuildOr(builder, is_outside, LLVMBuildIsNotNull(builder, low_bits, ""), "");
    LLVMBasicBlockRef ask = ir_add_block(device, function, "ask"),
                      done = ir_add_block(device, function, "done");
    LLVMBuildCondBr(builder, LLVMBuildOr(builder, is_outside, ends_turn(device), ""), ask, done);

    ir_build_at_end(device, ask);
    LLVMValueRef call =
        ir_call_runtime(device, ACCESS_CALL, device->void_type, arguments, COUNT_OF(arguments) - 1);
    ir_add_kind(device, call, FUNCTION_INDEX, "cold", 0);
    LLVMBuildBr(builder, done);
    ir_build_at_end(device, done);
    LLVMBuildRetVoid(builder);
    return function;
}

void sim_check_accesses(struct unit *device) {
    struct checking checking = {.device = device, .guesses = sim_find_guesses(device)};
    value_list functions = ir_definitions(device);
    /* Only the checks are to be inlined from here on, not kernels into the functions that run them. */
    FOR_EACH_ITEM (function, functions)
        ir_remove_kind(function, FUNCTION_INDEX, "alwaysinline");
    if (device->optimization != '0') checking.quick_check = build_quick_check(device);
    FOR_EACH_ITEM (function, functions) {
        /* Unreachable code may derive an address from itself. */
        struct blocks live = ir_blocks_until(&device->arena, LLVMGetEntryBasicBlock(function), NULL);
        FOR_EACH_ITEM (block, live.list)
            FOR_EACH_IN_BLOCK (each, block)
                check_instruction(&checking, each);
    }
}

static bool grows_stack(LLVMValueRef instruction) {
    if (LLVMIsAAllocaInst(instruction)) return !LLVMIsAConstant(LLVMGetOperand(instruction, 0));
    LLVMValueRef callee = ir_callee(instruction);
    return callee ? !LLVMIsDeclaration(callee) && !text_is(symbol_name(callee), QUICK_CHECK)
                  : ir_is_indirect_call(instruction);
}

void sim_note_stack_growth(struct unit *device) {
    value_list instructions = sim_instructions(device);
    FOR_EACH_ITEM (each, instructions) {
        if (!grows_stack(each)) continue;
        /* A call that retargeting or the runtime makes has no line, so its callee's stands in. */
        LLVMValueRef culprit = LLVMGetDebugLocLine(each) || !ir_callee(each) ? each : ir_callee(each);
        if (!LLVMGetDebugLocLine(culprit)) continue;
        ir_build_before(device, each);
        LLVMBuildStore(device->builder, sim_source_line(device, culprit),
                       sim_thread_local(device, SIM_STACK_LINE, device->ptr));
    }
}
