/* The parts of the OpenACC runtime. Their symbols are all visible, so that a program and its shared libraries
   have one set of queues; hence the reserved names. A device is one of OpenMP's numbers, or HOST. */
#ifndef OFFCC_OPENACC_RUNTIME_H
#define OFFCC_OPENACC_RUNTIME_H

#include "runtime/host/offload.h"
#include "runtime/include/openacc/offcc_acc.h"
#include "runtime/include/openacc/openacc.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { HOST = -1, ALL_QUEUES = -4 };

/* Some host memory, and how a task concerns its copy on the device. */
struct range {
    const char *start;
    size_t bytes;
    bool changes; /* whether it is present: later tasks that touch it wait for this one */
    bool drains;  /* this one waits for all earlier tasks that touch it */
};

struct awaited {
    int device, queue;
};

/* Memory from malloc. */
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count;                                                                                        \
    }
#define ARRAY_ADD(array, ...)                                                                                \
    ((array).items = __offcc_acc_grow((array).items, (array).count, sizeof *(array).items),                  \
     (array).items[(array).count++] = __VA_ARGS__)
void *__offcc_acc_grow(void *items, size_t count, size_t size);
void *__offcc_acc_allocate(size_t size); /* zeroed */

struct task {
    int device, queue;
    ARRAY(struct awaited) awaited;
    ARRAY(struct range) ranges;
    void (*prepare)(struct task *task); /* as it is submitted, while no other task can start or end */
    void (*run)(struct task *task);
    void *work;
    struct task *next;
};

struct item {
    int flags;
    const char *name;
    char *start;
    size_t bytes;
    char **pointer, *target; /* to attach, and its value */
    bool is_entered, is_attached;
    bool changes; /* as in a range */
};

struct __offcc_acc {
    int kind, line;
    const char *file; /* or with no line, the routine's name */
    int device, queue;
    bool is_started;
    ARRAY(struct awaited) awaited;
    ARRAY(struct item) items;
    ARRAY(void *) snapshots;
    atomic_int holders;
};

/* queues.c. It takes over the task, and if its queue is acc_async_sync, returns only once that has run. */
void __offcc_acc_submit(struct task *task);
bool __offcc_acc_is_changing(int device, const char *start, size_t bytes); /* only in `prepare` */
bool __offcc_acc_is_idle(int device, int queue);
int __offcc_acc_await_any(int device, const int *queues, int count);
void __offcc_acc_settle(int device, const void *start, size_t bytes); /* waits for the tasks that change it */

/* devices.c */
int __offcc_acc_device(void);
int __offcc_acc_numbered(int number); /* among the devices of the current type; -1 is the current one */
int __offcc_acc_queue(int queue);     /* acc_async_sync, or a queue's number */
_Noreturn void __offcc_acc_fail(const struct __offcc_acc *operation, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* data.c: the actions of the specification's section 2.7.2. */
enum presence { ABSENT, PARTLY_PRESENT, PRESENT };
enum presence __offcc_acc_presence(int device, const char *start, size_t bytes);
void __offcc_acc_enter_item(const struct __offcc_acc *operation, struct item *item);
void __offcc_acc_exit_item(const struct __offcc_acc *operation, const struct item *item);
void __offcc_acc_update_item(const struct __offcc_acc *operation, const struct item *item);
void __offcc_acc_attach_item(const struct __offcc_acc *operation, struct item *item);
void __offcc_acc_detach_item(const struct __offcc_acc *operation, const struct item *item);
void __offcc_acc_copy(void *to, const void *from, size_t bytes, int to_device, int from_device);

/* table.c: what is known of host addresses, in their order. */
struct fact {
    int device;
    char *host, *on_device;
    size_t count; /* bytes, or a pointer's attachments */
};
typedef ARRAY(struct fact) fact_list;
enum table { MAPPINGS, ATTACHMENTS, ALLOCATIONS, TABLES };
void __offcc_acc_note(enum table table, struct fact fact); /* a count of 0 forgets the address */
fact_list __offcc_acc_facts(enum table table, int device, const char *start,
                            size_t bytes); /* a copy, to free */

/* operation.c */
struct task *__offcc_acc_task(struct __offcc_acc *operation, void (*run)(struct task *task));
void __offcc_acc_release(struct __offcc_acc *operation);

#endif
