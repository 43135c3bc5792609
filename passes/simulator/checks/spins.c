/* For AMD's code, marks the loops in which a lane could wait for another thread.

       spin:                                        spin:
           %old = atomicrmw xchg ptr %lock, 1           call void @__offcc_sim_spin(i32 1, ptr @line)
           br i1 %was_set, %spin, %done       =>        ...
       done:                                        done:
                                                        call void @__offcc_sim_leave_spin(i32 1)

   Lanes that take turns at such a loop are never in it together on a GPU, though they may be here. So the
   rounds of the loops around it, and the calls that lead to it, are marked as steps.
   runtime/simulator/checks/waves.c says what becomes of that. */
#include "config/base/text.h"
#include "passes/ir/graph.h"
#include "passes/simulator/rewrite.h"

/* A loop whose own updates always change the value, as a sum's or a queue's do, never waits. */
static bool is_poll(const struct unit *device, LLVMValueRef access) {
    if (LLVMIsALoadInst(access)) return LLVMIsAtomic(access) || LLVMGetVolatile(access);
    if (LLVMIsAAtomicCmpXchgInst(access))
        return device->optimization == '0' || !LLVMIsAPHINode(LLVMGetOperand(access, 1));
    if (!LLVMIsAAtomicRMWInst(access)) return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    return operation == LLVMAtomicRMWBinOpXchg || operation == LLVMAtomicRMWBinOpOr ||
           ir_is_integer(LLVMGetOperand(access, 1), 0);
}

/* The conditional branches that the value decides, also by way of unoptimized code's slots. */
static value_list branches_after(struct arena *arena, LLVMValueRef poll) {
    enum { MOST_VALUES = 32 };
    value_list values = {0}, branches = {0};
    struct map seen = {0};
    LIST_PUSH(arena, &values, poll);
    for (size_t i = 0; i < values.count && i < MOST_VALUES; i++)
        FOR_EACH_USE (use, values.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!map_add(arena, &seen, user)) continue;
            if (LLVMIsABranchInst(user) || LLVMIsASwitchInst(user)) {
                LIST_PUSH(arena, &branches, user);
            } else if (!LLVMIsAStoreInst(user)) {
                LIST_PUSH(arena, &values, user);
            } else if (ir_slot_of(user)) {
                value_list accesses = ir_accesses(arena, ir_slot_of(user));
                FOR_EACH_ITEM (access, accesses)
                    if (LLVMIsALoadInst(access) && map_add(arena, &seen, access))
                        LIST_PUSH(arena, &values, access);
            }
        }
    return branches;
}

static bool leaves(const struct blocks *loop, LLVMValueRef branch) {
    for (unsigned i = 0; ir_is_inside(loop, branch) && i < LLVMGetNumSuccessors(branch); i++)
        if (!map_get(&loop->set, LLVMGetSuccessor(branch, i))) return true;
    return false;
}

/* The runtime's locks and barriers wait with one lane of each wave. */
static bool is_runtimes(const struct blocks *loop) {
    FOR_EACH_ITEM (block, loop->list)
        FOR_EACH_IN_BLOCK (each, block)
            if (text_is_among(ir_callee_name(each), "__offcc_sim_wait_for_change __offcc_sim_pause"))
                return true;
    return false;
}

static void build_at_start(struct unit *device, LLVMBasicBlockRef block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    ir_build_before(device, first);
}

static void mark(struct unit *device, const struct blocks *loop, LLVMValueRef poll, uint32_t number) {
    build_at_start(device, loop->list.items[0]);
    sim_call(device, device->void_type, "__offcc_sim_spin", ir_i32(device, number),
             sim_source_line(device, sim_nearest_with_line(poll)), NULL);
    struct map exits = {0};
    FOR_EACH_ITEM (block, loop->list) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
            if (map_get(&loop->set, next) || !map_add(&device->arena, &exits, next)) continue;
            build_at_start(device, next);
            sim_call(device, device->void_type, "__offcc_sim_leave_spin", ir_i32(device, number), NULL);
        }
    }
}

static struct functions functions_that_poll(struct unit *device, const value_list *instructions) {
    struct functions polling = {0};
    FOR_EACH_ITEM (each, *instructions)
        if (is_poll(device, each) && LLVMGetFirstUse(each))
            functions_add(&device->arena, &polling, ir_function_of(each));
    struct graph graph = graph_of(device);
    graph_add_callers(&graph, &polling);
    return polling;
}

static void step(struct unit *device, LLVMValueRef before, LLVMValueRef value) {
    ir_build_before(device, before);
    sim_call(device, device->void_type, "__offcc_sim_step", ir_convert(device, value, device->i64), NULL);
}

static void step_once(struct unit *device, struct map *steps, LLVMValueRef before) {
    if (map_add(&device->arena, steps, before)) step(device, before, ir_i64(device, steps->count));
}

/* Each branch that can come both after the block and before it, outside `own`. */
static void mark_rounds(struct unit *device, struct map *steps, LLVMBasicBlockRef block,
                        const struct map *own) {
    struct blocks later = ir_blocks_until(&device->arena, block, NULL), around = {0};
    LIST_PUSH(&device->arena, &around.list, block);
    FOR_EACH_ITEM (each, around.list)
        FOR_EACH_USE (use, LLVMBasicBlockAsValue(each)) {
            LLVMValueRef branch = LLVMGetUser(use);
            if (!ir_is_inside(&later, branch)) continue;
            LLVMBasicBlockRef from = LLVMGetInstructionParent(branch);
            if (!map_add(&device->arena, &around.set, from)) continue;
            LIST_PUSH(&device->arena, &around.list, from);
            if (LLVMGetNumSuccessors(branch) > 1 && !map_get(own, from)) step_once(device, steps, branch);
        }
}

static bool tells_active_lanes(LLVMValueRef call) {
    return ir_callee(call) && LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMIntegerTypeKind &&
           (text_is(ir_callee_name(call), "__offcc_sim_converge") ||
            text_after(ir_callee_name(call), "llvm.amdgcn.ballot"));
}

static void mark_ways(struct unit *device, struct map *steps, struct functions *spinning,
                      const value_list *instructions) {
    struct graph graph = graph_of(device);
    graph_add_callers(&graph, spinning);
    FOR_EACH_ITEM (each, *instructions) {
        if (!functions_have(spinning, ir_function_of(each))) continue;
        if (tells_active_lanes(each)) step(device, LLVMGetNextInstruction(each), each);
        if (!ir_is_indirect_call(each) && !(ir_callee(each) && functions_have(spinning, ir_callee(each))))
            continue;
        step_once(device, steps, each);
        mark_rounds(device, steps, LLVMGetInstructionParent(each), &(struct map){0});
    }
}

void sim_mark_spins(struct unit *device) {
    struct arena *arena = &device->arena;
    value_list instructions = sim_instructions(device);
    struct functions polling = functions_that_poll(device, &instructions), spinning = {0};
    struct map marked = {0}, steps = {0};
    FOR_EACH_ITEM (each, instructions) {
        if (!is_poll(device, each) && !(ir_callee(each) && functions_have(&polling, ir_callee(each))))
            continue;
        value_list branches = branches_after(arena, each);
        if (!branches.count) continue;
        struct blocks loop = ir_loop_around(arena, LLVMGetInstructionParent(each));
        bool ends_loop = false;
        FOR_EACH_ITEM (branch, branches)
            ends_loop |= leaves(&loop, branch);
        if (!ends_loop || is_runtimes(&loop) || !map_add(arena, &marked, loop.list.items[0])) continue;
        mark(device, &loop, each, (uint32_t)marked.count);
        mark_rounds(device, &steps, loop.list.items[0], &loop.set);
        functions_add(arena, &spinning, ir_function_of(each));
    }
    if (marked.count) mark_ways(device, &steps, &spinning, &instructions);
}
