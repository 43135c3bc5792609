/* Faults of NVIDIA's tools and of LLVM's NVPTX back end, a file for each. targets/nvidia.c lists them. A
 * function that returns false has reported an error. */
#ifndef OFFCC_COMPAT_GPU_NVIDIA_FAULTS_H
#define OFFCC_COMPAT_GPU_NVIDIA_FAULTS_H

#include "passes/image/job.h"

/* Takes what vprintf does, and writes to runtime/printed.h's log. */
#define LOGGED_PRINT_CALL "__offcc_log_vprintf"

/* Metadata on an atomicrmw whose ordering is only for the optimizer and the simulator. */
#define UNORDERED_MARK "offcc.unordered"

/* In the order in which they apply. */
void gpu_strip_unoptimized_debug_info(struct job *job, LLVMModuleRef module, char optimization);
void gpu_agree_on_flushing(struct job *job, LLVMModuleRef module);
const char *gpu_gather_ptx_features(struct unit *device);
void gpu_mend_print_formats(struct unit *device);
bool gpu_mend_infinity_masks(struct job *job);
bool gpu_saturate_libclc_conversions(struct job *job);
bool gpu_relax_cudas_atomics(struct job *job);
bool gpu_expand_pointer_masks(struct job *job);
bool gpu_align_dynamic_slots(struct job *job);
bool gpu_pass_aligned_by_address(struct job *job);
void gpu_pass_by_address_above(struct unit *device, unsigned most);
bool gpu_expand_moves(struct job *job);
bool gpu_guard_atomics(struct job *job);
bool gpu_fence_atomic_updates(struct job *job);
bool gpu_move_unused_constants(struct job *job);
bool gpu_order_variables(struct job *job);
bool gpu_list_nvidia_stacks(struct job *job);
struct bytes gpu_stamp_ptx_files(struct arena *arena, struct bytes ptx);
unsigned gpu_rank_cubin(struct config *config, const gpu_list *gpus, const struct gpu *gpu);

/* For the simulator, before the optimizer. */
void gpu_order_tile_barriers(struct unit *device);
void gpu_order_look_backs(struct unit *device);

#endif
