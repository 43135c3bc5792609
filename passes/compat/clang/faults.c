/* The `mend` pass. It corrects or refuses the known faults in one source's device code, as the front end
   wrote it. Each remedy's file shows the IR that it changes, and does nothing to code that lacks its
   fault. flang's code goes to the remedies in compat/flang/ instead. */
#include "passes/compat/clang/faults.h"

#include "passes/compat/flang/faults.h"

/* The last one changes names and an order that the others go by. */
static bool (*const remedies[])(struct unit *device) = {
    clang_mend_array_pointers,      clang_mend_constant_tables,    clang_mend_debug_arguments,
    clang_mend_alignments,          clang_mend_conditional_values, clang_mend_reduced_objects,
    clang_mend_restricted_captures, clang_mend_simd_accesses,      clang_mend_failed_allocations,
    clang_mend_section_alignments,  clang_mend_unordered_copies,
};

bool clang_mend(struct unit *device) {
    if (module_is_flangs(device)) return flang_mend(device);
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (!remedies[i](device)) return false;
    return true;
}
