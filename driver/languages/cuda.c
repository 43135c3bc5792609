#include "driver/languages/cuda.h"

#include "config/base/text.h"
#include "config/base/words.h"
#include "driver/compile/question.h"
#include "driver/languages/dialects/fatbins.h"
#include "driver/targets/nvidia.h"
#include "driver/targets/simulator.h"
#include "driver/toolchain/libraries.h"
#include "driver/toolchain/native.h"
#include "driver/toolchain/search.h"

static bool add_toolkit_headers(const struct compilation *compilation, const char *root, string_list *flags) {
    struct arena *arena = compilation->arena;
    struct tools *tools = compilation->tools;
    if (!root)
        return fatbins_lacks_headers(
            compilation->source, "the CUDA toolkit's headers",
            "install a CUDA toolkit, or name its folder with --cuda-path= or CUDA_HOME");
    unsigned version = search_macro(arena, root, "cuda_runtime_api.h", "CUDART_VERSION");
    if (!fatbins_check_release(compilation->source, "CUDA", version / 1000, 13)) return false;
    WORDS_ADD(arena, flags, "-include", tools_own_file(tools, "include/offcc_cuda.h"), "-idirafter",
              tools_own_file(tools, "include/fallback"));
    /* Since CUDA 13, Thrust and CUB are in a folder of their own. */
    const char *libraries = search_folders(arena, "include/cccl", &root, 1);
    if (libraries) WORDS_ADD(arena, flags, "-idirafter", libraries);
    return true;
}

static bool ask_jobs(struct compilation *compilation, job_list *jobs) {
    string_list flags = fatbins_flags(compilation);
    const char *root = library_cuda_root(compilation->tools);
    /* Kernels read memory as any type, since nvcc concludes nothing from types. The user's options follow. */
    WORDS_ADD(compilation->arena, &flags, "-Xarch_device", "-fno-strict-aliasing");
    if (root)
        WORDS_ADD(compilation->arena, &flags, arena_format(compilation->arena, "--cuda-path=%s", root),
                  "-Wno-unknown-cuda-version");
    return (fatbins_skips_headers(compilation->options) || add_toolkit_headers(compilation, root, &flags)) &&
           question_ask(compilation, &flags, jobs);
}

static bool includes_ptx(const struct options *options, const struct gpu *gpu) {
    bool is_included = false;
    for (size_t i = 0; i < options->arguments.count; i++) {
        const char *option = options->arguments.items[i].words[0],
                   *wanted = text_after(option, "--cuda-include-ptx=");
        const char *named = wanted ? wanted : text_after(option, "--no-cuda-include-ptx=");
        if (named && (text_is(named, "all") || text_is(named, gpu->name))) is_included = wanted != NULL;
    }
    return is_included;
}

static struct step *add_fatbin(struct plan *plan, struct tools *tools, const struct device_build *builds,
                               size_t count, const char *output) {
    struct arena *arena = plan->arena;
    struct step *step = plan_add_tool(plan, tools_find(tools, TOOL_FATBINARY), "bundling device code", NULL);
    /* It would compress the PTX, and with it code that has debug information, which --report reads. */
    WORDS_ADD(arena, &step->command, "-64", "--compress=false", "--create", output);
    step->output_option = "--create";
    for (const struct device_build *build = builds; build < builds + count; build++) {
        const char *number = build->gpu->processor + strlen("sm_");
        WORDS_ADD(arena, &step->command,
                  arena_format(arena, "--image3=kind=elf,sm=%s,file=%s", number, build->image));
        if (includes_ptx(tools->options, build->gpu))
            WORDS_ADD(arena, &step->command,
                      arena_format(arena, "--image3=kind=ptx,sm=%s,file=%s", number, build->code));
        plan_follow(plan, step, build->last);
    }
    options_add_values(arena, tools->options, "-Xcuda-fatbinary", &step->command);
    return step;
}

static void add_headers(struct tools *tools, string_list *flags) {
    const char *root = library_cuda_root(tools);
    if (!root) return;
    WORDS_ADD(tools->arena, flags, "-idirafter", arena_format(tools->arena, "%s/include", root), "-idirafter",
              arena_format(tools->arena, "%s/include/cccl", root));
}

static bool print_version(struct tools *tools) {
    const struct tool *ptxas = tools_find(tools, TOOL_PTXAS);
    struct process process;
    if (!tool_require(ptxas) || !native_ask(tools->arena, ptxas, "--version", &process)) return false;
    puts("offcc stands in for nvcc: NVIDIA (R) Cuda compiler driver");
    fputs(process.stdout_text, stdout);
    return true;
}

/* For -lcublas and its kin, and for -lcuda on a machine with no driver. */
static void add_library_folders(struct tools *tools, string_list *options) {
    const char *runtime = library_cuda_runtime(tools, false);
    if (!runtime) return;
    const char *folder = path_folder(tools->arena, runtime);
    WORDS_ADD(tools->arena, options, arena_format(tools->arena, "-L%s", folder),
              arena_format(tools->arena, "-L%s/stubs", folder));
}

static bool add_runtime(struct tools *tools, bool is_certain, string_list *options) {
    const struct spelled *spelled = &tools->options->spelled;
    add_library_folders(tools, options);
    if (spelled->wants_no_runtime) return true;
    return fatbins_add_runtime(tools->arena, library_cuda_runtime(tools, spelled->wants_shared_runtime),
                               is_certain,
                               "cannot find libcudart; install a CUDA toolkit, or name its folder with "
                               "--cuda-path= or CUDA_HOME",
                               options);
}

static const struct dialect_hooks dialect = {
    .id = DIALECT_CUDA,
    .link_name = "cuda",
    .bundle = {.kind = "openmp"}, /* the bundler has none for CUDA */
    .host_job_count = 1,
    .relocatable_option = FATBINS_RELOCATABLE_OPTION,
    .adapt_job = fatbins_adapt_job,
    .plan = fatbins_plan,
    .add_fatbin = add_fatbin,
    .add_headers = add_headers,
    .print_version = print_version,
    .add_runtime = add_runtime,
    .simulated = {.runtime = "libcudart_sim.a",
                  .libraries = "cudart cudadevrt cuda cublas cublasLt cudnn cufft cufftw culibos curand "
                               "cusolver cusparse nccl nvrtc",
                  .prefixes = "cu __cuda nccl nvrtc"},
};

const struct front_end cuda_front_end = {
    .name = "CUDA",
    .language = LANGUAGE_CUDA,
    .types =
        (const struct source_type[]){
            {"cuda", "cu", FORM_SOURCE, &cuda_front_end},
            {"cuda-cpp-output", "cui", FORM_PREPROCESSED, &cuda_front_end},
            {0},
        },
    .dialect = &dialect,
    .targets = (const struct target *const[]){&nvidia_target, &simulator_nvidia_target, NULL},
    .targets_phrase = "sim or an NVIDIA GPU, such as sm_90,",
    .prepare = fatbins_prepare,
    .hides = fatbins_hides,
    .ask_jobs = ask_jobs,
};
