/* One instruction on its way to IR, and the tables of opcodes. "PTX ISA", chapter 9, defines them all.

   Nothing here returns an error. What meets something that it cannot translate sets `has_failed`, and goes on
   with a value of the right type. */
#ifndef OFFCC_PASSES_PTX_INSTRUCTION_H
#define OFFCC_PASSES_PTX_INSTRUCTION_H

#include "config/base/text.h"
#include "passes/ir/build.h"
#include "runtime/simulator/calls.h"

/* The kind is PTX's letter, or 'p' for a predicate, 'h' for f16 and 'g' for bf16. A pair is two of `bits`. */
struct ptx_type {
    char kind;
    unsigned bits;
    bool is_pair;
};

#define PTX_WORD ((struct ptx_type){'u', 32, false})
#define PTX_PREDICATE ((struct ptx_type){'p', 1, false})
#define PTX_INTEGERS "bus"
#define PTX_REALS "fhg"

/* Each holds an integer as wide as itself. */
struct ptx_register {
    const char *name;
    LLVMValueRef slot;
};

struct ptx_modifier {
    const char *name;
    bool is_understood;
};

struct ptx {
    /* These last for the whole of an asm statement. */
    struct unit *device;
    LLVMBuilderRef builder;
    LIST(struct ptx_register) registers;
    LLVMValueRef carry; /* a slot, once an instruction has set the flag */
    bool has_failed;
    const char *bad_operand; /* if that is why */

    const struct ptx_opcode *opcode;
    LIST(struct ptx_modifier) modifiers;
    LIST(struct ptx_type) types;
    struct ptx_type type; /* the last of those */
    string_list operands;
};

/* A row has either `compute` or `run`. The first only works out one result from its inputs, which operands.c
   reads and writes for it, once for each half of a pair. Reals come as float or double, and f16 and bf16 as
   double. Each letter of `inputs` is an operand: t has the last type and d the first; w is a word; W is twice
   as wide as t with .wide; p is a predicate, and P a last one that may be missing. */
struct ptx_opcode {
    const char *name;
    const char *kinds; /* that its last type may have; null for any, or none */
    const char *inputs;
    LLVMValueRef (*compute)(struct ptx *at, LLVMValueRef *in);
    void (*run)(struct ptx *at);
    const char *text; /* what these two mean is up to the function */
    int number;
};

#define COMPUTES(name, kinds, inputs, function, ...) {name, kinds, inputs, .compute = (function), __VA_ARGS__}
#define RUNS(name, kinds, function, ...) {name, kinds, .run = (function), __VA_ARGS__}

/* Each ends with a row that has no name. */
extern const struct ptx_opcode ptx_integer_opcodes[], ptx_bit_opcodes[], ptx_real_opcodes[],
    ptx_choice_opcodes[], ptx_memory_opcodes[], ptx_thread_opcodes[], ptx_barrier_opcodes[];

/* An instruction must ask for each of its modifiers, or it fails. */
bool ptx_has(struct ptx *at, const char *modifier);
/* The place in `names`, which has spaces between them, of the first modifier that is there; or `otherwise`.
 */
int ptx_choose(struct ptx *at, const char *names, int otherwise);
LLVMValueRef ptx_fail(struct ptx *at, LLVMTypeRef type);

/* The pieces of a list with commas, and of one between braces. Any other operand is a list of itself. */
string_list ptx_split(struct arena *arena, const char *text, char separator);
string_list ptx_elements(struct ptx *at, const char *operand);

/* "" if the instruction has too few. */
const char *ptx_operand(struct ptx *at, size_t index);
void ptx_expect_operands(struct ptx *at, size_t count);

LLVMTypeRef ptx_integer(const struct ptx *at, unsigned bits);
LLVMTypeRef ptx_bits_of(const struct ptx *at, struct ptx_type type);
void ptx_declare(struct ptx *at, const char *name, LLVMValueRef value);

/* An operand's bits, and the same for the instruction's operand of that number. */
LLVMValueRef ptx_read(struct ptx *at, const char *operand, struct ptx_type type);
LLVMValueRef ptx_input(struct ptx *at, size_t index, struct ptx_type type);
bool ptx_is_predicate(const struct ptx *at, const char *operand);
void ptx_write(struct ptx *at, const char *operand, LLVMValueRef bits, bool is_signed);
/* Writes "d|p", whose second part may be missing. */
void ptx_write_both(struct ptx *at, LLVMValueRef first, LLVMValueRef second);

/* One half of a pair, or any other value whole, as `compute` gets it. */
LLVMValueRef ptx_unpack(struct ptx *at, LLVMValueRef bits, struct ptx_type type, unsigned half);
LLVMValueRef ptx_join(struct ptx *at, LLVMValueRef low, LLVMValueRef high);
void ptx_compute(struct ptx *at);

/* constants.c. False if the text is no integer constant. */
bool ptx_evaluate(const char *text, uint64_t *value);

/* reals.c. Both apply .ftz, and the second .sat and .relu too. */
LLVMTypeRef ptx_real_type(const struct ptx *at, struct ptx_type type); /* as it lies in memory */
LLVMValueRef ptx_real_from(struct ptx *at, LLVMValueRef bits, struct ptx_type type);
LLVMValueRef ptx_real_to(struct ptx *at, LLVMValueRef real, struct ptx_type type, enum sim_rounding rounding);

/* barriers.c. So many threads and bytes arrive at an mbarrier. */
void ptx_count_at_barrier(struct ptx *at, LLVMValueRef address, LLVMValueRef arrivals, LLVMValueRef bytes);

/* memory.c. The operand is as "[base + offset]". */
LLVMValueRef ptx_address(struct ptx *at, size_t index, bool in_shared);
bool ptx_is_shared(struct ptx *at);
unsigned ptx_team_scope(const struct ptx *at);
/* From an address in shared memory, of which PTX may keep just 32 bits. */
LLVMValueRef ptx_shared_pointer(struct ptx *at, LLVMValueRef address);

/* threads.c. A register such as %laneid, or null if there is none of that name. */
LLVMValueRef ptx_special_register(struct ptx *at, const char *name);

/* Calls a function of the simulator's whose result depends on nothing that a thread can change. */
LLVMValueRef ptx_ask_simulator(struct ptx *at, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                               size_t count);

/* builtins.c. The instruction that an intrinsic stands for, if the simulator has no other way to run it. */
const char *ptx_of_intrinsic(struct unit *device, LLVMValueRef intrinsic);

static inline LLVMValueRef ptx_like(LLVMValueRef model, uint64_t value) {
    return LLVMConstInt(LLVMTypeOf(model), value, false);
}

static inline LLVMValueRef ptx_resize(const struct ptx *at, LLVMValueRef value, unsigned bits,
                                      bool is_signed) {
    return LLVMBuildIntCast2(at->builder, value, ptx_integer(at, bits), is_signed, "");
}

#define BINARY(operation, left, right) LLVMBuild##operation(at->builder, left, right, "")
#define COMPARE(relation, left, right) LLVMBuildICmp(at->builder, LLVMInt##relation, left, right, "")
#define SELECT(condition, then, otherwise) LLVMBuildSelect(at->builder, condition, then, otherwise, "")

/* Calls an intrinsic that is overloaded on the type of its first argument. */
LLVMValueRef ptx_apply(struct ptx *at, const char *name, LLVMValueRef *arguments, size_t count);
#define APPLY(name, ...) ptx_apply(at, name, VALUES(__VA_ARGS__))

#endif
