/* The link. The host linker goes first, and so gathers the device code of exactly the archive members that it
   takes. If any of that code is unfinished, we finish it for each GPU and link again with the result. */
#include "config/base/text.h"
#include "driver/clang.h"
#include "driver/device.h"
#include "driver/link_gpus.h"
#include "driver/words.h"

#include <unistd.h>

static const char openmp_library[] = OFFCC_LLVM_LIBDIR "/libomp.so";
static const char offload_library[] = OFFCC_LLVM_LIBDIR "/libomptarget.so";

static bool has_device_code(const struct driver *driver) {
    for (size_t i = 0; i < driver->sources.count; i++)
        if (driver->sources.items[i].has_device_code) return true;
    return driver->device_code_inputs.count > 0;
}

/* A partial link leaves everything to the final one. Under an offloading profile the runtime is offered even
   if we see no device code: a linker script may bring some, and host code may call omp_target_alloc. */
bool link_needs_runtime(const struct driver *driver) {
    if (!driver->links || driver->options.links_partially) return false;
    const struct settings *settings = &driver->link_settings;
    return has_device_code(driver) ||
           (settings->gpus.count && settings->openmp.value && !driver->options.links_statically);
}

static const char *runtime_archive(const struct driver *driver) {
    return arena_format(driver->arena, "%s/liboffcc.a", driver->tools.own_folder);
}

static bool require_library(const char *path, const char *remedy) {
    return access(path, R_OK) == 0 || diag_error(COMMAND_LINE, "cannot find '%s'; %s", path, remedy);
}

static bool check_runtime(const struct driver *driver) {
    if (driver->options.links_statically)
        return diag_error(COMMAND_LINE, "a program with device code cannot be linked statically, as "
                                        "libomptarget is a shared library; leave out -static");
    return require_library(runtime_archive(driver), "build or install offcc again") &&
           require_library(openmp_library, "install the package libomp-22-dev") &&
           require_library(offload_library, "install the package liboffload-22-dev");
}

/* The libraries go by their paths, as LLVM's folder also holds a libgomp that -L would expose. libomp looks
   for libomptarget among the libraries after itself, so it always comes first. A distribution puts both on
   the loader's path; any other LLVM needs a run path. */
static void add_runtime(const struct driver *driver, string_list *command) {
    struct arena *arena = driver->arena;
    WORDS_ADD(arena, command, "-Xlinker", runtime_archive(driver),
              "-Wl,--push-state,-Bdynamic,--no-as-needed", "-Xlinker", openmp_library, "-Wl,--as-needed",
              "-Xlinker", offload_library, "-latomic", "-Wl,--pop-state");
    if (!text_after(OFFCC_LLVM_LIBDIR, "/usr/lib"))
        WORDS_ADD(arena, command, "-Xlinker", "-rpath", "-Xlinker", OFFCC_LLVM_LIBDIR);
}

/* Objects that do not exist yet go through -Xlinker, which keeps their place but is not checked. */
static string_list link_question(struct driver *driver) {
    struct arena *arena = driver->arena;
    string_list command = clang_command(driver, &driver->link_flags);
    const struct source *source = driver->sources.items;
    for (size_t i = 0; i < driver->options.arguments.count; i++) {
        const struct argument *argument = &driver->options.arguments.items[i];
        if (argument->kind == ARGUMENT_SOURCE) {
            if (source->object) WORDS_ADD(arena, &command, "-Xlinker", source->object);
            source++;
        } else if (argument->kind != ARGUMENT_LANGUAGE) {
            words_add(arena, &command, argument->words, argument->word_count);
        }
    }
    if (link_needs_runtime(driver)) add_runtime(driver, &command);
    if (driver->sources.count) WORDS_ADD(arena, &command, "-Qunused-arguments");
    return command;
}

/* The step follows all that are in the plan so far. */
static struct step *add_link(struct driver *driver, struct plan *plan, string_list command) {
    size_t earlier_count = plan->steps.count;
    struct step *step = plan_add(driver->arena, plan, "linking");
    step->command = command;
    step->subject = &driver->link_flags;
    step_mark_output(step, "-o");
    for (size_t i = 0; i < earlier_count; i++)
        step_follow(driver->arena, step, plan->steps.items[i]);
    return step;
}

static string_list with_registration(const struct driver *driver, const string_list *job,
                                     const char *object) {
    const char *archive = runtime_archive(driver);
    string_list command = {0};
    for (size_t i = 0; i < job->count; i++) {
        if (text_is(job->items[i], archive)) WORDS_ADD(driver->arena, &command, object);
        WORDS_ADD(driver->arena, &command, job->items[i]);
    }
    return command;
}

/* As much as any of the code was compiled with: a link's own command often has no -O. */
static char link_optimization(const record_list *records) {
    static const char levels[] = "01zs23";
    const char *highest = levels;
    for (size_t i = 0; i < records->count; i++) {
        const char *level = strchr(levels, records->items[i].optimization);
        if (records->items[i].kind == RECORD_BITCODE && level && *level && level > highest) highest = level;
    }
    return *highest;
}

static bool asks_for_debug_info(const struct driver *driver) {
    const char *level = options_last_value(&driver->options, "-g");
    return level ? !text_is(level, "0") : words_contain(&driver->link_flags, "-g");
}

/* Plans all that follows `first`, the link that wrote `program`. */
static void plan_finishing(struct driver *driver, struct plan *plan, const struct step *first,
                           const char *program, const gpu_list *gpus, char optimization) {
    struct arena *arena = driver->arena;
    const char *stem = arena_format(arena, "%s-linked", path_name(first->output));
    string_list files = {0};
    for (size_t i = 0; i < gpus->count; i++) {
        const struct gpu *gpu = gpus->items[i];
        struct device_build build = {.gpu = gpu,
                                     .activity = arena_format(arena, "linking device code for %s", gpu->name),
                                     .optimization = optimization,
                                     .has_debug_info = asks_for_debug_info(driver)};
        device_name_files(driver, plan, stem, &build);
        struct step *passes = device_add_passes(driver, plan, "link", &driver->link_settings, &build);
        WORDS_ADD(arena, &passes->command, program, "-o", build.code);
        device_add_image(driver, plan, &build);
        device_add_files(arena, &build, &files);
    }
    size_t earlier_count = plan->steps.count;
    const char *object = device_intermediate(driver, plan, stem, "-register.o");
    struct step *step =
        plan_add_tool(arena, plan, tools_find(&driver->tools, TOOL_PASSES), "registering device code");
    step->explains_failure = true;
    WORDS_ADD(arena, &step->command, "register");
    words_add(arena, &step->command, files.items, files.count);
    WORDS_ADD(arena, &step->command, "-o", object);
    for (size_t i = 0; i < earlier_count; i++)
        step_follow(arena, step, plan->steps.items[i]);
    add_link(driver, plan, with_registration(driver, &first->command, object));
}

static bool any_awaits_link(const record_list *records) {
    for (size_t i = 0; i < records->count; i++)
        if (records->items[i].awaits_link) return true;
    return false;
}

/* Under -###, nothing is compiled, so whether there will be a second link is not known. */
static bool print_finishing(struct driver *driver, const struct step *first, const record_list *inputs) {
    const struct settings *settings = &driver->link_settings;
    gpu_list gpus = {0};
    char optimization = link_optimization(inputs);
    if (driver->sources.count && driver->sources.items[0].has_device_code) {
        for (size_t i = 0; i < settings->gpus.count; i++)
            LIST_PUSH(driver->arena, &gpus, settings->gpus.items[i]);
        string_list question = link_question(driver);
        optimization = device_optimization(&question, optimization);
    } else if (any_awaits_link(inputs) &&
               !link_common_gpus(driver->arena, driver->config, inputs, inputs, &gpus)) {
        return false;
    }
    if (!gpus.count) return true;
    struct plan plan = {0};
    plan_finishing(driver, &plan, first, first->output, &gpus, optimization);
    fputs(" # if any device code is still unfinished:\n", stderr);
    return driver_carry_out(driver, &plan);
}

static void warn_of_absent_gpus(const struct driver *driver, const gpu_list *gpus) {
    const struct settings *settings = &driver->link_settings;
    for (size_t i = 0; gpus->count && driver->options.choices.arch.count && i < settings->gpus.count; i++) {
        bool is_present = false;
        for (size_t j = 0; j < gpus->count; j++)
            is_present |= gpus->items[j] == settings->gpus.items[i];
        if (!is_present)
            diag_warning(COMMAND_LINE,
                         "the program will not run on %s, as not all its objects were compiled for it",
                         settings->gpus.items[i]->name);
    }
}

static bool finish(struct driver *driver, const struct step *first, const record_list *inputs) {
    record_list records = {0};
    gpu_list gpus = {0};
    if (access(first->staged, F_OK) == 0 && !container_read(driver->arena, first->staged, &records))
        return false;
    if (!link_common_gpus(driver->arena, driver->config, &records, inputs, &gpus)) return false;
    warn_of_absent_gpus(driver, &gpus);
    if (!any_awaits_link(&records))
        return workspace_publish(&driver->workspace, first->staged, first->output);
    struct plan plan = {0};
    plan_finishing(driver, &plan, first, first->staged, &gpus, link_optimization(&records));
    return driver_carry_out(driver, &plan);
}

bool link_run(struct driver *driver, struct plan *plan) {
    bool needs_runtime = link_needs_runtime(driver);
    if (needs_runtime && !check_runtime(driver)) return false;
    record_list inputs = {0};
    for (size_t i = 0; i < driver->device_code_inputs.count; i++)
        if (!container_read(driver->arena, driver->device_code_inputs.items[i], &inputs)) return false;

    string_list question = link_question(driver);
    job_list jobs;
    if (!clang_ask_jobs(driver, &question, &jobs)) return false;
    if (jobs.count != 1 || !job_value(&jobs.items[0], "-o"))
        return diag_error(COMMAND_LINE, "with these options clang does not link in one step; compile with -c "
                                        "first, and leave out its own offloading options");
    struct step *first = add_link(driver, plan, jobs.items[0]);
    first->holds_output = needs_runtime;
    if (!driver_carry_out(driver, plan)) return false;
    if (!needs_runtime) return true;
    if (driver->options.dry_run) return print_finishing(driver, first, &inputs);
    if (finish(driver, first, &inputs)) return true;
    workspace_withdraw(first->output);
    return false;
}
