/* Faults of ROCm's libraries and of LLVM's AMDGPU back end, a file for each. targets/amd.c lists them. A
 * function that returns false has reported an error. */
#ifndef OFFCC_COMPAT_GPU_AMD_FAULTS_H
#define OFFCC_COMPAT_GPU_AMD_FAULTS_H

#include "passes/image/job.h"

/* In the order in which they apply. */
void gpu_agree_on_code_object(struct job *job, LLVMModuleRef module, char optimization);
void gpu_use_generic_code_object(struct job *job);
void gpu_limit_builtin_folds(struct unit *device);
bool gpu_bind_amd_prints(struct job *job);
bool gpu_check_code_object(struct job *job);
bool gpu_mend_clocks(struct job *job);
bool gpu_mend_half_sine(struct job *job);
bool gpu_mend_half_triples(struct job *job);
bool gpu_mend_linear_id(struct job *job);
bool gpu_forbid_builtin_folds(struct job *job);
bool gpu_check_grid_barrier(struct job *job);
bool gpu_give_amd_stacks(struct job *job);
bool gpu_follow_traps(struct job *job);
void gpu_keep_large_stacks(const struct unit *device, char *object, size_t size);

/* For the simulator, before the optimizer. */
void gpu_complete_tile_syncs(struct unit *device);

/* Of AMD's code objects, where 500 stands for version 5. */
uint64_t gpu_code_object_version(LLVMModuleRef module);

#endif
