/* Explicit tasks. The thread that meets one runs it at once and to its end, so every dependence on an earlier
   sibling is met, and there is never a task to wait for. The `tasks` pass supplies the memory. */
#include "runtime/device/thread.h"

/* Of clang's flags for a task. */
enum { TASK_FINAL = 2, TASK_HAS_DESTRUCTOR = 8 };

enum loop_split { SPLIT_FREELY, SPLIT_BY_GRAINSIZE, SPLIT_BY_NUM_TASKS };

/* The start of clang's record, in which the private copies follow. */
struct task {
    void *shared;
    int32_t (*run)(int32_t thread, struct task *task);
    int32_t part; /* where an untied task resumes */
    int32_t (*destroy)(int32_t thread, struct task *task);
};

/* It lies before the record. */
struct task_header {
    uint64_t size; /* of the record */
    uint32_t flags;
    bool is_running, has_more_parts;
    struct task_state outer_task;
    struct controls outer_controls;
    uintptr_t outer_allocator;
};

_Static_assert(sizeof(struct task_header) <= OFFCC_TASK_HEADER, "the `tasks` pass sets aside too little");

GPU_INLINE struct task_header *header_of(struct task *task) {
    return (struct task_header *)((char *)task - OFFCC_TASK_HEADER);
}

/* Stands for __kmpc_omp_task_alloc. */
INLINE_ENTRY struct task *__offcc_make_task(char *memory, uint32_t flags, uint64_t size, void *shared,
                                            int32_t (*run)(int32_t, struct task *)) {
    struct task *task = (struct task *)(memory + OFFCC_TASK_HEADER);
    *header_of(task) = (struct task_header){.size = size, .flags = flags};
    *task = (struct task){.shared = shared, .run = run};
    return task;
}

GPU_INLINE void destroy_copies(int32_t thread, struct task *task) {
    if (header_of(task)->flags & TASK_HAS_DESTRUCTOR) task->destroy(thread, task);
}

INLINE_ENTRY void __kmpc_omp_task_begin_if0(struct source_location *location, int32_t thread,
                                            struct task *task) {
    struct thread *self = __offcc_thread();
    struct task_header *header = header_of(task);
    header->is_running = true;
    header->outer_task = self->task;
    header->outer_controls = self->controls;
    header->outer_allocator = self->allocator;
    self->task.depth++;
    self->task.is_explicit = true;
    if (header->flags & TASK_FINAL) self->task.is_final = true;
}

INLINE_ENTRY void __kmpc_omp_task_complete_if0(struct source_location *location, int32_t thread,
                                               struct task *task) {
    struct thread *self = __offcc_thread();
    struct task_header *header = header_of(task);
    while (header->has_more_parts) {
        header->has_more_parts = false;
        task->run(thread, task);
    }
    destroy_copies(thread, task);
    self->task = header->outer_task;
    self->controls = header->outer_controls;
    self->allocator = header->outer_allocator;
}

/* An untied task submits itself again at each scheduling point, and returns. */
INLINE_ENTRY int32_t __kmpc_omp_task(struct source_location *location, int32_t thread, struct task *task) {
    header_of(task)->has_more_parts = true;
    if (header_of(task)->is_running) return 0;
    __kmpc_omp_task_begin_if0(location, thread, task);
    __kmpc_omp_task_complete_if0(location, thread, task);
    return 0;
}

INLINE_ENTRY int32_t __kmpc_omp_task_with_deps(struct source_location *location, int32_t thread,
                                               struct task *task, int32_t count, void *dependences,
                                               int32_t more_count, void *more) {
    return __kmpc_omp_task(location, thread, task);
}

/* The first `longer` tasks get one iteration more than `each`; the last gets no more than are left. */
struct shares {
    uint64_t each, longer;
};

/* OpenMP 5.2, 12.6.1 and 12.6.2. */
GPU_INLINE struct shares share_out(uint64_t trips, enum loop_split split, uint64_t amount, bool is_strict) {
    if (split == SPLIT_FREELY || amount == 0) return (struct shares){trips, 0};
    amount = MIN(amount, trips);
    if (split == SPLIT_BY_GRAINSIZE && is_strict) return (struct shares){amount, 0};
    uint64_t tasks = split == SPLIT_BY_GRAINSIZE ? trips / amount : amount;
    return (struct shares){trips / tasks, trips % tasks};
}

/* `pattern` never runs: each task is a copy of it, in the room that follows it. `lower` and `upper` point
   into it. */
INLINE_ENTRY void
__kmpc_taskloop_5(struct source_location *location, int32_t thread, struct task *pattern, int32_t condition,
                  const uint64_t *lower, const uint64_t *upper, int64_t step, int32_t no_group, int32_t split,
                  uint64_t amount, int32_t is_strict,
                  void (*finish_copy)(struct task *copy, struct task *pattern, int32_t is_last)) {
    uint64_t bytes = offcc_task_bytes(header_of(pattern)->size);
    struct task *task = (struct task *)((char *)pattern + bytes);
    uint64_t stride = step < 0 ? -(uint64_t)step : (uint64_t)step;
    int64_t span = (int64_t)(step < 0 ? *lower - *upper : *upper - *lower);
    uint64_t trips = span < 0 ? 0 : (uint64_t)span / stride + 1;
    struct shares shares =
        trips ? share_out(trips, (enum loop_split)split, amount, is_strict) : (struct shares){0};
    for (uint64_t done = 0, number = 0; done < trips; number++) {
        __builtin_memcpy(header_of(task), header_of(pattern), bytes);
        *(uint64_t *)((char *)lower + bytes) = *lower + done * (uint64_t)step;
        done += MIN(shares.each + (number < shares.longer), trips - done);
        *(uint64_t *)((char *)upper + bytes) = *lower + (done - 1) * (uint64_t)step;
        if (finish_copy) finish_copy(task, pattern, done == trips);
        __kmpc_omp_task(location, thread, task);
    }
    destroy_copies(thread, pattern);
}

INLINE_ENTRY void __kmpc_taskloop(struct source_location *location, int32_t thread, struct task *pattern,
                                  int32_t condition, const uint64_t *lower, const uint64_t *upper,
                                  int64_t step, int32_t no_group, int32_t split, uint64_t amount,
                                  void (*finish_copy)(struct task *, struct task *, int32_t)) {
    __kmpc_taskloop_5(location, thread, pattern, condition, lower, upper, step, no_group, split, amount,
                      false, finish_copy);
}

void __kmpc_taskgroup(struct source_location *location, int32_t thread) {}
void __kmpc_end_taskgroup(struct source_location *location, int32_t thread) {}
void __kmpc_omp_taskwait_deps_51(struct source_location *location, int32_t thread, int32_t count,
                                 void *dependences, int32_t more_count, void *more, int32_t no_wait) {}
int32_t __kmpc_omp_taskwait(struct source_location *location, int32_t thread) {
    return 0;
}
int32_t __kmpc_omp_taskyield(struct source_location *location, int32_t thread, int32_t ends_part) {
    return 0;
}
int32_t __kmpc_omp_reg_task_with_affinity(struct source_location *location, int32_t thread, struct task *task,
                                          int32_t count, void *places) {
    return 0;
}

int omp_in_final(void) {
    return __offcc_thread()->task.is_final;
}
int omp_in_explicit_task(void) {
    return __offcc_thread()->task.is_explicit;
}
