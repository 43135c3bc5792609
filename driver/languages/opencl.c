/* OpenCL has no host side: each GPU's front end -> passes -> ptxas or ld.lld. */
#include "driver/languages/opencl.h"

#include "config/base/text.h"
#include "config/base/words.h"
#include "driver/compile/offload.h"
#include "driver/compile/question.h"
#include "driver/targets/targets.h"
#include "passes/formats/opencl_options.h"

#define RELOCATABLE_OPTION "-fgpu-rdc"

/* The built-in profile's version is clang's default too. */
static bool prepare(const struct tools *tools, struct source *source) {
    const struct settings *settings = &source->settings;
    if (settings->gpus.count > 1 && options_have(tools->options, RELOCATABLE_OPTION))
        return diag_error(COMMAND_LINE, "for OpenCL, " RELOCATABLE_OPTION " takes one GPU at a time");
    const char *profile = settings->cl_std.origin.file;
    if (profile && !text_after(profile, tools->own_folder))
        WORDS_ADD(tools->arena, &source->flags,
                  arena_format(tools->arena, "-cl-std=%s", settings->cl_std.text));
    return true;
}

/* clang leaves the macros that describe the device to an OpenCL driver. */
static string_list flags_for(const struct tools *tools, const struct gpu *gpu) {
    const struct target *target = targets_find(gpu);
    string_list flags = {0};
    WORDS_ADD(tools->arena, &flags, arena_format(tools->arena, "--target=%s", target->family->triple),
              "-nogpulib", "-D__OPENCL_VERSION__=300", "-include",
              tools_own_file(tools, "include/offcc_opencl.h"));
    target->family->add_opencl_flags(tools, gpu, &flags);
    if (target->family->add_flags) target->family->add_flags(tools, DIALECT_OPENCL, &flags);
    /* clang would call it unused. */
    if (options_have(tools->options, RELOCATABLE_OPTION))
        WORDS_ADD(tools->arena, &flags, "-Wno-unused-command-line-argument");
    if (target->has_opencl_images) WORDS_ADD(tools->arena, &flags, "-D__IMAGE_SUPPORT__=1");
    return flags;
}

/* clang compiles OpenCL for one GPU at a time. */
static bool ask_jobs(struct compilation *compilation, job_list *jobs) {
    const gpu_list *gpus = &compilation->source->settings.gpus;
    *jobs = (job_list){0};
    for (size_t i = 0; i < gpus->count; i++) {
        string_list flags = flags_for(compilation->tools, gpus->items[i]);
        job_list own;
        if (!question_ask(compilation, &flags, &own)) return false;
        for (size_t j = 0; j < own.count; j++)
            LIST_PUSH(compilation->arena, jobs, own.items[j]);
    }
    return true;
}

static void add_attribute(struct arena *arena, string_list *job, const char *key) {
    job_insert_pair(arena, job, "-default-function-attr", arena_format(arena, "%s=true", key));
}

/* clang's bitcode as it is. The simulators' clLinkProgram has clang join such files before the passes see
 * them. */
static struct step *plan_relocatable(struct compilation *compilation) {
    string_list *job = compilation->device_jobs;
    if (!compilation->source->settings.every_kernel.uniform_block.value)
        add_attribute(compilation->arena, job, OPENCL_PARTIAL_GROUPS);
    job_set_action(job, compilation->options->mode == MODE_ASSEMBLY ? "-emit-llvm" : "-emit-llvm-bc");
    job_insert(compilation->arena, job, "-disable-llvm-passes");
    job_set_value(job, "-o", compilation->output);
    return offload_add_front_end(compilation, job, compilation->builds);
}

static struct step *plan(struct compilation *compilation) {
    for (size_t i = 0; i < compilation->gpu_count; i++) {
        const struct family *family = compilation->builds[i].target->family;
        string_list *job = &compilation->device_jobs[i];
        /* OpenCL is optimized unless something says otherwise. */
        compilation->builds[i].optimization = words_contain(job, "-cl-opt-disable") ? '0' : '2';
        if (words_contain(job, "-cl-unsafe-math-optimizations") ||
            words_contain(job, "-cl-fast-relaxed-math"))
            add_attribute(compilation->arena, job, OPENCL_UNSAFE_MATH);
        if (!words_contain(job, "-cl-fp32-correctly-rounded-divide-sqrt"))
            add_attribute(compilation->arena, job, OPENCL_ROUGH_SQRT);
        job_allow_unset_values(compilation->arena, job);
        if (family->adapt_opencl_job)
            family->adapt_opencl_job(compilation->tools, &compilation->source->flags, job);
    }
    if (options_have(compilation->options, RELOCATABLE_OPTION)) return plan_relocatable(compilation);
    return offload_plan_device_only(compilation);
}

static const struct dialect_hooks dialect = {
    .id = DIALECT_OPENCL,
    .bundle = {.kind = "openmp"}, /* the bundler has none for OpenCL */
    .plan = plan,
};

const struct front_end opencl_front_end = {
    .name = "OpenCL",
    .language = LANGUAGE_OPENCL,
    .types =
        (const struct source_type[]){
            {"cl", "cl", FORM_SOURCE, &opencl_front_end},
            {"clcpp", "clcpp", FORM_SOURCE, &opencl_front_end},
            {0},
        },
    .dialect = &dialect,
    .prepare = prepare,
    .ask_jobs = ask_jobs,
};
