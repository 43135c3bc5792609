#include "driver/compile/jobs.h"

#include "config/base/text.h"
#include "config/base/words.h"
#include "driver/targets/targets.h"

#include <sys/param.h>

/* What a device front end must not do: repeat the host's listings, write over the host's side files, or
   instrument code for a runtime that only the host has. Value names stay, to make the IR readable. */
static const struct {
    const char *option;
    size_t value_count;
} host_only_options[] = {
    {"-v", 0},
    {"-H", 0},
    {"-discard-value-names", 0},
    {"-flto*", 0},
    {"-split-dwarf-file", 1},
    {"-split-dwarf-output", 1},
    {"-serialize-diagnostic-file", 1},
    {"-opt-record-file", 1},
    {"-stack-usage-file", 1},
    {"-ftime-trace*", 0},
    {"-coverage-notes-file=*", 0},
    {"-coverage-data-file=*", 0},
    {"-fprofile-instrument*", 0},
    {"-fcoverage-mapping", 0},
    {"-fcoverage-mcdc", 0},
    {"-finstrument-function*", 0},
    {"-pg", 0},
    {"-mlink-builtin-bitcode", 1}, /* the passes link the libraries */
};

/* Distributions harden programs with these, which bring calls that only the host's libraries answer. */
static const char *const host_only_macros[] = {"_FORTIFY_SOURCE", "_GLIBCXX_ASSERTIONS"};

static bool defines(const string_list *job, const char *macro) {
    for (size_t i = 0; i < job->count; i++) {
        const char *joined = text_after(job->items[i], "-D");
        if (text_after(joined ? joined : job->items[i], macro)) return true;
    }
    return false;
}

/* clang takes the PTX version from the toolkit; the GPU's profile knows the one that the chip needs. CUDA
   gets both, of which LLVM takes the later, since its headers and its inline PTX may use all that the toolkit
   has. */
static string_list with_features(struct arena *arena, const string_list *job, const struct gpu *gpu) {
    string_list features = {0}, result = {0};
    words_add_split(arena, &features, gpu->features, ',');
    bool has_toolkit =
        words_contain(job, "-fcuda-is-device") && job_joined_value(job, "-target-sdk-version=");
    for (size_t i = 0; i < job->count; i++) {
        const char *word = job->items[i];
        if (!has_toolkit && text_is(word, "-target-feature") && text_after(job->items[i + 1], "+ptx")) {
            i++;
            continue;
        }
        for (size_t j = 0; text_is(word, "-target-cpu") && j < features.count; j++)
            WORDS_ADD(arena, &result, "-target-feature", features.items[j]);
        WORDS_ADD(arena, &result, word);
    }
    return result;
}

static void take_device_job(struct compilation *compilation, const string_list *job) {
    const char *processor = job_value(job, "-target-cpu");
    for (size_t i = 0; processor && i < compilation->gpu_count; i++) {
        const struct gpu *gpu = compilation->builds[i].gpu;
        string_list *taken = &compilation->device_jobs[i];
        if (taken->count || !text_is(processor, gpu->processor)) continue;
        *taken = with_features(compilation->arena, job, gpu);
        for (size_t j = 0; j < COUNT_OF(host_only_options); j++)
            job_remove(taken, host_only_options[j].option, host_only_options[j].value_count);
        for (size_t j = 0; j < COUNT_OF(host_only_macros); j++)
            if (defines(taken, host_only_macros[j])) {
                job_append_option(compilation->arena, taken, "-U");
                job_append_option(compilation->arena, taken, host_only_macros[j]);
            }
    }
}

static bool is_device_front_end(const string_list *job) {
    const char *triple = job_is_cc1(job) ? job_value(job, "-triple") : NULL;
    return triple && targets_have_triple(triple);
}

/* Host jobs are cc1 jobs that are not for a device, and after the last of them perhaps an assembler. */
bool jobs_sort(struct compilation *compilation, const job_list *jobs) {
    const struct dialect_hooks *dialect = compilation->source->front_end->dialect;
    job_list *host_jobs = &compilation->host_jobs;
    size_t expected = dialect->host_job_count;
    for (size_t i = 0; i < jobs->count; i++) {
        string_list job = job_copy(compilation->arena, &jobs->items[i]);
        bool is_device = is_device_front_end(&job);
        if (is_device) take_device_job(compilation, &job);
        if (!expected) compilation->output = job_value(&job, job_is_cc1(&job) ? "-o" : "--output-file");
        if (!expected || is_device || (!job_is_cc1(&job) && host_jobs->count < expected)) continue;
        job_remove(&job, "-fembed-offload-object=*", 0);
        LIST_PUSH(compilation->arena, host_jobs, job);
        if (job_value(&job, "-o")) compilation->output = job_value(&job, "-o");
    }
    bool is_whole =
        host_jobs->count >= (compilation->options->mode < MODE_SYNTAX ? expected : MIN(expected, 1));
    for (size_t i = 0; i < compilation->gpu_count; i++)
        is_whole &= compilation->device_jobs[i].count > 0;
    if (!is_whole)
        return diag_error((struct origin){.file = compilation->source->path},
                          "with these options clang does not compile for the host and each GPU; "
                          "leave out its own offloading options");
    if (!dialect->adapt_job) return true;
    if (expected) dialect->adapt_job(compilation->arena, compilation->builds[0].gpu, &host_jobs->items[0]);
    for (size_t i = 0; i < compilation->gpu_count; i++)
        dialect->adapt_job(compilation->arena, compilation->builds[i].gpu, &compilation->device_jobs[i]);
    return true;
}
