/* Task reductions. A group's tasks all run on the thread that opened it, one after another, so they work on
   that thread's item itself, and nothing is left to combine. */
#include "runtime/device/thread.h"

/* clang's description of one item. */
struct reduced_item {
    char *own, *original;
    uint64_t size;
    void *initialize, *finalize, *combine;
    uint32_t flags;
};

void *__kmpc_taskred_init(int32_t thread, int32_t count, struct reduced_item *items) {
    return items;
}

void *__kmpc_taskred_modifier_init(struct source_location *location, int32_t thread, int32_t is_worksharing,
                                   int32_t count, struct reduced_item *items) {
    __offcc_thread()->reductions[is_worksharing != 0] = (struct task_reductions){items, count};
    return items;
}

void __kmpc_task_reduction_modifier_fini(struct source_location *location, int32_t thread,
                                         int32_t is_worksharing) {
    __offcc_thread()->reductions[is_worksharing != 0].count = 0;
}

GPU_INLINE char *own_copy(struct task_reductions reductions, char *address) {
    for (int32_t i = 0; i < reductions.count; i++) {
        uint64_t offset = (uintptr_t)address - (uintptr_t)reductions.items[i].original;
        if (offset < reductions.items[i].size) return reductions.items[i].own + offset;
    }
    return address;
}

/* A task in a called function names the original item, on which the region's threads would race. */
void *__kmpc_task_reduction_get_th_data(int32_t thread, void *group, char *item) {
    const struct thread *self = __offcc_thread();
    return own_copy(self->reductions[1], own_copy(self->reductions[0], item));
}
