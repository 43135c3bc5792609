/* Turns inline PTX into plain IR, for a simulator, which has no assembler to hand it to. */
#ifndef OFFCC_PASSES_PTX_H
#define OFFCC_PASSES_PTX_H

#include "passes/ir/unit.h"

/* Leaves alone what it cannot translate, since the optimizer may yet find that unused. */
void ptx_translate(struct unit *device);

/* For a call of assembly that was left: a phrase that names what could not be translated. */
const char *ptx_explain(struct unit *device, LLVMValueRef call);

/* What `cvt` makes of a real. A half may come as a double, so the last parameter says what it was. */
LLVMValueRef ptx_convert_to_integer(struct unit *device, LLVMValueRef real, LLVMTypeRef type, bool is_signed,
                                    bool was_double);

/* Metadata on a copy that may take more than its thread will use. CUB rounds its bulk copies outwards, into
   elements that another team is writing. */
#define PTX_READS_AHEAD "offcc.ahead"

#endif
