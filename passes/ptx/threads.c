/* Special registers, and the instructions that involve other threads. Most become NVIDIA's intrinsics, which
   the optimizer knows and retargeting lowers. */
#include "passes/ptx/instruction.h"

#define RESERVED_NAME "ptx.reserved"
enum { RESERVED_BYTES = 1024, RESERVED_ALIGNMENT = 16 };

static LLVMValueRef call(struct ptx *at, const char *name, LLVMValueRef *arguments, size_t count) {
    return ir_call_intrinsic(at->device, arena_format(&at->device->arena, "llvm.nvvm.%s", name), NULL,
                             arguments, count);
}

/* Cooperative groups find a grid's barrier through the first two of these, and keep the barriers of large
   tiles in the shared memory that the driver reserves. */
static LLVMValueRef register_of_driver(struct ptx *at, const char *name) {
    struct unit *device = at->device;
    if (text_is_among(name, "envreg1 envreg2")) {
        LLVMValueRef address = ir_convert(
            device, ptx_ask_simulator(at, "__offcc_sim_grid_workspace", device->ptr, NULL, 0), device->i64);
        return ptx_resize(at, BINARY(LShr, address, ir_i64(device, text_is(name, "envreg1") ? 32 : 0)), 32,
                          false);
    }
    if (!text_is(name, "reserved_smem_offset_1")) return NULL;
    LLVMValueRef memory = ir_find_or_add_shared(device, RESERVED_BYTES, RESERVED_ALIGNMENT, RESERVED_NAME);
    return ir_convert(device, memory, device->i32);
}

LLVMValueRef ptx_special_register(struct ptx *at, const char *name) {
    static const char names[] =
        "tid.x tid.y tid.z ntid.x ntid.y ntid.z ctaid.x ctaid.y ctaid.z nctaid.x nctaid.y "
        "nctaid.z laneid warpid nwarpid smid nsmid clock clock64 globaltimer dynamic_smem_size";
    if (*name++ != '%') return NULL;
    const char *relation = text_after(name, "lanemask_");
    if (relation && text_is_among(relation, "eq lt le gt ge"))
        return call(at, arena_format(&at->device->arena, "read.ptx.sreg.lanemask.%s", relation), NULL, 0);
    if (text_is_among(name, "globaltimer_lo globaltimer_hi clock_hi")) {
        LLVMValueRef time =
            call(at, "read.ptx.sreg.globaltimer", NULL, 0); /* the clock counts nanoseconds too */
        return ptx_resize(at, BINARY(LShr, time, ptx_like(time, text_ends_with(name, "_hi") ? 32 : 0)), 32,
                          false);
    }
    if (!text_is_among(name, names)) return register_of_driver(at, name);
    return call(at, arena_format(&at->device->arena, "read.ptx.sreg.%s", name), NULL, 0);
}

/* The name of the modifier among `names` that the instruction must have, beside .sync. */
static const char *mode_of(struct ptx *at, const char *names) {
    at->has_failed |= !ptx_has(at, "sync");
    for (size_t i = 0; i < at->modifiers.count; i++)
        if (text_is_among(at->modifiers.items[i].name, names) && ptx_has(at, at->modifiers.items[i].name))
            return at->modifiers.items[i].name;
    at->has_failed = true;
    return "";
}

static void write_pair(struct ptx *at, LLVMValueRef pair) {
    ptx_write_both(at, LLVMBuildExtractValue(at->builder, pair, 0, ""),
                   LLVMBuildExtractValue(at->builder, pair, 1, ""));
}

static void shuffle(struct ptx *at) {
    const char *mode = mode_of(at, "up down bfly idx");
    if (at->has_failed) return;
    write_pair(at, call(at, arena_format(&at->device->arena, "shfl.sync.%s.i32p", mode),
                        VALUES(ptx_input(at, 4, PTX_WORD), ptx_input(at, 1, PTX_WORD),
                               ptx_input(at, 2, PTX_WORD), ptx_input(at, 3, PTX_WORD))));
}

static LLVMValueRef vote(struct ptx *at, LLVMValueRef *in) {
    const char *mode = mode_of(at, "all any uni ballot");
    if (at->has_failed) return in[0];
    return call(at, arena_format(&at->device->arena, "vote.%s.sync", mode), VALUES(in[1], in[0]));
}

static void match(struct ptx *at) {
    const char *mode = mode_of(at, "any all");
    at->has_failed |= at->type.bits != 32 && at->type.bits != 64;
    if (at->has_failed) return;
    bool is_all = text_is(mode, "all");
    LLVMValueRef result = call(
        at, arena_format(&at->device->arena, "match.%s.sync.i%u%s", mode, at->type.bits, is_all ? "p" : ""),
        VALUES(ptx_input(at, 2, PTX_WORD), ptx_input(at, 1, at->type)));
    if (is_all)
        write_pair(at, result);
    else
        ptx_write(at, ptx_operand(at, 0), result, false);
}

static LLVMValueRef reduce(struct ptx *at, LLVMValueRef *in) {
    const char *mode = mode_of(at, "add min max and or xor");
    if (at->has_failed) return in[0];
    const char *sign = at->type.kind == 'u' && text_is_among(mode, "min max") ? "u" : "";
    return call(at, arena_format(&at->device->arena, "redux.sync.%s%s", sign, mode), in, 2);
}

/* The lowest lane of the mask wins, once all have come. */
static void elect(struct ptx *at) {
    at->has_failed |= !ptx_has(at, "sync");
    LLVMValueRef yes = LLVMConstAllOnes(ptx_integer(at, 1));
    LLVMValueRef lanes = call(at, "vote.ballot.sync", VALUES(ptx_input(at, 1, PTX_WORD), yes));
    LLVMValueRef leader = APPLY("llvm.cttz", lanes, yes);
    ptx_write_both(at, leader, COMPARE(EQ, leader, ptx_special_register(at, "%laneid")));
}

static LLVMValueRef find_active(struct ptx *at, LLVMValueRef *in) {
    return call(at, "activemask", in, 0);
}

/* A barrier for some number of a team's threads takes one more operand, and so fails. */
static void wait_at_barrier(struct ptx *at) {
    bool is_aligned = ptx_has(at, "aligned") || text_is(at->opcode->name, "bar");
    const char *suffix = is_aligned ? ".aligned.all" : ".all";
    ptx_has(at, "cta");
    if (ptx_has(at, "red")) {
        static const char *const operations[] = {"popc", "and", "or"};
        const char *name = arena_format(&at->device->arena, "barrier.cta.red.%s.aligned.all",
                                        operations[ptx_choose(at, "popc and or", 0)]);
        ptx_expect_operands(at, 3);
        ptx_write(at, ptx_operand(at, 0),
                  call(at, name, VALUES(ptx_input(at, 1, PTX_WORD), ptx_input(at, 2, PTX_PREDICATE))), false);
        return;
    }
    ptx_expect_operands(at, 1);
    at->has_failed |= !ptx_has(at, "sync");
    call(at,
         ptx_has(at, "warp") ? "bar.warp.sync"
                             : arena_format(&at->device->arena, "barrier.cta.sync%s", suffix),
         VALUES(ptx_input(at, 0, PTX_WORD)));
}

static void pause_thread(struct ptx *at) {
    call(at, "nanosleep", VALUES(ptx_input(at, 0, PTX_WORD)));
}

static void trap(struct ptx *at) {
    ir_call_intrinsic(at->device, "llvm.trap", NULL, NULL, 0);
}

static void exit_thread(struct ptx *at) {
    call(at, "exit", NULL, 0);
}

/* A kernel starts only when the one before it has ended. */
static void depend_on_grid(struct ptx *at) {
    ptx_choose(at, "launch_dependents wait", 0);
}

const struct ptx_opcode ptx_thread_opcodes[] = {
    RUNS("shfl", "b", shuffle),
    COMPUTES("vote", "pb", "pw", vote),
    RUNS("match", "b", match),
    COMPUTES("redux", PTX_INTEGERS, "ww", reduce),
    COMPUTES("activemask", "b", "", find_active),
    RUNS("elect", NULL, elect),
    RUNS("bar", NULL, wait_at_barrier),
    RUNS("barrier", NULL, wait_at_barrier),
    RUNS("nanosleep", "u", pause_thread),
    RUNS("exit", NULL, exit_thread),
    RUNS("trap", NULL, trap),
    RUNS("brkpt", NULL, trap),
    RUNS("griddepcontrol", NULL, depend_on_grid),
    {0},
};
