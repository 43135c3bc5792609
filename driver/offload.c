/* clang plans a front end for the host and for each GPU, device compilers, a packager and a host back end. We
   keep the front ends and the host back end, and put our own steps between them. When it only preprocesses
   or checks, the front ends are all there is. */
#include "config/base/text.h"
#include "driver/directives.h"
#include "driver/offload_parts.h"
#include "driver/words.h"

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

void offload_add_arches(struct arena *arena, const struct source *source, string_list *flags) {
    for (size_t i = 0; i < source->settings.gpus.count; i++)
        WORDS_ADD(arena, flags,
                  arena_format(arena, "--offload-arch=%s", source->settings.gpus.items[i]->processor));
}

/* clang compiles OpenCL for one GPU at a time. */
bool offload_ask_jobs(struct driver *driver, const struct source *source, job_list *jobs) {
    string_list flags = {0};
    if (source->dialect == DIALECT_OPENMP)
        (source_is_fortran(source) ? fortran_add_flags : openmp_add_flags)(driver, source, &flags);
    if (source->dialect >= DIALECT_CUDA && !cuda_add_flags(driver, source, &flags)) return false;
    if (source->dialect != DIALECT_OPENCL) return compile_ask_jobs(driver, source, &flags, jobs);
    *jobs = (job_list){0};
    for (size_t i = 0; i < source->settings.gpus.count; i++) {
        job_list own;
        flags = (string_list){0};
        opencl_add_flags(driver, source->settings.gpus.items[i], &flags);
        if (!compile_ask_jobs(driver, source, &flags, &own)) return false;
        for (size_t j = 0; j < own.count; j++)
            LIST_PUSH(driver->arena, jobs, own.items[j]);
    }
    return true;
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

static bool is_device_front_end(const string_list *job) {
    const char *triple = job_is_cc1(job) ? job_value(job, "-triple") : NULL;
    return triple && (text_after(triple, "nvptx") || text_after(triple, "amdgcn"));
}

/* Host jobs are cc1 jobs that are not for a device, and after the last of them perhaps an assembler. */
static bool sort_jobs(struct offload *offload, const job_list *jobs) {
    bool is_openmp = offload->source->dialect == DIALECT_OPENMP,
         has_host = offload->source->dialect != DIALECT_OPENCL;
    bool is_past_devices = false;
    for (size_t i = 0; i < jobs->count; i++) {
        string_list job = copy_of(offload->arena, &jobs->items[i]);
        bool is_device = is_device_front_end(&job);
        if (is_device) take_device_job(offload, &job);
        if (!has_host) offload->output = job_value(&job, job_is_cc1(&job) ? "-o" : "--output-file");
        if (!has_host || is_device || !(job_is_cc1(&job) || is_past_devices)) continue;
        is_past_devices = offload->host_jobs.count > 0 || !is_openmp;
        job_remove(&job, "-fembed-offload-object=*", 0);
        LIST_PUSH(offload->arena, &offload->host_jobs, job);
        if (job_value(&job, "-o")) offload->output = job_value(&job, "-o");
    }
    size_t host_job_count = (size_t)has_host + (is_openmp && offload->driver->options.mode < MODE_SYNTAX);
    bool is_whole = offload->host_jobs.count >= host_job_count;
    for (size_t i = 0; i < offload->gpu_count; i++)
        is_whole &= offload->device_jobs[i].count > 0;
    if (!is_whole)
        diag_error((struct origin){.file = offload->source->path},
                   "with these options clang does not compile for the host and each GPU; "
                   "leave out its own offloading options");
    return is_whole;
}

struct step *offload_add_job(struct offload *offload, string_list job, const char *activity,
                             const struct step *earlier) {
    struct step *step = plan_add(offload->arena, offload->plan, activity);
    step->command = job;
    step->explains_failure = job_is_cc1(&job);
    step->subject = offload->source;
    step_follow(offload->arena, step, earlier);
    return step;
}

const char *offload_host_activity(const struct offload *offload) {
    return arena_format(offload->arena, "compiling %s", offload->source->path);
}

/* Each front end lists its own headers, for a later step to merge. */
static struct step *add_front_end(struct offload *offload, string_list job,
                                  const struct device_build *build) {
    if (offload->depfile) {
        const char *part = workspace_file(&offload->driver->workspace, "headers.d");
        LIST_PUSH(offload->arena, &offload->depfile->parts, part);
        /* For CUDA and HIP, clang asks only the host's. */
        if (!job_value(&job, "-dependency-file")) {
            const string_list *host = &offload->host_jobs.items[0];
            const char *added[] = {job_value(host, "-MT"), "-MT", part, "-dependency-file"};
            for (size_t i = 0; i < COUNT_OF(added); i++)
                job_insert(offload->arena, &job, added[i]);
            if (words_contain(host, "-sys-header-deps")) job_insert(offload->arena, &job, "-sys-header-deps");
        }
        job_set_value(&job, "-dependency-file", part);
        /* The caller's job shares these words, and must keep its length. */
        string_list shared = job;
        job = (string_list){0};
        words_add(offload->arena, &job, shared.items, shared.count);
        job_remove(&job, "-MP", 0);
    }
    struct step *step =
        offload_add_job(offload, job, build ? build->activity : offload_host_activity(offload),
                        offload->source->dialect == DIALECT_OPENMP ? offload->host_front_end : NULL);
    step->input = offload->source->input;
    if (offload->source->dialect == DIALECT_OPENMP && !source_is_fortran(offload->source) &&
        offload->driver->options.mode != MODE_PREPROCESS)
        directives_watch(offload->driver, offload->source, offload->plan, step, build ? build->gpu : NULL);
    return step;
}

void offload_add_device_front_end(struct offload *offload, size_t index, const char *output) {
    string_list *job = &offload->device_jobs[index];
    struct device_build *build = &offload->builds[index];
    job_set_value(job, "-o", output);
    build->last = add_front_end(offload, *job, build);
    build->last->is_for_gpu = true;
}

static const string_list *first_front_end(const struct offload *offload) {
    return offload->host_jobs.count ? &offload->host_jobs.items[0] : &offload->device_jobs[0];
}

static void start_depfile(struct offload *offload) {
    const string_list *host = first_front_end(offload);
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
    struct step *step = plan_add(offload->arena, offload->plan, offload_host_activity(offload));
    step->depfile = offload->depfile;
    step->output = offload->depfile_path;
    step_follow(offload->arena, step, result);
    for (size_t i = 0; i < offload->gpu_count; i++)
        step_follow(offload->arena, step, offload->builds[i].last);
}

const char *offload_file(const struct offload *offload, const struct gpu *gpu, const char *suffix) {
    const char *stem = arena_format(offload->arena, "%s-%s", offload->source->stem, gpu ? gpu->name : "host");
    return device_intermediate(offload->driver, offload->plan, stem, suffix);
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
    return device_add_bundle(offload->driver, offload->plan, offload->builds, &parts, bundle_type,
                             offload->output);
}

/* -E, -M and -fsyntax-only. What is preprocessed is the host's text, unless the device's was asked for. */
static struct step *plan_front_ends_only(struct offload *offload) {
    const struct options *options = &offload->driver->options;
    bool writes_device_text =
        offload->source->is_device_only && words_contain(first_front_end(offload), "-E");
    if (!writes_device_text && offload->host_jobs.count)
        offload->host_front_end = add_front_end(offload, offload->host_jobs.items[0], NULL);
    if (writes_device_text || offload->depfile || options->mode == MODE_SYNTAX)
        for (size_t i = 0; i < offload->gpu_count; i++)
            offload_add_device_front_end(offload, i, offload_file(offload, offload->builds[i].gpu, ".i"));
    if (writes_device_text) return deliver_device_files(offload, "i");
    return offload->host_front_end ? offload->host_front_end : offload->builds[0].last;
}

static bool describes_variables(const string_list *job) {
    for (size_t i = 0; i < job->count; i++)
        if (text_after(job->items[i], "-debug-info-kind="))
            return !text_after(job->items[i], "-debug-info-kind=line-");
    return false;
}

void offload_add_gpu(struct offload *offload, size_t index, bool must_finish, const char *emitted) {
    struct arena *arena = offload->arena;
    struct device_build *build = &offload->builds[index];
    string_list *job = &offload->device_jobs[index];
    const char *unoptimized = offload_file(offload, build->gpu, ".clang.ll");
    build->bitcode = offload_file(offload, build->gpu, ".bc");
    device_name_files(offload->driver, offload->plan, offload->source->stem, build);
    build->optimization = device_optimization(job, build->optimization);
    for (size_t i = 0; i < job->count; i++)
        build->has_debug_info |= text_after(job->items[i], "-debug-info-kind=") != NULL;

    job_set_action(job, "-emit-llvm"); /* passes/mend_text.c says why not bitcode */
    job_remove(job, "-emit-llvm-uselists", 0);
    job_set_value(job, "-fopenmp-host-ir-file-path", offload->host_bitcode);
    bool is_fortran = source_is_fortran(offload->source);
    if (!is_fortran) job_insert(arena, job, "-disable-llvm-passes");
    /* Asking for remarks has clang keep track of lines, without emitting debug information. */
    bool takes_notes = offload->driver->options.explain && index == 0 && !is_fortran;
    if (takes_notes) job_insert(arena, job, "-Rpass-missed=offcc");
    (is_fortran ? fortran_add_device_front_end : offload_add_device_front_end)(offload, index, unoptimized);

    struct step *passes =
        device_add_passes(offload->driver, offload->plan, "device", &offload->source->settings, build);
    if (offload->host_bitcode)
        WORDS_ADD(arena, &passes->command, arena_format(arena, "--host=%s", offload->host_bitcode));
    WORDS_ADD(arena, &passes->command, unoptimized, arena_format(arena, "--bitcode=%s", build->bitcode), "-o",
              build->code);
    if (takes_notes) {
        offload->notes = offload_file(offload, build->gpu, ".notes");
        WORDS_ADD(arena, &passes->command, arena_format(arena, "--notes=%s", offload->notes));
    }
    if (describes_variables(job)) WORDS_ADD(arena, &passes->command, "--debug-variables");
    if (must_finish) WORDS_ADD(arena, &passes->command, "--must-finish");
    if (emitted)
        WORDS_ADD(arena, &passes->command, arena_format(arena, "--emit=%s", emitted));
    else
        device_add_image(offload->driver, offload->plan, build)->only_if = must_finish ? NULL : build->code;
}

struct step *offload_plan_device_only(struct offload *offload) {
    static const struct {
        const char *emitted, *bundle_type;
    } forms[2][2] = {{{NULL, "o"}, {"bitcode", "bc"}}, {{"asm", "s"}, {"llvm", "ll"}}};
    const struct options *options = &offload->driver->options;
    bool is_text = options->mode == MODE_ASSEMBLY;
    for (size_t i = 0; i < offload->gpu_count; i++)
        offload_add_gpu(offload, i, true, forms[is_text][options->emits_llvm].emitted);
    return deliver_device_files(offload, forms[is_text][options->emits_llvm].bundle_type);
}

/* -save-temps also keeps the host's preprocessed text and assembly, which no later step reads. */
static void add_saved_view(struct offload *offload, const struct step *model, const char *action,
                           const char *suffix) {
    string_list job = copy_of(offload->arena, &model->command);
    job_set_action(&job, action);
    job_set_value(&job, "-o", offload_file(offload, NULL, suffix));
    job_remove(&job, "-dependency-file", 1);
    job_remove(&job, "-split-dwarf-output", 1);
    offload_add_job(offload, job, model->activity, model)->input = model->input;
}

const char *offload_add_host_front_end(struct offload *offload) {
    string_list *job = &offload->host_jobs.items[0];
    const char *bitcode = offload_file(offload, NULL, ".clang.bc");
    job_set_value(job, "-o", bitcode);
    offload->host_front_end = add_front_end(offload, *job, NULL);
    if (offload->driver->options.save_temps) add_saved_view(offload, offload->host_front_end, "-E", ".i");
    return bitcode;
}

struct step *offload_add_host_back_end(struct offload *offload, const char *bitcode,
                                       const string_list *arguments) {
    struct arena *arena = offload->arena;
    const char *embedded = offload_file(offload, NULL, ".bc");
    struct step *step = plan_add_tool(arena, offload->plan, tools_find(&offload->driver->tools, TOOL_PASSES),
                                      offload_host_activity(offload));
    step->explains_failure = true;
    WORDS_ADD(arena, &step->command, "host", device_dialect_option(arena, offload->source->dialect), bitcode);
    words_add(arena, &step->command, arguments->items, arguments->count);
    if (source_is_fortran(offload->source))
        WORDS_ADD(arena, &step->command, arena_format(arena, "--source=%s", offload->source->path));
    step_follow(arena, step, offload->host_front_end);
    WORDS_ADD(arena, &step->command, "-o", embedded);
    for (size_t i = 0; i < offload->gpu_count; i++)
        step_follow(arena, step, offload->builds[i].last);

    string_list *back_end = &offload->host_jobs.items[1];
    back_end->items[back_end->count - 1] = embedded;
    for (size_t i = 1; i < offload->host_jobs.count; i++) {
        step = offload_add_job(offload, offload->host_jobs.items[i], offload_host_activity(offload), step);
        if (offload->driver->options.save_temps && words_contain(&step->command, "-emit-obj"))
            add_saved_view(offload, step, "-S", ".s");
    }
    return step;
}

static struct step *plan_compilation(struct offload *offload) {
    if (offload->source->dialect >= DIALECT_CUDA) return cuda_plan(offload);
    if (source_is_fortran(offload->source)) return fortran_plan(offload);
    return offload->source->dialect == DIALECT_OPENMP ? openmp_plan(offload) : opencl_plan(offload);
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
        offload.builds[i] =
            (struct device_build){.gpu = gpu, .dialect = source->dialect, .optimization = '0'};
        offload.builds[i].activity = arena_format(arena, "compiling %s for %s", source->path, gpu->name);
    }
    if (!sort_jobs(&offload, jobs)) return NULL;
    if (source->dialect >= DIALECT_CUDA) cuda_prepare_jobs(&offload);
    start_depfile(&offload);
    struct step *result =
        driver->options.mode >= MODE_SYNTAX ? plan_front_ends_only(&offload) : plan_compilation(&offload);
    if (offload.depfile) add_depfile_merge(&offload, result);
    if (driver->options.explain && !source_is_fortran(source))
        directives_plan_explanation(driver, source, plan, offload.notes);
    return result;
}
