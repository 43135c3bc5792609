#include "passes/ir/build.h"

#include "config/base/text.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

static void set_location(struct unit *unit, LLVMValueRef function, LLVMMetadataRef location) {
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    if (!location && scope) location = LLVMDIBuilderCreateDebugLocation(unit->context, 0, 0, scope, NULL);
    LLVMSetCurrentDebugLocation2(unit->builder, location);
}

void ir_build_before(struct unit *unit, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(unit->builder, instruction);
    set_location(unit, ir_function_of(instruction), LLVMInstructionGetDebugLoc(instruction));
}

void ir_build_phis_before(struct unit *unit, LLVMValueRef instruction) {
    ir_build_before(unit, instruction);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(unit->builder, instruction);
}

void ir_build_at_end(struct unit *unit, LLVMBasicBlockRef block) {
    LLVMPositionBuilderAtEnd(unit->builder, block);
    set_location(unit, LLVMGetBasicBlockParent(block), NULL);
}

void ir_build_after_slots(struct unit *unit, LLVMValueRef function) {
    LLVMValueRef first = ir_first_instruction(function);
    while (LLVMIsAAllocaInst(first) && LLVMIsAConstant(LLVMGetOperand(first, 0)))
        first = LLVMGetNextInstruction(first);
    ir_build_before(unit, first);
}

LLVMValueRef ir_i32(const struct unit *unit, uint64_t value) {
    return LLVMConstInt(unit->i32, value, false);
}

LLVMValueRef ir_i64(const struct unit *unit, uint64_t value) {
    return LLVMConstInt(unit->i64, value, false);
}

LLVMBasicBlockRef ir_add_block(struct unit *unit, LLVMValueRef function, const char *name) {
    return LLVMAppendBasicBlockInContext(unit->context, function, name);
}

void ir_add_kind(struct unit *unit, LLVMValueRef holder, LLVMAttributeIndex index, const char *name,
                 uint64_t value) {
    (LLVMIsAFunction(holder) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        holder, index, LLVMCreateEnumAttribute(unit->context, ir_attribute_kind(name), value));
}

void ir_remove_kind(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
    (LLVMIsAFunction(holder) ? LLVMRemoveEnumAttributeAtIndex
                             : LLVMRemoveCallSiteEnumAttribute)(holder, index, ir_attribute_kind(name));
}

void ir_add_flag(struct unit *unit, LLVMValueRef holder, const char *name) {
    ir_add_kind(unit, holder, FUNCTION_INDEX, name, 0);
}

LLVMValueRef ir_call(struct unit *unit, LLVMValueRef function, LLVMValueRef *arguments, size_t count) {
    LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments,
                                       (unsigned)count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef ir_call_runtime(struct unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                             size_t count) {
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function) {
        LLVMTypeRef *types = (LLVMTypeRef *)arena_alloc(&unit->arena, (count + 1) * sizeof(LLVMTypeRef));
        for (size_t i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function =
            LLVMAddFunction(unit->module, name, LLVMFunctionType(result, types, (unsigned)count, false));
        ir_add_flag(unit, function, "convergent");
        ir_add_flag(unit, function, "nounwind");
    }
    return ir_call(unit, function, arguments, count);
}

LLVMValueRef ir_call_intrinsic(struct unit *unit, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, size_t count) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return ir_call(unit, LLVMGetIntrinsicDeclaration(unit->module, id, &overload, overload != NULL),
                   arguments, count);
}

void ir_copy_bytes(struct unit *unit, LLVMValueRef to, LLVMValueRef from, uint64_t size, unsigned alignment) {
    LLVMBuildMemCpy(unit->builder, to, alignment, from, alignment, ir_i64(unit, size));
}

LLVMValueRef ir_convert(struct unit *unit, LLVMValueRef value, LLVMTypeRef type) {
    bool from_pointer = LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
    if (from_pointer) return LLVMBuildPointerCast(unit->builder, value, type, "");
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildIntToPtr(unit->builder, value, type, "");
    return LLVMBuildIntCast2(unit->builder, value, type, false, "");
}

LLVMValueRef ir_offset(struct unit *unit, LLVMValueRef pointer, uint64_t bytes) {
    return bytes ? LLVMBuildInBoundsGEP2(unit->builder, unit->i8, pointer, VALUES(ir_i64(unit, bytes)), "")
                 : pointer;
}

LLVMValueRef ir_add_slot(struct unit *unit, LLVMTypeRef type, unsigned alignment, const char *name) {
    LLVMBasicBlockRef entry =
        LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder)));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(unit->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef slot = LLVMBuildAlloca(builder, type, name);
    LLVMDisposeBuilder(builder);
    if (alignment > LLVMGetAlignment(slot)) LLVMSetAlignment(slot, alignment);
    return ir_convert(unit, slot, unit->ptr);
}

LLVMValueRef ir_add_bytes(struct unit *unit, uint64_t size, unsigned alignment, const char *name) {
    return ir_add_slot(unit, LLVMArrayType2(unit->i8, size), alignment, name);
}

LLVMValueRef ir_add_shared(struct unit *unit, uint64_t size, unsigned alignment, const char *name) {
    LLVMTypeRef type = LLVMArrayType2(unit->i8, size);
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(unit->module, type, name, SHARED_SPACE);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetInitializer(global, LLVMGetUndef(type));
    LLVMSetAlignment(global, alignment);
    return LLVMConstAddrSpaceCast(global, unit->ptr);
}

LLVMValueRef ir_find_or_add_shared(struct unit *unit, uint64_t size, unsigned alignment, const char *name) {
    LLVMValueRef known = LLVMGetNamedGlobal(unit->module, name);
    return known ? LLVMConstAddrSpaceCast(known, unit->ptr) : ir_add_shared(unit, size, alignment, name);
}

static void inherit_attributes(struct unit *unit, LLVMValueRef function, LLVMValueRef model) {
    static const char *const kept[] = {"target-", "denormal-", "no-", "frame-pointer"};
    unsigned count = LLVMGetAttributeCountAtIndex(model, FUNCTION_INDEX), length;
    LLVMAttributeRef *all =
        (LLVMAttributeRef *)arena_alloc(&unit->arena, (count + 1) * sizeof(LLVMAttributeRef));
    LLVMGetAttributesAtIndex(model, FUNCTION_INDEX, all);
    for (unsigned i = 0; i < count; i++)
        for (size_t k = 0; k < COUNT_OF(kept) && LLVMIsStringAttribute(all[i]); k++)
            if (text_after(LLVMGetStringAttributeKind(all[i], &length), kept[k]))
                LLVMAddAttributeAtIndex(function, FUNCTION_INDEX, all[i]);
}

LLVMValueRef ir_add_function(struct unit *unit, LLVMValueRef model, const char *suffix, LLVMTypeRef result,
                             LLVMTypeRef *parameters, size_t count) {
    const char *name = arena_format(&unit->arena, "%s_%s", symbol_name(model), suffix);
    LLVMValueRef function =
        LLVMAddFunction(unit->module, name, LLVMFunctionType(result, parameters, (unsigned)count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    inherit_attributes(unit, function, model);
    ir_add_flag(unit, function, "alwaysinline");
    ir_add_flag(unit, function, "convergent");
    ir_add_flag(unit, function, "nounwind");
    ir_build_at_end(unit, ir_add_block(unit, function, "entry"));
    return function;
}

void ir_prefer_inlining(struct unit *unit, LLVMValueRef function) {
    if (!ir_attribute(function, FUNCTION_INDEX, "noinline")) ir_add_flag(unit, function, "alwaysinline");
}

void ir_set_attribute(struct unit *unit, LLVMValueRef function, const char *key, const char *value) {
    LLVMAddAttributeAtIndex(
        function, FUNCTION_INDEX,
        LLVMCreateStringAttribute(unit->context, key, (unsigned)strlen(key), value, (unsigned)strlen(value)));
}

void ir_remove_attribute(LLVMValueRef function, const char *key) {
    LLVMRemoveStringAttributeAtIndex(function, FUNCTION_INDEX, key, (unsigned)strlen(key));
}

void ir_set_number(struct unit *unit, LLVMValueRef function, const char *key, uint64_t value) {
    ir_set_attribute(unit, function, key, arena_format(&unit->arena, "%" PRIu64, value));
}

uint64_t ir_number_attribute(struct unit *unit, LLVMValueRef function, const char *key) {
    const char *text = symbol_attribute(&unit->arena, function, key);
    return text ? strtoull(text, NULL, 10) : 0;
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef value) {
    if (value) LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

void ir_mark_parameter(struct unit *unit, LLVMValueRef parameter, const char *key, const char *value) {
    LLVMAddAttributeAtIndex(
        LLVMGetParamParent(parameter), ir_parameter_index(parameter) + 1,
        LLVMCreateStringAttribute(unit->context, key, (unsigned)strlen(key), value, (unsigned)strlen(value)));
}

void ir_move_before(struct unit *unit, LLVMValueRef instruction, LLVMValueRef next) {
    const char *name = arena_string(&unit->arena, symbol_name(instruction));
    LLVMInstructionRemoveFromParent(instruction);
    LLVMPositionBuilderBefore(unit->builder, next);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMInsertIntoBuilderWithName(unit->builder, instruction, name);
}

LLVMBasicBlockRef ir_split_before(struct unit *unit, LLVMValueRef instruction) {
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(unit->context, tail, "split");
    value_list branches = ir_users(&unit->arena, LLVMBasicBlockAsValue(tail));
    FOR_EACH_ITEM (branch, branches)
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (LLVMGetSuccessor(branch, i) == tail) LLVMSetSuccessor(branch, i, head);
    LLVMPositionBuilderAtEnd(unit->builder, head);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMValueRef end = LLVMBuildBr(unit->builder, tail);
    for (LLVMValueRef each; (each = LLVMGetFirstInstruction(tail)) != instruction;)
        ir_move_before(unit, each, end);
    return head;
}

void ir_delete_slot_if_unused(struct arena *arena, LLVMValueRef slot) {
    if (ir_accesses(arena, slot).count) return;
    value_list users = ir_users(arena, slot);
    FOR_EACH_ITEM (user, users)
        ir_delete_slot_if_unused(arena, user);
    LLVMInstructionEraseFromParent(slot);
}

void ir_delete_if_unused(LLVMValueRef function) {
    if (function && LLVMIsAFunction(function) && !LLVMGetFirstUse(function) &&
        (LLVMIsDeclaration(function) || symbol_is_local(function)))
        LLVMDeleteFunction(function);
}

void ir_delete_unused_declarations(struct unit *unit, const char *part_of_name) {
    for (LLVMValueRef each = LLVMGetFirstFunction(unit->module), next; each; each = next) {
        next = LLVMGetNextFunction(each);
        if (LLVMIsDeclaration(each) && strstr(symbol_name(each), part_of_name)) ir_delete_if_unused(each);
    }
}

/* The C API cannot take an edge out of a phi, so this makes a new one. */
static void prune_phi(struct unit *unit, LLVMValueRef phi, const struct blocks *live) {
    bool is_whole = true;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        is_whole = is_whole && map_get(&live->set, LLVMGetIncomingBlock(phi, i));
    if (is_whole) return;
    ir_build_before(unit, phi);
    LLVMValueRef pruned = LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        if (map_get(&live->set, from)) LLVMAddIncoming(pruned, &value, &from, 1);
    }
    ir_replace(phi, pruned);
}

/* Leaves the block referring to no other, and nothing referring to its values. Its instructions stay: erased
   one by one, they would leave their debug records behind. */
static void isolate(LLVMBasicBlockRef block) {
    FOR_EACH_IN_BLOCK (each, block)
        if (LLVMGetTypeKind(LLVMTypeOf(each)) != LLVMVoidTypeKind)
            LLVMReplaceAllUsesWith(each, LLVMGetPoison(LLVMTypeOf(each)));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        LLVMSetSuccessor(branch, i, block);
}

void ir_delete_unreachable_blocks(struct unit *unit, LLVMValueRef function) {
    struct blocks live = ir_blocks_until(&unit->arena, LLVMGetEntryBasicBlock(function), NULL);
    LIST(LLVMBasicBlockRef) dead = {0};
    for (LLVMBasicBlockRef each = LLVMGetFirstBasicBlock(function); each; each = LLVMGetNextBasicBlock(each))
        if (!map_get(&live.set, each)) LIST_PUSH(&unit->arena, &dead, each);
    FOR_EACH_ITEM (block, live.list)
        for (LLVMValueRef phi = LLVMGetFirstInstruction(block), next; LLVMIsAPHINode(phi); phi = next) {
            next = LLVMGetNextInstruction(phi);
            prune_phi(unit, phi, &live);
        }
    FOR_EACH_ITEM (block, dead)
        isolate(block);
    FOR_EACH_ITEM (block, dead)
        LLVMDeleteBasicBlock(block);
}

void ir_copy_attributes(struct unit *unit, LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index) {
    bool is_call = LLVMIsACallInst(from);
    unsigned count = (is_call ? LLVMGetCallSiteAttributeCount : LLVMGetAttributeCountAtIndex)(from, index);
    LLVMAttributeRef *all = (LLVMAttributeRef *)arena_alloc(&unit->arena, count * sizeof(LLVMAttributeRef));
    (is_call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(from, index, all);
    for (unsigned i = 0; i < count; i++)
        (is_call ? LLVMAddCallSiteAttribute : LLVMAddAttributeAtIndex)(to, index, all[i]);
}

LLVMValueRef ir_saturate(struct unit *unit, LLVMValueRef real, LLVMTypeRef type, bool is_signed) {
    const char *name = is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat";
    LLVMTypeRef types[] = {type, LLVMTypeOf(real)};
    return ir_call(unit,
                   LLVMGetIntrinsicDeclaration(unit->module, LLVMLookupIntrinsicID(name, strlen(name)), types,
                                               COUNT_OF(types)),
                   &real, 1);
}

void ir_mark(const struct unit *unit, LLVMValueRef instruction, const char *key) {
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, key, (unsigned)strlen(key)),
                    LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, NULL, 0)));
}

bool ir_is_marked(const struct unit *unit, LLVMValueRef instruction, const char *key) {
    return LLVMGetMetadata(instruction,
                           LLVMGetMDKindIDInContext(unit->context, key, (unsigned)strlen(key))) != NULL;
}
