#include "driver/directives.h"

#include "config/base/file.h"
#include "config/base/text.h"
#include "driver/clang.h"
#include "driver/device.h"
#include "driver/headers.h"
#include "driver/openacc.h"
#include "driver/preprocessed.h"
#include "driver/process.h"
#include "driver/words.h"

#include <stdlib.h>
#include <unistd.h>

#define DROPPED_TOKENS "extra tokens at the end of '#pragma omp"

enum { CLANGS_OPENMP_VERSION = 51 };

enum phase { COMPILING, PREPROCESSING, TRANSLATING, COMPILING_AGAIN };

struct watch {
    struct driver *driver;
    struct source *source;
    bool is_host;
    const char *carried;          /* its text, if the source has brought that along */
    string_list job;              /* as clang planned it */
    bool is_silenced;             /* it would not warn of dropped tokens */
    const char *headers;          /* a file for the list of the user's headers that it reads */
    const char *graph;            /* and one for the graph that has the system's too */
    const char *text_file;        /* for the preprocessed, and then the rewritten, source */
    const char *explanation_file; /* once OpenACC is being translated */
    string_list files;            /* that have directives */
    enum phase phase;
    struct process attempt; /* the first compilation, if there was one */
};

static string_list job_that_warns(const struct watch *watch) {
    struct arena *arena = watch->driver->arena;
    string_list job = job_copy(arena, &watch->job);
    if (words_contain(&job, "-w")) {
        job_remove(&job, "-w", 0);
        job_remove(&job, "-Werror*", 0);
        job_remove(&job, "-pedantic-errors", 0);
    }
    if (!watch->is_silenced) return job;
    job_append_option(arena, &job, "-Wextra-tokens");
    job_append_option(arena, &job, "-Wno-error=extra-tokens");
    return job;
}

static string_list first_job(const struct watch *watch) {
    string_list job = job_that_warns(watch);
    job_insert(watch->driver->arena, &job, watch->graph);
    job_insert(watch->driver->arena, &job, "-dependency-dot");
    if (!watch->headers) return job;
    job_insert(watch->driver->arena, &job, watch->headers);
    job_insert(watch->driver->arena, &job, "-header-include-file");
    return job;
}

static string_list preprocessing_job(const struct watch *watch) {
    struct arena *arena = watch->driver->arena;
    string_list job = job_copy(arena, &watch->job);
    job_set_action(&job, "-E");
    job_remove(&job, "-o", 1);
    job_insert(arena, &job, watch->text_file);
    job_insert(arena, &job, "-o");
    if (openacc_is_on(watch->source)) openacc_adapt_preprocessing(arena, &job);
    return job;
}

/* Told that this file is the main one, clang names the unit after its first line marker, and leaves out a
   checksum that would be that of a temporary file. But execution profiles know static functions by that name.
 */
static void name_after_marker(const struct watch *watch, string_list *job) {
    for (size_t i = 0; i < job->count; i++)
        if (text_after(job->items[i], "-fprofile-instrument")) return;
    job_set_value(job, "-main-file-name", watch->text_file);
}

/* The warnings are those that clang gives for what macros have hidden from it. */
static string_list rewritten_job(const struct watch *watch) {
    static const char *const done[] = {"-D",       "-U",           "-include",
                                       "-imacros", "-include-pch", "-dependency-file"};
    static const char *const spurious[] = {"-Wno-gnu-line-marker", "-Wno-parentheses-equality",
                                           "-Wno-self-assign",     "-Wno-tautological-compare",
                                           "-Wno-unused-value",    "-Wno-constant-logical-operand"};
    string_list job = job_that_warns(watch);
    for (size_t i = 0; i < COUNT_OF(done); i++)
        job_remove(&job, done[i], 1);
    job_remove(&job, "-D?*", 0);
    for (size_t i = 0; i < COUNT_OF(spurious); i++)
        job_append_option(watch->driver->arena, &job, spurious[i]);
    job_set_value(&job, "-x",
                  watch->source->argument->type->language == LANGUAGE_C ? "cpp-output" : "c++-cpp-output");
    job.items[job.count - 1] = watch->text_file;
    name_after_marker(watch, &job);
    if (watch->explanation_file) openacc_adapt_compilation(watch->driver->arena, &job);
    return job;
}

/* YAML, in which only a quotation mark needs doubling. */
static const char *quoted(struct arena *arena, const char *text) {
    char *start = arena_alloc(arena, 2 * strlen(text) + sizeof "''"), *end = start;
    for (*end++ = '\''; *text; *end++ = *text++)
        if (*text == '\'') *end++ = '\'';
    *end = '\'';
    return start;
}

/* clang names a kernel after the file that the line markers give, if it exists, and else after the file that
   it is reading, which differs between the host and each GPU. So an overlay makes every such file exist. */
static bool supply_absent_files(const struct watch *watch, const string_list *files, string_list *job) {
    struct arena *arena = watch->driver->arena;
    string_list roots = {0};
    for (size_t i = 0; i < files->count; i++)
        if (access(files->items[i], F_OK) != 0)
            LIST_PUSH(arena, &roots,
                      arena_format(arena, "{type: file, name: %s, external-contents: /dev/null}",
                                   quoted(arena, files->items[i])));
    if (!roots.count) return true;
    const char *path = workspace_file(&watch->driver->workspace, "overlay.yaml");
    const char *text = arena_format(arena, "{version: 0, use-external-names: false, roots: [%s]}\n",
                                    arena_join(arena, &roots, ", "));
    job_insert(arena, job, path);
    job_insert(arena, job, "-ivfsoverlay");
    return file_write(path, text, strlen(text));
}

static bool file_may(bool (*question)(const char *text), const char *path) {
    struct arena arena = {0};
    const char *text = file_read(&arena, path, NULL);
    bool may = !text || question(text);
    arena_free(&arena);
    return may;
}

static bool is_among(const char *path, const string_list *paths) {
    for (size_t i = 0; i < paths->count; i++)
        if (file_is_same(path, paths->items[i])) return true;
    return false;
}

/* clang says nothing of what it drops in a system header, so any construct there is suspect. */
static bool headers_may_hide_need(const struct watch *watch) {
    struct arena *arena = watch->driver->arena;
    const char *list = watch->headers ? file_read(arena, watch->headers, NULL) : NULL;
    string_list own = {0}, all = {0};
    if (list) words_add_split(arena, &own, list, '\n');
    for (size_t i = 0; i < own.count; i++)
        if (file_may(directive_may_hide_need, own.items[i])) return true;

    LIST_PUSH(arena, &own, watch->job.items[watch->job.count - 1]);
    if (!headers_in_graph(arena, watch->graph, job_value(&watch->job, "-isysroot"), &all)) return true;
    headers_forced(arena, &watch->job, &all);
    for (size_t i = 0; i < all.count; i++)
        if (file_may(directive_may_have_construct, all.items[i]) && !is_among(all.items[i], &own))
            return true;
    return false;
}

static enum verdict go_on(struct watch *watch, struct step *step, enum phase phase, string_list command) {
    watch->phase = phase;
    step->command = command;
    return VERDICT_RUN_AGAIN;
}

/* What clang has said of a directive that we could not rewrite is more than a warning. */
static enum verdict conclude(const struct watch *watch, struct process *process) {
    if (!process_succeeded(process)) return VERDICT_STANDS;
    if (strstr(process->stderr_text, DROPPED_TOKENS)) {
        fputs(process->stderr_text, stderr);
        diag_error((struct origin){.file = watch->source->path},
                   "a part of that directive would be ignored; correct it, or take it out");
        return VERDICT_FAILED;
    }
    if (words_contain(&watch->job, "-w") && !words_contain(&watch->job, "-v") &&
        !words_contain(&watch->job, "-H"))
        process->stderr_text = "";
    return VERDICT_STANDS;
}

static unsigned openmp_version(const string_list *job) {
    unsigned version = CLANGS_OPENMP_VERSION;
    for (size_t i = 0; i < job->count; i++)
        if (text_after(job->items[i], "-fopenmp-version="))
            version = (unsigned)strtoul(strchr(job->items[i], '=') + 1, NULL, 10);
    return version;
}

static enum verdict compile_text(struct watch *watch, struct step *step) {
    string_list job = rewritten_job(watch);
    watch->source->is_rewritten |= watch->is_host;
    return supply_absent_files(watch, &watch->files, &job) ? go_on(watch, step, COMPILING_AGAIN, job)
                                                           : VERDICT_FAILED;
}

static enum verdict translate(struct watch *watch, struct step *step) {
    struct driver *driver = watch->driver;
    if (!tool_require(tools_find(&driver->tools, TOOL_OPENACC))) return VERDICT_FAILED;
    watch->explanation_file = workspace_file(&driver->workspace, "openacc.txt");
    return go_on(watch, step, TRANSLATING,
                 openacc_translator(driver, watch->source, &watch->job, watch->is_host, watch->text_file,
                                    watch->explanation_file));
}

static enum verdict rewrite(struct watch *watch, struct step *step, struct process *process) {
    struct arena *arena = watch->driver->arena;
    struct rewriting rewriting = {.openmp_version =
                                      watch->source->settings.openmp.value ? openmp_version(&watch->job) : 0};
    const char *text = process_succeeded(process) ? file_read(arena, watch->text_file, NULL) : NULL;
    if (text && !directive_rewrite_openmp(arena, text, &rewriting)) return VERDICT_FAILED;
    if (rewriting.text && !file_write(watch->text_file, rewriting.text, strlen(rewriting.text)))
        return VERDICT_FAILED;
    if (watch->is_host) watch->source->explanations = rewriting.explanations;
    watch->files = rewriting.files;
    bool has_openacc =
        text && openacc_is_on(watch->source) && directive_has_openacc(arena, text, &watch->files);
    if (rewriting.text || has_openacc || watch->carried) {
        watch->attempt = *process; /* for the preprocessor's own warnings */
        return has_openacc ? translate(watch, step) : compile_text(watch, step);
    }
    struct process attempt = watch->attempt;
    watch->attempt = (struct process){0};
    if (!attempt.stderr_text) return go_on(watch, step, COMPILING_AGAIN, job_that_warns(watch));
    if (watch->is_silenced && !process_succeeded(&attempt))
        return go_on(watch, step, COMPILING_AGAIN, watch->job);
    *process = attempt;
    return conclude(watch, process);
}

/* As if the preprocessor had just written that text, and had nothing to say. */
static enum verdict start_from_carried(struct watch *watch, struct step *step) {
    if (!file_write(watch->text_file, watch->carried, strlen(watch->carried))) return VERDICT_FAILED;
    return rewrite(watch, step, &(struct process){.stderr_text = ""});
}

static enum verdict review(struct step *step, struct process *process) {
    struct watch *watch = step->context;
    const struct source *source = watch->source;
    if (!process && watch->carried) return start_from_carried(watch, step);
    if (!process) {
        bool is_foreseen = watch->is_host ? watch->driver->options.explain || openacc_is_on(source) ||
                                                file_may(directive_may_hide_need,
                                                         source->input ? source->input : source->path)
                                          : source->is_rewritten;
        return is_foreseen ? go_on(watch, step, PREPROCESSING, preprocessing_job(watch))
                           : go_on(watch, step, COMPILING, first_job(watch));
    }
    if (watch->phase == PREPROCESSING) return rewrite(watch, step, process);
    if (watch->phase == TRANSLATING) {
        if (watch->is_host)
            openacc_read_explanations(watch->driver->arena, watch->explanation_file,
                                      &watch->source->explanations);
        return process_succeeded(process) ? compile_text(watch, step) : VERDICT_STANDS;
    }
    if (watch->phase == COMPILING_AGAIN) {
        if (watch->attempt.stderr_text)
            process->stderr_text =
                arena_format(watch->driver->arena, "%s%s", watch->attempt.stderr_text, process->stderr_text);
        return conclude(watch, process);
    }
    if (process_succeeded(process) && !strstr(process->stderr_text, DROPPED_TOKENS) &&
        !headers_may_hide_need(watch))
        return conclude(watch, process);
    watch->attempt = *process;
    return go_on(watch, step, PREPROCESSING, preprocessing_job(watch));
}

void directives_watch(struct driver *driver, struct source *source, struct plan *plan, struct step *step,
                      const struct gpu *gpu) {
    struct watch *watch = arena_alloc(driver->arena, sizeof *watch);
    const char *stem = arena_format(driver->arena, "%s-%s", source->stem, gpu ? gpu->name : "host");
    *watch = (struct watch){.driver = driver,
                            .source = source,
                            .is_host = !gpu,
                            .carried = preprocessed_text(source, gpu),
                            .text_file = device_intermediate(driver, plan, stem, ".directives.i")};
    watch->job = job_copy(driver->arena, &step->command);
    watch->is_silenced = words_contain(&watch->job, "-w") ||
                         words_contain(&watch->job, "-Wno-extra-tokens") ||
                         words_contain(&watch->job, "-Wno-everything");
    /* -H lists the headers on stderr, and cannot do both. */
    if (!words_contain(&watch->job, "-H")) watch->headers = workspace_file(&driver->workspace, "headers.txt");
    watch->graph = workspace_file(&driver->workspace, "headers.dot");
    step->review = review;
    step->context = watch;
}
