/* The library's routines for queues and data, most of which are a directive with one clause. */
#include "runtime/openacc/runtime.h"

#include <stdlib.h>
#include <string.h>

static void wait_on(int awaited, int queue, int device) {
    struct __offcc_acc *operation = __offcc_acc_open(__offcc_acc_update, "acc_wait", 0, true);
    operation->device = __offcc_acc_numbered(device);
    __offcc_acc_async(operation, queue);
    if (awaited == ALL_QUEUES)
        __offcc_acc_wait_for_all(operation, device);
    else
        __offcc_acc_wait(operation, device, awaited);
    __offcc_acc_start(operation);
    __offcc_acc_close(&operation);
}

void acc_wait_device_async(int awaited, int queue, int device) {
    wait_on(__offcc_acc_queue(awaited), queue, device);
}
void acc_wait_device(int queue, int device) {
    acc_wait_device_async(queue, acc_async_sync, device);
}
void acc_wait_async(int awaited, int queue) {
    acc_wait_device_async(awaited, queue, -1);
}
void acc_wait(int queue) {
    acc_wait_device(queue, -1);
}
void acc_wait_all_device_async(int queue, int device) {
    wait_on(ALL_QUEUES, queue, device);
}
void acc_wait_all_device(int device) {
    acc_wait_all_device_async(acc_async_sync, device);
}
void acc_wait_all_async(int queue) {
    acc_wait_all_device_async(queue, -1);
}
void acc_wait_all(void) {
    acc_wait_all_device(-1);
}
int acc_wait_any_device(int count, int queues[], int device) {
    return __offcc_acc_await_any(__offcc_acc_numbered(device), queues, count);
}
int acc_wait_any(int count, int queues[]) {
    return acc_wait_any_device(count, queues, -1);
}
int acc_async_test_device(int queue, int device) {
    return __offcc_acc_is_idle(__offcc_acc_numbered(device), __offcc_acc_queue(queue));
}
int acc_async_test(int queue) {
    return acc_async_test_device(queue, -1);
}
int acc_async_test_all_device(int device) {
    return __offcc_acc_is_idle(__offcc_acc_numbered(device), ALL_QUEUES);
}
int acc_async_test_all(void) {
    return acc_async_test_all_device(-1);
}

static void act(const char *routine, int kind, int flags, void *start, size_t bytes, void **pointer,
                int queue) {
    struct __offcc_acc *operation = __offcc_acc_open(kind, routine, 0, true);
    __offcc_acc_async(operation, queue);
    if (__offcc_acc_is_on(operation))
        __offcc_acc_data(operation, flags, "the data", start, (long long)bytes, (void *)pointer);
    __offcc_acc_start(operation);
    __offcc_acc_close(&operation);
}

#define QUEUED_DATA_ROUTINE(name, kind, flags)                                                               \
    void name##_async(void *host, size_t bytes, int queue) {                                                 \
        act(#name, __offcc_acc_##kind, flags, host, bytes, NULL, queue);                                     \
    }
#define DATA_ROUTINE(name, kind, flags)                                                                      \
    QUEUED_DATA_ROUTINE(name, kind, flags) void name(void *host, size_t bytes) {                             \
        name##_async(host, bytes, acc_async_sync);                                                           \
    }
#define ENTRY_ROUTINE(name, flags)                                                                           \
    QUEUED_DATA_ROUTINE(name, enter, flags) void *name(void *host, size_t bytes) {                           \
        name##_async(host, bytes, acc_async_sync);                                                           \
        return acc_deviceptr(host);                                                                          \
    }
#define POINTER_ROUTINE(name, kind, flags)                                                                   \
    void name##_async(void **pointer, int queue) {                                                           \
        act(#name, __offcc_acc_##kind, __offcc_acc_pointer_only | (flags), NULL, 0, pointer, queue);         \
    }                                                                                                        \
    void name(void **pointer) {                                                                              \
        name##_async(pointer, acc_async_sync);                                                               \
    }

ENTRY_ROUTINE(acc_copyin, __offcc_acc_in)
ENTRY_ROUTINE(acc_create, 0)
DATA_ROUTINE(acc_copyout, exit, __offcc_acc_out)
DATA_ROUTINE(acc_copyout_finalize, exit, __offcc_acc_out | __offcc_acc_finalize)
DATA_ROUTINE(acc_delete, exit, 0)
DATA_ROUTINE(acc_delete_finalize, exit, __offcc_acc_finalize)
DATA_ROUTINE(acc_update_device, update, __offcc_acc_in)
DATA_ROUTINE(acc_update_self, update, __offcc_acc_out)
POINTER_ROUTINE(acc_attach, enter, 0)
POINTER_ROUTINE(acc_detach, exit, 0)
POINTER_ROUTINE(acc_detach_finalize, exit, __offcc_acc_finalize)
