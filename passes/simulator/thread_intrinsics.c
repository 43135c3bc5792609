/* Intrinsics that concern threads: ids, barriers, fences, votes and shuffles. */
#include "passes/simulator/intrinsics.h"

#include "config/base/text.h"
#include "runtime/simulator/image.h"

enum vote { VOTE_COUNT, VOTE_BALLOT = VOTE_COUNT, VOTE_ANY, VOTE_ALL, VOTE_UNIFORM };

static LLVMValueRef resize(const struct sim_lowering *at, LLVMValueRef value, LLVMTypeRef type) {
    return LLVMBuildIntCast2(at->builder, value, type, false, "");
}

static LLVMValueRef read_id(struct unit *device, int id) {
    return sim_read_id(device, ir_i32(device, (uint64_t)id));
}

static LLVMValueRef lower_id(const struct sim_lowering *at) {
    return read_id(at->device, at->intrinsic->number);
}

static LLVMValueRef lower_warp_size(const struct sim_lowering *at) {
    return ir_i32(at->device, at->device->gpu->lanes);
}

static LLVMValueRef lower_lane(const struct sim_lowering *at) {
    return LLVMBuildURem(at->builder, read_id(at->device, SIM_RANK), lower_warp_size(at), "");
}

static LLVMValueRef lower_warp(const struct sim_lowering *at) {
    return LLVMBuildUDiv(at->builder, read_id(at->device, SIM_RANK), lower_warp_size(at), "");
}

static LLVMValueRef lower_most_warps(const struct sim_lowering *at) {
    return ir_i32(at->device, at->device->gpu->max_warps);
}

static LLVMValueRef lower_multiprocessors(const struct sim_lowering *at) {
    return ir_i32(at->device, SIM_MULTIPROCESSORS);
}

static LLVMValueRef lower_multiprocessor(const struct sim_lowering *at) {
    return LLVMBuildURem(at->builder, read_id(at->device, SIM_TEAM), lower_multiprocessors(at), "");
}

/* The lanes whose number stands in the row's relation to the caller's. */
static LLVMValueRef lower_lane_mask(const struct sim_lowering *at) {
    LLVMValueRef one = ir_i32(at->device, 1);
    LLVMValueRef own = LLVMBuildShl(at->builder, one, lower_lane(at), "");
    LLVMValueRef below = LLVMBuildSub(at->builder, own, one, "");
    int relation = at->intrinsic->number;
    if (relation == LLVMIntEQ) return own;
    LLVMValueRef low =
        relation == LLVMIntULE || relation == LLVMIntUGT ? LLVMBuildOr(at->builder, below, own, "") : below;
    return relation == LLVMIntULT || relation == LLVMIntULE ? low : LLVMBuildNot(at->builder, low, "");
}

/* Adds how many bits of a mask, which starts at the row's lane, lie below the caller's lane. */
static LLVMValueRef lower_count_below(const struct sim_lowering *at) {
    struct unit *device = at->device;
    LLVMValueRef one = LLVMConstInt(device->i64, 1, false);
    LLVMValueRef own = LLVMBuildShl(at->builder, one, resize(at, lower_lane(at), device->i64), "");
    LLVMValueRef below = LLVMBuildLShr(at->builder, LLVMBuildSub(at->builder, own, one, ""),
                                       LLVMConstInt(device->i64, (unsigned)at->intrinsic->number, false), "");
    LLVMValueRef bits = LLVMBuildAnd(at->builder, resize(at, below, device->i32), sim_argument(at, 0), "");
    return LLVMBuildAdd(at->builder, sim_call(device, device->i32, "llvm.ctpop.i32", bits, NULL),
                        sim_argument(at, 1), "");
}

static LLVMValueRef lower_call(const struct sim_lowering *at) {
    return sim_call(at->device, at->type, at->intrinsic->text, NULL);
}

static LLVMValueRef lower_clock(const struct sim_lowering *at) {
    return resize(at, sim_call(at->device, at->device->i64, "__offcc_sim_nanoseconds", NULL), at->type);
}

static LLVMValueRef lower_nothing(const struct sim_lowering *at) {
    return at->call;
}

static LLVMValueRef lower_fence(const struct sim_lowering *at) {
    sim_announce_fence(at->device,
                       SIM_ACQUIRES | SIM_RELEASES | (at->intrinsic->number ? SIM_TEAM_SCOPE : 0));
    return LLVMBuildFence(at->builder, LLVMAtomicOrderingSequentiallyConsistent, at->intrinsic->number, "");
}

static LLVMValueRef lower_trap(const struct sim_lowering *at) {
    LLVMValueRef message = LLVMBuildGlobalString(at->builder, "the kernel trapped", "trap");
    return sim_call(at->device, at->type, "__offcc_sim_fail",
                    LLVMBuildPointerCast(at->builder, message, at->device->ptr, ""), NULL);
}

static LLVMValueRef is_within(const struct sim_lowering *at, LLVMValueRef start, uint64_t size) {
    LLVMTypeRef i64 = at->device->i64;
    LLVMValueRef generic = LLVMBuildPointerCast(at->builder, start, at->device->ptr, "");
    LLVMValueRef offset =
        LLVMBuildSub(at->builder, LLVMBuildPtrToInt(at->builder, sim_argument(at, 0), i64, ""),
                     LLVMBuildPtrToInt(at->builder, generic, i64, ""), "");
    return LLVMBuildICmp(at->builder, LLVMIntULT, offset, LLVMConstInt(i64, size, false), "");
}

static LLVMValueRef lower_is_shared(const struct sim_lowering *at) {
    return is_within(at, sim_shared_memory(at->device, at->shared), at->shared->total_bytes);
}

static LLVMValueRef lower_is_private(const struct sim_lowering *at) {
    LLVMValueRef top = sim_call(at->device, at->device->ptr, "__offcc_sim_stack_top", NULL);
    return is_within(at, ir_offset(at->device, top, -(uint64_t)SIM_STACK_BYTES), SIM_STACK_BYTES);
}

static LLVMValueRef lower_is_constant(const struct sim_lowering *at) {
    LLVMValueRef found = LLVMConstNull(at->type);
    for (LLVMValueRef each = LLVMGetFirstGlobal(at->device->module); each; each = LLVMGetNextGlobal(each)) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(each)) != CONSTANT_SPACE) continue;
        uint64_t size = LLVMABISizeOfType(at->device->layout, LLVMGlobalGetValueType(each));
        found = LLVMBuildOr(at->builder, found, is_within(at, each, size), "");
    }
    return found;
}

static LLVMValueRef lower_is_global(const struct sim_lowering *at) {
    LLVMValueRef other = lower_is_shared(at);
    other = LLVMBuildOr(at->builder, other, lower_is_private(at), "");
    return LLVMBuildNot(at->builder, LLVMBuildOr(at->builder, other, lower_is_constant(at), ""), "");
}

/* Gives a count or a mask of those who vote, out of `lanes` unless it is a team's vote. */
typedef LLVMValueRef polling(const struct sim_lowering *at, LLVMValueRef lanes, LLVMValueRef vote);

/* Threads that have left take no part, so all are for it if none is against. */
static LLVMValueRef tally(const struct sim_lowering *at, polling *poll, LLVMValueRef lanes) {
    enum vote kind = (enum vote)at->intrinsic->number;
    LLVMValueRef vote = sim_argument(at, 1), answer = NULL;
    if (kind == VOTE_COUNT) return resize(at, poll(at, lanes, vote), at->type);
    if (kind != VOTE_ALL) answer = LLVMBuildIsNotNull(at->builder, poll(at, lanes, vote), "");
    if (kind != VOTE_ANY) {
        LLVMValueRef all =
            LLVMBuildIsNull(at->builder, poll(at, lanes, LLVMBuildIsNull(at->builder, vote, "")), "");
        answer = answer ? LLVMBuildICmp(at->builder, LLVMIntEQ, answer, all, "") : all;
    }
    return resize(at, answer, at->type);
}

static LLVMValueRef barrier(struct unit *device, LLVMValueRef vote) {
    return sim_call(device, device->i32, "__offcc_sim_barrier", ir_i32(device, 0), vote, NULL);
}

static LLVMValueRef lower_barrier(const struct sim_lowering *at) {
    return barrier(at->device, ir_i32(at->device, 0));
}

static LLVMValueRef poll_team(const struct sim_lowering *at, LLVMValueRef lanes, LLVMValueRef vote) {
    (void)lanes;
    return barrier(at->device, resize(at, vote, at->device->i32));
}

static LLVMValueRef lower_barrier_vote(const struct sim_lowering *at) {
    return tally(at, poll_team, NULL);
}

/* NVIDIA's intrinsics may name lanes that a partial warp lacks. */
static LLVMValueRef launched_among(const struct sim_lowering *at, LLVMValueRef named) {
    LLVMValueRef launched = sim_call(at->device, at->device->i64, "__offcc_sim_launched_lanes", NULL);
    return LLVMBuildAnd(at->builder, resize(at, named, at->device->i64), launched, "");
}

static LLVMValueRef named_lanes(const struct sim_lowering *at) {
    return launched_among(at, sim_argument(at, 0));
}

/* AMD's involve whichever lanes are running the same code. */
static LLVMValueRef converged_lanes(const struct sim_lowering *at) {
    return sim_call(at->device, at->device->i64, "__offcc_sim_converge", ir_i32(at->device, 0), NULL);
}

static LLVMValueRef lower_active_mask(const struct sim_lowering *at) {
    return resize(at, converged_lanes(at), at->type);
}

static LLVMValueRef ballot(const struct sim_lowering *at, LLVMValueRef lanes, LLVMValueRef vote) {
    return sim_call(at->device, at->device->i64, "__offcc_sim_ballot", lanes,
                    resize(at, vote, at->device->i32), NULL);
}

static LLVMValueRef lower_named_sync(const struct sim_lowering *at) {
    return sim_call(at->device, at->type, "__offcc_sim_sync_lanes", named_lanes(at), NULL);
}

static LLVMValueRef lower_converged_sync(const struct sim_lowering *at) {
    return sim_call(at->device, at->type, "__offcc_sim_sync_lanes", converged_lanes(at), NULL);
}

static LLVMValueRef lower_named_vote(const struct sim_lowering *at) {
    return tally(at, ballot, named_lanes(at));
}

static LLVMValueRef lower_converged_ballot(const struct sim_lowering *at) {
    return resize(at, ballot(at, converged_lanes(at), sim_argument(at, 0)), at->type);
}

static LLVMValueRef pair(const struct sim_lowering *at, LLVMValueRef first, LLVMValueRef second) {
    LLVMValueRef half = LLVMBuildInsertValue(at->builder, LLVMGetPoison(at->type), first, 0, "");
    return LLVMBuildInsertValue(at->builder, half, second, 1, "");
}

static LLVMValueRef lower_named_shuffle(const struct sim_lowering *at) {
    struct unit *device = at->device;
    LLVMValueRef lanes = named_lanes(at);
    LLVMValueRef value = LLVMBuildBitCast(at->builder, sim_argument(at, 1), device->i32, "");
    value = sim_call(device, device->i32, "__offcc_sim_shuffle_ptx", lanes, value, sim_argument(at, 2),
                     sim_argument(at, 3), ir_i32(device, (uint64_t)at->intrinsic->number), NULL);
    value = LLVMBuildBitCast(at->builder, value, LLVMTypeOf(sim_argument(at, 1)), "");
    if (LLVMGetTypeKind(at->type) != LLVMStructTypeKind) return value;
    return pair(at, value,
                LLVMBuildIsNotNull(at->builder,
                                   sim_call(device, device->i32, "__offcc_sim_shuffle_is_within",
                                            sim_argument(at, 2), sim_argument(at, 3),
                                            ir_i32(device, (uint64_t)at->intrinsic->number), NULL),
                                   ""));
}

/* Two halves of 64 bits are equal where each is. */
static LLVMValueRef lower_match(const struct sim_lowering *at) {
    struct unit *device = at->device;
    LLVMValueRef lanes = named_lanes(at), value = sim_argument(at, 1), equal = lanes;
    for (unsigned done = 0; done < LLVMGetIntTypeWidth(LLVMTypeOf(value)); done += 32) {
        LLVMValueRef word =
            LLVMBuildLShr(at->builder, value, LLVMConstInt(LLVMTypeOf(value), done, false), "");
        equal = LLVMBuildAnd(
            at->builder, equal,
            sim_call(device, device->i64, "__offcc_sim_match", lanes, resize(at, word, device->i32), NULL),
            "");
    }
    if (LLVMGetTypeKind(at->type) != LLVMStructTypeKind) return resize(at, equal, at->type);
    LLVMValueRef all = LLVMBuildICmp(at->builder, LLVMIntEQ, equal, ballot(at, lanes, ir_i32(device, 1)), "");
    return pair(at, LLVMBuildSelect(at->builder, all, sim_argument(at, 0), ir_i32(device, 0), ""), all);
}

/* Unlike the others, this names its lanes last. */
static LLVMValueRef lower_fold(const struct sim_lowering *at) {
    return sim_call(at->device, at->type, "__offcc_sim_fold", launched_among(at, sim_argument(at, 1)),
                    sim_argument(at, 0), ir_i32(at->device, (uint64_t)at->intrinsic->number), NULL);
}

/* The last argument is one of LLVM's own predicates. */
static LLVMValueRef lower_converged_comparison(const struct sim_lowering *at) {
    unsigned relation = (unsigned)LLVMConstIntGetZExtValue(sim_argument(at, 2));
    LLVMValueRef a = sim_argument(at, 0), b = sim_argument(at, 1);
    bool is_integer = LLVMGetTypeKind(LLVMTypeOf(a)) == LLVMIntegerTypeKind;
    if (is_integer ? relation < LLVMIntEQ || relation > LLVMIntSLE : relation > LLVMRealPredicateTrue)
        return NULL;
    LLVMValueRef holds = is_integer ? LLVMBuildICmp(at->builder, (LLVMIntPredicate)relation, a, b, "")
                                    : LLVMBuildFCmp(at->builder, (LLVMRealPredicate)relation, a, b, "");
    return resize(at, ballot(at, converged_lanes(at), holds), at->type);
}

/* AMD's `exec` has a bit for each lane that is running. */
static LLVMValueRef lower_read_register(const struct sim_lowering *at) {
    const char *name = module_metadata_text(&at->device->arena, LLVMGetOperand(sim_argument(at, 0), 0));
    if (!text_is_among(name, "exec exec_lo exec_hi")) return NULL;
    LLVMValueRef skipped = ir_i64(at->device, text_is(name, "exec_hi") ? 32 : 0);
    return resize(at, LLVMBuildLShr(at->builder, converged_lanes(at), skipped, ""), at->type);
}

/* Reads a number or a vector of any size from another lane, 32 bits at a time. */
static LLVMValueRef read_lane(const struct sim_lowering *at, LLVMValueRef lanes, LLVMValueRef value,
                              LLVMValueRef lane) {
    struct unit *device = at->device;
    if (LLVMGetTypeKind(at->type) == LLVMStructTypeKind || LLVMGetTypeKind(at->type) == LLVMArrayTypeKind)
        return NULL;
    bool is_pointer = LLVMGetTypeKind(at->type) == LLVMPointerTypeKind;
    uint64_t size = is_pointer ? sizeof(void *) : LLVMStoreSizeOfType(device->layout, at->type);
    LLVMValueRef room = sim_new_local(device, sim_align(size, sizeof(uint32_t)));
    LLVMSetAlignment(LLVMBuildStore(at->builder, value, room), 1);
    for (uint64_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        LLVMValueRef address = ir_offset(device, room, offset);
        LLVMValueRef word = LLVMBuildLoad2(at->builder, device->i32, address, "");
        word = sim_call(device, device->i32, "__offcc_sim_shuffle", lanes, word, lane, NULL);
        LLVMBuildStore(at->builder, word, address);
    }
    LLVMValueRef result = LLVMBuildLoad2(at->builder, at->type, room, "");
    LLVMSetAlignment(result, 1);
    return result;
}

static LLVMValueRef lower_read_lane(const struct sim_lowering *at) {
    return read_lane(at, converged_lanes(at), sim_argument(at, 0), sim_argument(at, 1));
}

static LLVMValueRef lower_read_first_lane(const struct sim_lowering *at) {
    struct unit *device = at->device;
    LLVMValueRef lanes = converged_lanes(at);
    LLVMValueRef first =
        sim_call(device, device->i64, "llvm.cttz.i64", lanes, LLVMConstNull(device->i1), NULL);
    return read_lane(at, lanes, sim_argument(at, 0), resize(at, first, device->i32));
}

/* The lane is given as the byte address of its 32-bit register. */
static LLVMValueRef lower_permute(const struct sim_lowering *at) {
    LLVMValueRef lane = LLVMBuildLShr(at->builder, sim_argument(at, 0), ir_i32(at->device, 2), "");
    return read_lane(at, converged_lanes(at), sim_argument(at, 1), lane);
}

#define AXES(name, id)                                                                                       \
    ROW(name ".x", lower_id, .number = (id)), ROW(name ".y", lower_id, .number = (id) + 1),                  \
        ROW(name ".z", lower_id, .number = (id) + 2)
#define SHUFFLES(name, mode)                                                                                 \
    ROW("llvm.nvvm.shfl.sync." name ".i32", lower_named_shuffle, .number = (mode)),                          \
        ROW("llvm.nvvm.shfl.sync." name ".f32", lower_named_shuffle, .number = (mode)),                      \
        ROW("llvm.nvvm.shfl.sync." name ".i32p", lower_named_shuffle, .number = (mode)),                     \
        ROW("llvm.nvvm.shfl.sync." name ".f32p", lower_named_shuffle, .number = (mode))
#define REGISTER "llvm.nvvm.read.ptx.sreg."

const struct sim_intrinsic sim_thread_intrinsics[] = {
    ROW("llvm.trap", lower_trap),
    ROW("llvm.debugtrap", lower_trap),
    ROW("llvm.ubsantrap", lower_trap),
    ROW("llvm.readsteadycounter", lower_clock),

    AXES(REGISTER "tid", SIM_THREAD),
    AXES(REGISTER "ntid", SIM_THREADS),
    AXES(REGISTER "ctaid", SIM_TEAM),
    AXES(REGISTER "nctaid", SIM_TEAMS),
    ROW(REGISTER "dynamic_smem_size", lower_id, .number = SIM_DYNAMIC_SHARED_BYTES),
    ROW(REGISTER "warpsize", lower_warp_size),
    ROW(REGISTER "laneid", lower_lane),
    ROW(REGISTER "warpid", lower_warp),
    ROW(REGISTER "nwarpid", lower_most_warps),
    ROW(REGISTER "smid", lower_multiprocessor),
    ROW(REGISTER "nsmid", lower_multiprocessors),
    ROW(REGISTER "lanemask.eq", lower_lane_mask, .number = LLVMIntEQ),
    ROW(REGISTER "lanemask.lt", lower_lane_mask, .number = LLVMIntULT),
    ROW(REGISTER "lanemask.le", lower_lane_mask, .number = LLVMIntULE),
    ROW(REGISTER "lanemask.gt", lower_lane_mask, .number = LLVMIntUGT),
    ROW(REGISTER "lanemask.ge", lower_lane_mask, .number = LLVMIntUGE),
    ROW(REGISTER "clock", lower_clock),
    ROW(REGISTER "clock64", lower_clock),
    ROW(REGISTER "globaltimer", lower_clock),
    ROW("llvm.nvvm.barrier.cta.sync.aligned.all", lower_barrier),
    ROW("llvm.nvvm.barrier.cta.sync.all", lower_call, .text = "__offcc_sim_rendezvous"),
    ROW("llvm.nvvm.barrier.cta.red.popc.aligned.all", lower_barrier_vote, .number = VOTE_COUNT),
    ROW("llvm.nvvm.barrier.cta.red.or.aligned.all", lower_barrier_vote, .number = VOTE_ANY),
    ROW("llvm.nvvm.barrier.cta.red.and.aligned.all", lower_barrier_vote, .number = VOTE_ALL),
    ROW("llvm.nvvm.bar.warp.sync", lower_named_sync),
    ROW("llvm.nvvm.activemask", lower_active_mask, .converges = true),
    ROW("llvm.nvvm.vote.ballot.sync", lower_named_vote, .number = VOTE_BALLOT),
    ROW("llvm.nvvm.vote.any.sync", lower_named_vote, .number = VOTE_ANY),
    ROW("llvm.nvvm.vote.all.sync", lower_named_vote, .number = VOTE_ALL),
    ROW("llvm.nvvm.vote.uni.sync", lower_named_vote, .number = VOTE_UNIFORM),
    SHUFFLES("idx", SIM_SHUFFLE_INDEX),
    SHUFFLES("up", SIM_SHUFFLE_UP),
    SHUFFLES("down", SIM_SHUFFLE_DOWN),
    SHUFFLES("bfly", SIM_SHUFFLE_XOR),
    ROW("llvm.nvvm.match.any.sync.i32", lower_match),
    ROW("llvm.nvvm.match.any.sync.i64", lower_match),
    ROW("llvm.nvvm.match.all.sync.i32p", lower_match),
    ROW("llvm.nvvm.match.all.sync.i64p", lower_match),
    ROW("llvm.nvvm.redux.sync.add", lower_fold, .number = SIM_FOLD_ADD),
    ROW("llvm.nvvm.redux.sync.and", lower_fold, .number = SIM_FOLD_AND),
    ROW("llvm.nvvm.redux.sync.or", lower_fold, .number = SIM_FOLD_OR),
    ROW("llvm.nvvm.redux.sync.xor", lower_fold, .number = SIM_FOLD_XOR),
    ROW("llvm.nvvm.redux.sync.min", lower_fold, .number = SIM_FOLD_MIN),
    ROW("llvm.nvvm.redux.sync.max", lower_fold, .number = SIM_FOLD_MAX),
    ROW("llvm.nvvm.redux.sync.umin", lower_fold, .number = SIM_FOLD_UNSIGNED_MIN),
    ROW("llvm.nvvm.redux.sync.umax", lower_fold, .number = SIM_FOLD_UNSIGNED_MAX),
    ROW("llvm.nvvm.membar.cta", lower_fence, .number = true),
    ROW("llvm.nvvm.membar.gl", lower_fence),
    ROW("llvm.nvvm.membar.sys", lower_fence),
    ROW("llvm.nvvm.exit", lower_call, .text = "__offcc_sim_exit"),
    ROW("llvm.nvvm.nanosleep", lower_call, .text = "__offcc_sim_pause"),
    ROW("llvm.nvvm.isspacep.shared", lower_is_shared),
    ROW("llvm.nvvm.isspacep.shared.cluster", lower_is_shared),
    ROW("llvm.nvvm.isspacep.local", lower_is_private),
    ROW("llvm.nvvm.isspacep.const", lower_is_constant),
    ROW("llvm.nvvm.isspacep.global", lower_is_global),

    AXES("llvm.amdgcn.workitem.id", SIM_THREAD),
    AXES("llvm.amdgcn.workgroup.id", SIM_TEAM),
    ROW("llvm.amdgcn.dispatch.ptr", lower_call, .text = "__offcc_sim_dispatch_packet"),
    ROW("llvm.amdgcn.implicitarg.ptr", lower_call, .text = "__offcc_sim_hidden_arguments"),
    ROW("llvm.amdgcn.wavefrontsize", lower_warp_size),
    ROW("llvm.amdgcn.mbcnt.lo", lower_count_below, .number = 0),
    ROW("llvm.amdgcn.mbcnt.hi", lower_count_below, .number = 32),
    ROW("llvm.amdgcn.s.memtime", lower_clock),
    ROW("llvm.amdgcn.s.memrealtime", lower_clock),
    ROW("llvm.amdgcn.s.barrier", lower_barrier),
    ROW("llvm.amdgcn.wave.barrier", lower_converged_sync, .converges = true),
    ROW("llvm.amdgcn.ballot", lower_converged_ballot, .converges = true),
    ROW("llvm.amdgcn.icmp", lower_converged_comparison, .converges = true),
    ROW("llvm.amdgcn.fcmp", lower_converged_comparison, .converges = true),
    ROW("llvm.read_register", lower_read_register, .converges = true),
    ROW("llvm.amdgcn.readlane", lower_read_lane, .converges = true),
    ROW("llvm.amdgcn.readfirstlane", lower_read_first_lane, .converges = true),
    ROW("llvm.amdgcn.ds.bpermute", lower_permute, .converges = true),
    ROW("llvm.amdgcn.endpgm", lower_call, .text = "__offcc_sim_exit"),
    ROW("llvm.amdgcn.s.sleep", lower_call, .text = "__offcc_sim_pause"),
    ROW("llvm.amdgcn.s.waitcnt", lower_nothing),
    ROW("llvm.amdgcn.s.setprio", lower_nothing),
    ROW("llvm.amdgcn.sched.barrier", lower_nothing),
    ROW("llvm.amdgcn.is.shared", lower_is_shared),
    ROW("llvm.amdgcn.is.private", lower_is_private),
    {0},
};
