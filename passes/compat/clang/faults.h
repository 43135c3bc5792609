/* Faults in what clang emits for a GPU, a file for each. tests/passes/clang_faults.bats shows that each is
   still there. A function that returns false has reported an error. */
#ifndef OFFCC_COMPAT_CLANG_FAULTS_H
#define OFFCC_COMPAT_CLANG_FAULTS_H

#include "passes/ir/build.h"

/* The `mend` pass, which hands flang's code to flang_mend, and its parts. */
bool clang_mend(struct unit *device);
bool clang_mend_alignments(struct unit *device);
bool clang_mend_conditional_values(struct unit *device);
bool clang_mend_reduced_objects(struct unit *device);
bool clang_mend_array_pointers(struct unit *device);
bool clang_mend_constant_tables(struct unit *device);
bool clang_mend_failed_allocations(struct unit *device);
bool clang_mend_unordered_copies(struct unit *device);
bool clang_mend_debug_arguments(struct unit *device);
bool clang_mend_restricted_captures(struct unit *device);
bool clang_mend_section_alignments(struct unit *device);
bool clang_mend_simd_accesses(struct unit *device);

/* The end of the `launch` pass. */
bool clang_check_unnamed_types(struct unit *device);

/* The `allocate` pass. */
bool clang_place_allocated(struct unit *device);

/* For the `annotate` pass. */
void clang_drop_team_attributes(LLVMValueRef kernel);

/* For the `opencl` pass. */
void clang_inline_opencl_bodies(struct unit *device);

/* The `attributes` and `statics` passes. */
bool clang_restore_attributes(struct unit *device);
bool clang_join_statics(struct unit *device);

/* The `managed` pass, and the same for CUDA's host code. */
bool clang_manage_device_variables(struct unit *device);
bool clang_manage_host_variables(struct unit *host);

/* On CUDA's and HIP's host code. */
void clang_register_first(struct unit *host, unsigned priority);
void clang_ungroup_shadows(struct unit *host);

/* Whether a global stands for a local in an `allocate` directive or clause. */
bool clang_was_allocated_local(LLVMValueRef variable);

/* On host code, once its hash has named the kernels. */
void clang_mend_mappers(struct unit *host);
void clang_mend_distribute_hints(struct unit *host);
void clang_spare_constants(struct unit *host);
bool clang_give_threads_conditional_values(struct unit *device);

#endif
