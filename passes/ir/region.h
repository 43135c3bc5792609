/* clang's parallel regions. Each is a function that takes two thread numbers and then what it captures, and
   a call of the runtime that gets those captures in an array on the stack. */
#ifndef OFFCC_REGION_H
#define OFFCC_REGION_H

#include "passes/ir/inspect.h"

#define REGION_CALL "__kmpc_parallel_60"

/* On a region that the `reductions` pass makes: the bytes of scratch memory that each team stores for it. */
#define SLOT_BYTES_ATTRIBUTE "offcc-slot-bytes"

enum region_operand {
    REGION_LOCATION,
    REGION_THREAD,
    REGION_CONDITION,
    REGION_THREADS,
    REGION_BINDING,
    REGION_FUNCTION,
    REGION_WRAPPER,
    REGION_CAPTURES,
    REGION_CAPTURE_COUNT,
    REGION_STRICT,
};

enum { REGION_FIRST_CAPTURE = 2 }; /* among the function's parameters */

bool region_is_call(LLVMValueRef value);
LLVMValueRef region_function(LLVMValueRef call);

/* Whether the source has this region, rather than a pass having made it. */
bool region_is_written(struct arena *arena, LLVMValueRef call);

/* What is stored in one element of an array of captures, or of any such list; null unless exactly one thing.
 */
LLVMValueRef region_list_item(struct arena *arena, LLVMValueRef list, uint64_t index);

#endif
