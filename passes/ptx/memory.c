/* Loads, stores, atomics and fences. All of a simulator's spaces share the host's addresses. */
#include "passes/ptx/instruction.h"
#include "passes/ptx/ptx.h"

#define CACHE_HINTS                                                                                          \
    "ca cs lu wb nc L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate "    \
    "L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B L2::256B L2::cache_hint"

/* A cluster is one team, since no launch can ask for more. */
bool ptx_is_shared(struct ptx *at) {
    return ptx_choose(at, "shared shared::cta shared::cluster", -1) >= 0;
}

static void ignore_hints(struct ptx *at) {
    ptx_choose(at, "global local const", 0);
    for (size_t i = 0; i < at->modifiers.count; i++)
        at->modifiers.items[i].is_understood |= text_is_among(at->modifiers.items[i].name, CACHE_HINTS);
}

LLVMValueRef ptx_shared_pointer(struct ptx *at, LLVMValueRef address) {
    return ptx_ask_simulator(at, "__offcc_sim_shared_pointer", at->device->ptr,
                             VALUES(ptx_resize(at, address, 32, false)));
}

LLVMValueRef ptx_address(struct ptx *at, size_t index, bool in_shared) {
    struct unit *device = at->device;
    const struct ptx_type type = {'u', 64, false};
    const char *operand = ptx_operand(at, index);
    if (operand[0] != '[' || !text_ends_with(operand, "]")) return ptx_fail(at, device->ptr);
    string_list terms =
        ptx_split(&device->arena, arena_copy(&device->arena, operand + 1, strlen(operand) - 2), '+');
    if (!terms.count) return ptx_fail(at, device->ptr);
    LLVMValueRef base = ptx_read(at, terms.items[0], type);
    LLVMValueRef pointer = in_shared ? ptx_shared_pointer(at, base) : ir_convert(device, base, device->ptr);
    for (size_t i = 1; i < terms.count; i++)
        pointer =
            LLVMBuildGEP2(at->builder, device->i8, pointer, VALUES(ptx_read(at, terms.items[i], type)), "");
    return pointer;
}

static LLVMAtomicOrdering read_ordering(struct ptx *at, LLVMAtomicOrdering otherwise) {
    static const LLVMAtomicOrdering orderings[] = {
        LLVMAtomicOrderingNotAtomic,      LLVMAtomicOrderingMonotonic,
        LLVMAtomicOrderingAcquire,        LLVMAtomicOrderingRelease,
        LLVMAtomicOrderingAcquireRelease, LLVMAtomicOrderingSequentiallyConsistent};
    int chosen = ptx_choose(at, "weak relaxed acquire release acq_rel sc", -1);
    return chosen < 0 ? otherwise : orderings[chosen];
}

unsigned ptx_team_scope(const struct ptx *at) {
    return LLVMGetSyncScopeID(at->device->context, "block", strlen("block"));
}

static unsigned read_scope(struct ptx *at) {
    return ptx_choose(at, "cta cluster gpu gl sys", 2) < 2 ? ptx_team_scope(at)
                                                           : LLVMGetSyncScopeID(at->device->context, "", 0);
}

/* A vector is one access, as libraries count on reading a flag and a value together. */
static LLVMTypeRef type_of_whole(struct ptx *at, size_t count) {
    unsigned bits = (at->type.bits << at->type.is_pair) * (unsigned)count;
    at->has_failed |= count != 1U << (ptx_choose(at, "v2 v4 v8", -1) + 1);
    return ptx_integer(at, bits);
}

/* Code that passes by the first cache does so in order to see what other teams write. */
static void finish_access(struct ptx *at, LLVMValueRef access, LLVMTypeRef type,
                          LLVMAtomicOrdering forbidden) {
    enum { WIDEST_ATOMIC = 128 };
    unsigned bits = LLVMGetIntTypeWidth(type);
    LLVMAtomicOrdering ordering = read_ordering(at, LLVMAtomicOrderingNotAtomic);
    bool is_volatile = ptx_choose(at, "volatile mmio cg cv wt", -1) >= 0;
    /* The host would split such an access in two. */
    if (is_volatile && bits == WIDEST_ATOMIC && !ordering) ordering = LLVMAtomicOrderingMonotonic;
    ignore_hints(at);
    LLVMSetVolatile(access, is_volatile);
    LLVMSetAlignment(access, bits / 8);
    if (!ordering) return;
    at->has_failed |=
        ordering == forbidden || ordering >= LLVMAtomicOrderingAcquireRelease || bits > WIDEST_ATOMIC;
    LLVMSetOrdering(access, ordering);
    LLVMSetAtomicSyncScopeID(access, read_scope(at));
}

static void load(struct ptx *at) {
    LLVMTypeRef type = type_of_whole(at, ptx_elements(at, ptx_operand(at, 0)).count);
    if (at->has_failed) return;
    LLVMValueRef value = LLVMBuildLoad2(at->builder, type, ptx_address(at, 1, ptx_is_shared(at)), "");
    finish_access(at, value, type, LLVMAtomicOrderingRelease);
    ptx_write(at, ptx_operand(at, 0), value, at->type.kind == 's');
}

static void store(struct ptx *at) {
    string_list elements = ptx_elements(at, ptx_operand(at, 1));
    LLVMTypeRef type = type_of_whole(at, elements.count);
    if (at->has_failed) return;
    LLVMValueRef value = ptx_read(at, elements.items[0], at->type);
    for (size_t i = 1; i < elements.count; i++)
        value = ptx_join(at, value, ptx_read(at, elements.items[i], at->type));
    finish_access(at, LLVMBuildStore(at->builder, value, ptx_address(at, 0, ptx_is_shared(at))), type,
                  LLVMAtomicOrderingAcquire);
}

static LLVMValueRef swap_if_equal(struct ptx *at, LLVMValueRef address, LLVMValueRef expected,
                                  LLVMValueRef value) {
    LLVMAtomicOrdering ordering = read_ordering(at, LLVMAtomicOrderingMonotonic);
    bool acquires = ordering != LLVMAtomicOrderingMonotonic && ordering != LLVMAtomicOrderingRelease;
    at->has_failed |= !ordering;
    if (at->has_failed) return value;
    LLVMValueRef swap = LLVMBuildAtomicCmpXchgSyncScope(
        at->builder, address, expected, value, ordering,
        acquires ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingMonotonic, read_scope(at));
    return LLVMBuildExtractValue(at->builder, swap, 0, "");
}

/* For the types that the host's back end cannot add by itself. Returns what was there before. */
static LLVMValueRef add_in_loop(struct ptx *at, LLVMValueRef address, LLVMValueRef value) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(at->builder);
    LLVMValueRef function = LLVMGetBasicBlockParent(before), sum = NULL;
    LLVMBasicBlockRef again = ir_add_block(at->device, function, ""),
                      done = ir_add_block(at->device, function, "");
    LLVMBuildBr(at->builder, again);
    ir_build_at_end(at->device, again);
    LLVMValueRef guess = LLVMBuildPhi(at->builder, LLVMTypeOf(value), "");
    for (unsigned half = 0; half <= at->type.is_pair; half++) {
        LLVMValueRef part =
            BINARY(FAdd, ptx_unpack(at, guess, at->type, half), ptx_unpack(at, value, at->type, half));
        part = ptx_real_to(at, part, at->type, SIM_TO_NEAREST);
        sum = sum ? ptx_join(at, sum, part) : part;
    }
    LLVMValueRef found = swap_if_equal(at, address, guess, sum);
    LLVMAddIncoming(guess, (LLVMValueRef[]){ptx_like(value, 0), found}, (LLVMBasicBlockRef[]){before, again},
                    2);
    LLVMBuildCondBr(at->builder, COMPARE(EQ, found, guess), done, again);
    ir_build_at_end(at->device, done);
    return found;
}

static LLVMValueRef update(struct ptx *at, LLVMValueRef address, LLVMValueRef value) {
    static const LLVMAtomicRMWBinOp operations[][2] = {
        {LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpAdd},
        {LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpAnd},
        {LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpOr},
        {LLVMAtomicRMWBinOpXor, LLVMAtomicRMWBinOpXor},
        {LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpXchg},
        {LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpMin},
        {LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpMax},
        {LLVMAtomicRMWBinOpUIncWrap, LLVMAtomicRMWBinOpUIncWrap},
        {LLVMAtomicRMWBinOpUDecWrap, LLVMAtomicRMWBinOpUDecWrap},
    };
    bool is_real = strchr(PTX_REALS, at->type.kind) != NULL;
    int chosen = ptx_choose(at, is_real ? "add" : "add and or xor exch min max inc dec", -1);
    LLVMAtomicOrdering ordering = read_ordering(at, LLVMAtomicOrderingMonotonic);
    if (chosen < 0 || !ordering || (at->type.is_pair && !is_real)) return ptx_fail(at, LLVMTypeOf(value));
    if (is_real && at->type.kind != 'f' && ptx_has(at, "noftz")) return add_in_loop(at, address, value);
    LLVMValueRef earlier = LLVMBuildAtomicRMWSyncScope(
        at->builder, is_real ? LLVMAtomicRMWBinOpFAdd : operations[chosen][at->type.kind == 's'], address,
        at->type.kind == 'f' ? ptx_real_from(at, value, at->type) : value, ordering, read_scope(at));
    at->has_failed |= is_real && at->type.kind != 'f';
    return LLVMBuildBitCast(at->builder, earlier, LLVMTypeOf(value), "");
}

/* Each element is atomic by itself. */
static void update_vector(struct ptx *at, size_t first, LLVMValueRef address) {
    string_list values = ptx_elements(at, ptx_operand(at, first + 1)),
                results = ptx_elements(at, ptx_operand(at, 0));
    size_t bytes = LLVMGetIntTypeWidth(type_of_whole(at, values.count)) / 8 / values.count;
    at->has_failed |= first && results.count != values.count;
    value_list earlier = {0};
    for (size_t i = 0; i < values.count; i++)
        LIST_PUSH(
            &at->device->arena, &earlier,
            update(at, ir_offset(at->device, address, i * bytes), ptx_read(at, values.items[i], at->type)));
    for (size_t i = 0; first && i < values.count && !at->has_failed; i++)
        ptx_write(at, results.items[i], earlier.items[i], false);
}

/* The row's number is the place of the address, which is 0 if there is no result. */
static void run_atomic(struct ptx *at) {
    size_t first = (size_t)at->opcode->number;
    ignore_hints(at);
    LLVMValueRef address = ptx_address(at, first, ptx_is_shared(at));
    if (ptx_choose(at, "v2 v4 v8", -1) >= 0) {
        update_vector(at, first, address);
        return;
    }
    LLVMValueRef value = ptx_input(at, first + 1, at->type);
    value = ptx_has(at, "cas") ? swap_if_equal(at, address, value, ptx_input(at, first + 2, at->type))
                               : update(at, address, value);
    if (first) ptx_write(at, ptx_operand(at, 0), value, false);
}

static void fence(struct ptx *at) {
    /* These order a thread's accesses with the copies that it starts, which here are accesses of its own. */
    if (ptx_choose(at, "proxy mbarrier_init", -1) >= 0) {
        for (size_t i = 0; i < at->modifiers.count; i++)
            at->modifiers.items[i].is_understood = true;
        return;
    }
    LLVMAtomicOrdering ordering = read_ordering(at, (LLVMAtomicOrdering)at->opcode->number);
    at->has_failed |= ordering < LLVMAtomicOrderingAcquire;
    if (!at->has_failed) LLVMBuildFenceSyncScope(at->builder, ordering, read_scope(at), "");
}

static LLVMValueRef convert_address(struct ptx *at, LLVMValueRef *in) {
    ptx_choose(at, "global local const", 0);
    bool is_to_space = ptx_has(at, "to");
    if (!ptx_is_shared(at) || is_to_space) return in[0];
    return ir_convert(at->device, ptx_shared_pointer(at, in[0]), LLVMTypeOf(in[0]));
}

static void test_space(struct ptx *at) {
    static const char *const tests[] = {"llvm.nvvm.isspacep.global", "llvm.nvvm.isspacep.local",
                                        "llvm.nvvm.isspacep.shared", "llvm.nvvm.isspacep.shared"};
    int space = ptx_choose(at, "global local shared shared::cta", -1);
    LLVMValueRef pointer =
        ir_convert(at->device, ptx_input(at, 1, (struct ptx_type){'u', 64, false}), at->device->ptr);
    at->has_failed |= space < 0;
    if (space >= 0)
        ptx_write(at, ptx_operand(at, 0), ir_call_intrinsic(at->device, tests[space], NULL, &pointer, 1),
                  false);
}

static void copy_in_bulk(struct ptx *at) {
    const char *to_space = at->modifiers.count > 2 ? at->modifiers.items[2].name : "";
    bool goes_out = text_is(to_space, "global"), has_global = ptx_has(at, "global");
    bool counts = ptx_choose(at, "mbarrier::complete_tx::bytes bulk_group", 1) == 0;
    ptx_has(at, "shared::cluster"); /* which may stand beside shared::cta */
    at->has_failed |= !ptx_is_shared(at);
    ignore_hints(at);
    LLVMValueRef size = ptx_input(at, 2, PTX_WORD), to = ptx_address(at, 0, !goes_out);
    LLVMValueRef from = ptx_address(at, 1, goes_out || !has_global);
    LLVMValueRef copy = LLVMBuildMemCpy(at->builder, to, SIM_MOST_ALIGNMENT, from, SIM_MOST_ALIGNMENT, size);
    if (has_global && !goes_out) ir_mark(at->device, copy, PTX_READS_AHEAD);
    if (counts) ptx_count_at_barrier(at, ptx_address(at, 3, true), ptx_like(size, 0), size);
}

/* The copy is done at once, so its groups have nothing to wait for. What it does not read becomes zeros. */
static void copy(struct ptx *at) {
    at->has_failed |= !ptx_has(at, "async");
    bool is_bulk = ptx_has(at, "bulk");
    ptx_has(at, "read");
    if (ptx_choose(at, "commit_group wait_group wait_all", -1) >= 0) return;
    if (is_bulk) {
        copy_in_bulk(at);
        return;
    }
    if (ptx_has(at, "mbarrier") && ptx_has(at, "arrive")) {
        LLVMValueRef barrier = ptx_address(at, 0, ptx_is_shared(at));
        ptx_count_at_barrier(at, barrier, ir_i32(at->device, ptx_has(at, "noinc")), ir_i32(at->device, 0));
        return;
    }
    ignore_hints(at);
    ptx_has(at, "cg");
    size_t count = at->operands.count - ptx_has(at, "L2::cache_hint");
    at->has_failed |= !ptx_is_shared(at) || count > 4;
    LLVMValueRef to = ptx_address(at, 0, true), size = ptx_input(at, 2, PTX_WORD);
    LLVMValueRef read = size;
    if (count > 3 && ptx_is_predicate(at, ptx_operand(at, 3)))
        read = SELECT(ptx_input(at, 3, PTX_PREDICATE), ptx_like(size, 0), size);
    else if (count > 3)
        read = ptx_input(at, 3, PTX_WORD);
    uint64_t alignment; /* which is the size, unless that is an operand of the statement */
    if (!ptx_evaluate(ptx_operand(at, 2), &alignment) || (alignment != 8 && alignment != 16)) alignment = 4;
    LLVMBuildMemCpy(at->builder, to, (unsigned)alignment, ptx_address(at, 1, false), (unsigned)alignment,
                    read);
    if (read == size) return;
    LLVMBuildMemSet(at->builder, LLVMBuildGEP2(at->builder, at->device->i8, to, &read, 1, ""),
                    LLVMConstNull(at->device->i8), BINARY(Sub, size, read), 1);
}

static void prefetch(struct ptx *at) {
    ptx_choose(at, "L1 L2", 0);
    ignore_hints(at);
}

/* The simulator has no cache for it to apply to. */
static void create_policy(struct ptx *at) {
    ptx_choose(at, "fractional range cvt", 0);
    ptx_choose(at, "L2 L2::evict_unchanged", 0);
    ignore_hints(at);
    ptx_write(at, ptx_operand(at, 0), ir_i64(at->device, 0), false);
}

const struct ptx_opcode ptx_memory_opcodes[] = {
    RUNS("ld", PTX_INTEGERS PTX_REALS, load),
    RUNS("ldu", PTX_INTEGERS PTX_REALS, load),
    RUNS("st", PTX_INTEGERS PTX_REALS, store),
    RUNS("atom", PTX_INTEGERS PTX_REALS, run_atomic, .number = 1),
    RUNS("red", PTX_INTEGERS PTX_REALS, run_atomic, .number = 0),
    RUNS("fence", NULL, fence, .number = LLVMAtomicOrderingAcquireRelease),
    RUNS("membar", NULL, fence, .number = LLVMAtomicOrderingSequentiallyConsistent),
    COMPUTES("cvta", "u", "t", convert_address),
    RUNS("isspacep", NULL, test_space),
    RUNS("cp", NULL, copy),
    RUNS("createpolicy", "b", create_policy),
    RUNS("prefetch", NULL, prefetch),
    RUNS("prefetchu", NULL, prefetch),
    {0},
};
