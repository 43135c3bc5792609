/* Moves a local off the stack. On AMD GPUs the stack has an address space of its own, so the users that take
   a slot's address as it is need more than a new operand. */
#include "passes/ir/sharing.h"

struct move {
    struct unit *device;
    LLVMValueRef slot, place;
    struct map lent; /* the calls that borrow the slot */
};

/* A callee that takes or returns a struct in the stack's address space gets the old slot, as a copy. */
static void lend_slot(struct move *move, LLVMValueRef call) {
    struct unit *device = move->device;
    if (!map_add(&device->arena, &move->lent, call)) return;
    uint64_t size = ir_slot_size(device, move->slot);
    ir_build_before(device, call);
    ir_copy_bytes(device, move->slot, move->place, size, LLVMGetAlignment(move->slot));
    ir_build_before(device, LLVMGetNextInstruction(call));
    ir_copy_bytes(device, move->place, move->slot, size, LLVMGetAlignment(move->slot));
}

static LLVMValueRef same_element_of(struct unit *device, LLVMValueRef address, LLVMValueRef base) {
    value_list indices = {0};
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(address); i++)
        LIST_PUSH(&device->arena, &indices, LLVMGetOperand(address, i));
    ir_build_before(device, address);
    return LLVMBuildGEP2(device->builder, LLVMGetGEPSourceElementType(address), base, indices.items,
                         (unsigned)indices.count, "");
}

static bool redirect(struct move *move, LLVMValueRef user, LLVMValueRef old, LLVMValueRef new) {
    struct unit *device = move->device;
    bool only_accesses = LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != old);
    if (ir_is_lifetime_marker(user)) {
        ir_replace(user, NULL);
    } else if (LLVMTypeOf(old) == LLVMTypeOf(new) || only_accesses) {
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == old) LLVMSetOperand(user, i, new);
    } else if (LLVMIsAAddrSpaceCastInst(user) && LLVMTypeOf(user) == LLVMTypeOf(new)) {
        ir_replace(user, new);
    } else if (LLVMIsAGetElementPtrInst(user)) {
        LLVMValueRef element = same_element_of(device, user, new);
        value_list users = ir_users(&device->arena, user);
        FOR_EACH_ITEM (each, users)
            if (!redirect(move, each, user, element)) return false;
    } else if (LLVMIsACallInst(user) && ir_slot_size(device, move->slot)) {
        lend_slot(move, user);
    } else {
        return diag_error(ir_origin(device, user),
                          "a local of '%s' cannot be shared with a parallel region on %s; copy it to a plain "
                          "variable first",
                          symbol_demangle(&device->arena, symbol_name(ir_function_of(user))),
                          device->gpu->name);
    }
    return true;
}

bool sharing_move_slot(struct unit *device, LLVMValueRef slot, value_list users, LLVMValueRef place) {
    struct move move = {.device = device, .slot = slot, .place = place};
    FOR_EACH_ITEM (user, users)
        if (!redirect(&move, user, slot, place)) return false;
    if (!LLVMGetFirstUse(slot)) ir_replace(slot, LLVMTypeOf(slot) == LLVMTypeOf(place) ? place : NULL);
    return true;
}
