/* Making and changing IR, with the unit's builder. */
#ifndef OFFCC_BUILD_H
#define OFFCC_BUILD_H

#include "passes/ir/inspect.h"

/* An array and its length, as two arguments. */
#define VALUES(...) (LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))
#define TYPES(...) (LLVMTypeRef[]){__VA_ARGS__}, COUNT_OF(((LLVMTypeRef[]){__VA_ARGS__}))

/* New code goes here. In a function with debug information it always gets a location, without which a call
   cannot be inlined. */
void ir_build_before(struct unit *unit, LLVMValueRef instruction);
/* The same, but also before its debug records, as a phi must be. */
void ir_build_phis_before(struct unit *unit, LLVMValueRef instruction);
void ir_build_at_end(struct unit *unit, LLVMBasicBlockRef block);
void ir_build_after_slots(struct unit *unit, LLVMValueRef function);

LLVMValueRef ir_i32(const struct unit *unit, uint64_t value);
LLVMValueRef ir_i64(const struct unit *unit, uint64_t value);
LLVMBasicBlockRef ir_add_block(struct unit *unit, LLVMValueRef function, const char *name);

/* Calls a function of the device runtime, declaring it from the arguments if need be. */
LLVMValueRef ir_call_runtime(struct unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                             size_t count);
LLVMValueRef ir_call(struct unit *unit, LLVMValueRef function, LLVMValueRef *arguments, size_t count);
LLVMValueRef ir_call_intrinsic(struct unit *unit, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, size_t count);
void ir_copy_bytes(struct unit *unit, LLVMValueRef to, LLVMValueRef from, uint64_t size, unsigned alignment);

/* Between integers and pointers of any width and address space. */
LLVMValueRef ir_convert(struct unit *unit, LLVMValueRef value, LLVMTypeRef type);
LLVMValueRef ir_offset(struct unit *unit, LLVMValueRef pointer, uint64_t bytes);

/* A generic pointer to a new slot on the stack of the function being built, or to new team-shared memory. */
LLVMValueRef ir_add_slot(struct unit *unit, LLVMTypeRef type, unsigned alignment, const char *name);
LLVMValueRef ir_add_bytes(struct unit *unit, uint64_t size, unsigned alignment, const char *name);
LLVMValueRef ir_add_shared(struct unit *unit, uint64_t size, unsigned alignment, const char *name);

/* The same, but all who ask for one name get the same memory. */
LLVMValueRef ir_find_or_add_shared(struct unit *unit, uint64_t size, unsigned alignment, const char *name);

/* Starts a local function that will be inlined, for the same chip and math rules as `model`, and is named
   after it. The builder moves to its entry. */
LLVMValueRef ir_add_function(struct unit *unit, LLVMValueRef model, const char *suffix, LLVMTypeRef result,
                             LLVMTypeRef *parameters, size_t count);

/* Has it inlined everywhere, unless the source or -O0 has asked for the opposite. */
void ir_prefer_inlining(struct unit *unit, LLVMValueRef function);

/* LLVM's own attributes, of a function or a call, as for ir_attribute. */
void ir_add_kind(struct unit *unit, LLVMValueRef holder, LLVMAttributeIndex index, const char *name,
                 uint64_t value);
void ir_remove_kind(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void ir_add_flag(struct unit *unit, LLVMValueRef holder, const char *name); /* such as nounwind */

/* A function's string attributes. */
void ir_set_attribute(struct unit *unit, LLVMValueRef function, const char *key, const char *value);
void ir_remove_attribute(LLVMValueRef function, const char *key);
void ir_set_number(struct unit *unit, LLVMValueRef function, const char *key, uint64_t value);
uint64_t ir_number_attribute(struct unit *unit, LLVMValueRef function, const char *key); /* 0 if absent */

/* A parameter's string attribute. */
void ir_mark_parameter(struct unit *unit, LLVMValueRef parameter, const char *key, const char *value);

void ir_move_before(struct unit *unit, LLVMValueRef instruction, LLVMValueRef next);

/* What precedes the instruction moves to a new block, which is returned, so the successors' phis stay right.
 */
LLVMBasicBlockRef ir_split_before(struct unit *unit, LLVMValueRef instruction);

/* Erases the instruction. Its users get `value`, which may be null if it has none. */
void ir_replace(LLVMValueRef instruction, LLVMValueRef value);
void ir_delete_slot_if_unused(struct arena *arena, LLVMValueRef slot);
void ir_delete_if_unused(LLVMValueRef function);
void ir_delete_unused_declarations(struct unit *unit, const char *part_of_name);
void ir_delete_unreachable_blocks(struct unit *unit, LLVMValueRef function);

/* Those at one index, from a function to a function or from a call to a call. */
void ir_copy_attributes(struct unit *unit, LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index);

/* Converts a real to the nearest end of an integer type's range if it lies outside, and a NaN to zero. */
LLVMValueRef ir_saturate(struct unit *unit, LLVMValueRef real, LLVMTypeRef type, bool is_signed);

/* Empty metadata on an instruction. The optimizer may drop it. */
void ir_mark(const struct unit *unit, LLVMValueRef instruction, const char *key);
bool ir_is_marked(const struct unit *unit, LLVMValueRef instruction, const char *key);

#endif
