/* OpenMP in Fortran follows offload_openmp.c's plan, with flang in clang's place. Each GPU's front end runs
   in two halves, so that flang_mlir.c can save what the second would drop:

       source -> flang -> MLIR -> flang -> unoptimized IR */
#include "driver/flang_mlir.h"
#include "driver/offload_parts.h"
#include "driver/process.h"
#include "driver/words.h"

#include <stdlib.h>
#include <sys/stat.h>

void fortran_add_flags(struct driver *driver, const struct source *source, string_list *flags) {
    /* Below OpenMP 5.1, which is clang's default too, flang drops a combined target construct's thread_limit.
     */
    enum { FIRST_SOUND_VERSION = 51 };
    const char *version = options_last_value(&driver->options, "-fopenmp-version=");
    if (version && strtol(version, NULL, 10) < FIRST_SOUND_VERSION)
        diag_warning(
            (struct origin){.file = source->path},
            "below -fopenmp-version=51, flang ignores 'thread_limit' on a combined target construct");
    WORDS_ADD(driver->arena, flags, "-nogpulib", "-fopenmp-version=51");
    offload_add_arches(driver->arena, source, flags);
}

static void insert_pair(struct arena *arena, string_list *job, const char *option, const char *value) {
    job_insert(arena, job, value);
    job_insert(arena, job, option);
}

/* flang has no -disable-llvm-passes. */
static void skip_llvm_passes(struct arena *arena, string_list *job) {
    insert_pair(arena, job, "-mllvm", "-opt-bisect-limit=0");
    insert_pair(arena, job, "-mllvm", "-opt-bisect-verbose=false");
}

/* The host's module files are the ones that count. Each GPU reads those, and writes its own out of the way.
 */
static void divert_modules(struct offload *offload, string_list *job) {
    const char *users = job_value(job, "-module-dir");
    const char *own = workspace_file(&offload->driver->workspace, "modules");
    mkdir(own, S_IRWXU); /* flang reports a failure, if it has a module to write */
    job_remove(job, "-module-dir", 1);
    insert_pair(offload->arena, job, "-module-dir", own);
    if (users) WORDS_ADD(offload->arena, job, "-I", users);
}

/* Only the generic form can be read back, and kernels are named after their locations. */
static void emit_mlir(struct offload *offload, string_list *job) {
    insert_pair(offload->arena, job, "-mmlir", "--mlir-print-op-generic");
    insert_pair(offload->arena, job, "-mmlir", "--mlir-print-debuginfo");
    insert_pair(offload->arena, job, "-mmlir", "--mlir-print-local-scope");
    job_set_action(job, "-emit-hlfir");
    divert_modules(offload, job);
}

struct host_check {
    struct offload offload;
    const char *mlir;        /* once it has been asked for */
    struct process compiled; /* the front end's first run */
};

/* The bitcode's table of names is plain text. */
static bool has_data_directive(const char *bitcode) {
    static const char calls[] = "__tgt_target_data_";
    struct arena arena = {0};
    size_t size;
    const char *bytes = file_read(&arena, bitcode, &size);
    bool has = bytes && memmem(bytes, size, calls, strlen(calls));
    arena_free(&arena);
    return has;
}

/* A GPU's MLIR lacks the procedures that only move data, so their sections are checked in the host's. */
static enum verdict check_host(struct step *step, struct process *process) {
    struct host_check *check = step->context;
    struct offload *offload = &check->offload;
    if (!process || !process_succeeded(process)) return VERDICT_STANDS;
    if (check->mlir) {
        *process = check->compiled;
        return flang_mlir_check_sections(offload->arena, check->mlir, offload->source->path) ? VERDICT_STANDS
                                                                                             : VERDICT_FAILED;
    }
    if (!has_data_directive(offload->host_bitcode)) return VERDICT_STANDS;
    check->compiled = *process;
    check->mlir = offload_file(offload, NULL, ".mlir");
    step->command = job_copy(offload->arena, &step->command);
    job_set_value(&step->command, "-o", check->mlir);
    emit_mlir(offload, &step->command);
    return VERDICT_RUN_AGAIN;
}

struct step *fortran_plan(struct offload *offload) {
    skip_llvm_passes(offload->arena, &offload->host_jobs.items[0]);
    struct step *last = openmp_plan(offload);
    struct host_check *check = arena_alloc(offload->arena, sizeof *check);
    check->offload = *offload;
    offload->host_front_end->review = check_host;
    offload->host_front_end->context = check;
    return last;
}

static enum verdict mark_mlir(struct step *step, struct process *process) {
    const struct offload *offload = step->context;
    if (!process || !process_succeeded(process)) return VERDICT_STANDS;
    return flang_mlir_mark(offload->arena, job_value(&step->command, "-o"), offload->source->path)
               ? VERDICT_STANDS
               : VERDICT_FAILED;
}

void fortran_add_device_front_end(struct offload *offload, size_t index, const char *output) {
    struct arena *arena = offload->arena;
    struct device_build *build = &offload->builds[index];
    string_list *job = &offload->device_jobs[index], second = {0};
    const char *mlir = offload_file(offload, build->gpu, ".mlir");
    /* Unoptimized, flang leaves array assignments and intrinsics to a library that only the host has. */
    job_remove(job, "-O*", 0);
    job_insert(arena, job, "-O2");
    words_add(arena, &second, job->items, job->count - 1);
    job_set_value(&second, "-x", "mlir");
    job_set_value(&second, "-o", output);
    WORDS_ADD(arena, &second, mlir);
    skip_llvm_passes(arena, &second);

    emit_mlir(offload, job);
    offload_add_device_front_end(offload, index, mlir);
    build->last->review = mark_mlir;
    build->last->context = memcpy(arena_alloc(arena, sizeof *offload), offload, sizeof *offload);
    build->last = offload_add_job(offload, second, build->activity, build->last);
    build->last->is_for_gpu = true;
}
