/* clang plans a host front end, a compiler for each GPU, a packager and a host back end. We keep the front
   ends and the host back end, and put our own steps between them:

       host front end -> each GPU: front end -> passes -> ptxas or ld.lld -> host passes -> host back end

   When it only preprocesses or checks, the front ends are all there is. */
#include "driver/offload.h"

#include "config/base/text.h"
#include "driver/device.h"
#include "driver/words.h"

struct offload {
    struct driver *driver;
    struct arena *arena;
    struct source *source;
    struct plan *plan;

    job_list host_jobs;       /* the front end first */
    string_list *device_jobs; /* one for each GPU */
    struct device_build *builds;
    size_t gpu_count;
    const char *output; /* as clang named it */

    struct depfile *depfile;
    const char *depfile_path;
    struct step *host_front_end;
    const char *host_bitcode;
};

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
};

void offload_add_flags(const struct driver *driver, const struct source *source, string_list *flags) {
    struct arena *arena = driver->arena;
    /* Our own folder holds no toolkit, so the IR does not depend on which CUDA is installed, if any. */
    WORDS_ADD(arena, flags, "-nogpulib", arena_format(arena, "--cuda-path=%s", driver->tools.own_folder));
    for (size_t i = 0; i < source->settings.gpus.count; i++)
        WORDS_ADD(arena, flags,
                  arena_format(arena, "--offload-arch=%s", source->settings.gpus.items[i]->processor));
}

static string_list copy_of(struct arena *arena, const string_list *job) {
    string_list copy = {0};
    words_add(arena, &copy, job->items, job->count);
    return copy;
}

/* clang takes the PTX version from the toolkit; the GPU's profile knows the one that the chip needs. */
static string_list with_features(struct arena *arena, const string_list *job, const struct gpu *gpu) {
    string_list features = {0}, result = {0};
    words_add_split(arena, &features, gpu->features, ',');
    for (size_t i = 0; i < job->count; i++) {
        const char *word = job->items[i];
        if (text_is(word, "-target-feature") && text_after(job->items[i + 1], "+ptx")) {
            i++;
            continue;
        }
        for (size_t j = 0; text_is(word, "-target-cpu") && j < features.count; j++)
            WORDS_ADD(arena, &result, "-target-feature", features.items[j]);
        WORDS_ADD(arena, &result, word);
    }
    return result;
}

static void take_device_job(struct offload *offload, const string_list *job) {
    const char *processor = job_value(job, "-target-cpu");
    for (size_t i = 0; processor && i < offload->gpu_count; i++) {
        const struct gpu *gpu = offload->source->settings.gpus.items[i];
        if (offload->device_jobs[i].count || !text_is(processor, gpu->processor)) continue;
        offload->device_jobs[i] = with_features(offload->arena, job, gpu);
        for (size_t j = 0; j < COUNT_OF(host_only_options); j++)
            job_remove(&offload->device_jobs[i], host_only_options[j].option,
                       host_only_options[j].value_count);
    }
}

/* Host jobs are cc1 jobs that are not for a device, and after the last of them perhaps an assembler. */
static bool sort_jobs(struct offload *offload, const job_list *jobs) {
    bool is_past_devices = false;
    for (size_t i = 0; i < jobs->count; i++) {
        string_list job = copy_of(offload->arena, &jobs->items[i]);
        bool is_device = job_is_cc1(&job) && job_value(&job, "-aux-triple");
        if (is_device) take_device_job(offload, &job);
        if (is_device || !(job_is_cc1(&job) || is_past_devices)) continue;
        is_past_devices = offload->host_jobs.count > 0;
        job_remove(&job, "-fembed-offload-object=*", 0);
        LIST_PUSH(offload->arena, &offload->host_jobs, job);
        if (job_value(&job, "-o")) offload->output = job_value(&job, "-o");
    }
    bool is_whole = offload->host_jobs.count >= (offload->driver->options.mode >= MODE_SYNTAX ? 1U : 2U);
    for (size_t i = 0; i < offload->gpu_count; i++)
        is_whole &= offload->device_jobs[i].count > 0;
    if (!is_whole)
        diag_error((struct origin){.file = offload->source->path},
                   "with these options clang does not compile for the host and each GPU; "
                   "leave out its own offloading options");
    return is_whole;
}

static struct step *add_job(struct offload *offload, string_list job, const char *activity,
                            const struct step *earlier) {
    struct step *step = plan_add(offload->arena, offload->plan, activity);
    step->command = job;
    step->explains_failure = job_is_cc1(&job);
    step->subject = offload->source;
    step_follow(offload->arena, step, earlier);
    return step;
}

static const char *host_activity(const struct offload *offload) {
    return arena_format(offload->arena, "compiling %s", offload->source->path);
}

/* Each front end lists its own headers, for a later step to merge. */
static struct step *add_front_end(struct offload *offload, string_list job, const char *activity) {
    if (offload->depfile) {
        const char *part = workspace_file(&offload->driver->workspace, "headers.d");
        LIST_PUSH(offload->arena, &offload->depfile->parts, part);
        job_set_value(&job, "-dependency-file", part);
        job_remove(&job, "-MP", 0);
    }
    struct step *step = add_job(offload, job, activity, offload->host_front_end);
    step->input = offload->source->input;
    return step;
}

static void add_device_front_end(struct offload *offload, size_t index, const char *output) {
    string_list *job = &offload->device_jobs[index];
    struct device_build *build = &offload->builds[index];
    job_set_value(job, "-o", output);
    build->last = add_front_end(offload, *job, build->activity);
    build->last->is_for_gpu = true;
}

static void start_depfile(struct offload *offload) {
    const string_list *host = &offload->host_jobs.items[0];
    offload->depfile_path = job_value(host, "-dependency-file");
    if (!offload->depfile_path) return;
    offload->depfile = arena_alloc(offload->arena, sizeof *offload->depfile);
    offload->depfile->adds_phony = words_contain(host, "-MP");
    offload->depfile->has_source = !offload->source->input;
    const string_list *profiles = config_files_read(offload->driver->config);
    /* The built-in profiles are part of the compiler, which a depfile does not list. */
    for (size_t i = 0; i < profiles->count; i++)
        if (!text_after(profiles->items[i], offload->driver->tools.own_folder))
            LIST_PUSH(offload->arena, &offload->depfile->profiles, profiles->items[i]);
}

static void add_depfile_merge(struct offload *offload, const struct step *result) {
    struct step *step = plan_add(offload->arena, offload->plan, host_activity(offload));
    step->depfile = offload->depfile;
    step->output = offload->depfile_path;
    step_follow(offload->arena, step, result);
    for (size_t i = 0; i < offload->gpu_count; i++)
        step_follow(offload->arena, step, offload->builds[i].last);
}

static const char *intermediate(const struct offload *offload, const struct gpu *gpu, const char *suffix) {
    const char *stem = arena_format(offload->arena, "%s-%s", offload->source->stem, gpu ? gpu->name : "host");
    return device_intermediate(offload->driver, offload->plan, stem, suffix);
}

/* The bundler wants a host part, and is content with an empty one. */
static struct step *add_bundle(struct offload *offload, const char *type, const string_list *parts) {
    struct arena *arena = offload->arena;
    const char *targets =
        arena_format(arena, "-targets=host-%s", job_value(&offload->host_jobs.items[0], "-triple"));
    struct step *step = plan_add_tool(arena, offload->plan, tools_find(&offload->driver->tools, TOOL_BUNDLER),
                                      host_activity(offload));
    WORDS_ADD(arena, &step->command, arena_format(arena, "-type=%s", type), "-input=/dev/null");
    for (size_t i = 0; i < offload->gpu_count; i++) {
        const struct device_build *build = &offload->builds[i];
        targets =
            arena_format(arena, "%s,openmp-%s--%s", targets, device_triple(build->gpu), build->gpu->name);
        WORDS_ADD(arena, &step->command, arena_format(arena, "-input=%s", parts->items[i]));
        step_follow(arena, step, build->last);
    }
    WORDS_ADD(arena, &step->command, targets, "-output", offload->output);
    return step;
}

/* --offload-device-only: the one GPU's last step writes the output itself, or the bundler gathers several. */
static struct step *deliver_device_files(struct offload *offload, const char *bundle_type) {
    if (offload->gpu_count == 1) {
        job_set_value(&offload->builds[0].last->command, "-o", offload->output);
        return offload->builds[0].last;
    }
    string_list parts = {0};
    for (size_t i = 0; i < offload->gpu_count; i++)
        LIST_PUSH(offload->arena, &parts, job_value(&offload->builds[i].last->command, "-o"));
    return add_bundle(offload, bundle_type, &parts);
}

/* -E, -M and -fsyntax-only. What is preprocessed is the host's text, unless the device's was asked for. */
static struct step *plan_front_ends_only(struct offload *offload) {
    const struct options *options = &offload->driver->options;
    bool writes_device_text = options->device_only && words_contain(&offload->host_jobs.items[0], "-E");
    if (!writes_device_text)
        offload->host_front_end = add_front_end(offload, offload->host_jobs.items[0], host_activity(offload));
    if (writes_device_text || offload->depfile || options->mode == MODE_SYNTAX)
        for (size_t i = 0; i < offload->gpu_count; i++)
            add_device_front_end(offload, i, intermediate(offload, offload->builds[i].gpu, ".i"));
    return writes_device_text ? deliver_device_files(offload, "i") : offload->host_front_end;
}

/* Returns the path of the bitcode that the passes leave. */
static const char *plan_gpu(struct offload *offload, size_t index, const char *emitted) {
    struct arena *arena = offload->arena;
    struct device_build *build = &offload->builds[index];
    string_list *job = &offload->device_jobs[index];
    const char *unoptimized = intermediate(offload, build->gpu, ".clang.ll");
    const char *bitcode = intermediate(offload, build->gpu, ".bc");
    device_name_files(offload->driver, offload->plan, offload->source->stem, build);
    build->optimization = device_optimization(job, '0');
    for (size_t i = 0; i < job->count; i++)
        build->has_debug_info |= text_after(job->items[i], "-debug-info-kind=") != NULL;

    job_set_action(job, "-emit-llvm"); /* passes/mend_text.c says why not bitcode */
    job_remove(job, "-emit-llvm-uselists", 0);
    job_insert(arena, job, "-disable-llvm-passes");
    job_set_value(job, "-fopenmp-host-ir-file-path", offload->host_bitcode);
    add_device_front_end(offload, index, unoptimized);

    struct step *passes =
        device_add_passes(offload->driver, offload->plan, "device", &offload->source->settings, build);
    WORDS_ADD(arena, &passes->command, arena_format(arena, "--host=%s", offload->host_bitcode), unoptimized,
              arena_format(arena, "--bitcode=%s", bitcode), "-o", build->code);
    bool must_finish = offload->driver->options.device_only;
    if (must_finish) WORDS_ADD(arena, &passes->command, "--must-finish");
    if (emitted)
        WORDS_ADD(arena, &passes->command, arena_format(arena, "--emit=%s", emitted));
    else
        device_add_image(offload->driver, offload->plan, build)->only_if = must_finish ? NULL : build->code;
    return bitcode;
}

static struct step *plan_device_only(struct offload *offload) {
    static const struct {
        const char *emitted, *bundle_type;
    } forms[2][2] = {{{NULL, "o"}, {"bitcode", "bc"}}, {{"asm", "s"}, {"llvm", "ll"}}};
    const struct options *options = &offload->driver->options;
    bool is_text = options->mode == MODE_ASSEMBLY;
    for (size_t i = 0; i < offload->gpu_count; i++)
        plan_gpu(offload, i, forms[is_text][options->emits_llvm].emitted);
    return deliver_device_files(offload, forms[is_text][options->emits_llvm].bundle_type);
}

/* -save-temps also keeps the host's preprocessed text and assembly, which no later step reads. */
static void add_saved_view(struct offload *offload, const struct step *model, const char *action,
                           const char *suffix) {
    string_list job = copy_of(offload->arena, &model->command);
    job_set_action(&job, action);
    job_set_value(&job, "-o", intermediate(offload, NULL, suffix));
    job_remove(&job, "-dependency-file", 1);
    job_remove(&job, "-split-dwarf-output", 1);
    add_job(offload, job, model->activity, model)->input = model->input;
}

static struct step *plan_object(struct offload *offload) {
    struct arena *arena = offload->arena;
    string_list files = {0};
    for (size_t i = 0; i < offload->gpu_count; i++) {
        const struct device_build *build = &offload->builds[i];
        const char *bitcode = plan_gpu(offload, i, NULL);
        WORDS_ADD(arena, &files, arena_format(arena, "--gpu=%s", build->gpu->name),
                  arena_format(arena, "--bitcode=%s", bitcode),
                  arena_format(arena, "--summary=%s", build->summary),
                  arena_format(arena, "--image=%s", build->image));
    }
    const char *embedded = intermediate(offload, NULL, ".bc");
    struct step *step = plan_add_tool(arena, offload->plan, tools_find(&offload->driver->tools, TOOL_PASSES),
                                      host_activity(offload));
    step->explains_failure = true;
    WORDS_ADD(arena, &step->command, "host", offload->host_bitcode);
    words_add(arena, &step->command, files.items, files.count);
    WORDS_ADD(arena, &step->command, "-o", embedded);
    for (size_t i = 0; i < offload->gpu_count; i++)
        step_follow(arena, step, offload->builds[i].last);

    string_list *back_end = &offload->host_jobs.items[1];
    back_end->items[back_end->count - 1] = embedded;
    for (size_t i = 1; i < offload->host_jobs.count; i++) {
        step = add_job(offload, offload->host_jobs.items[i], host_activity(offload), step);
        if (offload->driver->options.save_temps && words_contain(&step->command, "-emit-obj"))
            add_saved_view(offload, step, "-S", ".s");
    }
    return step;
}

static struct step *plan_compilation(struct offload *offload) {
    const struct options *options = &offload->driver->options;
    string_list *job = &offload->host_jobs.items[0];
    offload->host_bitcode = intermediate(offload, NULL, ".clang.bc");
    job_set_value(job, "-o", offload->host_bitcode);
    job_remove(job, "-discard-value-names", 0); /* the launch pass compares both sides' parameters */
    offload->host_front_end = add_front_end(offload, *job, host_activity(offload));
    if (options->save_temps) add_saved_view(offload, offload->host_front_end, "-E", ".i");
    return options->device_only ? plan_device_only(offload) : plan_object(offload);
}

struct step *offload_plan(struct driver *driver, struct source *source, const job_list *jobs,
                          struct plan *plan) {
    struct arena *arena = driver->arena;
    size_t count = source->settings.gpus.count;
    struct offload offload = {.driver = driver,
                              .arena = arena,
                              .source = source,
                              .plan = plan,
                              .device_jobs = arena_alloc(arena, count * sizeof(string_list)),
                              .builds = arena_alloc(arena, count * sizeof(struct device_build)),
                              .gpu_count = count};
    for (size_t i = 0; i < count; i++) {
        const struct gpu *gpu = source->settings.gpus.items[i];
        offload.builds[i].gpu = gpu;
        offload.builds[i].activity = arena_format(arena, "compiling %s for %s", source->path, gpu->name);
    }
    if (!sort_jobs(&offload, jobs)) return NULL;
    start_depfile(&offload);
    struct step *result =
        driver->options.mode >= MODE_SYNTAX ? plan_front_ends_only(&offload) : plan_compilation(&offload);
    if (offload.depfile) add_depfile_merge(&offload, result);
    return result;
}
