#include "driver/languages/dialects/fatbins.h"

#include "config/base/file.h"
#include "config/base/hash.h"
#include "config/base/paths.h"
#include "config/base/text.h"
#include "config/base/words.h"
#include "config/prefix_map.h"
#include "driver/compile/offload.h"
#include "driver/compile/question.h"
#include "driver/targets/targets.h"
#include "driver/toolchain/clang.h"
#include "driver/toolchain/libraries.h"

#include <inttypes.h>
#include <string.h>

/* A word may have an option before its path. */
static uint64_t hash_mapped(struct arena *arena, const struct source *source, uint64_t hash,
                            const char *word) {
    const char *path = strchrnul(word, '/'), *mapped = prefix_map_apply(arena, &source->prefix_maps, path);
    return hash_bytes(hash_bytes(hash, word, path), mapped, mapped + strlen(mapped) + 1);
}

/* clang's id is a hash of the real path and the options as they are written. Ours has them mapped, and also
   the text, since a map can give two files one name. */
static void add_reproducible_id(const struct compilation *compilation, string_list *flags) {
    struct arena *arena = compilation->arena;
    const struct options *options = compilation->options;
    const struct source *source = compilation->source;
    if (!source->prefix_maps.count || options_last_value(options, "-fuse-cuid=") ||
        !file_is_regular(source->path))
        return;
    size_t size;
    const char *text = file_read(arena, source->path, &size);
    if (!text) return;
    uint64_t hash = hash_bytes(HASH_START, text, text + size);
    hash = hash_mapped(arena, source, hash, paths_physical(arena, source->path));
    for (size_t i = 0; i < source->flags.count; i++)
        hash = hash_mapped(arena, source, hash, source->flags.items[i]);
    for (size_t i = 0; i < options->arguments.count; i++)
        for (size_t j = 0; j < options->arguments.items[i].word_count; j++)
            hash = hash_mapped(arena, source, hash, options->arguments.items[i].words[j]);
    WORDS_ADD(arena, flags, arena_format(arena, "-cuid=%016" PRIx64, hash));
}

string_list fatbins_flags(const struct compilation *compilation) {
    string_list flags = {0};
    WORDS_ADD(compilation->arena, &flags, "--offload-new-driver");
    if (options_have(compilation->options, "-fopenacc"))
        WORDS_ADD(compilation->arena, &flags, "-Wsource-uses-openacc");
    add_reproducible_id(compilation, &flags);
    question_add_gpus(compilation, &flags);
    return flags;
}

bool fatbins_prepare(const struct tools *tools, struct source *source) {
    const char *option = tools->options->nvcc_option;
    return !option ||
           diag_error((struct origin){.file = source->path},
                      "'%s' is an option of nvcc's; offcc-nvcc takes those, and has nvcc's defaults", option);
}

bool fatbins_hides(const struct source *source, const char *option) {
    (void)source;
    return clang_leaves_to_flang(option) || text_is(option, "-fopenacc");
}

bool fatbins_skips_headers(const struct options *options) {
    return options_have(options, "-nogpuinc --no-offload-inc");
}

bool fatbins_lacks_headers(const struct source *source, const char *what, const char *remedy) {
    struct origin origin = {.file = source->path};
    diag_error(origin, "cannot find %s", what);
    diag_note(origin, "%s", remedy);
    return false;
}

bool fatbins_check_release(const struct source *source, const char *api, unsigned found, unsigned simulated) {
    if (found == simulated || !targets_find(source->settings.gpus.items[0])->replaces_driver) return true;
    struct origin origin = {.file = source->path};
    diag_error(origin, "the simulator has the runtime of %s %u, but these headers are of %s %u", api,
               simulated, api, found);
    diag_note(origin, "use the headers of %s %u, or build for a real GPU", api, simulated);
    return false;
}

bool fatbins_add_runtime(struct arena *arena, const char *path, bool is_certain, const char *absence,
                         string_list *options) {
    if (!path) return !is_certain || diag_error(COMMAND_LINE, "%s", absence);
    WORDS_ADD(arena, options, "-Xlinker", path);
    library_add_run_path(arena, path, options);
    WORDS_ADD(arena, options, "-lstdc++", "-lm");
    return true;
}

/* clang's newer driver registers relocatable code in another way than the host passes expect. */
void fatbins_adapt_job(struct arena *arena, const struct gpu *gpu, string_list *job) {
    job_remove(job, "--offload-new-driver", 0);
    job_insert(arena, job, arena_format(arena, "-D__OFFCC_LANES__=%u", gpu->lanes));
    if (!words_contain(job, "-fcuda-is-device")) return;
    /* On a device `new` cannot throw, and gives null. clang would drop the program's test of that. */
    job_insert(arena, job, "-fcheck-new");
    job_allow_unset_values(arena, job);
}

/* clang has one job for the host, where we need a front end and a back end. */
static void split_host_job(struct compilation *compilation) {
    struct arena *arena = compilation->arena;
    string_list *back_end = &compilation->host_jobs.items[0];
    job_remove(back_end, "-fcuda-include-gpubinary", 1);
    string_list front_end = job_copy(arena, back_end);
    job_set_action(&front_end, "-emit-llvm-bc");
    job_insert(arena, &front_end, "-disable-llvm-passes");
    job_insert_pair(arena, &front_end, "-fcuda-include-gpubinary", "/dev/null");
    job_remove(back_end, "-dependency-file", 1);
    job_set_value(back_end, "-x", "ir");

    job_list jobs = {0};
    LIST_PUSH(arena, &jobs, front_end);
    for (size_t i = 0; i < compilation->host_jobs.count; i++)
        LIST_PUSH(arena, &jobs, compilation->host_jobs.items[i]);
    compilation->host_jobs = jobs;
}

struct step *fatbins_plan(struct compilation *compilation) {
    const struct source *source = compilation->source;
    if (source->is_device_only) return offload_plan_device_only(compilation);
    bool is_relocatable = words_contain(compilation->host_jobs.items, FATBINS_RELOCATABLE_OPTION);
    /* clang makes this id to keep the source's static symbols apart from those of others. */
    const char *id = job_joined_value(compilation->host_jobs.items, "-cuid=");
    struct request request = {.id = id ? id : source->path};
    split_host_job(compilation);
    const char *host_bitcode = offload_add_host_ir(compilation);
    for (size_t i = 0; i < compilation->gpu_count; i++)
        offload_add_gpu(compilation, i, !is_relocatable, EMIT_CODE);
    if (!is_relocatable && compilation->builds[0].target->replaces_driver) {
        request.fatbin = compilation->builds[0].image;
    } else if (!is_relocatable) {
        request.fatbin = compilation_file(compilation, NULL, ".fatbin");
        compilation->builds[0].last =
            source->front_end->dialect->add_fatbin(compilation->plan, compilation->tools, compilation->builds,
                                                   compilation->gpu_count, request.fatbin);
    }
    return offload_add_host_back_end(compilation, host_bitcode, request);
}
