#include "driver/languages/hip.h"

#include "config/base/words.h"
#include "driver/compile/question.h"
#include "driver/languages/dialects/fatbins.h"
#include "driver/targets/amd.h"
#include "driver/targets/simulator.h"
#include "driver/toolchain/libraries.h"

static bool add_rocm(const struct compilation *compilation, string_list *flags) {
    const char *root = library_hip_root(compilation->tools);
    if (!root)
        return fatbins_lacks_headers(
            compilation->source, "HIP's headers",
            "install the package libamdhip64-dev, or name ROCm's folder with --rocm-path= or ROCM_PATH");
    unsigned major = library_hip_version(compilation->tools) / RELEASE(1, 0);
    if (!fatbins_check_release(compilation->source, "HIP", major, 5)) return false;
    WORDS_ADD(compilation->arena, flags, arena_format(compilation->arena, "--rocm-path=%s", root), "-include",
              tools_own_file(compilation->tools, "include/offcc_hip.h"));
    return true;
}

static bool ask_jobs(struct compilation *compilation, job_list *jobs) {
    string_list flags = fatbins_flags(compilation);
    WORDS_ADD(compilation->arena, &flags, "-nogpulib",
              arena_format(compilation->arena, "--gpu-max-threads-per-block=%d", DIALECT_HIP_NO_BOUND));
    return (fatbins_skips_headers(compilation->options) || add_rocm(compilation, &flags)) &&
           question_ask(compilation, &flags, jobs);
}

static struct step *add_fatbin(struct plan *plan, struct tools *tools, const struct device_build *builds,
                               size_t count, const char *output) {
    string_list images = {0};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(plan->arena, &images, builds[i].image);
    return build_add_bundle(plan, tools, builds, &images, "o", &hip_front_end.dialect->bundle, output);
}

static void add_headers(struct tools *tools, string_list *flags) {
    const char *root = library_hip_root(tools);
    WORDS_ADD(tools->arena, flags, "-D__HIP_PLATFORM_AMD__");
    if (root) WORDS_ADD(tools->arena, flags, "-idirafter", arena_format(tools->arena, "%s/include", root));
}

static bool print_version(struct tools *tools) {
    unsigned release = library_hip_version(tools);
    if (release) printf("HIP version: %u.%u\n", release / RELEASE(1, 0), release % RELEASE(1, 0));
    return true;
}

static bool add_runtime(struct tools *tools, bool is_certain, string_list *options) {
    const char *runtime = library_hip_runtime(tools);
    /* For -lhipblas and its kin. */
    if (runtime)
        WORDS_ADD(tools->arena, options,
                  arena_format(tools->arena, "-L%s", path_folder(tools->arena, runtime)));
    return fatbins_add_runtime(tools->arena, runtime, is_certain,
                               "cannot find libamdhip64; install the package libamdhip64-dev, or name ROCm's "
                               "folder with --rocm-path= or ROCM_PATH",
                               options);
}

static const struct dialect_hooks dialect = {
    .id = DIALECT_HIP,
    .link_name = "hip",
    .bundle = {.kind = "hipv4", .alignment = 4096},
    .host_job_count = 1,
    .relocatable_option = FATBINS_RELOCATABLE_OPTION,
    .adapt_job = fatbins_adapt_job,
    .plan = fatbins_plan,
    .add_fatbin = add_fatbin,
    .add_headers = add_headers,
    .print_version = print_version,
    .add_runtime = add_runtime,
    .simulated = {.runtime = "libamdhip64_sim.a",
                  .libraries = "amdhip64 hipblas hipfft hiprand hiprtc hipsolver hipsparse rccl rocblas "
                               "rocfft rocrand rocsolver rocsparse",
                  .prefixes = "hip __hip nccl roc"},
};

const struct front_end hip_front_end = {
    .name = "HIP",
    .language = LANGUAGE_HIP,
    .types =
        (const struct source_type[]){
            {"hip", "hip", FORM_SOURCE, &hip_front_end},
            {"hip-cpp-output", "hipi", FORM_PREPROCESSED, &hip_front_end},
            {0},
        },
    .dialect = &dialect,
    .targets = (const struct target *const[]){&amd_target, &simulator_amd_target, NULL},
    .targets_phrase = "sim64 or an AMD GPU, such as gfx90a,",
    .prepare = fatbins_prepare,
    .hides = fatbins_hides,
    .ask_jobs = ask_jobs,
};
