#include "driver/targets/nvidia.h"

#include "config/base/words.h"
#include "driver/targets/build.h"
#include "driver/toolchain/job.h"
#include "driver/toolchain/libraries.h"

#include <string.h>

#define FLUSH_OPTION "-cl-denorms-are-zero"

/* clang declares few of the optional builtins for NVIDIA, and runtime/opencl/ has these. Device-side enqueue
   is declared as it is for AMD, so that the passes can refuse it with the kernel's name. */
static const char opencl_features[] =
    "-cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_khr_subgroups,"
    "+__opencl_c_subgroups,+__opencl_c_work_group_collective_functions,+__opencl_c_atomic_order_acq_rel,"
    "+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device,"
    "+__opencl_c_program_scope_global_variables,+__opencl_c_device_enqueue";

static void add_opencl_flags(const struct tools *tools, const struct gpu *gpu, string_list *flags) {
    struct arena *arena = tools->arena;
    WORDS_ADD(arena, flags, arena_format(arena, "-march=%s", gpu->processor),
              arena_format(arena, "--cuda-path=%s", tools->own_folder), "-Xclang", opencl_features);
    /* clang would call it unused, but adapt_opencl_job applies it. */
    if (options_have(tools->options, FLUSH_OPTION))
        WORDS_ADD(arena, flags, "-Wno-unused-command-line-argument");
}

static void adapt_opencl_job(const struct tools *tools, const string_list *flags, string_list *job) {
    if (options_have(tools->options, FLUSH_OPTION) || words_contain(flags, FLUSH_OPTION))
        job_insert(tools->arena, job, "-fdenormal-fp-math-f32=preserve-sign,preserve-sign");
}

static string_list find_libraries(struct tools *tools, enum dialect dialect) {
    const char *paths[] = {dialect == DIALECT_OPENCL ? library_libclc() : NULL, library_libdevice(tools)};
    string_list libraries = {0};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i]) LIST_PUSH(tools->arena, &libraries, paths[i]);
    return libraries;
}

/* Without -c, so that the cubin is linked and the driver can load it. ptxas keeps full debug information only
   in code that it does not optimize. */
static struct step *add_ptxas(struct plan *plan, struct tools *tools, struct device_build *build) {
    struct arena *arena = plan->arena;
    struct step *step = build_add_step(plan, tools_find(tools, TOOL_PTXAS), build);
    int level = strchr("sz", build->optimization) ? '2' : build->optimization;
    WORDS_ADD(arena, &step->command, "--gpu-name", build->gpu->processor, arena_format(arena, "-O%c", level));
    if (build->has_debug_info && level == '0')
        WORDS_ADD(arena, &step->command, "-g", "--dont-merge-basicblocks", "--return-at-end",
                  "--suppress-stack-size-warning" /* the next step states one */);
    else if (build->has_debug_info)
        WORDS_ADD(arena, &step->command, "-lineinfo");
    options_add_values(arena, tools->options, "-Xcuda-ptxas", &step->command);
    WORDS_ADD(arena, &step->command, build->code, "-o", build->image);
    step->advice = (struct advice){"'gpu-name'|Unsupported .version",
                                   arena_format(arena,
                                                "this ptxas does not know %s; install a CUDA toolkit "
                                                "that does, or take %s out of the arch list",
                                                build->gpu->name, build->gpu->name)};
    return step;
}

/* passes/compat/gpu/nvidia/stack.c says why the cubin is corrected. */
static struct step *add_image(struct plan *plan, struct tools *tools, struct device_build *build) {
    struct step *first = add_ptxas(plan, tools, build);
    struct request request = {
        .verb = REQUEST_STACKS, .stacks = build->stacks, .input = build->image, .output = build->image};
    build->last = build_add_request(plan, tools, &request, build->activity, first);
    build->last->is_for_gpu = true;
    build->last->only_if = plan_if_written(plan, build->stacks, "a kernel's stack needs correcting");
    return first;
}

const struct family nvidia_family = {
    .triple = "nvptx64-nvidia-cuda",
    .macros = "__CUDA_ARCH__ __NVPTX__ __PTX__",
    .openacc_type = "nvidia",
    .needs_flang_stand_in = true,
    .add_opencl_flags = add_opencl_flags,
    .adapt_opencl_job = adapt_opencl_job,
    .find_libraries = find_libraries,
};

const struct target nvidia_target = {
    .family = &nvidia_family,
    .code_suffix = ".ptx",
    .image_suffix = ".cubin",
    .stacks_suffix = ".stacks",
    .add_image = add_image,
};
