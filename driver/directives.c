#include "driver/directives.h"

#include "config/base/text.h"
#include "driver/clang.h"
#include "driver/device.h"
#include "driver/process.h"
#include "driver/words.h"

#include <stdlib.h>
#include <unistd.h>

#define DROPPED_TOKENS "extra tokens at the end of '#pragma omp"

enum { CLANGS_OPENMP_VERSION = 51 };

enum phase { COMPILING, PREPROCESSING, COMPILING_AGAIN };

struct watch {
    struct driver *driver;
    struct source *source;
    bool is_host;
    string_list job;       /* as clang planned it */
    bool is_silenced;      /* it would not warn of dropped tokens */
    const char *headers;   /* a file for the list of those that it reads */
    const char *text_file; /* for the preprocessed, and then the rewritten, source */
    enum phase phase;
    struct process attempt; /* the first compilation, if there was one */
};

static string_list copy_of(struct arena *arena, const string_list *job) {
    string_list copy = {0};
    words_add(arena, &copy, job->items, job->count);
    return copy;
}

/* A job ends in `-x LANGUAGE FILE`, and a later warning option wins. */
static void append_option(struct arena *arena, string_list *job, const char *option) {
    enum { ENDING = 3 };
    string_list longer = {0};
    words_add(arena, &longer, job->items, job->count - ENDING);
    WORDS_ADD(arena, &longer, option);
    words_add(arena, &longer, job->items + job->count - ENDING, ENDING);
    *job = longer;
}

static string_list job_that_warns(const struct watch *watch) {
    struct arena *arena = watch->driver->arena;
    string_list job = copy_of(arena, &watch->job);
    if (words_contain(&job, "-w")) {
        job_remove(&job, "-w", 0);
        job_remove(&job, "-Werror*", 0);
        job_remove(&job, "-pedantic-errors", 0);
    }
    if (!watch->is_silenced) return job;
    append_option(arena, &job, "-Wextra-tokens");
    append_option(arena, &job, "-Wno-error=extra-tokens");
    return job;
}

static string_list first_job(const struct watch *watch) {
    string_list job = job_that_warns(watch);
    if (!watch->headers) return job;
    job_insert(watch->driver->arena, &job, watch->headers);
    job_insert(watch->driver->arena, &job, "-header-include-file");
    return job;
}

static string_list preprocessing_job(const struct watch *watch) {
    struct arena *arena = watch->driver->arena;
    string_list job = copy_of(arena, &watch->job);
    job_set_action(&job, "-E");
    job_remove(&job, "-o", 1);
    job_insert(arena, &job, watch->text_file);
    job_insert(arena, &job, "-o");
    return job;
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
        append_option(watch->driver->arena, &job, spurious[i]);
    job_set_value(&job, "-x",
                  watch->source->argument->type->language == LANGUAGE_C ? "cpp-output" : "c++-cpp-output");
    job.items[job.count - 1] = watch->text_file;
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
                                    words_join(arena, &roots, ", "));
    job_insert(arena, job, path);
    job_insert(arena, job, "-ivfsoverlay");
    return file_write(path, text, strlen(text));
}

static bool file_may_hide_need(const char *path) {
    struct arena arena = {0};
    const char *text = file_read(&arena, path, NULL);
    bool may = !text || directive_may_hide_need(text);
    arena_free(&arena);
    return may;
}

static bool headers_may_hide_need(const struct watch *watch) {
    struct arena *arena = watch->driver->arena;
    const char *list = watch->headers ? file_read(arena, watch->headers, NULL) : NULL;
    string_list paths = {0};
    if (list) words_add_split(arena, &paths, list, '\n');
    for (size_t i = 0; i < paths.count; i++)
        if (file_may_hide_need(paths.items[i])) return true;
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

static enum verdict rewrite(struct watch *watch, struct step *step, struct process *process) {
    struct arena *arena = watch->driver->arena;
    struct rewriting rewriting = {.openmp_version = openmp_version(&watch->job)};
    const char *text = process_succeeded(process) ? file_read(arena, watch->text_file, NULL) : NULL;
    if (text && !directive_rewrite_openmp(arena, text, &rewriting)) return VERDICT_FAILED;
    if (watch->is_host) watch->source->explanations = rewriting.explanations;
    if (rewriting.text) {
        watch->source->is_rewritten |= watch->is_host;
        string_list job = rewritten_job(watch);
        if (!file_write(watch->text_file, rewriting.text, strlen(rewriting.text)) ||
            !supply_absent_files(watch, &rewriting.files, &job))
            return VERDICT_FAILED;
        watch->attempt = *process; /* for the preprocessor's own warnings */
        return go_on(watch, step, COMPILING_AGAIN, job);
    }
    struct process attempt = watch->attempt;
    watch->attempt = (struct process){0};
    if (!attempt.stderr_text) return go_on(watch, step, COMPILING_AGAIN, job_that_warns(watch));
    if (watch->is_silenced && !process_succeeded(&attempt))
        return go_on(watch, step, COMPILING_AGAIN, watch->job);
    *process = attempt;
    return conclude(watch, process);
}

static enum verdict review(struct step *step, struct process *process) {
    struct watch *watch = step->context;
    const struct source *source = watch->source;
    if (!process) {
        bool is_foreseen = watch->is_host
                               ? watch->driver->options.explain ||
                                     file_may_hide_need(source->input ? source->input : source->path)
                               : source->is_rewritten;
        return is_foreseen ? go_on(watch, step, PREPROCESSING, preprocessing_job(watch))
                           : go_on(watch, step, COMPILING, first_job(watch));
    }
    if (watch->phase == PREPROCESSING) return rewrite(watch, step, process);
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
                            .text_file = device_intermediate(driver, plan, stem, ".directives.i")};
    watch->job = copy_of(driver->arena, &step->command);
    watch->is_silenced = words_contain(&watch->job, "-w") ||
                         words_contain(&watch->job, "-Wno-extra-tokens") ||
                         words_contain(&watch->job, "-Wno-everything");
    /* -H lists the headers on stderr, and cannot do both. */
    if (!gpu && !words_contain(&watch->job, "-H"))
        watch->headers = workspace_file(&driver->workspace, "headers.txt");
    step->review = review;
    step->context = watch;
}

struct telling {
    struct arena *arena;
    const struct source *source;
    const char *notes;
};

/* A note is a line number, a file and a text, between tabs. It is about the last directive before that line.
 */
static void add_note(struct arena *arena, const explanation_list *explanations, const char *note) {
    string_list fields = {0};
    words_add_split(arena, &fields, note, '\t');
    if (fields.count != 3) return;
    unsigned long line = strtoul(fields.items[0], NULL, 10);
    struct explanation *best = NULL;
    for (struct explanation *each = explanations->items; each < explanations->items + explanations->count;
         each++)
        if (each->lines.count && each->origin.line <= line &&
            text_is(path_name(each->origin.file), path_name(fields.items[1])) &&
            (!best || each->origin.line >= best->origin.line))
            best = each;
    const char *text = arena_format(arena, "- %s", fields.items[2]);
    if (best && !words_contain(&best->lines, text)) LIST_PUSH(arena, &best->lines, text);
}

static bool tell(struct step *step) {
    const struct telling *telling = step->context;
    const explanation_list *explanations = &telling->source->explanations;
    const char *text = telling->notes ? file_read(telling->arena, telling->notes, NULL) : NULL;
    string_list notes = {0};
    if (text) words_add_split(telling->arena, &notes, text, '\n');
    for (size_t i = 0; i < notes.count; i++)
        add_note(telling->arena, explanations, notes.items[i]);
    for (const struct explanation *each = explanations->items;
         each < explanations->items + explanations->count; each++) {
        fprintf(stderr, "%s:%u: %s\n", each->origin.file, each->origin.line, each->title);
        for (size_t i = 0; i < each->lines.count; i++)
            fprintf(stderr, "  %s\n", each->lines.items[i]);
    }
    return true;
}

void directives_plan_explanation(struct driver *driver, const struct source *source, struct plan *plan,
                                 const char *notes) {
    struct telling *telling = arena_alloc(driver->arena, sizeof *telling);
    *telling = (struct telling){driver->arena, source, notes};
    size_t earlier_count = plan->steps.count;
    struct step *step = plan_add(driver->arena, plan, "explaining");
    step->act = tell;
    step->context = telling;
    for (size_t i = 0; i < earlier_count; i++)
        step_follow(driver->arena, step, plan->steps.items[i]);
}
