#include "passes/ir/region.h"

#include "config/base/text.h"

bool region_is_call(LLVMValueRef value) {
    return text_is(ir_callee_name(value), REGION_CALL);
}

LLVMValueRef region_function(LLVMValueRef call) {
    return ir_strip(LLVMGetOperand(call, REGION_FUNCTION));
}

bool region_is_written(struct arena *arena, LLVMValueRef call) {
    return !symbol_attribute(arena, region_function(call), SLOT_BYTES_ATTRIBUTE);
}

LLVMValueRef region_list_item(struct arena *arena, LLVMValueRef list, uint64_t index) {
    if (!LLVMIsAAllocaInst(ir_strip(list))) return NULL;
    LLVMValueRef item = NULL;
    value_list addresses = ir_accesses(arena, ir_strip(list));
    FOR_EACH_ITEM (address, addresses) {
        uint64_t at;
        if (!ir_array_of(address, &at) || at != index) continue;
        value_list stores = ir_accesses(arena, address);
        FOR_EACH_ITEM (store, stores) {
            if (!LLVMIsAStoreInst(store)) continue;
            if (item) return NULL;
            item = LLVMGetOperand(store, 0);
        }
    }
    return item;
}
