/* One execution of a directive, as tasks on its queue: the entry actions, any launches, and the exit actions.

   Whether data is present follows the program's order, whatever the queues do. An action that may change it
   holds back all later ones on the same data. One that only counts a reference to present data holds back
   nothing, so queues that share such data run side by side. */
#include "runtime/openacc/runtime.h"

#include "runtime/abi.h"

#include <stdlib.h>
#include <string.h>

enum {
    MERGED =
        __offcc_acc_in | __offcc_acc_out | __offcc_acc_always_in | __offcc_acc_always_out | __offcc_acc_zero,
    CANNOT_CREATE = __offcc_acc_present | __offcc_acc_if_present
};
enum { RECENT_ITEMS = 64, USUAL_LANES = 32 };

#define FOR_EACH_ITEM(each, operation)                                                                       \
    for (struct item *each = (operation)->items.items;                                                       \
         each < (operation)->items.items + (operation)->items.count; each++)

struct __offcc_acc *__offcc_acc_open(int kind, const char *file, int line, int is_enabled) {
    struct __offcc_acc *operation = __offcc_acc_allocate(sizeof *operation);
    *operation = (struct __offcc_acc){.kind = kind,
                                      .file = file,
                                      .line = line,
                                      .device = is_enabled ? __offcc_acc_device() : HOST,
                                      .queue = acc_async_sync,
                                      .holders = 1};
    return operation;
}

void __offcc_acc_release(struct __offcc_acc *operation) {
    if (--operation->holders) return;
    for (size_t i = 0; i < operation->snapshots.count; i++)
        omp_target_free(operation->snapshots.items[i], operation->device);
    free((void *)operation->snapshots.items);
    free(operation->awaited.items);
    free(operation->items.items);
    free(operation);
}

int __offcc_acc_is_on(const struct __offcc_acc *operation) {
    return operation->device != HOST;
}

void __offcc_acc_wait(struct __offcc_acc *operation, int device, int queue) {
    ARRAY_ADD(operation->awaited, (struct awaited){__offcc_acc_numbered(device), __offcc_acc_queue(queue)});
}

void __offcc_acc_wait_for_all(struct __offcc_acc *operation, int device) {
    ARRAY_ADD(operation->awaited, (struct awaited){__offcc_acc_numbered(device), ALL_QUEUES});
}

/* Work on the host is done at once, but still in its queue's order. */
void __offcc_acc_async(struct __offcc_acc *operation, int queue) {
    if (operation->device == HOST)
        __offcc_acc_wait(operation, -1, queue);
    else
        operation->queue = __offcc_acc_queue(queue);
}

const volatile void *__offcc_acc_if_pointer(const volatile void *address, const volatile void *value) {
    return address == value ? NULL : address;
}

/* `copyin(a) copyout(a)` is `copy(a)`. Only recent items are compared, as a table may have very many rows. */
static bool merge(struct __offcc_acc *operation, const struct item *item) {
    if (operation->kind == __offcc_acc_update || !item->bytes) return false;
    for (size_t i = operation->items.count, tried = 0; i-- > 0 && tried < RECENT_ITEMS; tried++) {
        struct item *old = &operation->items.items[i];
        if (old->start != item->start || old->bytes != item->bytes || old->pointer != item->pointer ||
            (old->flags | item->flags) & CANNOT_CREATE)
            continue;
        old->flags |= item->flags & MERGED;
        return true;
    }
    return false;
}

void __offcc_acc_data(struct __offcc_acc *operation, int flags, const char *name, const volatile void *start,
                      long long bytes, const volatile void *pointer) {
    if (bytes < 0) __offcc_acc_fail(operation, "'%s' has a negative length", name);
    if (flags & __offcc_acc_pointer_only ? !pointer : !bytes || !start) return;
    if (flags & __offcc_acc_table) flags = (flags & ~MERGED) | __offcc_acc_in;
    struct item item = {.flags = flags,
                        .name = name,
                        .start = (char *)start,
                        .bytes = (size_t)bytes,
                        .pointer = (char **)pointer};
    if (pointer) item.target = *item.pointer;
    if (!merge(operation, &item)) ARRAY_ADD(operation->items, item);
}

struct task *__offcc_acc_task(struct __offcc_acc *operation, void (*run)(struct task *task)) {
    struct task *task = __offcc_acc_allocate(sizeof *task);
    *task =
        (struct task){.device = operation->device, .queue = operation->queue, .run = run, .work = operation};
    operation->holders++;
    return task;
}

static void add_ranges(struct task *task, bool is_exit) {
    FOR_EACH_ITEM (item, (struct __offcc_acc *)task->work) {
        if (item->bytes)
            ARRAY_ADD(task->ranges,
                      (struct range){item->start, item->bytes, item->changes, item->changes && is_exit});
        if (item->pointer)
            ARRAY_ADD(task->ranges, (struct range){.start = (char *)item->pointer, .bytes = sizeof(void *)});
    }
}

/* A reference to data that is present, and will stay so, is counted at once. */
static void prepare_entry(struct task *task) {
    struct __offcc_acc *operation = task->work;
    FOR_EACH_ITEM (item, operation) {
        if (!item->bytes) continue;
        bool is_settled = !__offcc_acc_is_changing(task->device, item->start, item->bytes) &&
                          __offcc_acc_presence(task->device, item->start, item->bytes) == PRESENT;
        if (is_settled && !(item->flags & __offcc_acc_always_in)) __offcc_acc_enter_item(operation, item);
        item->changes = !is_settled && !(item->flags & CANNOT_CREATE);
    }
    add_ranges(task, false);
}

/* Pointers come last, so that it does not matter whether a struct is named before or after its members. */
static void run_entry(struct task *task) {
    struct __offcc_acc *operation = task->work;
    FOR_EACH_ITEM (item, operation)
        if (item->bytes && !item->is_entered) __offcc_acc_enter_item(operation, item);
    FOR_EACH_ITEM (item, operation)
        __offcc_acc_attach_item(operation, item);
    __offcc_acc_release(operation);
}

static void run_exit(struct task *task) {
    struct __offcc_acc *operation = task->work;
    bool is_dynamic = operation->kind == __offcc_acc_exit;
    for (size_t i = operation->items.count; i-- > 0;)
        if (is_dynamic || operation->items.items[i].is_attached)
            __offcc_acc_detach_item(operation, &operation->items.items[i]);
    for (size_t i = operation->items.count; i-- > 0;) {
        const struct item *item = &operation->items.items[i];
        if (item->bytes && (is_dynamic || item->is_entered)) __offcc_acc_exit_item(operation, item);
    }
    __offcc_acc_release(operation);
}

static void run_update(struct task *task) {
    struct __offcc_acc *operation = task->work;
    FOR_EACH_ITEM (item, operation)
        __offcc_acc_update_item(operation, item);
    __offcc_acc_release(operation);
}

void __offcc_acc_start(struct __offcc_acc *operation) {
    static void (*const runs[])(struct task *task) = {[__offcc_acc_region] = run_entry,
                                                      [__offcc_acc_enter] = run_entry,
                                                      [__offcc_acc_exit] = run_exit,
                                                      [__offcc_acc_update] = run_update};
    operation->is_started = true;
    if (!operation->items.count && !operation->awaited.count) return;
    struct task *task = __offcc_acc_task(operation, runs[operation->kind]);
    for (size_t i = 0; i < operation->awaited.count; i++)
        ARRAY_ADD(task->awaited, operation->awaited.items[i]);
    FOR_EACH_ITEM (item, operation)
        item->changes = operation->kind == __offcc_acc_exit;
    if (task->run == run_entry)
        task->prepare = prepare_entry;
    else
        add_ranges(task, true);
    __offcc_acc_submit(task);
}

void __offcc_acc_close(struct __offcc_acc **holder) {
    struct __offcc_acc *operation = *holder;
    if (operation->kind == __offcc_acc_region && operation->is_started && operation->items.count) {
        struct task *task = __offcc_acc_task(operation, run_exit);
        add_ranges(task, true);
        __offcc_acc_submit(task);
    }
    __offcc_acc_release(operation);
}

void *__offcc_acc_snapshot(struct __offcc_acc *operation, const volatile void *start, long long bytes) {
    if (operation->device == HOST || bytes <= 0) return (void *)start;
    void *copy = omp_target_alloc((size_t)bytes, operation->device);
    if (!copy)
        __offcc_acc_fail(operation, "the device has no room for a firstprivate subarray of %lld bytes",
                         bytes);
    __offcc_acc_copy(copy, (const void *)start, (size_t)bytes, operation->device, HOST);
    ARRAY_ADD(operation->snapshots, copy);
    return copy;
}

void *__offcc_acc_use_device(struct __offcc_acc *operation, int flags, const char *name,
                             const volatile void *start) {
    if (operation->device == HOST || !start) return (void *)start;
    __offcc_acc_settle(operation->device, (const void *)start, 1);
    void *on_device = omp_get_mapped_ptr((const void *)start, operation->device);
    if (!on_device && !(flags & __offcc_acc_if_present))
        __offcc_acc_fail(operation, "'%s' is not present on the device", name);
    return on_device ? on_device : (void *)start;
}

int __offcc_acc_threads(const struct __offcc_acc *operation, int workers, int lanes) {
    if (operation->device == HOST || (workers <= 0 && lanes <= 0)) return 0;
    long long threads = (long long)(workers > 0 ? workers : 1) * (lanes > 0 ? lanes : USUAL_LANES);
    return threads < OFFCC_MAX_THREADS ? (int)threads : OFFCC_MAX_THREADS;
}
