/* NVIDIA's GPUs. LLVM makes PTX, and the driver hands that to ptxas. */
#include "config/base/text.h"
#include "config/llvm.h"
#include "passes/compat/gpu/nvidia/faults.h"
#include "passes/embed/embed.h"
#include "passes/image/annotate.h"
#include "passes/image/machine.h"
#include "passes/image/target.h"
#include "passes/ir/build.h"
#include "passes/opencl/arguments.h"
#include "passes/opencl/prepare.h"
#include "passes/targets/targets.h"

#define THREADS_BOUND "nvvm.maxntid"
#define BLOCKS_BOUND "nvvm.minctasm"

static void start_llvm(void) {
    MACHINE_START_LLVM(NVPTX);
}

static unsigned read_threads(struct unit *device, LLVMValueRef kernel) {
    return annotate_product(symbol_attribute(&device->arena, kernel, THREADS_BOUND));
}

static void write_threads(struct unit *device, LLVMValueRef kernel, unsigned threads) {
    ir_set_number(device, kernel, THREADS_BOUND, threads);
}

static void write_blocks(struct unit *device, LLVMValueRef kernel, unsigned blocks, unsigned threads) {
    (void)threads;
    ir_set_number(device, kernel, BLOCKS_BOUND, blocks);
}

static void prepare_join(struct job *job, LLVMModuleRef module, char optimization) {
    gpu_strip_unoptimized_debug_info(job, module, optimization);
    gpu_agree_on_flushing(job, module);
}

const struct target_ir nvidia_ir = {
    .triple = "nvptx",
    .attribute_prefix = "nvvm.",
    .start_llvm = start_llvm,
    .features = gpu_gather_ptx_features,
    .barrier = "llvm.nvvm.barrier.cta.sync.aligned.all",
    .thread_number = "llvm.nvvm.read.ptx.sreg.tid.x",
    .read_threads = read_threads,
    .write_threads = write_threads,
    .write_blocks = write_blocks,
    .blocks_attribute = BLOCKS_BOUND,
    .openmp_threads = 128,
    .print_function = "vprintf",
    .log_printers = LOGGED_PRINT_CALL,
    .library_prefixes = {"__nv_"},
    .math_library = "libdevice; install the CUDA toolkit, or conda-forge's cuda-nvvm-impl",
    .opencl_library = "libclc; install " PACKAGE_LIBCLC ", or set OFFCC_LIBCLC to its nvptx64--nvidiacl.bc",
    .library_remedies =
        TARGET_STEPS(gpu_mend_infinity_masks, gpu_relax_cudas_atomics, gpu_saturate_libclc_conversions),
    .prepare_join = prepare_join,
    .apply_opencl_options = opencl_apply_libclc_options,
    .adapt_opencl_arguments = opencl_adapt_to_cuda,
};

/* The CUDA driver's system calls (PTX Writer's Guide to Interoperability, "System Calls"), and the question
   that the NVPTX back end answers itself. */
static bool provides(const char *symbol) {
    return text_is_among(symbol, "vprintf malloc free __assertfail __nvvm_reflect");
}

static bool emit(struct job *job, bool as_assembly, struct bytes *code) {
    (void)as_assembly; /* PTX is text either way */
    if (!machine_generate(job, true, code)) return false;
    *code = gpu_stamp_ptx_files(&job->unit.arena, *code);
    return true;
}

static bool stays_in_warp(LLVMValueRef instruction) {
    return text_is(ir_callee_name(instruction), "llvm.nvvm.bar.warp.sync");
}

static const struct target_back_end back_end = {
    .provides = provides,
    .stays_in_warp = stays_in_warp,
    .opencl_print_function = "vprintf",
    .mend_prints = gpu_mend_print_formats,
    .code_remedies =
        TARGET_STEPS(gpu_expand_pointer_masks, gpu_align_dynamic_slots, gpu_pass_aligned_by_address,
                     gpu_expand_moves, gpu_guard_atomics, gpu_fence_atomic_updates, gpu_move_unused_constants,
                     gpu_order_variables, gpu_list_nvidia_stacks),
    .emit = emit,
    .rank_image = gpu_rank_cubin,
    .announce = embed_expect_gpu,
};

const struct target nvidia_target = {
    .name = "nvidia",
    .vendor = VENDOR_NVIDIA,
    .ir = &nvidia_ir,
    .back_end = &back_end,
};
