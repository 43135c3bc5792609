/* mbarrier: a barrier in a word of shared memory, whose phase ends once it awaits no thread and no byte. PTX
   leaves the word's layout to us. An arrival's token is the word before it. */
#include "passes/ptx/instruction.h"

/* Where each field starts. Bytes may come before they are expected, so theirs is last and may borrow. */
enum { PENDING = 0, EXPECTED = 20, PHASE = 40, BYTES = 41, COUNT_BITS = 20 };

static LLVMValueRef field(struct ptx *at, LLVMValueRef word, unsigned start, unsigned bits) {
    return BINARY(And, BINARY(LShr, word, ptx_like(word, start)), ptx_like(word, ((uint64_t)1 << bits) - 1));
}

static LLVMValueRef placed(struct ptx *at, LLVMValueRef count, unsigned start) {
    return BINARY(Shl, ptx_resize(at, count, 64, false), ir_i64(at->device, start));
}

static LLVMValueRef load(struct ptx *at, LLVMValueRef address, LLVMAtomicOrdering ordering) {
    LLVMValueRef word = LLVMBuildLoad2(at->builder, at->device->i64, address, "");
    LLVMSetOrdering(word, ordering);
    LLVMSetAtomicSyncScopeID(word, ptx_team_scope(at));
    return word;
}

/* Adds to the fields and ends the phase in one step, so that two threads cannot both end it. The release
   keeps the caller's earlier accesses from racing with those after a wait. Returns the word before. */
static LLVMValueRef change(struct ptx *at, LLVMValueRef address, LLVMValueRef amount) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(at->builder));
    LLVMBasicBlockRef again = ir_add_block(at->device, function, ""),
                      done = ir_add_block(at->device, function, "");
    LLVMBuildBr(at->builder, again);
    ir_build_at_end(at->device, again);
    LLVMValueRef before = load(at, address, LLVMAtomicOrderingMonotonic), after = BINARY(Add, before, amount);
    LLVMValueRef awaited =
        BINARY(Or, field(at, after, PENDING, COUNT_BITS), field(at, after, BYTES, 64 - BYTES));
    LLVMValueRef next = BINARY(Xor, BINARY(Add, after, field(at, after, EXPECTED, COUNT_BITS)),
                               ptx_like(after, (uint64_t)1 << PHASE));
    after = SELECT(LLVMBuildIsNull(at->builder, awaited, ""), next, after);
    LLVMValueRef swap =
        LLVMBuildAtomicCmpXchgSyncScope(at->builder, address, before, after, LLVMAtomicOrderingRelease,
                                        LLVMAtomicOrderingMonotonic, ptx_team_scope(at));
    LLVMBuildCondBr(at->builder, LLVMBuildExtractValue(at->builder, swap, 1, ""), done, again);
    ir_build_at_end(at->device, done);
    return before;
}

void ptx_count_at_barrier(struct ptx *at, LLVMValueRef address, LLVMValueRef arrivals, LLVMValueRef bytes) {
    change(
        at, address,
        LLVMBuildNeg(at->builder, BINARY(Add, placed(at, arrivals, PENDING), placed(at, bytes, BYTES)), ""));
}

static void arrive(struct ptx *at, bool drops, bool in_shared) {
    bool expects = ptx_has(at, "expect_tx");
    ptx_has(at, "noComplete");
    LLVMValueRef count =
        at->operands.count > 2 && !expects ? ptx_input(at, 2, PTX_WORD) : ir_i32(at->device, 1);
    LLVMValueRef amount = expects ? placed(at, ptx_input(at, 2, PTX_WORD), BYTES) : ir_i64(at->device, 0);
    amount = BINARY(Sub, amount, placed(at, count, PENDING));
    if (drops) amount = BINARY(Sub, amount, placed(at, count, EXPECTED));
    ptx_write(at, ptx_operand(at, 0), change(at, ptx_address(at, 1, in_shared), amount), false);
}

/* It tells whether the phase of a token, or of a parity, is over. The caller's loop does the waiting. */
static void test(struct ptx *at, bool in_shared) {
    LLVMValueRef asked =
        ptx_has(at, "parity") ? placed(at, ptx_input(at, 2, PTX_WORD), PHASE) : ptx_input(at, 2, at->type);
    LLVMValueRef now = load(at, ptx_address(at, 1, in_shared), LLVMAtomicOrderingAcquire);
    ptx_write(at, ptx_operand(at, 0), ptx_resize(at, field(at, BINARY(Xor, now, asked), PHASE, 1), 1, false),
              false);
}

static void run_barrier(struct ptx *at) {
    enum { INIT, INVALIDATE, ARRIVE, DROP, TEST, TRY, EXPECT, COMPLETE, COUNT_PENDING };
    bool in_shared = ptx_is_shared(at);
    ptx_choose(at, "release acquire relaxed", 0);
    ptx_choose(at, "cta cluster", 0);
    int operation = ptx_choose(
        at, "init inval arrive arrive_drop test_wait try_wait expect_tx complete_tx pending_count", -1);
    if (operation == INIT) {
        LLVMValueRef count = ptx_input(at, 1, PTX_WORD);
        LLVMBuildStore(at->builder, BINARY(Or, placed(at, count, PENDING), placed(at, count, EXPECTED)),
                       ptx_address(at, 0, in_shared));
    } else if (operation == ARRIVE || operation == DROP) {
        arrive(at, operation == DROP, in_shared);
    } else if (operation == TEST || operation == TRY) {
        test(at, in_shared);
    } else if (operation == EXPECT || operation == COMPLETE) {
        LLVMValueRef bytes = placed(at, ptx_input(at, 1, PTX_WORD), BYTES);
        change(at, ptx_address(at, 0, in_shared),
               operation == EXPECT ? bytes : LLVMBuildNeg(at->builder, bytes, ""));
    } else if (operation == COUNT_PENDING) {
        ptx_write(at, ptx_operand(at, 0), field(at, ptx_input(at, 1, at->type), PENDING, COUNT_BITS), false);
    } else {
        at->has_failed |= operation != INVALIDATE;
    }
}

const struct ptx_opcode ptx_barrier_opcodes[] = {
    RUNS("mbarrier", "b", run_barrier),
    {0},
};
