/* What the code that offcc generates for OpenACC's directives calls. Objects depend on these names and
   values, so none of them may change. */
#ifndef __OFFCC_ACC_H
#define __OFFCC_ACC_H
#ifdef __cplusplus
extern "C" {
#endif

/* One execution of one directive. */
struct __offcc_acc;

enum { __offcc_acc_region, __offcc_acc_enter, __offcc_acc_exit, __offcc_acc_update };

/* What is to be done with a piece of data. */
enum {
    __offcc_acc_in = 1 << 0,
    __offcc_acc_out = 1 << 1,
    __offcc_acc_always_in = 1 << 2,
    __offcc_acc_always_out = 1 << 3,
    __offcc_acc_zero = 1 << 4,
    __offcc_acc_present = 1 << 5,
    __offcc_acc_if_present = 1 << 6,
    __offcc_acc_finalize = 1 << 7,
    __offcc_acc_pointer_only = 1 << 8, /* attach or detach */
    __offcc_acc_table = 1 << 9,        /* of pointers to rows, which follow */
    __offcc_acc_implicit = 1 << 10,    /* it is enough for a part to be present */
    __offcc_acc_by_value = 1 << 11,    /* if it is absent, a kernel gets the value that it has now */
    __offcc_acc_constant = 1 << 12
};

/* As in acc_device_t. */
enum {
    __offcc_acc_current_type = -1,
    __offcc_acc_none,
    __offcc_acc_default,
    __offcc_acc_host,
    __offcc_acc_nvidia = 5,
    __offcc_acc_radeon = 8
};

/* acc_async_noval, and the device number that sends an OpenMP launch to the OpenACC runtime. */
enum { __offcc_acc_default_queue = -1, __offcc_acc_current = 1 << 24 };

struct __offcc_acc *__offcc_acc_open(int kind, const char *file, int line, int is_enabled);
void __offcc_acc_async(struct __offcc_acc *operation, int queue);
void __offcc_acc_wait(struct __offcc_acc *operation, int device,
                      int queue); /* device -1 is the current one */
void __offcc_acc_wait_for_all(struct __offcc_acc *operation, int device);
void __offcc_acc_data(struct __offcc_acc *operation, int flags, const char *name, const volatile void *start,
                      long long bytes, const volatile void *pointer);
void __offcc_acc_start(struct __offcc_acc *operation);
void __offcc_acc_close(struct __offcc_acc **holder);

/* Whether it acts on a device other than the host. The second also claims this thread's next launch. */
int __offcc_acc_is_on(const struct __offcc_acc *operation);
int __offcc_acc_launches(struct __offcc_acc *operation);

/* `address` if the expression that has it is a pointer, and null if it is an array. */
const volatile void *__offcc_acc_if_pointer(const volatile void *address, const volatile void *value);

/* A copy, where the region will run, that lasts as long as it does. */
void *__offcc_acc_snapshot(struct __offcc_acc *operation, const volatile void *start, long long bytes);
void *__offcc_acc_use_device(struct __offcc_acc *operation, int flags, const char *name,
                             const volatile void *start);

/* For a team, or 0 to leave the choice open. Either number may be 0 if no clause gives it. */
int __offcc_acc_threads(const struct __offcc_acc *operation, int workers, int lanes);

int __offcc_acc_runs_on(int type);
void __offcc_acc_init(int type, const int *number);
void __offcc_acc_shutdown(int type, const int *number);
void __offcc_acc_set(int type, const int *number);
void __offcc_acc_set_queue(int queue);

#ifdef __cplusplus
}
#endif
#endif
